"""A navigation mesh, and the questions that it answers."""

import itertools
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely

from npcraft.errors import InputError, real_number, whole_number
from npcraft.files import PathLike
from npcraft.jit import Array, bound
from npcraft.nav import smoothing
from npcraft.nav.grid import Grid
from npcraft.nav.mesh import casting, outlines, polyanya
from npcraft.nav.mesh.files import read_mesh
from npcraft.nav.mesh.layout import Layout, Polygons
from npcraft.nav.mesh.linking import build_layout
from npcraft.nav.mesh.outlines import Shape
from npcraft.nav.paths import STATUSES, Path, checked_budget
from npcraft.nav.points import MOST_COORDINATE, Point, Points, as_point, as_rows, paired
from npcraft.threads import in_parts

_FIRST_CONES = 1 << 14
_FEW_CORNERS = 300
_SNAP = 1.5  # radii: as far as the mesh lies from the corner of a room


class Hit(NamedTuple):
    """Where a ray ends. For rows of rays, each field has a row for each."""

    clear: Any  # whether it reached its end
    point: Any
    normal: Any  # of the wall that it hit, pointing onto the ground; otherwise (0, 0)


class _Version:
    """The mesh between two changes, with working memory for whoever asks."""

    def __init__(self, polygons: Polygons, *, lasting: bool) -> None:
        self.polygons = polygons
        self.layout = build_layout(polygons)
        self._lasting = lasting
        self._hunts: list[tuple[polyanya.Hunt, Callable[..., Any]]] = []
        self._beams: list[dict[Any, Any]] = []

    def path(self, *query: Any) -> Path:
        try:
            hunt, find = self._hunts.pop()
        except IndexError:
            hunt, find = self._new_hunt(_FIRST_CONES)
        while (answer := find(*query))[0] == polyanya.OUT_OF_ROOM:
            hunt, find = self._new_hunt(4 * len(hunt.cones))
        status, cost, first, searched = answer
        path = Path(STATUSES[status], cost, hunt.trail[first:].copy(), searched)
        self._hunts.append((hunt, find))
        return path

    def run(self, kernel: Callable[..., None], *arguments: Any) -> None:
        """One of `casting`'s, which always gets fresh arrays of the same types."""
        try:
            ready = self._beams.pop()
        except IndexError:
            ready = {}
        if kernel not in ready:
            ready[kernel] = bound(
                kernel, self.layout, casting.new_beam(self.layout), like=arguments
            )
        ready[kernel](*arguments)
        self._beams.append(ready)

    @cached_property
    def _guided(self) -> Layout:
        """With landmarks, if it is large enough and will last long enough to repay them."""
        worth_it = self._lasting and len(self.layout.corners) > _FEW_CORNERS
        return polyanya.with_landmarks(self.layout) if worth_it else self.layout

    def _new_hunt(self, cones: int) -> tuple[polyanya.Hunt, Callable[..., Any]]:
        hunt = polyanya.new_hunt(self.layout, cones)
        return hunt, bound(polyanya.find_path, self._guided, hunt, like=[*[0.0] * 5, False, 0])


