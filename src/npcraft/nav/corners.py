"""Waypoints for a grid: the cells at the corners of walls, linked where none lies between them.

This is a simple subgoal graph (Uras, Koenig and Hernández 2013). Every link is a clear straight
line, and whatever the grid connects the graph does too.
"""

import numpy as np

from npcraft.jit import Array, by_reference, entry, kernel
from npcraft.nav.terrain import Terrain, has, offset


def corner_graph(terrain: Terrain) -> tuple[Array, Array]:
    """The cells of the waypoints, and rows of two that are linked."""
    around = terrain.walls_around.astype(np.uint16)
    beside = around << 1 | around >> 1 | around << 7
    is_corner = around & ~beside & 0b10101010 != 0
    cells = np.flatnonzero(is_corner)
    links = np.empty((_link(terrain, is_corner, cells, np.empty((0, 2), np.int64)), 2), np.int64)
    _link(terrain, is_corner, cells, links)
    return cells, np.searchsorted(cells, np.unique(np.sort(links, axis=1), axis=0))


@entry
def _link(bundle: Terrain, is_corner: Array, cells: Array, links: Array) -> int:
    """Writes as many links as fit, and returns how many there are."""
    terrain, count = by_reference(bundle), 0
    for origin in cells:
        for direction in range(8):
            count, _ = _run(terrain, is_corner, origin, origin, direction, 1 << 30, links, count)
        for diagonal in range(1, 8, 2):
            for straight in (diagonal - 1, (diagonal + 1) & 7):
                _, most = _run(terrain, is_corner, origin, origin, straight, 1 << 30, links[:0], 0)
                cell = origin
                while has(terrain.moves[cell], diagonal):
                    cell += offset(terrain, diagonal)
                    if is_corner[cell]:
                        break
                    count, most = _run(
                        terrain, is_corner, origin, cell, straight, most, links, count
                    )
    return count


@kernel
def _run(
    terrain: Terrain,
    is_corner: Array,
    origin: int,
    cell: int,
    direction: int,
    most: int,
    links: Array,
    count: int,
) -> tuple[int, int]:
    """Walk up to `most` steps, and link a waypoint that is met. Also gives the free steps."""
    for steps in range(most):
        if not has(terrain.moves[cell], direction):
            return count, steps
        cell += offset(terrain, direction)
        if is_corner[cell]:
            if count < len(links):
                links[count, 0], links[count, 1] = origin, cell
            return count + 1, steps
    return count, most
