"""Positions, the moves between them, and what has been proven of them."""

from typing import Any, NamedTuple

import numpy as np

from npcraft.boards.rules import (
    Rules,
    Scratch,
    copy,
    list_moves,
    make_move,
    mixed,
    result_of,
    side_of,
    worth,
)
from npcraft.jit import Array, Record, by_reference, entry, inlined, kernel, merged

UNKNOWN = -1
MOST_BYTES = 350_000_000

# `low` and `high` bound the value for player 1. `distance` is the moves to a proven win or loss.
# A position is `complete` when all that can follow it is known. One with no `count` is unopened.
NODE_FIELDS = [
    *[("first", "<i4"), ("count", "<i2"), ("distance", "<i2")],
    *[("side", "i1"), ("low", "i1"), ("high", "i1"), ("complete", "?")],
]
EDGE_FIELDS = [("child", "<i4"), ("move", "<i4")]
NODE = np.dtype(NODE_FIELDS)
EDGE = np.dtype([*EDGE_FIELDS, ("wins", "<i4"), ("draws", "<i4"), ("losses", "<i4")])


class Table(NamedTuple):
    states: Array
    nodes: Array
    edges: Array
    slots: Array  # a hash table: part of the hash, and a node's number plus 1
    used: Array  # nodes, edges


def new_table(rules: Rules, nodes: int, edges: int, kinds: tuple[Any, Any] = (NODE, EDGE)) -> Table:
    return Table(
        np.zeros((nodes, len(rules.start)), np.int16),
        np.zeros(nodes, kinds[0]),
        np.zeros(edges, kinds[1]),
        np.zeros(1 << (3 * nodes // 2).bit_length(), np.uint64),
        np.zeros(2, np.int64),
    )


def filled(rules: Rules, states: Array, nodes: Array, edges: Array, spare: int) -> Table:
    table = new_table(
        rules, len(nodes) + max(spare, len(nodes) // 2), len(edges) + max(spare, len(edges) // 2)
    )
    table.states[: len(nodes)], table.nodes[: len(nodes)], table.edges[: len(edges)] = (
        states,
        nodes,
        edges,
    )
    table.used[:] = len(nodes), len(edges)
    _index(table)
    return table


def contents(table: Table) -> tuple[Array, Array, Array]:
    return table.states[: table.used[0]], table.nodes[: table.used[0]], table.edges[: table.used[1]]


def grown(rules: Rules, table: Table, spare: int) -> Table | None:
    """With more room, or None at the limit."""
    too_large = 1.5 * sum(part.nbytes for part in table) > MOST_BYTES
    return None if too_large else filled(rules, *contents(table), spare)


@entry
def _index(bundle: Table) -> None:
    table = by_reference(bundle)
    for number in range(table.used[0]):
        slot, mark = _slot_of(table, table.states[number])
        table.slots[slot] = mark | np.uint64(number + 1)


@inlined
def _slot_of(table: Table, state: Array) -> tuple[np.uint64, np.uint64]:
    bits, low = np.uint64(0), np.uint64(0xFFFFFFFF)
    for word in state.view(np.uint64):
        bits = (bits ^ bits >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15) + word
    bits, last = mixed(bits), np.uint64(len(table.slots) - 1)
    slot, mark = bits & last, bits & ~low
    while table.slots[slot]:
        if table.slots[slot] & ~low == mark:
            known, differs = table.states[(table.slots[slot] & low) - np.uint64(1)], 0
            for place in range(np.uint64(len(state))):
                differs |= known[place] ^ state[place]
            if not differs:
                break
        slot = slot + np.uint64(1) & last
    return slot, mark


@kernel
def locate(rules: Rules, table: Table, state: Array, adding: bool) -> int:
    """The number of a position, or UNKNOWN. To add one there must be room."""
    slot, mark = _slot_of(table, state)
    if adding and not table.slots[slot]:
        number, node = table.used[0], table.nodes[table.used[0]]
        table.slots[slot], table.used[0] = mark | np.uint64(number + 1), number + 1
        copy(state, table.states[number])
        result = result_of(rules, state)
        node.count, node.distance, node.side, node.complete = (
            0,
            0,
            side_of(rules, state),
            result != 0,
        )
        node.low, node.high = (worth(result), worth(result)) if result else (-1, 1)
    return int(np.int64(table.slots[slot] & np.uint64(0xFFFFFFFF))) - 1


@kernel
def least_image(rules: Rules, state: Array, least: Array) -> Array:
    """The one that stands for all of a state's images under the symmetries."""
    copy(state, least)
    for sources in rules.symmetries:
        for cell in range(rules.cells):
            if state[sources[cell]] != least[cell]:
                if state[sources[cell]] < least[cell]:
                    for rest in range(cell, rules.cells):
                        least[rest] = state[sources[rest]]
                break
    return least


@merged
def edges_of(table: Table, node: Record) -> Array:
    return table.edges[node.first : node.first + node.count]


@inlined
def has_room(table: Table, count: int) -> bool:
    return bool(count <= min(len(table.nodes) - table.used[0], len(table.edges) - table.used[1]))


@kernel
def open_node(rules: Rules, table: Table, room: Scratch, number: int) -> bool:
    """Note where each move leads; moves that lead to one position are one. False without room."""
    node, state = table.nodes[number], table.states[number]
    count = list_moves(rules, state, room.moves)
    if not has_room(table, count):
        return False
    node.first = table.used[1]
    for move in room.moves[:count]:
        make_move(rules, state, move, room.states[0])
        child = locate(rules, table, least_image(rules, room.states[0], room.states[1]), True)
        if edge_to(table, node, child) == UNKNOWN:
            edge = table.edges[table.used[1]]
            edge.child, edge.move, node.count = child, move, node.count + 1
            table.used[1] += 1
    return True


@inlined
def edge_to(table: Table, node: Record, child: int) -> int:
    for number in range(node.first, node.first + node.count):
        if table.edges[number].child == child:
            return number
    return UNKNOWN


@inlined
def bounds(node: Record, side: int) -> tuple[int, int]:
    """The least and the most that a position can be worth to one side."""
    return (node.low + 0, node.high + 0) if side > 0 else (0 - node.high, 0 - node.low)


@kernel
def back_up(table: Table, node: Record) -> bool:
    """Take in what is proven of an open position's children. True if that was news."""
    low, high, soonest, latest, complete = -1, -1, 30_000, 0, True
    for edge in edges_of(table, node):
        child = table.nodes[edge.child]
        least, most = bounds(child, node.side)
        low, high, complete = max(low, least), max(high, most), complete and child.complete
        soonest, latest = (
            min(soonest, child.distance if least == 1 else soonest),
            max(latest, child.distance),
        )
    distance = soonest + 1 if low == 1 else latest + 1 if high == -1 else 0
    low, high = (low, high) if node.side > 0 else (-high, -low)
    is_news = low != node.low or high != node.high or distance != node.distance
    node.low, node.high, node.distance, node.complete = low, high, distance, complete
    return bool(is_news)


@entry
def find(game: Rules, table: Table, state: Array, spare: Array, adding: bool) -> int:
    rules = by_reference(game)
    return locate(rules, by_reference(table), least_image(rules, state, spare), adding)