class NavMesh:
    """Where the centre of a character with some `radius` can be. Points are exact places.

    Threads can share a mesh, while none of them changes it.
    """

    def __init__(self, polygons: Polygons, radius: float) -> None:
        """Use `from_grid`, `from_polygons` or `load`."""
        self.radius = radius
        self._ground = polygons
        self._obstacles: dict[int, Any] = {}
        self._last_number = 0

    @classmethod
    def from_grid(cls, grid: Grid, radius: float = 0.0) -> "NavMesh":
        """Over the open cells, whatever they cost."""
        return cls._from_area(outlines.floor_of(np.isfinite(grid.costs)), radius)

    @classmethod
    def from_polygons(
        cls, ground: Iterable[Shape], holes: Iterable[Shape] = (), radius: float = 0.0
    ) -> "NavMesh":
        """Each polygon is rows of (x, y), either way round, or from Shapely. They may overlap."""
        ground = [ground] if isinstance(ground, shapely.Geometry) else ground
        area = shapely.difference(outlines.area_of(ground), outlines.area_of(holes))
        return cls._from_area(area, radius)

    @classmethod
    def load(cls, path: PathLike, radius: float = 0.0) -> "NavMesh":
        """Read a `.mesh` file of version 2 or 3."""
        polygons = read_mesh(path)
        if radius == 0:
            return cls(polygons, 0.0)
        return cls._from_area(shapely.union_all(outlines.as_shapes(polygons)), radius)

    @classmethod
    def _from_area(cls, area: Any, radius: float) -> "NavMesh":
        radius = real_number("radius", radius, 0, MOST_COORDINATE)
        return cls(outlines.convex_pieces(outlines.grown(area, -radius)), radius)

    def __repr__(self) -> str:
        return f"<NavMesh of {len(self._now.layout.polygons):,} polygons, radius {self.radius:g}>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: v for name, v in vars(self).items() if name not in ("_now", "_carver")}

    @property
    def polygons(self) -> list[Array]:
        """The corners of each convex polygon."""
        points, starts = self._now.polygons
        return [points[first:end].copy() for first, end in itertools.pairwise(starts)]

    def add_obstacle(self, shape: Shape) -> int:
        """Returns a number to remove it by. Changes are worked in together, at the next query."""
        obstacle = outlines.grown(outlines.as_polygon(shape), self.radius)
        self._last_number += 1
        self._obstacles[self._last_number] = obstacle
        vars(self).pop("_now", None)
        return self._last_number

    def remove_obstacle(self, number: int) -> None:
        if self._obstacles.pop(whole_number("an obstacle's number", number), None) is None:
            raise InputError(f"this mesh has no obstacle {number}")
        vars(self).pop("_now", None)

    def path(
        self, start: Point, goal: Point, *, partial: bool = False, budget: int | None = None
    ) -> Path:
        """The shortest way, with the options of `Grid.path`.

        A start that is off the mesh by no more than 1.5 radii first steps onto it.
        """
        ends = *as_point("start", start), *as_point("goal", goal)
        return self._now.path(*ends, _SNAP * self.radius, bool(partial), checked_budget(budget))

    def paths(
        self,
        starts: Points,
        goals: Points,
        *,
        partial: bool = False,
        budget: int | None = None,
        workers: int | None = None,
    ) -> list[Path]:
        """As `path`, for rows of points, on all cores. Either side may be one point for all."""
        queries = np.hstack(paired(as_rows("starts", starts)[0], as_rows("goals", goals)[0]))
        now, options = self._now, (_SNAP * self.radius, bool(partial), checked_budget(budget))
        return in_parts(
            lambda part: [now.path(*q, *options) for q in part], queries.tolist(), workers
        )

    def locate(self, points: Points) -> Any:
        """The place in `polygons` of the one that holds a point, or -1; an array for rows."""
        rows, single = as_rows("points", points)
        numbers = np.empty(len(rows), np.int64)
        self._now.run(casting.place, rows, numbers, False)
        return int(numbers[0]) if single else numbers

    def contains(self, points: Points) -> Any:
        return self.locate(points) >= 0

    def nearest(self, points: Points) -> Any:
        """The nearest point on the mesh, which for one that is on it is itself."""
        rows, single = as_rows("points", points)
        self._not_empty().run(casting.place, rows, np.empty(len(rows), np.int64), True)
        return tuple(rows[0].tolist()) if single else rows

    def raycast(self, start: Points, end: Points) -> Hit:
        """How far a straight walk gets. From off the mesh it gets nowhere."""
        starts, ends, single = _pairs(start, end)
        hits = np.zeros((len(starts), 4))
        self._now.run(casting.cast_rays, starts, ends, hits)
        points = np.where(hits[:, :1], ends, starts + hits[:, 1:2] * (ends - starts))
        if single:
            return Hit(bool(hits[0, 0]), tuple(points[0].tolist()), tuple(hits[0, 2:].tolist()))
        return Hit(hits[:, 0] != 0, points, hits[:, 2:])

    def lines_of_sight(self, starts: Points, ends: Points) -> Array:
        """Whether each straight line stays on the mesh."""
        return np.atleast_1d(self.raycast(starts, ends).clear)

    def move(self, start: Points, end: Points) -> Any:
        """Where a walk towards `end` gets to, sliding along walls. It never leaves the mesh."""
        points, ends, single = _pairs(start, end)
        self._not_empty().run(casting.slide, points, ends)
        return tuple(points[0].tolist()) if single else points

    def smooth(self, path: Path, *, spacing: float = 0.5) -> Array:
        """Rows of (x, y) on a curve through a path's corners, which stays on the mesh."""
        return smoothing.smooth(path.corners, spacing, self.lines_of_sight)

    @cached_property
    def _now(self) -> _Version:
        if not self._obstacles or not len(self._ground.points):
            return _Version(self._ground, lasting=True)
        return _Version(self._carver.without(list(self._obstacles.values())), lasting=False)

    @cached_property
    def _carver(self) -> outlines.Carver:
        return outlines.Carver(self._ground)

    def _not_empty(self) -> _Version:
        if not len(self._now.layout.polygons):
            raise InputError(f"this mesh has no ground with room for a radius of {self.radius:g}")
        return self._now


def _pairs(start: Points, end: Points) -> tuple[Array, Array, bool]:
    (starts, one_start), (ends, one_end) = as_rows("start", start), as_rows("end", end)
    return *paired(starts, ends), one_start and one_end
