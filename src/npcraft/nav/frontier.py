"""The working memory of a best-first search. Each thread has its own; no search changes a map."""

from typing import NamedTuple

import numpy as np

from npcraft.jit import Array, inlined, kernel

NO_CELL = -1
FROM_NOWHERE = 8  # the direction in which a search arrives at its start

_CLOSED = -1
_NODE = np.dtype(
    [("cost", "f8"), ("parent", "i4"), ("search", "u4"), ("slot", "i4"), ("arrival", "i4")],
    align=True,
)
_ENTRY = np.dtype([("priority", "f8"), ("cell", "i8")], align=True)
_STATUS = np.dtype([("search", "u4"), ("size", "i8"), ("salt", "u8")], align=True)


class Frontier(NamedTuple):
    nodes: Array  # one for each cell, valid if it carries the number of the current search
    heap: Array
    status: Array


def new_frontier(cells: int) -> Frontier:
    """The system lends zeroed pages on first touch, so this costs only what searches visit."""
    return Frontier(np.zeros(cells, _NODE), np.zeros(cells, _ENTRY), np.zeros(1, _STATUS))


@kernel
def clear(frontier: Frontier, salt: int) -> None:
    """`salt` settles ties. Varying it favours no compass direction over many searches."""
    status = frontier.status[0]
    status.search += 1
    if status.search == 0:
        for cell in range(len(frontier.nodes)):
            frontier.nodes[cell].search = 0
        status.search = 1
    status.size, status.salt = 0, salt


@inlined
def begin(frontier: Frontier, start: int, salt: int) -> None:
    clear(frontier, salt)
    offer(frontier, start, NO_CELL, FROM_NOWHERE, 0.0, 0.0)


@inlined
def improves(frontier: Frontier, cell: int, cost: float) -> bool:
    """Whether an offer would be taken. Ask first where the remaining cost is dear to work out."""
    node = frontier.nodes[cell]
    if node.search != frontier.status[0].search:
        return True
    return bool(node.slot != _CLOSED and cost < node.cost)


@inlined
def forget(frontier: Frontier, cell: int) -> None:
    """Let the number of a closed cell be used again in this search."""
    frontier.nodes[cell].search = 0


@kernel
def offer(
    frontier: Frontier, cell: int, parent: int, arrival: int, cost: float, remaining: float
) -> None:
    """Note a way to `cell`, unless one as cheap is known."""
    status, node = frontier.status[0], frontier.nodes[cell]
    if node.search != status.search:
        node.search, node.slot = status.search, status.size
        status.size += 1
    elif node.slot == _CLOSED or node.cost <= cost:
        return
    node.cost, node.parent, node.arrival = cost, parent, arrival
    priority = (cost + remaining) * (1.0 + _noise(cell, status.salt))
    slot = int(node.slot)
    while slot > 0 and frontier.heap[(slot - 1) >> 1].priority > priority:
        above = frontier.heap[(slot - 1) >> 1]
        _put(frontier, slot, above.cell, above.priority)
        slot = (slot - 1) >> 1
    _put(frontier, slot, cell, priority)


@kernel
def take(frontier: Frontier) -> int:
    """Close the most promising cell and return it, or NO_CELL."""
    status, heap = frontier.status[0], frontier.heap
    if status.size == 0:
        return NO_CELL
    best = int(heap[0].cell)
    status.size = size = status.size - 1
    cell, priority = heap[size].cell, heap[size].priority
    slot, child = 0, 1
    while child < size:
        child += child + 1 < size and heap[child + 1].priority < heap[child].priority
        if heap[child].priority >= priority:
            break
        _put(frontier, slot, heap[child].cell, heap[child].priority)
        slot, child = child, 2 * child + 1
    _put(frontier, slot, cell, priority)
    frontier.nodes[best].slot = _CLOSED
    return best


@inlined
def _put(frontier: Frontier, slot: int, cell: int, priority: float) -> None:
    frontier.heap[slot].cell, frontier.heap[slot].priority = cell, priority
    frontier.nodes[cell].slot = slot


@inlined
def _noise(cell: int, salt: int) -> float:
    """Below 1e-12: enough to order equal costs, and too little to reorder different ones."""
    mixed = (np.uint64(cell) ^ np.uint64(salt)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return float(mixed >> np.uint64(40)) * 2.0**-64
