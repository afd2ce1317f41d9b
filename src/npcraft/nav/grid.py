"""A map of square cells, and the questions that it answers."""

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from npcraft.errors import InputError, real_number, whole_number
from npcraft.jit import Array, bound
from npcraft.nav import sight, smoothing
from npcraft.nav.cells import Cells, check_size
from npcraft.nav.flow import FlowField
from npcraft.nav.ground import MOST_COST, Extra, Ground, with_extra
from npcraft.nav.paths import Path, checked_budget
from npcraft.nav.points import Point, Points, as_point, as_rows, paired
from npcraft.nav.sweep import sweep
from npcraft.nav.terrain import Terrain, unpadded
from npcraft.nav.view import visible_cells
from npcraft.threads import in_parts

MOST_SIZE = 64


class Grid:
    """`costs[y, x]` is the cost of entering a cell, and `inf` is a wall.

    Threads can share a grid, while none of them changes it.
    """

    def __init__(self, costs: npt.ArrayLike, *, marks: Mapping[str, Array] | None = None) -> None:
        if np.asarray(costs, dtype=object if isinstance(costs, list) else None).ndim != 2:
            raise InputError("costs must be a table of rows of equal length")
        self.height, self.width = np.shape(costs)
        check_size(self.width, self.height)
        self.marks = dict(marks or {})  # the (x, y) cells of each letter or named object
        self.origin = (0, 0)  # the tile of an infinite Tiled map that is cell (0, 0)
        self.locked = False  # against changes, where something depends on it
        self.cells = Cells(self.width, self.height)
        self._costs = _checked(costs)
        self._grounds: dict[tuple[int, bool], Ground] = {}
        self._sight: Callable[..., bool] | None = None

    def __repr__(self) -> str:
        return f"<Grid {self.width}x{self.height}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Grid, (self._costs,), {"marks": self.marks, "origin": self.origin}

    def copy(self) -> "Grid":
        twin = Grid(self._costs, marks=self.marks)
        twin.origin = self.origin
        return twin

    @property
    def costs(self) -> Array:
        return _read_only(self._costs)

    @property
    def terrain(self) -> Terrain:
        return self._ground().terrain

    @property
    def regions(self) -> Array:
        """`regions[y, x]` is equal for cells that can reach each other, and 0 for a wall."""
        return _read_only(unpadded(self.terrain, self.terrain.regions))

    def room_for(self, size: int) -> Array:
        """A mask like `costs` of where the top left cell of a character of that size can be."""
        terrain = self._ground(size).terrain
        return np.asarray(~unpadded(terrain, terrain.walls))

    def rows(self) -> list[str]:
        """The map drawn with `#` and `.`."""
        drawn = np.where(np.isinf(self._costs), b"#", b".")
        return [row.tobytes().decode() for row in drawn]

    def set_cost(self, cells: Points, cost: npt.ArrayLike) -> None:
        """Change one cell, rows of cells, or those of a mask like `costs`. A wall is `inf`."""
        if self.locked:
            raise InputError("this grid belongs to a scenario; change a copy() of it")
        if (
            isinstance(cells, np.ndarray)
            and cells.dtype == bool
            and cells.shape == self._costs.shape
        ):
            cells = np.argwhere(cells)[:, ::-1]
        x, y = self.cells.rows("cells", cells)[0].astype(np.int64).T
        costs = _checked(cost)
        if costs.shape not in ((), x.shape):
            raise InputError(f"give one cost, or one for each of the {len(x)} cells")
        before, self._costs[y, x] = self._costs[y, x], costs
        changed = np.unique((y * self.width + x)[self._costs[y, x] != before])
        for ground in self._grounds.values() if len(changed) else ():
            ground.mend(self._costs, changed % self.width, changed // self.width)
        self._sight = None

    def prepare(self, *, size: int = 1, diagonal: bool = True) -> None:
        """Do now what the first path would do. Call it again after opening up the map."""
        self._ground(size, diagonal).prepare()

    def path(
        self,
        start: Point,
        goal: Point,
        *,
        diagonal: bool = True,
        size: int = 1,
        extra: Extra = None,
        partial: bool = False,
        budget: int | None = None,
    ) -> Path:
        """The cheapest way, cutting no corner.

        `partial` asks for the way to the nearest cell if the goal is out of reach. A search that
        has expanded `budget` nodes stops, with a partial path.
        """
        first, last = self.cells.number(start), self.cells.number(goal)
        limit = checked_budget(budget)
        ground = self._ground(size, diagonal)
        if extra is None and (idle := ground.idle):  # the usual case, without the cost of `with`
            searcher = ground.take(idle)
            path = searcher.path(first, last, bool(partial), limit)
            idle.append(searcher)
            return path
        with ground.lending(ground.surcharge(extra), guided=True) as searcher:
            return searcher.path(first, last, bool(partial), limit, extra is not None)

    def paths(
        self,
        starts: Points,
        goals: Points,
        *,
        diagonal: bool = True,
        size: int = 1,
        extra: Extra = None,
        partial: bool = False,
        budget: int | None = None,
        workers: int | None = None,
    ) -> list[Path]:
        """As `path`, for rows of points, on all cores. Either side may be one point for all."""
        ends = self.cells.numbers("starts", starts), self.cells.numbers("goals", goals)
        limit = checked_budget(budget)
        ground = self._ground(size, diagonal)
        surcharge = ground.surcharge(extra)

        def answer(queries: Array) -> list[Path]:
            with ground.lending(surcharge, guided=True) as searcher:
                return searcher.paths(queries, bool(partial), limit, extra is not None)

        return in_parts(answer, np.column_stack(paired(*ends)), workers)

    def flow_field(
        self,
        goals: Points,
        *,
        diagonal: bool = True,
        size: int = 1,
        extra: Extra = None,
        within: float = math.inf,
    ) -> FlowField:
        """The way from every cell to a goal, or to the nearest of several, up to a cost."""
        ground, cells = self._ground(size, diagonal), self.cells.numbers("goals", goals)
        surcharge, within = ground.surcharge(extra), _limit("within", within)
        with ground.lending(surcharge, guided=False) as searcher:
            terrain = with_extra(searcher, surcharge)
            found = sweep(terrain, searcher.frontier, cells, inward=True, within=within)
        return FlowField(self.cells, ground.terrain, found)

    def cover(
        self,
        start: Point,
        *threats: Point,
        within: float = math.inf,
        diagonal: bool = True,
    ) -> Path:
        """The way to the nearest cell beside a wall that no threat sees, up to a cost `within`."""
        points = np.array([self.cells.point(threat) for threat in threats]).reshape(-1, 2)
        cell, within = self.cells.number(start), _limit("within", within)
        with self._ground(1, diagonal).lending(guided=False) as searcher:
            return searcher.cover(cell, points, within)

    def can_see(self, a: Point, b: Point) -> bool:
        """Whether a straight line touches no wall, not even at a corner."""
        self._sight = self._sight or bound(sight.line_of_sight, self.terrain, like=[0.0] * 4)
        return self._sight(*self.cells.point(a), *self.cells.point(b))

    def lines_of_sight(self, starts: Points, ends: Points) -> Array:
        """`can_see` for rows of points. It is false for a point that is off the map."""
        rows = (as_rows("points", points, centred=True)[0] for points in (starts, ends))
        return sight.lines_of_sight(self.terrain, *paired(*rows))

    def field_of_view(
        self,
        eye: Point,
        distance: float = math.inf,
        *,
        facing: Point | None = None,
        angle: float = 90,
    ) -> Array:
        """A mask like `costs` of the floor whose centre is in sight, and of the walls that are lit.

        With a `facing` direction, it is a cone that is `angle` degrees wide.
        """
        x, y = self.cells.point(eye)
        cells = visible_cells(self.terrain, x, y, _limit("distance", distance))
        if facing is not None:
            row, column = np.divmod(cells[1:], self.width + 2)
            ahead = complex(*as_point("facing", facing)).conjugate()
            off = np.abs(np.angle((column - 0.5 - x + 1j * (row - 0.5 - y)) * ahead, deg=True))
            cells = np.append(
                cells[:1], cells[1:][off <= real_number("angle", angle, 0, 360) / 2 + 1e-9]
            )
        seen = np.zeros(len(self.terrain.walls), bool)
        seen[cells] = True
        return unpadded(self.terrain, seen)

    def smooth(
        self, path: Path, *, spacing: float = 0.5, size: int = 1, shortcuts: bool | None = None
    ) -> Array:
        """Rows of (x, y) on a curve along a path, which touches no wall.

        `shortcuts` first drops corners that a straight line can skip. As those take no heed of
        costs, by default it does so only where costs are equal.
        """
        terrain = self._ground(size).terrain
        corners = self.cells.rows("the path", path.corners)[0]
        if not len(terrain.costs) if shortcuts is None else shortcuts:
            corners = corners[: sight.pull_taut(terrain, corners)]
        return smoothing.smooth(corners, spacing, functools.partial(sight.lines_of_sight, terrain))

    def _ground(self, size: int = 1, diagonal: bool = True) -> Ground:
        try:
            return self._grounds[size, diagonal]
        except (KeyError, TypeError):
            key = whole_number("size", size, 1, MOST_SIZE), bool(diagonal)
        return self._grounds.get(key) or self._grounds.setdefault(key, Ground(self._costs, *key))


def _checked(costs: npt.ArrayLike) -> Array:
    given = np.asarray(costs)
    if given.dtype.kind not in "iuf":
        raise InputError("costs must be numbers; for a mask, pass numpy.where(is_wall, inf, 1)")
    checked = given.astype(np.float64, order="C")
    if not np.all((checked >= 1 / MOST_COST) & ((checked <= MOST_COST) | np.isinf(checked))):
        raise InputError("every cost must be above 0, from 1e-15 to 1e15; a wall is inf")
    return checked


def _limit(name: str, value: float) -> float:
    return math.inf if value == math.inf else real_number(name, value, 0)


def _read_only(table: Array) -> Array:
    view = table.view()
    view.flags.writeable = False
    return view
