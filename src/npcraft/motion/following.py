"""Walking along paths."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from npcraft.errors import InputError, real_number, whole_number
from npcraft.jit import Array, entry
from npcraft.motion.vectors import Amount, each
from npcraft.nav.paths import Path
from npcraft.nav.points import Points, as_rows

if TYPE_CHECKING:
    from npcraft.nav.grid import Grid
    from npcraft.nav.mesh.navmesh import NavMesh

    Walls = Grid | NavMesh | None

Route = Path | Points  # integers, as in a grid's path, mean the centres of cells


class Follower:
    """Keeps the place of one character on its route or, made by `Follower.many`, of several.

    A point is passed within `reach` of it, or on crossing the line through it square to the way.
    Given the `walls`, one that is pushed out of sight of its next point finds a way back.
    """

    def __init__(self, route: Route, *, reach: float = 0.1, walls: "Walls" = None) -> None:
        self._reach, self._walls = real_number("reach", reach, 0), walls
        self._single, self._changed = True, True
        self._routes, self._passed, self._done = [_rows(route)], np.zeros(1, int), np.zeros(1, bool)

    @classmethod
    def many(
        cls, routes: Sequence[Route], *, reach: float = 0.1, walls: "Walls" = None
    ) -> "Follower":
        follower = cls([], reach=reach, walls=walls)
        follower._single, follower._routes = False, list(map(_rows, routes))
        follower._passed, follower._done = np.zeros(len(routes), int), np.zeros(len(routes), bool)
        return follower

    def set_route(self, route: Route, who: int = 0) -> None:
        who = whole_number("who", who, 0, len(self._routes) - 1)
        self._routes[who], self._passed[who], self._done[who] = _rows(route), 0, False
        self._changed = True

    @property
    def done(self) -> Any:
        """Whether each was within `reach` of its end at the latest step, or had no route."""
        return bool(self._done[0]) if self._single else self._done.copy()

    def step(self, position: Points, speed: Amount, dt: float) -> Any:
        """The velocity that it wants for the next `dt` seconds. It never overshoots a point."""
        rows = as_rows("position", position)[0]
        if len(rows) != len(self._routes):
            raise InputError(f"expected {len(self._routes)} position(s), not {len(rows)}")
        pace = each("speed", speed, rows), real_number("dt", dt, 0)
        velocities = self._advance(rows, *pace)
        if self._walls is not None and self._rejoin(self._walls, rows):
            velocities = self._advance(rows, *pace)
        return tuple(velocities[0].tolist()) if self._single else velocities

    def _advance(self, positions: Array, speeds: Array, dt: float) -> Array:
        if self._changed:
            self._points = np.concatenate([np.empty((0, 2)), *self._routes])
            self._starts, self._changed = np.cumsum([0, *map(len, self._routes)]), False
        rows = positions.copy()
        _follow(self._points, self._starts, self._passed, self._done, self._reach, rows, speeds, dt)
        return rows

    def _rejoin(self, walls: "Grid | NavMesh", positions: Array) -> bool:
        walking = np.flatnonzero(~self._done)
        aims = self._points[self._starts[walking] + self._passed[walking]]
        for who in walking[~walls.lines_of_sight(positions[walking], aims)].tolist():
            rest = self._routes[who][self._passed[who] :]
            if way := walls.path(positions[who], rest[0]):
                self.set_route(np.vstack([_rows(way)[:-1], rest]), who)
        return self._changed


def _rows(route: Route) -> Array:
    return as_rows("a route", route.corners if isinstance(route, Path) else route, centred=True)[0]


@entry
def _follow(
    points: Array,
    starts: Array,
    passed: Array,
    done: Array,
    reach: float,
    rows: Array,
    speeds: Array,
    dt: float,
) -> None:
    """Turns each row from a position into a velocity."""
    for who in range(len(rows)):
        x, y = rows[who, 0], rows[who, 1]
        at, last = starts[who] + passed[who], starts[who + 1] - 1
        dx = dy = gap = 0.0
        while at <= last:
            dx, dy = points[at, 0] - x, points[at, 1] - y
            gap, way = math.sqrt(dx * dx + dy * dy), max(at, starts[who] + 1)
            if at == last:
                break
            ahead = dx * (points[way, 0] - points[way - 1, 0]) + dy * (
                points[way, 1] - points[way - 1, 1]
            )
            if gap > reach + 1e-9 and ahead > 0.0:
                break
            at += 1
        pace = min(speeds[who] / gap, 1 / dt) if gap > 0.0 else 0.0
        passed[who], done[who] = at - starts[who], at >= last and gap <= reach + 1e-9
        rows[who, 0], rows[who, 1] = dx * pace, dy * pace
