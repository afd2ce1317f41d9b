"""One browser's connection, and the table of what it may ask for."""

import asyncio
import inspect
import json
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import pydantic

from npcraft.errors import InputError

if TYPE_CHECKING:
    from npcraft.studio.hub import Hub
    from npcraft.studio.room import Room

MOST_A_SECOND = 100  # messages, with twice as many in a burst
MOST_UNSENT = 32_000_000  # characters

_Handler = TypeVar("_Handler", bound=Callable[..., Any])


class Command(NamedTuple):
    run: Callable[..., Any]
    arguments: type[pydantic.BaseModel]
    for_guests: bool


COMMANDS: dict[str, Command] = {}


def command(*, for_guests: bool = False) -> Callable[[_Handler], _Handler]:
    """A handler takes the client, and arguments that are checked against its annotations."""

    def register(run: _Handler) -> _Handler:
        given = list(inspect.signature(run).parameters.values())[1:]
        fields: Any = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in given
        }
        rules = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False)
        COMMANDS[run.__name__] = Command(
            run, pydantic.create_model(run.__name__, __config__=rules, **fields), for_guests
        )
        return run

    return register


def encoded(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))


class Client:
    """Nothing waits for a client: one that falls behind misses frames, and at last is dropped."""

    def __init__(self, hub: "Hub", identity: str, invited_to: "Room | None") -> None:
        self.hub, self.identity, self.invited_to = hub, identity, invited_to
        self.name = "Guest" if invited_to else "Host"
        self.room: Room | None = None
        self.wants_intents = False
        self.desks: dict[str, Any] = {}  # what a screen keeps between requests
        self.dismissal: str | None = None
        self.dismissed = asyncio.Event()
        self._unsent: deque[str] = deque()
        self._unsent_size = 0
        self._frame: str | None = None
        self._has_news = asyncio.Event()
        self._allowance, self._last_heard = 2.0 * MOST_A_SECOND, time.monotonic()

    @property
    def its_room(self) -> "Room":
        if self.room is None:
            raise InputError("join a room first")
        return self.room

    def tell(self, text: str) -> None:
        self._unsent.append(text)
        self._unsent_size += len(text) + 1_000
        if self._unsent_size > MOST_UNSENT:
            self.dismiss("this connection fell too far behind")
        self._has_news.set()

    def show(self, frame: str | None) -> None:
        """It takes the place of any frame that has not gone yet."""
        self._frame = frame
        self._has_news.set()

    def dismiss(self, reason: str) -> None:
        self.dismissal = reason
        self._unsent.clear()
        self.dismissed.set()

    def count_message(self) -> None:
        now = time.monotonic()
        earned, self._last_heard = (now - self._last_heard) * MOST_A_SECOND, now
        self._allowance = min(self._allowance + earned, 2.0 * MOST_A_SECOND) - 1
        if self._allowance < 0:
            self.dismiss(f"too many messages; the limit is {MOST_A_SECOND} a second")

    async def deliver(self, send: Callable[[str], Awaitable[None]]) -> None:
        while not self.dismissal:
            if self._unsent:
                self._unsent_size -= len(self._unsent[0]) + 1_000
                await send(self._unsent.popleft())
            elif self._frame is not None:
                frame, self._frame = self._frame, None
                await send(frame)
            else:
                self._has_news.clear()
                await self._has_news.wait()
