"""One search that shows any number of characters the way."""

import math

import numpy as np

from npcraft.jit import Array, by_reference, entry
from npcraft.nav.cells import Cells
from npcraft.nav.frontier import FROM_NOWHERE
from npcraft.nav.paths import Path
from npcraft.nav.points import Point, Points
from npcraft.nav.sweep import Sweep
from npcraft.nav.terrain import STEP_X, STEP_Y, Terrain, cell_at, corner_of, offset, unpadded


class FlowField:
    """Made by `Grid.flow_field`. It shows the map as it was then."""

    def __init__(self, cells: Cells, terrain: Terrain, found: Sweep) -> None:
        self._cells, self._terrain, self._directions = cells, terrain, found.directions
        self.costs = unpadded(terrain, found.costs)  # from each cell to the nearest goal

    def directions(self, positions: Points) -> Array:
        """Unit vectors to the centre of each one's next cell; zero in a goal, or with no way."""
        rows, single = self._cells.rows("positions", positions)
        _point_onward(self._terrain, self._directions, rows)
        return np.asarray(rows[0] if single else rows)

    def path(self, start: Point) -> Path:
        x, y = self._cells.point(start)
        cost = float(self.costs[int(y), int(x)])
        if cost == math.inf:
            return Path.none()
        room = min(cost / self._terrain.cheapest + 2, len(self._directions))
        cells = np.empty((int(room), 2), np.int32)
        return Path(
            "complete", cost, cells[: _follow(self._terrain, self._directions, x, y, cells)]
        )


@entry
def _point_onward(bundle: Terrain, directions: Array, rows: Array) -> None:
    terrain = by_reference(bundle)
    for row in range(len(rows)):
        x, y = rows[row, 0], rows[row, 1]
        direction, rows[row, 0], rows[row, 1] = directions[cell_at(terrain, x, y)], 0.0, 0.0
        if direction != FROM_NOWHERE:
            dx, dy = int(x) + 0.5 + STEP_X[direction] - x, int(y) + 0.5 + STEP_Y[direction] - y
            length = math.sqrt(dx * dx + dy * dy)
            rows[row, 0], rows[row, 1] = dx / length, dy / length


@entry
def _follow(bundle: Terrain, directions: Array, x: float, y: float, cells: Array) -> int:
    terrain = by_reference(bundle)
    cell = cell_at(terrain, x, y)
    for row in range(len(cells)):
        cells[row, 0], cells[row, 1] = corner_of(terrain, cell)
        if directions[cell] == FROM_NOWHERE:
            break
        cell += offset(terrain, directions[cell])
    return row + 1
