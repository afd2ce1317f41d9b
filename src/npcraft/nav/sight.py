"""Exact lines of sight between points."""

import numpy as np

from npcraft.jit import Array, by_reference, entry, inlined, kernel
from npcraft.nav.terrain import Terrain, cell_at, size_of


@inlined
def can_see(terrain: Terrain, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether the segment between two points on the map touches no wall, not even a corner."""
    sums, stride = terrain.wall_sums, terrain.stride
    left, right = int(min(x0, x1)), int(max(x0, x1)) + 1
    top, bottom = int(min(y0, y1)) * stride, (int(max(y0, y1)) + 1) * stride
    if sums[bottom + right] - sums[bottom + left] == sums[top + right] - sums[top + left]:
        return True
    return _trace(terrain, x0, y0, x1, y1)


@kernel
def _trace(terrain: Terrain, x0: float, y0: float, x1: float, y1: float) -> bool:
    walls, cell = terrain.walls, cell_at(terrain, x0, y0)
    width, height = abs(x1 - x0), abs(y1 - y0)
    across, down = (1 if x1 > x0 else -1), (terrain.stride if y1 > y0 else -terrain.stride)
    columns, rows = abs(int(x1) - int(x0)), abs(int(y1) - int(y0))
    to_column = int(x0) + 1 - x0 if x1 > x0 else x0 - int(x0)
    to_row = int(y0) + 1 - y0 if y1 > y0 else y0 - int(y0)
    # Below 0, the line meets the next column first. Without a division this is exact between
    # the centres of cells, where lines do run through corners.
    lead = to_column * height - to_row * width
    while not walls[cell]:
        if columns + rows == 0:
            return True
        if lead == 0.0 and columns > 0 and rows > 0 and walls[cell + across]:
            return False
        sideways = (rows == 0) | ((lead < 0.0) & (columns > 0))
        cell += across if sideways else down
        lead += height if sideways else -width
        columns -= sideways
        rows -= not sideways
    return False


def lines_of_sight(terrain: Terrain, starts: Array, ends: Array) -> Array:
    """`can_see` for each pair of rows. Off the map there is nothing to see."""
    clear = np.empty(len(starts), bool)
    _look_along(terrain, np.ascontiguousarray(starts), np.ascontiguousarray(ends), clear)
    return clear


@entry
def line_of_sight(terrain: Terrain, x0: float, y0: float, x1: float, y1: float) -> bool:
    return can_see(by_reference(terrain), x0, y0, x1, y1)


@entry
def _look_along(bundle: Terrain, starts: Array, ends: Array, clear: Array) -> None:
    terrain = by_reference(bundle)
    width, height = size_of(terrain)
    for row in range(len(starts)):
        x0, y0, x1, y1 = starts[row, 0], starts[row, 1], ends[row, 0], ends[row, 1]
        on_map = min(x0, y0, x1, y1) >= 0 and max(x0, x1) < width and max(y0, y1) < height
        clear[row] = on_map and can_see(terrain, x0, y0, x1, y1)


@entry
def pull_taut(bundle: Terrain, points: Array) -> int:
    """Drop each point that the way can skip in a straight line. Returns how many are left."""
    terrain, kept = by_reference(bundle), 0
    for row in range(1, len(points)):
        after = points[min(row + 1, len(points) - 1)]
        if row == len(points) - 1 or not can_see(
            terrain, points[kept, 0], points[kept, 1], after[0], after[1]
        ):
            kept += 1
            points[kept, 0], points[kept, 1] = points[row, 0], points[row, 1]
    return min(kept + 1, len(points))
