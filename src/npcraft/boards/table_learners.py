"""Learners that keep wins, draws and losses for each move of each position, up to symmetry."""

import itertools
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from npcraft.boards.game import Game, Position
from npcraft.boards.learner import Learner
from npcraft.boards.rules import (
    LONGEST_GAME,
    Rules,
    Scratch,
    below,
    result_of,
    sow,
    worth,
)
from npcraft.boards.table import (
    EDGE,
    NODE,
    UNKNOWN,
    Table,
    back_up,
    bounds,
    contents,
    edge_to,
    filled,
    find,
    grown,
    has_room,
    new_table,
    open_node,
)
from npcraft.jit import Array, Record, by_reference, entry, inlined, kernel

_WHIMS = 10  # `counts` makes one move in so many at random while it practises


class Counts(Learner):
    """The classic: it plays the move with the least risk of loss."""

    name, default_games = "counts", 100_000
    proves: ClassVar[bool] = False

    def __init__(self, game: Game, seed: int, stored: Mapping[str, Array] | None = None) -> None:
        super().__init__(game, seed)
        self._room, self._spare = game.scratch(), min(LONGEST_GAME * game.move_count, 100_000)
        self._table = _checked(game, stored) if stored else new_table(game.rules, 4_096, 4_096)
        if self._find(game.position(), adding=True):
            raise ValueError("it does not begin with the start")

    @property
    def known(self) -> int:
        return int(np.count_nonzero(contents(self._table)[1]["count"]))

    def practise(self, games: int, workers: int) -> None:
        end, seed = self.games + games, self.seed % 2**63
        while self.games < end and not self.stopped:
            self.games = _practise(
                self.game.rules,
                self._table,
                self._room,
                self.proves,
                seed,
                self.games,
                end,
                self._spare,
            )
            self.game.raise_faults()
            if self.proves and self._table.nodes[0]["complete"]:
                self.stopped = "it knows the whole game"
            elif self.games < end:
                self._grow()

    def _grow(self) -> bool:
        larger = grown(self.game.rules, self._table, 2 * self._spare)
        self._table, self.stopped = (
            larger or self._table,
            self.stopped if larger else "its table is full",
        )
        return larger is not None

    def _find(self, position: Position, *, adding: bool = False) -> int:
        return find(self.game.rules, self._table, position.state, self._room.states[2], adding)

    def _judge(self, position: Position, seconds: float) -> dict[int, tuple[Any, ...]]:
        number = self._find(position)
        if number == UNKNOWN or not self._table.nodes[number]["count"]:
            return dict.fromkeys(position.legal, (0,))
        children = {move: self._find(position.after(move)) for move in position.legal}
        return {
            move: _rank_of(self._table, number, child, self.proves)
            for move, child in children.items()
        }

    def _learn(self, positions: list[Position]) -> None:
        number, path = 0, self._room.path
        for depth, (_, after) in enumerate(itertools.pairwise(positions)):
            while not _open(self.game.rules, self._table, self._room, number):
                if not self._grow():
                    return
            path[depth] = number, self._find(after)
            number = int(path[depth, 1])
        value = {1: 1, 2: -1, None: 0}[positions[-1].winner]
        _credit_game(self._table, path[: len(positions) - 1], value)

    def _arrays(self) -> dict[str, Array]:
        return dict(zip(("states", "nodes", "edges"), contents(self._table), strict=True))


class Proofs(Counts):
    """It heads for what it has not seen, and backs proven results up the table."""

    name, default_games, proves = "proofs", 1_000_000, True


def _checked(game: Game, stored: Mapping[str, Array]) -> Table:
    states, nodes, edges = stored["states"], stored["nodes"], stored["edges"]
    is_open = nodes["count"] != 0 if nodes.dtype == NODE else None
    if not (
        (nodes.dtype, edges.dtype, states.dtype, nodes.ndim, edges.ndim)
        == (NODE, EDGE, np.dtype("<i2"), 1, 1)
        and states.shape == (len(nodes), len(game.rules.start))
        and np.all((nodes["first"] >= 0) & (nodes["count"] >= 0))
        and np.all((nodes["first"].astype(int) + nodes["count"])[is_open] <= len(edges))
        and np.all((edges["child"] >= 0) & (edges["child"] < len(nodes)))
        and np.isin(states[:, game.cells], (1, 2)).all()
    ):
        raise ValueError("its table does not hang together")
    return filled(game.rules, states, nodes, edges, game.move_count)


