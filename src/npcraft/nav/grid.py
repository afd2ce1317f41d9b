"""A map of square cells, and the questions that it answers."""

import math
import threading
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import numpy.typing as npt

from npcraft.errors import InputError, real_number
from npcraft.jit import Array, by_reference, entry
from npcraft.nav.cover import find_cover
from npcraft.nav.frontier import NO_CELL, Frontier, new_frontier
from npcraft.nav.search import find_path
from npcraft.nav.sight import can_see
from npcraft.nav.terrain import Terrain, build_terrain, cell_at, corner_of, offset

MOST_SIDE = 16_384
MOST_CELLS = 8_192 * 8_192

Cell = tuple[int, int]


class Path(NamedTuple):
    status: Literal["complete", "partial", "none"]
    cost: float
    points: list[Cell]  # every cell from the start to the end, as (x, y)


class Grid:
    """`costs[y, x]` is the cost of entering a cell, and `inf` is a wall."""

    def __init__(self, costs: npt.ArrayLike, *, marks: Mapping[str, Array] | None = None) -> None:
        self.costs = _checked(costs)
        self.height, self.width = self.costs.shape
        self.marks = dict(marks or {})  # the (x, y) cells of each letter in a drawn map
        self._scratch = threading.local()

    def __repr__(self) -> str:
        return f"<Grid {self.width}x{self.height}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Grid, (self.costs,), {"marks": self.marks}

    @cached_property
    def terrain(self) -> Terrain:
        return build_terrain(self.costs)

    @property
    def regions(self) -> Array:
        """`regions[y, x]` is equal for cells that can reach each other, and 0 for a wall."""
        regions = self.terrain.regions.reshape(self.height + 2, -1)[1:-1, 1:-1]
        regions.flags.writeable = False
        return regions

    def rows(self) -> list[str]:
        """The map drawn with `#` and `.`."""
        drawn = np.where(np.isinf(self.costs), b"#", b".")
        return [row.tobytes().decode() for row in drawn]

    def path(self, start: Sequence[float], goal: Sequence[float]) -> Path:
        """The cheapest way, in 8 directions and cutting no corner."""
        frontier, (x0, y0), (x1, y1) = self._frontier(), self._point(start), self._point(goal)
        return self._read(frontier, _path(self.terrain, frontier, x0, y0, x1, y1))

    def can_see(self, a: Sequence[float], b: Sequence[float]) -> bool:
        """Whether a straight line touches no wall. Whole numbers mean a cell's centre."""
        return _sight(self.terrain, *self._point(a), *self._point(b))

    def cover(
        self, start: Sequence[float], *threats: Sequence[float], within: float = math.inf
    ) -> Path:
        """The way to the nearest cell beside a wall that no threat sees, up to a cost `within`."""
        within = within if within == math.inf else real_number("within", within, 0)
        points = np.array([self._point(threat) for threat in threats]).reshape(-1, 2)
        frontier, (x, y) = self._frontier(), self._point(start)
        return self._read(frontier, _cover(self.terrain, frontier, x, y, points, within))

    def _frontier(self) -> Frontier:
        if not hasattr(self._scratch, "frontier"):
            self._scratch.frontier = new_frontier(len(self.terrain.walls))
        frontier: Frontier = self._scratch.frontier
        return frontier

    def _point(self, point: Sequence[float]) -> tuple[float, float]:
        try:
            x, y = point
            inside = 0 <= x < self.width and 0 <= y < self.height
        except (TypeError, ValueError):
            raise InputError(f"a point is (x, y), not {point!r:.60}") from None
        if not inside:
            raise InputError(f"({x}, {y}) is outside the map, which is {self.width}×{self.height}")
        centre = 0.5 if hasattr(x, "__index__") and hasattr(y, "__index__") else 0.0
        return float(x) + centre, float(y) + centre

    def _read(self, frontier: Frontier, end: int) -> Path:
        if end == NO_CELL:
            return Path("none", math.inf, [])
        cost = float(frontier.nodes[end]["cost"])
        room = min(int(cost / self.terrain.cheapest) + 2, len(frontier.nodes))
        points = np.empty((2, room), np.int64)
        first = _walk_back(self.terrain, frontier, end, points)
        return Path("complete", cost, list(zip(*points[:, first:].tolist(), strict=True)))


def _checked(costs: npt.ArrayLike) -> Array:
    if np.asarray(costs, dtype=object if isinstance(costs, list) else None).ndim != 2:
        raise InputError("costs must be a table of rows of equal length")
    given = np.asarray(costs)
    check_size(given.shape[1], given.shape[0])
    if given.dtype.kind not in "iuf":
        raise InputError("costs must be numbers; for a mask, pass numpy.where(is_wall, inf, 1)")
    checked = given.astype(np.float64, order="C")
    if not np.all((checked > 0) & ((checked <= 1e15) | np.isinf(checked))):
        raise InputError("every cost must be above 0 and at most 1e15; a wall is inf")
    checked.flags.writeable = False
    return checked


def check_size(width: int, height: int) -> None:
    if not (0 < width <= MOST_SIDE and 0 < height <= MOST_SIDE and width * height <= MOST_CELLS):
        raise InputError(
            f"a map has 1 to {MOST_SIDE:,} cells a side and at most {MOST_CELLS:,} in all, "
            f"not {width}×{height}"
        )


@entry
def _path(terrain: Terrain, frontier: Frontier, x0: float, y0: float, x1: float, y1: float) -> int:
    ground = by_reference(terrain)
    goal = cell_at(ground, x1, y1)
    cost = find_path(ground, by_reference(frontier), cell_at(ground, x0, y0), goal, 0)
    return goal if cost < math.inf else NO_CELL


@entry
def _cover(
    terrain: Terrain, frontier: Frontier, x: float, y: float, threats: Array, within: float
) -> int:
    ground = by_reference(terrain)
    return find_cover(ground, by_reference(frontier), cell_at(ground, x, y), threats, within, 0)


@entry
def _sight(terrain: Terrain, x0: float, y0: float, x1: float, y1: float) -> bool:
    return can_see(by_reference(terrain), x0, y0, x1, y1)


@entry
def _walk_back(terrain: Terrain, frontier: Frontier, end: int, points: Array) -> int:
    """Fill `points` from its far end with every cell of the path, and return the first used."""
    ground, index, cell, node = by_reference(terrain), points.shape[1], end, frontier.nodes[end]
    while True:
        index -= 1
        points[0, index], points[1, index] = corner_of(ground, cell)
        if cell == node.parent:
            node = frontier.nodes[cell]
        if node.parent == NO_CELL:
            return int(index)
        cell -= offset(ground, node.arrival)
