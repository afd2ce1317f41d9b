"""All that one studio holds."""

import asyncio
import itertools
import secrets
from collections import defaultdict
from collections.abc import Awaitable
from typing import Any

from npcraft.errors import InputError
from npcraft.studio.clients import Client, encoded
from npcraft.studio.room import Room
from npcraft.studio.workspace import Workspace

MOST_ROOMS = 64
MOST_LOAD = 5_000_000  # characters times steps in a battle, over all rooms; their history is kept


class Hub:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.clients: set[Client] = set()
        self.rooms: dict[int, Room] = {}
        self.desks: dict[str, Any] = {}  # what a screen keeps for all clients
        self.locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.chores: set[asyncio.Task[None]] = set()
        self._numbers = itertools.count(1)

    def open(self, room: Room) -> int:
        if len(self.rooms) >= MOST_ROOMS:
            raise InputError(f"a studio has at most {MOST_ROOMS} rooms; close one first")
        if sum(each.load for each in (room, *self.rooms.values())) > MOST_LOAD:
            cause = f"all rooms' battles may have {MOST_LOAD:,} steps of characters between them"
            raise InputError(f"{cause}; close a room, or shorten the scenario's time_limit")
        number = next(self._numbers)
        self.rooms[number] = room
        room.begin(number, self.announce)
        self.announce()
        return number

    def close(self, room: Room) -> None:
        self.rooms.pop(room.number).end()
        for client in self.clients:
            if client.invited_to is room:
                client.dismiss("this room has been closed")
        self.announce()

    def in_background(self, work: Awaitable[None], client: Client) -> None:
        """It goes on if the client leaves, and ends before the studio does."""

        async def run() -> None:
            try:
                await work
            except InputError as error:
                client.tell(encoded({"is": "trouble", "error": str(error)}))

        self.chores.add(task := asyncio.create_task(run()))
        task.add_done_callback(self.chores.discard)

    def invited_to(self, code: str) -> Room | None:
        rooms = self.rooms.values()
        return next(
            (r for r in rooms if secrets.compare_digest(r.invitation.encode(), code.encode())), None
        )

    def announce(self, client: Client | None = None) -> None:
        text = encoded({"is": "rooms", "rooms": [room.summary() for room in self.rooms.values()]})
        for each in [client] if client else self.clients:
            if each.invited_to is None:
                each.tell(text)