@kernel
def _rank(
    table: Table, node: Record, edge: Record, proves: bool
) -> tuple[float, float, float, float]:
    """What is sure, how soon, the chance of not losing, and the worth. The untried seems safe."""
    child, tried = table.nodes[edge.child], max(edge.wins + edge.draws + edge.losses, 1)
    low, high = bounds(child, node.side) if proves else (-1, 1)
    mean = min(max((edge.wins - edge.losses) / tried, float(low)), float(high))
    haste = -low * child.distance if low == high else 0
    return float(3 * low + high), float(haste), 1 - edge.losses / tried, mean


@kernel
def _next_edge(table: Table, room: Scratch, node: Record, proves: bool) -> int:
    if not proves and not below(room.dice, _WHIMS):
        return int(node.first + below(room.dice, node.count))
    best, highest, equals = 0, (-np.inf, 0.0, 0.0, 0.0), 0
    for number in range(node.first, node.first + node.count):
        edge = table.edges[number]
        rank, child = _rank(table, node, edge, False), table.nodes[edge.child]
        if proves:
            if child.count:
                back_up(table, child)  # other lines may have taught it more
            tried = edge.wins + edge.draws + edge.losses
            rank = (
                1.0 - child.complete,
                1.0 * (child.low < child.high),
                1.0 * (not child.count),
                -1.0 * tried,
            )
        if rank >= highest:
            highest, equals = rank, equals + 1 if rank == highest else 1
            best = best if below(room.dice, equals) else number
    return best


@inlined
def _credit(table: Table, journal: Array, value: int) -> None:
    """A row of the journal is a position and the next. Each move's result is its own maker's."""
    for step in journal[::-1]:
        node = table.nodes[step[0]]
        edge, own = table.edges[edge_to(table, node, step[1])], value * node.side
        edge.wins, edge.draws, edge.losses = (
            edge.wins + (own > 0),
            edge.draws + (own == 0),
            edge.losses + (own < 0),
        )
        back_up(table, node)


@entry
def _practise(
    game: Rules,
    bundle: Table,
    scratch: Scratch,
    proves: bool,
    seed: int,
    first: int,
    end: int,
    spare: int,
) -> int:
    """Returns the number of the next game. It starts none without room for `spare` positions."""
    rules, table, room = by_reference(game), by_reference(bundle), by_reference(scratch)
    for played in range(first, end):
        if (proves and table.nodes[0].complete) or not has_room(table, spare):
            return played
        sow(room.dice, seed, played)
        number = depth = 0
        while not result_of(rules, table.states[number]) and depth < LONGEST_GAME:
            node = table.nodes[number]
            if not node.count and not open_node(rules, table, room, number):
                break
            child = table.edges[_next_edge(table, room, node, proves)].child
            room.path[depth, 0], room.path[depth, 1] = number, child
            number, depth = child, depth + 1
        _credit(table, room.path[:depth], worth(result_of(rules, table.states[number])))
    return end


@entry
def _open(rules: Rules, table: Table, room: Scratch, number: int) -> bool:
    is_open = table.nodes[number].count > 0
    return bool(
        is_open or open_node(by_reference(rules), by_reference(table), by_reference(room), number)
    )


@entry
def _credit_game(table: Table, journal: Array, value: int) -> None:
    _credit(by_reference(table), journal, value)


@entry
def _rank_of(
    bundle: Table, number: int, child: int, proves: bool
) -> tuple[float, float, float, float]:
    table = by_reference(bundle)
    node = table.nodes[number]
    return _rank(table, node, table.edges[edge_to(table, node, child)], proves)
