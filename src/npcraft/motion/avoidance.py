"""Velocities that keep a crowd from colliding (ORCA: van den Berg, Guy, Lin and Manocha 2011).

Each neighbour rules out half the plane of velocities, and takes half of the swerve upon itself.
A character then picks the allowed velocity that is nearest to the one that it wants.
"""

import math
from typing import NamedTuple

import numpy as np

from npcraft.jit import Array, Record, by_reference, entry, inlined, kernel
from npcraft.motion.bodies import BODY_FIELDS, LIMIT, Crowd, wall_limits
from npcraft.motion.nearby import Hash, nearest, way_apart
from npcraft.nav.terrain import Terrain

WALKER = np.dtype(
    BODY_FIELDS + [(name, "f8") for name in ("speed", "vx", "vy", "wanted_x", "wanted_y")],
    align=True,
)

_NEIGHBOURS = 10
_WALL_HORIZON = 0.15  # seconds; any longer, and it would creep up to every corner
_HALVINGS = 6
_HELD_UP = 0.3  # of the progress that it wants
_BEARING, _BEARINGS = 0.7, 3  # radians, and how often over
_BREATH = 1.02  # of two radii: bodies that were planned to touch would rub


class Scratch(NamedTuple):
    found: Array
    gaps: Array


def new_scratch() -> Scratch:
    return Scratch(np.empty(_NEIGHBOURS, np.int64), np.empty(_NEIGHBOURS))


def new_limits(count: int) -> Array:
    return np.zeros(max(count, _NEIGHBOURS) + 8, LIMIT)


@entry
def choose_velocities(
    ground: Terrain,
    walled: bool,
    group: Crowd,
    squares: Hash,
    scratch: Scratch,
    horizon: float,
    dt: float,
) -> None:
    """Sets each walker's `move` to its step for the next `dt`.

    A limit allows the velocities whose part along its (x, y) is no more than its `room`.
    """
    terrain, crowd, hashed = by_reference(ground), by_reference(group), by_reference(squares)
    for place in range(len(crowd.bodies)):
        index, soon = hashed.members[place], max(_WALL_HORIZON, dt)
        me = crowd.bodies[index]
        count = wall_limits(terrain, crowd, me, me.speed * soon) if walled else 0
        for wall in range(count):
            crowd.limits[wall].room /= soon
        walls, wanted_x, wanted_y = count, me.wanted_x, me.wanted_y
        for its in scratch.found[: nearest(hashed, place, scratch.found, scratch.gaps)]:
            other = crowd.bodies[its]
            dx, dy = me.x - other.x, me.y - other.y
            gap = math.sqrt(dx * dx + dy * dy)
            if gap >= me.radius + other.radius and gap > 0.0:
                _limit(crowd.limits[count], me, other, index, its, horizon, dt)
                count += 1
            else:  # in a heap no velocity would suit everyone, so it only leans away
                dx, dy = (dx / gap, dy / gap) if gap > 0.0 else way_apart(index, its)
                wanted_x, wanted_y = wanted_x + 2 * me.speed * dx, wanted_y + 2 * me.speed * dy
        x, y, give = _best(crowd.limits[:count], wanted_x, wanted_y, me.speed)
        if count > walls:
            x, y = _bear_right(crowd.limits[:count], x, y, wanted_x, wanted_y, me.speed, give)
        me.move_x, me.move_y = x * dt, y * dt


@inlined
def _bear_right(
    limits: Array, x: float, y: float, wanted_x: float, wanted_y: float, speed: float, give: float
) -> tuple[float, float]:
    """Those who are held up all turn the same way, which makes a roundabout of a stand-off."""
    wish = math.sqrt(wanted_x**2 + wanted_y**2)
    cos, sin = math.cos(_BEARING), math.sin(_BEARING)
    for _ in range(_BEARINGS):
        if x * wanted_x + y * wanted_y >= _HELD_UP * wish * min(wish, speed):
            break
        wanted_x, wanted_y = cos * wanted_x - sin * wanted_y, sin * wanted_x + cos * wanted_y
        x, y, _ = _solve(limits, wanted_x, wanted_y, speed, give)
    return x, y


@inlined
def _limit(
    limit: Record, me: Record, other: Record, index: int, its: int, horizon: float, dt: float
) -> None:
    px, py, vx, vy = other.x - me.x, other.y - me.y, me.vx - other.vx, me.vy - other.vy
    squared, radius = px * px + py * py, (me.radius + other.radius) * _BREATH
    time = max(horizon, dt) if squared > radius * radius else dt
    wx, wy = vx - px / time, vy - py / time
    along, length = wx * px + wy * py, math.sqrt(wx * wx + wy * wy)
    if squared <= radius * radius or (along < 0.0 and along * along > (radius * length) ** 2):
        # The nearest way out of the velocities that collide is through their round end.
        x, y = (-wx / length, -wy / length) if length > 1e-12 else way_apart(its, index)
        excess = radius / time - length
    else:
        leg, side = math.sqrt(squared - radius * radius), 1.0 if px * wy - py * wx >= 0.0 else -1.0
        x, y = (px * radius + side * py * leg) / squared, (py * radius - side * px * leg) / squared
        excess = vx * x + vy * y
    limit.x, limit.y, limit.is_body = x, y, True
    limit.room = me.vx * x + me.vy * y - excess * (0.5 if other.speed > 0.0 else 1.0)


@kernel
def _best(limits: Array, x: float, y: float, speed: float) -> tuple[float, float, float]:
    """The velocity, and by how much the limits of bodies had to give for there to be one."""
    best_x, best_y, solved = _solve(limits, x, y, speed, 0.0)
    low = high = 0.0
    if not solved:
        for limit in limits:
            high = max(high, 1e-9 - limit.room)  # with this much, it can stand still
        low = max(high - speed - 1e-9, 0.0)
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            low, high = (low, middle) if _solve(limits, x, y, speed, middle)[2] else (middle, high)
        best_x, best_y, _ = _solve(limits, x, y, speed, high)
    return best_x, best_y, high


@kernel
def _solve(
    limits: Array, wanted_x: float, wanted_y: float, speed: float, give: float
) -> tuple[float, float, bool]:
    """Take in one limit after another. If the best so far breaks it, the new best lies on it."""
    share = speed / max(math.sqrt(wanted_x**2 + wanted_y**2), speed, 1e-300)
    x, y = wanted_x * share, wanted_y * share
    for count in range(len(limits)):
        line = limits[count]
        room = line.room + give * line.is_body
        if x * line.x + y * line.y <= room:
            continue
        if room < -speed:
            return 0.0, 0.0, False
        high = math.sqrt(max(speed * speed - room * room, 0.0))
        low = -high
        for earlier in limits[:count]:
            slope = line.x * earlier.y - line.y * earlier.x
            left = (
                earlier.room
                + give * earlier.is_body
                - room * (line.x * earlier.x + line.y * earlier.y)
            )
            if abs(slope) > 1e-9:
                low, high = (
                    (low, min(high, left / slope))
                    if slope > 0.0
                    else (max(low, left / slope), high)
                )
            elif left < -1e-9:
                return 0.0, 0.0, False
        if low > high + 1e-9:
            return 0.0, 0.0, False
        along = min(max(line.x * wanted_y - line.y * wanted_x, low), high)
        x, y = room * line.x - along * line.y, room * line.y + along * line.x
    return x, y, True
