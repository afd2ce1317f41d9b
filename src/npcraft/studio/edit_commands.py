"""What a browser can ask of a room's brains, and the watch on their files."""

import asyncio
import contextlib
import functools
import time
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from npcraft.arena import Arena, Scenario
from npcraft.arena.game import results, scores
from npcraft.brains import Brain
from npcraft.errors import InputError
from npcraft.results import Tally
from npcraft.seeds import Purpose, battle_seeds
from npcraft.studio.clients import Client, command, encoded
from npcraft.studio.drafts import Draft
from npcraft.studio.hub import Hub
from npcraft.studio.live_room import LiveRoom
from npcraft.studio.room_commands import live_room

_BATTLES, _MOST_SECONDS = 1_000, 3.0
_BETWEEN_LOOKS = 0.4  # seconds


def _draft(room: LiveRoom, team: int) -> Draft:
    if not 0 <= team < len(room.drafts):
        raise InputError(f"there is no team {team}")
    return room.drafts[team]


def _tell_hosts(room: LiveRoom, message: dict[str, Any], but: Client | None = None) -> None:
    for client in room.watchers:
        if client is not but and client.invited_to is None:
            client.tell(encoded(message))


async def _change(
    hub: Hub, room: LiveRoom, team: int, make: Callable[[Draft], Draft], by: Client | None
) -> Any:
    async with hub.locks["drafts"]:
        made = await asyncio.to_thread(make, _draft(room, team))
        view = await asyncio.to_thread(lambda: made.view)
        if room.number not in hub.rooms:
            raise InputError("this room has been closed")
        room.drafts[team] = made
        room.take_up(team)
    _tell_hosts(room, {"is": "brain", "team": team, **view}, but=by)
    return view


@command()
async def brain(client: Client, team: int) -> Any:
    draft = _draft(live_room(client), team)
    return await asyncio.to_thread(lambda: draft.view)


@command()
async def edit(client: Client, team: int, text: str) -> Any:
    return await _change(client.hub, live_room(client), team, lambda d: d.edited(text), client)


@command()
async def tune(client: Client, team: int, gene: int, value: float) -> Any:
    return await _change(
        client.hub, live_room(client), team, lambda d: d.tuned(gene, value), client
    )


@command()
async def save(client: Client, team: int, name: str) -> Any:
    hub = client.hub
    return await _change(
        hub, live_room(client), team, lambda d: d.saved(hub.workspace, name), client
    )


@command()
async def reload(client: Client, team: int) -> Any:
    hub, room = client.hub, live_room(client)
    return await _change(
        hub, room, team, lambda d: Draft.read(hub.workspace, d.source, room.scenario), client
    )


@command()
async def measure(client: Client, team: int, against: str) -> Any:
    room, workspace = live_room(client), client.hub.workspace
    own = _draft(room, team).brain
    async with client.hub.locks["measuring"]:
        rival = await asyncio.to_thread(Draft.read, workspace, against, room.scenario)
        tally = await asyncio.to_thread(_win_rate, room.scenario, team, own, rival.brain)
    return tally.as_dict() | {"battles": tally.battles}


def _win_rate(scenario: Scenario, team: int, own: Brain, rival: Brain) -> Tally:
    """Always on the same seeds, so that a change in it comes from the edit."""
    sides, tally, until = np.array(scenario.sides), Tally(), time.monotonic() + _MOST_SECONDS
    with Arena(scenario) as arena:
        while tally.battles < _BATTLES and time.monotonic() < until:
            count = min(max(tally.battles, arena.workers), _BATTLES - tally.battles)
            seeds = battle_seeds(0, Purpose.MEASURING, tally.battles, count)
            minds = np.tile(sides != sides[team], (count, 1))
            played = arena.fight([own, rival], minds, seeds, own.vector[None], np.zeros(count, int))
            tally += Tally.of(results(played.tallies)[:, team], scores(played.tallies)[:, team])
    return tally


async def watch_files(hub: Hub) -> None:
    """A file that has changed is taken up, unless that would throw away an edit."""
    told: weakref.WeakKeyDictionary[Draft, str] = weakref.WeakKeyDictionary()

    def read(sources: set[str]) -> dict[str, str]:
        texts = {}
        for source in sources:
            with contextlib.suppress(InputError):  # editors take a file away while they save it
                texts[source] = hub.workspace.brain_text(source)
        return texts

    while True:
        await asyncio.sleep(_BETWEEN_LOOKS)
        rooms = [room for room in hub.rooms.values() if isinstance(room, LiveRoom)]
        watched = [(r, n, d) for r in rooms for n, d in enumerate(r.drafts) if d.stored is not None]
        texts = await asyncio.to_thread(read, {draft.source for *_, draft in watched})
        for room, team, draft in watched:
            text = texts.get(draft.source)
            if (
                text is not None
                and text not in (draft.stored, told.get(draft))
                and room.drafts[team] is draft
            ):
                told[draft] = text
                try:
                    await _change(hub, room, team, functools.partial(_followed, text), None)
                except InputError as error:
                    _tell_hosts(room, {"is": "trouble", "team": team, "error": str(error)})


def _followed(text: str, draft: Draft) -> Draft:
    if draft.is_unsaved and draft.brain.text != text:
        raise InputError(
            "has been changed elsewhere, and so has this draft; "
            "reload it, or save under another name",
            file=draft.source,
        )
    return Draft(draft.source, text, text, draft.scenario)
