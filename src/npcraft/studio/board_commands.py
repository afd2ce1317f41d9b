"""What a browser can ask of the stock board games."""

import asyncio
from dataclasses import dataclass
from typing import Any, Literal

from npcraft import boards
from npcraft.boards.in_a_row import STOCK
from npcraft.boards.keeping import kept_player, learn_into
from npcraft.errors import InputError, unknown
from npcraft.studio.clients import Client, command

_SECONDS = 0.5  # to think


@dataclass
class Sitting:
    position: boards.Position
    level: str | None  # of the computer, if it plays
    its_seat: int


def _sitting(client: Client) -> Sitting:
    if not isinstance(sitting := client.desks.get("board"), Sitting):
        raise InputError("start a game first")
    return sitting


async def _player(client: Client, game: boards.Game) -> boards.Learner:
    hub = client.hub
    async with hub.locks[game.name]:
        if game.name not in hub.desks:
            hub.desks[game.name] = await asyncio.to_thread(
                kept_player, game, hub.workspace.place(f"{game.name}.npz")
            )
        player: boards.Learner = hub.desks[game.name]
    return player


def _view(sitting: Sitting) -> dict[str, Any]:
    position = sitting.position
    return {
        "shape": position.game.shape,
        "drops": STOCK[position.game.name][2],
        "cells": position.board.ravel().tolist(),
        **{key: getattr(position, key) for key in ("player", "legal", "over", "winner")},
        "computers_turn": bool(sitting.level)
        and position.player == sitting.its_seat
        and not position.over,
    }


async def _play(client: Client, sitting: Sitting, move: int) -> dict[str, Any]:
    hub, sitting.position = client.hub, (position := sitting.position.after(move))
    if position.over and sitting.level:
        name = position.game.name

        async def learn() -> None:
            async with hub.locks[name]:
                hub.desks[name] = await asyncio.to_thread(
                    learn_into, hub.workspace.place(f"{name}.npz"), position
                )

        hub.in_background(learn(), client)
    return _view(sitting)


@command()
async def board_start(
    client: Client,
    game: str,
    level: Literal["easy", "normal", "hard"] | None,
    its_seat: Literal[1, 2] = 2,
) -> Any:
    if game not in STOCK:
        raise InputError(unknown("game", game, STOCK))
    position = await asyncio.to_thread(lambda: boards.load_game(game).position([0]).game.position())
    learnt = None
    if level:
        player = await _player(client, position.game)
        learnt = {"games": player.games, "games_seen": player.games_seen}
    client.desks["board"] = sitting = Sitting(position, level, its_seat)
    return _view(sitting) | {"learnt": learnt}


@command()
async def board_move(client: Client, move: int) -> Any:
    if _view(sitting := _sitting(client))["computers_turn"]:
        raise InputError("it is the computer's turn")
    return await _play(client, sitting, move)


@command()
async def board_reply(client: Client) -> Any:
    sitting = _sitting(client)
    if not _view(sitting)["computers_turn"]:
        raise InputError("it is not the computer's turn")
    position, player = sitting.position, await _player(client, sitting.position.game)
    move = await asyncio.to_thread(
        player.move, position, seconds=_SECONDS, level=str(sitting.level)
    )
    return await _play(client, sitting, move) if sitting.position is position else _view(sitting)


@command()
async def board_opinions(client: Client) -> Any:
    position = _sitting(client).position
    return await asyncio.to_thread(
        (await _player(client, position.game)).opinions, position, seconds=_SECONDS
    )
