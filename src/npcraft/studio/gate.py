"""Who may come in: the checks on Host and Origin, and the token."""

import ipaddress
import secrets
import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data:; frame-ancestors "
        b"'none'; base-uri 'none'; form-action 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-cache"),
]


class Gate:
    def __init__(self, host: str, bound_to: str) -> None:
        self.token = (
            None if ipaddress.ip_address(bound_to).is_loopback else secrets.token_urlsafe(24)
        )
        machine = socket.gethostname().lower()
        self._names = {
            "localhost",
            host.lower(),
            *([machine, f"{machine}.local"] if self.token else []),
        }

    def is_host(self, token: str) -> bool:
        return self.token is None or secrets.compare_digest(self.token.encode(), token.encode())

    def refusal(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_ours(host):
            return "The studio does not answer to that host name."
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return "The studio takes no requests from other sites."
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but cannot be an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or ipaddress.ip_address(name).is_loopback or bool(self.token)
        except ValueError:
            return False

    def around(self, app: ASGIApp) -> ASGIApp:
        async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
            async def send_with_headers(message: Message) -> None:
                if message["type"] == "http.response.start":
                    message["headers"] = [*message.get("headers", ()), *_HEADERS]
                await send(message)

            refusal = None if scope["type"] == "lifespan" else self.refusal(Headers(scope=scope))
            if refusal is None:
                await app(scope, receive, send_with_headers)
            elif scope["type"] == "http":
                await PlainTextResponse(refusal, 403)(scope, receive, send)
            else:
                await send({"type": "websocket.close"})

        return guarded
