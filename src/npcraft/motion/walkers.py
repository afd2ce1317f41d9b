"""A crowd that goes where it wants to, round each other and along walls."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from npcraft.errors import InputError, real_number
from npcraft.jit import Array, by_reference, entry
from npcraft.motion.avoidance import WALKER, choose_velocities, new_limits, new_scratch
from npcraft.motion.bodies import MOST_RADIUS, MOST_STRIDE, Crowd, note_body, take_step, wall_limits
from npcraft.motion.nearby import Hash, around, new_hash
from npcraft.motion.vectors import Amount, each
from npcraft.nav.grid import Grid
from npcraft.nav.points import Points, as_rows, paired
from npcraft.nav.terrain import Terrain

if TYPE_CHECKING:
    from npcraft.nav.mesh.navmesh import NavMesh

MOST_SUBSTEPS = 1_000

_OPEN = Grid([[1]])  # stands in where there are no walls


def avoid(
    positions: Points,
    velocities: Points,
    wanted: Points,
    *,
    radius: Amount,
    speed: Amount,
    dt: float,
    horizon: float = 1.0,
) -> Array:
    """The velocities nearest to those wanted that hit nobody within `horizon` seconds.

    This is for a game that moves its characters itself. One with a speed of 0 is an obstacle.
    """
    walkers = Walkers(positions, radius=radius, speed=speed, horizon=horizon)
    walkers.velocities = velocities
    dt = real_number("dt", dt, 1e-9, 1e6)
    bodies = walkers._plan(wanted, dt).bodies
    return np.column_stack([bodies["move_x"] / dt, bodies["move_y"] / dt])


class Walkers:
    """Discs that avoid each other. Those that are apart never overlap, and none enters a wall.

    Assign to `positions`, `velocities`, `radius` or `speed` to change them.
    """

    def __init__(
        self,
        positions: Points,
        *,
        radius: Amount = 0.4,
        speed: Amount = 3.0,
        walls: "Grid | NavMesh | None" = None,
        horizon: float = 1.0,
    ) -> None:
        self.walls = walls
        self.horizon = horizon
        self.positions: Any = as_rows("positions", positions, centred=isinstance(walls, Grid))[0]
        self.velocities: Any = np.zeros_like(self.positions)
        self.radius: Any = each("radius", radius, self.positions)
        self.speed: Any = each("speed", speed, self.positions)
        self._detours = np.zeros(0)

    def __len__(self) -> int:
        return len(self.positions)

    def step(self, wanted: Points, dt: float) -> Array:
        """Move everyone at about the velocity that it wants. Returns the new `positions`."""
        if real_number("dt", dt, 0, 1e6) < 1e-9:
            return np.asarray(self.positions)
        crowd, on_grid = self._plan(wanted, float(dt)), isinstance(self.walls, Grid)
        bodies = crowd.bodies
        before = after = np.column_stack([bodies["x"], bodies["y"]])
        stride = float(np.hypot(bodies["move_x"], bodies["move_y"]).max(initial=0))
        substeps = max(math.ceil(stride / MOST_STRIDE), 1) if on_grid else 1
        if substeps > MOST_SUBSTEPS:
            raise InputError(
                f"in one step a walker may cover {MOST_SUBSTEPS * MOST_STRIDE:g} cells"
            )
        bodies["move_x"] /= substeps
        bodies["move_y"] /= substeps
        reach = 2.001 * (bodies["radius"].max(initial=0) + stride / substeps)
        for _ in range(substeps):
            _move(self._terrain, on_grid, crowd, new_hash(after, reach))
            after = np.column_stack([bodies["x"], bodies["y"]])
        if self.walls is not None and not isinstance(self.walls, Grid):
            after = self.walls.move(before, after)
        self.positions, self.velocities = after, (after - before) / dt
        self._detours = bodies["detour"]
        return after

    @property
    def _terrain(self) -> Terrain:
        return (self.walls if isinstance(self.walls, Grid) else _OPEN).terrain

    def _plan(self, wanted: Points, dt: float) -> Crowd:
        rows = as_rows("positions", self.positions, centred=isinstance(self.walls, Grid))[0]
        bodies = np.zeros(len(rows), WALKER)
        bodies["radius"], bodies["speed"] = (
            each("radius", self.radius, rows),
            each("speed", self.speed, rows),
        )
        if isinstance(self.walls, Grid):
            _check_on_floor(self.walls, rows, bodies["radius"])
        bodies["x"], bodies["y"] = rows.T
        for name, given, x, y in (
            ("velocities", self.velocities, "vx", "vy"),
            ("wanted", wanted, "wanted_x", "wanted_y"),
        ):
            vectors = paired(as_rows(name, given)[0], rows)[0]
            if len(vectors) != len(rows):
                raise InputError(f"{name} must be one (x, y), or {len(rows)} rows")
            bodies[x], bodies[y] = vectors.T
        bodies["detour"] = self._detours if len(self._detours) == len(rows) else 0.0
        crowd = Crowd(bodies, np.empty(len(rows), np.uint32), new_limits(len(rows)))
        horizon = real_number("horizon", self.horizon, 1e-6, 1e6)
        reach = 2 * bodies["radius"].max(initial=0) + max(horizon, 2 * dt) * bodies["speed"].max(
            initial=0
        )
        on_grid, hashed = isinstance(self.walls, Grid), new_hash(rows, reach)
        choose_velocities(self._terrain, on_grid, crowd, hashed, new_scratch(), horizon, dt)
        return crowd


def _check_on_floor(grid: Grid, rows: Array, radii: Array) -> None:
    if radii.max(initial=0) > MOST_RADIUS:
        raise InputError(f"on a grid a radius is at most {MOST_RADIUS}; for more, use a NavMesh")
    for who in np.flatnonzero(grid.terrain.walls[grid.cells.numbers("positions", rows)])[:1]:
        raise InputError(f"walker {who} is inside a wall, at {tuple(rows[who].tolist())}")
    # On the very face of a wall, there would be no telling which way the wall lies.
    np.maximum(rows, np.floor(rows) + 1e-9, out=rows)


@entry
def _move(ground: Terrain, walled: bool, group: Crowd, squares: Hash) -> None:
    terrain, crowd, hashed = by_reference(ground), by_reference(group), by_reference(squares)
    for own in range(len(crowd.bodies)):
        body = crowd.bodies[hashed.members[own]]
        stride = math.sqrt(body.move_x**2 + body.move_y**2)
        limits = wall_limits(terrain, crowd, body, stride) if walled else 0
        for place in crowd.order[: around(hashed, body.x, body.y, crowd.order)]:
            other = crowd.bodies[hashed.members[place]]
            dx, dy = other.x - body.x, other.y - body.y
            # Those that overlap already are left to push each other apart.
            if dx * dx + dy * dy > (body.radius + other.radius) ** 2:
                note_body(crowd.limits[limits], body, other, dx, dy)
                limits += 1
        take_step(crowd, limits, body, stride)
    for body in crowd.bodies:
        body.x, body.y = body.to_x, body.to_y
