"""The one server, on a thread of its own."""

import asyncio
import contextlib
import functools
import ipaddress
import socket
import threading
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Self

import uvicorn
import websockets  # noqa: F401  # Uvicorn would miss it only when a browser came
from starlette.applications import Starlette
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles

from npcraft.api.battling import battle
from npcraft.arena import Battle
from npcraft.errors import InputError, whole_number
from npcraft.files import PathLike
from npcraft.results.pages import WEB
from npcraft.studio import board_commands, path_commands  # noqa: F401  # they register themselves
from npcraft.studio.edit_commands import watch_files
from npcraft.studio.gate import Gate
from npcraft.studio.hub import Hub
from npcraft.studio.protocol import MOST_BYTES, converse
from npcraft.studio.train_commands import stop_training
from npcraft.studio.workspace import Workspace

_PING = 5  # seconds; so long after a missed one, a person's character goes back to its brain


class Studio:
    """It serves within a `with` block, at `url`. Port 0 is any free one."""

    def __init__(self, folder: PathLike = ".", *, host: str = "127.0.0.1", port: int = 0) -> None:
        self._hub, port = Hub(Workspace(folder)), whole_number("port", port, 0, 65_535)
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            raise InputError(
                f"cannot listen on {host}, port {port}: {error.strerror}; try another --port"
            ) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, self.port = self._socket.getsockname()[:2]
        self._gate = Gate(host, address)
        self.token = self._gate.token
        shown = socket.gethostname() if ipaddress.ip_address(address).is_unspecified else host
        self.url = f"http://{f'[{shown}]' if ':' in shown else shown}:{self.port}/" + (
            f"#token={self.token}" if self.token else ""
        )

    def __enter__(self) -> Self:
        _warm_up()
        app = Starlette(
            routes=[
                WebSocketRoute("/socket", functools.partial(converse, self._hub, self._gate)),
                Mount("/shared", StaticFiles(directory=WEB)),
                Mount("/", StaticFiles(directory=Path(__file__).parent / "web", html=True)),
            ],
            lifespan=self._lifespan,
        )
        config = uvicorn.Config(
            self._gate.around(app),
            log_level="warning",
            proxy_headers=False,
            ws_max_size=MOST_BYTES,
            ws_ping_interval=_PING,
            ws_ping_timeout=_PING,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(
            target=self._server.run, args=([self._socket],), daemon=True
        )
        self._thread.start()
        while not self._server.started:
            self._thread.join(0.01)
            if not self._thread.is_alive():
                raise RuntimeError("the studio's server did not start")
        return self

    def __exit__(self, *_: object) -> None:
        self._server.should_exit = True
        self._thread.join()

    def wait(self) -> None:
        """Until Ctrl-C."""
        while self._thread.is_alive():
            self._thread.join(0.5)

    @contextlib.asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        watcher = asyncio.create_task(watch_files(self._hub))
        yield
        watcher.cancel()
        await asyncio.gather(stop_training(self._hub), *self._hub.chores)


def _warm_up() -> None:
    """All that rooms call is compiled now, since they cannot wait for it later."""
    battle("rules", "rules", battles=1)
    fight = Battle("warband", "rules", "rules")
    fight.characters[0].equip(weapon="bow")
    fight.step()
    fight.insight()
