"""Exact play, by listing every position and working back from the ends."""

import graphlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from npcraft.boards.game import Game, GameLike, Moves, Position, load_game
from npcraft.boards.player import Player
from npcraft.boards.rules import Rules, Scratch
from npcraft.boards.table import Table, back_up, contents, find, grown, new_table, open_node
from npcraft.errors import InputError
from npcraft.jit import by_reference, entry


@dataclass(frozen=True)
class Census:
    positions: int
    up_to_symmetry: int
    games: int | None  # None if positions can come round again
    value: int  # for the first player: 1, 0 or -1


def every_position(game: Game, most: float = np.inf) -> Table | None:
    """None if there are more than `most`, or than fit in a table."""
    rules, room, done = game.rules, game.scratch(), 0
    table: Table | None = new_table(rules, 4_096, 4_096)
    while table is not None and table.used[0] <= most:
        find(rules, table, rules.start, room.states[0], True)
        end = min(done + (100 if game.why_python else 20_000), len(table.nodes) + 1)
        done = _open_all(rules, table, room, done, end)
        game.raise_faults()
        if done == table.used[0]:
            return table
        table = table if done == end else grown(rules, table, game.move_count)
    return None


class Solver(Player):
    """Wins as soon, and loses as late, as can be. A game that can go on for ever is a draw."""

    def __init__(self, game: GameLike) -> None:
        super().__init__(load_game(game))
        table = every_position(self.game)
        if table is None:
            raise InputError(f"{self.game.name} has too many positions to solve exactly")
        self._table = table
        while _sweep(table):
            pass

    def value(self, moves: Moves = ()) -> int:
        """For the player to move: 1, 0 or -1."""
        position = self.game.position(moves)
        return self._value(position, position.player)

    def census(self) -> Census:
        states, nodes, _ = contents(self._table)
        symmetries, cells = self.game.rules.symmetries, self.game.cells
        fixed = 1 + sum(np.all(states[:, each] == states[:, :cells], axis=1) for each in symmetries)
        images = np.broadcast_to((len(symmetries) + 1) // fixed, len(nodes))
        return Census(int(images.sum()), len(nodes), self._games(), self.value())

    def _games(self) -> int | None:
        states, follow, counts = contents(self._table)[0], {}, dict[int, int]()
        for number, state in enumerate(states):
            position = Position(self.game, state, ())
            follow[number] = [self._number(position.after(move)) for move in position.legal]
        try:
            for number in graphlib.TopologicalSorter(follow).static_order():
                counts[number] = sum(counts[child] for child in follow[number]) or 1
        except graphlib.CycleError:
            return None
        return counts[0]

    def _number(self, position: Position) -> int:
        return find(self.game.rules, self._table, position.state, position.state.copy(), False)

    def _value(self, position: Position, player: int) -> int:
        node = self._table.nodes[self._number(position)]
        return int(node["low"] if node["low"] == node["high"] else 0) * (3 - 2 * player)

    def _judge(self, position: Position, seconds: float) -> dict[int, tuple[Any, ...]]:
        judged = {}
        for move in position.legal:
            after = position.after(move)
            value = self._value(after, position.player)
            judged[move] = (
                value,
                -value * int(self._table.nodes[self._number(after)]["distance"]),
                value,
            )
        return judged


@entry
def _open_all(game: Rules, bundle: Table, scratch: Scratch, number: int, end: int) -> int:
    rules, table, room = by_reference(game), by_reference(bundle), by_reference(scratch)
    while number < min(end, table.used[0]):
        if not table.nodes[number].complete and not open_node(rules, table, room, number):
            break
        number += 1
    return number


@entry
def _sweep(bundle: Table) -> bool:
    table, changed = by_reference(bundle), False
    for number in range(table.used[0] - 1, -1, -1):
        if table.nodes[number].count:
            changed |= back_up(table, table.nodes[number])
    return changed
