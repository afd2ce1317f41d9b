"""Every cell that can be seen from a point, by shadow casting, in time that grows with those."""

import math

import numpy as np

from npcraft.jit import Array, by_reference, entry, inlined, kernel
from npcraft.nav.sight import can_see
from npcraft.nav.terrain import Terrain, cell_at, size_of

_DOUBT = 1e-9  # a slope this near the edge of a shadow is settled by tracing the line


def visible_cells(terrain: Terrain, x: float, y: float, distance: float) -> Array:
    """The floor whose centre `can_see` finds, and the walls that are lit. Some may come twice."""
    reach = int(min(distance, len(terrain.walls))) + 2
    width, height = (
        min(n, 2 * reach) for n in (terrain.stride, len(terrain.walls) // terrain.stride)
    )
    cells = np.empty(width * height + 16 * (width + height), np.int32)
    beams = np.empty((2, max(width, height) + 8, 2))
    return cells[: _cast(terrain, x, y, distance, beams, cells)]


@entry
def _cast(bundle: Terrain, x: float, y: float, distance: float, beams: Array, cells: Array) -> int:
    terrain = by_reference(bundle)
    cells[0], count = cell_at(terrain, x, y), 1
    for quarter in range(0 if terrain.walls[cells[0]] else 4):
        count = _cast_quarter(terrain, x, y, distance, quarter, beams, cells, count)
    return count


@kernel
def _cast_quarter(
    terrain: Terrain,
    x: float,
    y: float,
    distance: float,
    quarter: int,
    beams: Array,
    cells: Array,
    count: int,
) -> int:
    """Go outwards a line of cells at a time. A beam is the range of slopes that is still lit."""
    upright, way = quarter & 1, 1 - (quarter & 2)
    along, across = (y, x) if upright else (x, y)
    lines, places = size_of(terrain)[::-1] if upright else size_of(terrain)
    line, old, new, lit = int(along), beams[0], beams[1], 1
    old[0, 0], old[0, 1] = -1.0 - _DOUBT, 1.0 + _DOUBT
    while lit and 0 <= line < lines and way * (line + 0.5 - along) <= distance:
        depth = way * (line + 0.5 - along)
        near, far, kept, done = max(depth - 0.5, 1e-12), max(depth + 0.5, 1e-12), 0, -1
        for beam in range(lit):
            low, high = old[beam, 0], old[beam, 1]
            first = math.floor(across + min(low * near, low * far) - _DOUBT)
            last = math.floor(across + max(high * near, high * far) + _DOUBT)
            for place in range(max(first, 0), min(last + 1, places)):
                cell_x, cell_y = (place, line) if upright else (line, place)
                cell, side = cell_at(terrain, cell_x, cell_y), place - across
                if terrain.walls[cell]:
                    starts, ends = (
                        min(side / near, side / far),
                        max((side + 1) / near, (side + 1) / far),
                    )
                    seen = starts < old[beam, 1] - _DOUBT and ends > old[beam, 0] + _DOUBT
                    kept = _keep(new, kept, low, min(starts, high))
                    low = max(low, ends)
                else:
                    seen = _is_lit(terrain, x, y, cell_x, cell_y, side + 0.5, depth, old[beam])
                if seen and place > done and depth**2 + (side + 0.5) ** 2 <= distance**2:
                    cells[count], count, done = cell, count + 1, place
            kept = _keep(new, kept, low, high)
        line, old, new, lit = line + way, new, old, kept
    return count


@inlined
def _keep(beams: Array, count: int, low: float, high: float) -> int:
    if high <= low:
        return count
    beams[count, 0], beams[count, 1] = low, high
    return count + 1


@inlined
def _is_lit(
    terrain: Terrain,
    x: float,
    y: float,
    cell_x: int,
    cell_y: int,
    side: float,
    depth: float,
    beam: Array,
) -> bool:
    margin = min(side - beam[0] * depth, beam[1] * depth - side)
    if depth <= 0.0 or margin < -3 * _DOUBT * depth:
        return False
    return margin > 3 * _DOUBT * depth or can_see(terrain, x, y, cell_x + 0.5, cell_y + 0.5)
