"""Plain Monte Carlo tree search: UCT with random playouts (Kocsis and Szepesvári 2006)."""

import math

import numpy as np

from npcraft.boards.game import Game, Position
from npcraft.boards.rules import (
    LONGEST_GAME,
    Rules,
    Scratch,
    below,
    list_moves,
    make_move,
    play_out,
    result_of,
    side_of,
    sow,
    worth,
)
from npcraft.jit import Array, Record, by_reference, entry, inlined

_EXPLORATION = 1.4  # for results from -1 to 1
# `total` is seen from the player who made the move.
_NODE = np.dtype(
    [("first", "i4"), ("count", "i2"), ("move", "i2"), ("visits", "i4"), ("total", "i4")]
)


class Tree:
    """When it is full, the search goes on without growing it."""

    def __init__(self, game: Game, nodes: int) -> None:
        self._game, self._room = game, game.scratch()
        self._nodes = np.zeros(min(nodes, 10_000_000) + game.move_count + 1, _NODE)

    def search(
        self, position: Position, playouts: int, seed: int, stop: Array
    ) -> dict[int, tuple[int, float]]:
        """The visits and the mean result of each move."""
        _search(self._game.rules, self._room, self._nodes, position.state, playouts, seed, stop)
        self._game.raise_faults()
        children = self._nodes[1 : 1 + self._nodes[0]["count"]][
            ["move", "visits", "total"]
        ].tolist()
        return {move: (visits, total / max(visits, 1)) for move, visits, total in sorted(children)}


@entry
def _search(
    game: Rules, scratch: Scratch, nodes: Array, root: Array, playouts: int, seed: int, stop: Array
) -> None:
    rules, room, used = by_reference(game), by_reference(scratch), 1
    sow(room.dice, seed, 0)
    nodes[0].count, nodes[0].visits = 0, 1
    for _ in range(playouts):
        state, node, depth = root, nodes[0], 0
        while node.visits and not result_of(rules, state) and depth < LONGEST_GAME:
            if not node.count:
                count = list_moves(rules, state, room.moves)
                if used + count > len(nodes):
                    break
                node.first, node.count, used = used, count, used + count
                for child in nodes[node.first : used]:  # in random order
                    drawn, count = below(room.dice, count), count - 1
                    child.move, child.count, child.visits, child.total = room.moves[drawn], 0, 0, 0
                    room.moves[drawn] = room.moves[count]
            number = _most_promising(nodes, node)
            room.path[depth, 0], room.path[depth, 1] = number, side_of(rules, state)
            node, after = nodes[number], room.states[2 + (depth & 1)]
            make_move(rules, state, node.move, after)
            state, depth = after, depth + 1
        value = worth(play_out(rules, room, state))
        nodes[0].visits += 1
        for step in room.path[:depth]:
            nodes[step[0]].visits += 1
            nodes[step[0]].total += value * step[1]
        if stop[0]:
            return


@inlined
def _most_promising(nodes: Array, parent: Record) -> int:
    best, highest, reach = 0, -math.inf, _EXPLORATION * math.sqrt(math.log(parent.visits))
    for number in range(parent.first, parent.first + parent.count):
        child = nodes[number]
        if not child.visits:
            return number
        promise = (child.total + reach * math.sqrt(child.visits)) / child.visits
        if promise > highest:
            best, highest = number, promise
    return best
