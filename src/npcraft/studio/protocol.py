"""The conversation on a WebSocket.

The browser sends `{"token", "invitation", "identity"}` and then requests `{"id", "do", "with"}`.
It gets `{"id", "answer"}` or `{"id", "error", "line"}` for each, and news as `{"is", ...}`.
"""

import asyncio
import contextlib
import inspect
import logging
import secrets
from typing import Any

import pydantic
from starlette.websockets import WebSocket, WebSocketDisconnect

from npcraft.errors import InputError, unknown
from npcraft.studio.clients import COMMANDS, Client, encoded
from npcraft.studio.gate import Gate
from npcraft.studio.hub import Hub

MOST_BYTES, MOST_FROM_A_GUEST = 2_000_000, 2_000  # in a message
MOST_CLIENTS, MOST_GUESTS, MOST_AT_ONCE = 256, 32, 16  # guests in a room; requests of one client

_REFUSED = 1008
_PATIENCE = 5  # seconds


class Greeting(pydantic.BaseModel):
    token: str = ""
    invitation: str = ""
    identity: str = pydantic.Field("", max_length=64)  # from an earlier connection


class Request(pydantic.BaseModel):
    id: int = 0
    do: str
    given: dict[str, Any] = pydantic.Field({}, alias="with")


async def converse(hub: Hub, gate: Gate, socket: WebSocket) -> None:
    await socket.accept()
    with contextlib.suppress(WebSocketDisconnect, RuntimeError, OSError):  # it has gone
        try:
            async with asyncio.timeout(_PATIENCE):
                client = _admitted(hub, gate, await _next_text(socket))
        except (InputError, TimeoutError) as error:
            await socket.close(_REFUSED, str(error) or "no greeting came")
            return
        hub.clients.add(client)
        client.tell(
            encoded(
                {
                    "is": "welcome",
                    "identity": client.identity,
                    "invited_to": client.invited_to and client.invited_to.number,
                }
            )
        )
        hub.announce(client)
        jobs = client.deliver(socket.send_text), _listen(client, socket), client.dismissed.wait()
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            hub.clients.discard(client)
            if client.room:
                client.room.leave(client)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        async with asyncio.timeout(_PATIENCE):
            await socket.close(_REFUSED, client.dismissal)


def _admitted(hub: Hub, gate: Gate, text: str) -> Client:
    try:
        greeting = Greeting.model_validate_json(text)
    except pydantic.ValidationError:
        raise InputError("a connection begins with a greeting") from None
    room = hub.invited_to(greeting.invitation)
    if greeting.invitation and room is None:
        raise InputError("this invitation is no longer good")
    if room is None and not gate.is_host(greeting.token):
        raise InputError("open the address that the studio printed, with its token")
    # The same person on a new connection: the old one may not have been missed yet.
    for old in [c for c in hub.clients if c.identity == greeting.identity and c.invited_to is room]:
        old.dismiss("the studio has been opened in another tab")
        hub.clients.discard(old)
        if old.room:
            old.room.leave(old)
    if len(hub.clients) >= MOST_CLIENTS or (
        room and sum(c.invited_to is room for c in hub.clients) >= MOST_GUESTS
    ):
        raise InputError(
            f"a studio takes {MOST_CLIENTS} connections, and a room {MOST_GUESTS} guests"
        )
    return Client(hub, greeting.identity or secrets.token_urlsafe(16), room)


async def _next_text(socket: WebSocket) -> str:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or ""


async def _listen(client: Client, socket: WebSocket) -> None:
    working: set[asyncio.Task[None]] = set()
    while True:
        text = await _next_text(socket)
        client.count_message()
        if client.invited_to and len(text) > MOST_FROM_A_GUEST:
            client.dismiss(f"a guest's message may have {MOST_FROM_A_GUEST:,} characters")
        if client.dismissal:
            return
        working.add(
            task := asyncio.create_task(_answer(client, text, len(working) >= MOST_AT_ONCE))
        )
        task.add_done_callback(working.discard)
        await asyncio.sleep(0)  # a quick request is done by now, and the rooms have had a turn


async def _answer(client: Client, text: str, is_busy: bool) -> None:
    number, reply = 0, dict[str, Any]()
    try:
        request = Request.model_validate_json(text)
        number, command = request.id, COMMANDS.get(request.do)
        if command is None:
            raise InputError(unknown("request", request.do[:80], COMMANDS))
        if client.invited_to and not command.for_guests:
            raise InputError("a guest can only watch and play in this room")
        if is_busy:
            raise InputError(f"at most {MOST_AT_ONCE} requests can be worked on at once")
        answer = command.run(client, **dict(command.arguments.model_validate(request.given)))
        reply["answer"] = await answer if inspect.isawaitable(answer) else answer
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        reply["error"] = ": ".join([*map(str, first["loc"][:1]), first["msg"]])[:300]
    except InputError as error:
        reply = {"error": str(error), "cause": error.cause, "line": error.line}
    except Exception:
        logging.getLogger("npcraft").exception("a request failed")
        reply["error"] = "the studio failed at this; its terminal says why"
    client.tell(encoded({"id": number, **reply}))
