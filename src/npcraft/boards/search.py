"""Search guided by an n-tuple network (PUCT), over a table, so that lines which meet are one."""

import math
from typing import NamedTuple

import numpy as np

from npcraft.boards.rules import Rules, Scratch, list_moves, make_move, result_of
from npcraft.boards.table import (
    EDGE_FIELDS,
    MOST_BYTES,
    NODE_FIELDS,
    Table,
    back_up,
    bounds,
    edges_of,
    has_room,
    locate,
    new_table,
)
from npcraft.boards.tuples import Network, View, look_at, score_near
from npcraft.jit import Array, Record, by_reference, entry, inlined, kernel

_NODE = np.dtype([("value", "f4"), *NODE_FIELDS])  # for player 1
_EDGE = np.dtype([*EDGE_FIELDS, ("visits", "f4"), ("prior", "f4")])
_DEEPEST = 200
_POSITIONS_A_SECOND = 5_000_000  # more than it reaches


class Temper(NamedTuple):
    exploration: float
    sharpness: float  # of the priors, which come from the children's values
    greed: float  # the best child's share in a position's value; the rest is the mean of its visits


def table_for(rules: Rules, moves: int, seconds: float, old: Table | None) -> Table:
    """An empty one that lasts for a search, if one fits in the limit."""
    size = (
        moves + 1 + min(int(seconds * _POSITIONS_A_SECOND), MOST_BYTES // (rules.start.nbytes + 64))
    )
    if old is None or len(old.nodes) != size:
        return new_table(rules, size, size, (_NODE, _EDGE))
    old.slots[:], old.used[:] = 0, 0
    return old


@entry
def search(
    game: Rules,
    weights: Network,
    eyes: View,
    scratch: Scratch,
    bundle: Table,
    temper: Temper,
    root: Array,
    visits: int,
    stop: Array,
) -> None:
    """The root becomes the table's first node. It ends early once the best move is proven."""
    rules, network, view = by_reference(game), by_reference(weights), by_reference(eyes)
    room, table = by_reference(scratch), by_reference(bundle)
    locate(rules, table, root, True)
    for _ in range(visits):
        number = depth = 0
        node = table.nodes[0]
        while node.count and node.low < node.high and depth < _DEEPEST:
            edge = table.edges[_most_promising(table, node, temper)]
            edge.visits += 1
            room.path[depth, 0], number, depth = number, edge.child, depth + 1
            node = table.nodes[number]
        if not node.count and node.low < node.high:
            if not _open(rules, network, view, room, table, number, temper):
                return
            back_up(table, node)
            _revalue(table, node, temper)
        is_news = node.low > -1 or node.high < 1
        for step in room.path[:depth][::-1]:
            is_news = is_news and back_up(table, table.nodes[step[0]])
            _revalue(table, table.nodes[step[0]], temper)
        if stop[0] or table.nodes[0].low == table.nodes[0].high:
            return


@kernel
def _open(
    rules: Rules,
    network: Network,
    view: View,
    room: Scratch,
    table: Table,
    number: int,
    temper: Temper,
) -> bool:
    node, state, after = table.nodes[number], table.states[number], room.states[0]
    count, total = list_moves(rules, state, room.moves), 0.0
    if not has_room(table, count):
        return False
    look_at(rules, network, view, state)
    node.first = table.used[1]
    for move in room.moves[:count]:
        make_move(rules, state, move, after)
        known, edge = table.used[0], table.edges[table.used[1]]
        edge.child, edge.move, edge.visits = locate(rules, table, after, True), move, 0
        child, node.count = table.nodes[edge.child], node.count + 1
        table.used[1] += 1
        if edge.child == known:
            child.value = (
                child.low
                if result_of(rules, after)
                else math.tanh(score_near(rules, network, view, after))
            )
        edge.prior = math.exp(temper.sharpness * node.side * child.value)
        total += edge.prior
        if number and bounds(child, node.side)[0] == 1:
            break
    for edge in edges_of(table, node):
        edge.prior /= total
    return True


@inlined
def _most_promising(table: Table, node: Record, temper: Temper) -> int:
    """Of the moves that could still be better than what is sure."""
    visits, sure = np.float32(1), bounds(node, node.side)[0]
    for edge in edges_of(table, node):
        visits += edge.visits
    best, highest, reach = (
        node.first,
        np.float32(-9),
        np.float32(temper.exploration) * np.sqrt(visits),
    )
    for number in range(np.uint64(node.first), np.uint64(node.first + node.count)):
        edge = table.edges[number]
        child = table.nodes[np.uint32(edge.child)]
        promise = np.float32(node.side) * child.value + reach * edge.prior / (
            np.float32(1) + edge.visits
        )
        if promise > highest and bounds(child, node.side)[1] > sure:
            best, highest = np.int32(number), promise
    return int(best)


@inlined
def _revalue(table: Table, node: Record, temper: Temper) -> None:
    side, total, visits, best = np.float32(node.side), np.float32(0), np.float32(0), np.float32(-1)
    for edge in edges_of(table, node):
        value = side * table.nodes[np.uint32(edge.child)].value
        weight = edge.visits if value > -1 else np.float32(0)  # a lost move is not going to be made
        total, visits, best = total + weight * value, visits + weight, max(best, value)
    mean = (total + best) / (visits + np.float32(1))
    node.value = min(max(side * (mean + temper.greed * (best - mean)), node.low), node.high)
