"""An n-tuple network (Lucas 2008): a weight for each way to fill each of many small sets of cells.

A position's score, for player 1, is the sum of its weights, and its value is the tanh of that.
"""

from typing import NamedTuple

import numpy as np

from npcraft.boards.rules import Rules, copy
from npcraft.jit import Array, inlined, kernel

_TOUCH = np.dtype([("tuple", np.uint32), ("power", np.int32)])


class Network(NamedTuple):
    weights: Array  # by the player to move, and then by patch and filling
    patches: Array  # the cells, by patch, symmetry and place; each of these rows is a tuple
    touches: Array  # cell by cell, the tuples that it is in
    ends: Array  # of each cell's touches
    lowest: int  # a cell's value counts from here
    values: int


class View(NamedTuple):
    """The network as it looks at one board. It moves to another by the cells that differ."""

    board: Array
    places: Array  # of each tuple's weight
    totals: Array  # for each player to move; NaN until it is needed
    spare: Array


def new_network(
    patches: Array, cells: int, lowest: int, values: int, weights: Array | None = None
) -> Network:
    size = patches.shape[2]
    order = np.argsort(patches.ravel(), kind="stable")
    touches = np.empty(len(order), _TOUCH)
    touches["tuple"], touches["power"] = order // size, values ** (order % size)
    ends = np.searchsorted(patches.ravel()[order], np.arange(cells + 1))
    if weights is None:
        weights = np.zeros((2, len(patches) * values**size), np.float32)
    return Network(weights, patches.astype(np.int64), touches, ends, lowest, values)


def new_view(network: Network, rules: Rules) -> View:
    count, images, size = network.patches.shape
    places = np.repeat(np.arange(count) * network.values**size, images).astype(np.uint32)
    board = np.full_like(rules.start, network.lowest)
    return View(board, places, np.full(16, np.nan), board.copy())


@inlined
def digit(network: Network, value: int) -> int:
    return min(max(value - network.lowest, 0), network.values - 1)


@kernel
def look_at(rules: Rules, network: Network, view: View, state: Array) -> None:
    places, board = view.places, view.board
    for cell in range(np.uint64(rules.cells)):
        if state[cell] != board[cell]:
            change, board[cell] = (
                digit(network, state[cell]) - digit(network, board[cell]),
                state[cell],
            )
            for touch in network.touches[network.ends[cell] : network.ends[np.int64(cell) + 1]]:
                places[touch.tuple] += change * touch.power
    view.totals[1] = view.totals[2] = np.nan


@inlined
def score_seen(network: Network, view: View, player: int) -> float:
    if np.isnan(view.totals[player]):
        weights, places = network.weights[player - 1], view.places
        even, odd = weights[places[-1]] * np.float32(len(places) & 1), np.float32(0)
        for pair in range(np.uint64(len(places) // 2)):
            even += weights[places[pair + pair]]
            odd += weights[places[pair + pair + np.uint64(1)]]
        view.totals[player] = even + odd
    return float(view.totals[player])


@kernel
def score_near(rules: Rules, network: Network, view: View, state: Array) -> float:
    """The score of a state, quickest where it differs from the one in view by a single cell."""
    changes, cell, player, board = np.int16(0), np.int16(0), state[rules.cells], view.board
    for place in range(np.uint64(rules.cells)):
        differs = np.int16(state[place] != board[place])
        changes, cell = np.int16(changes + differs), np.int16(cell + differs * np.int16(place))
    if changes != 1:
        copy(board, view.spare)
        look_at(rules, network, view, state)
        score = score_seen(network, view, player)
        look_at(rules, network, view, view.spare)
        return score
    score, gain = score_seen(network, view, player), np.float32(0)
    weights, places = network.weights[player - 1], view.places
    change = digit(network, state[cell]) - digit(network, board[cell])
    for touch in network.touches[network.ends[cell] : network.ends[cell + 1]]:
        was = places[touch.tuple]
        gain += weights[np.uint32(was + change * touch.power)] - weights[was]
    return float(score + gain)
