"""Moves round bodies so that they slide along walls and each other and never overlap.

Each obstacle in reach allows a body only so much travel towards it, and two moving bodies split
the gap between them (buffered Voronoi cells, Zhou and others 2017). Everyone plans from the same
positions, so the order of the list favours nobody.
"""

import math
from typing import NamedTuple

import numpy as np

from npcraft.jit import Array, Record, inlined, kernel
from npcraft.nav.terrain import STEP_X, STEP_Y, Terrain, cell_at, has

# With these, only the walls in the eight cells round a body can be in its way.
MOST_RADIUS = 0.49
MOST_STRIDE = 0.5

# The fields that a body's record needs. `move` is the step that it wants to take, and `detour`
# is 1 or -1 while it has to pass another body on one particular side.
BODY_FIELDS = [
    (name, "f8") for name in ("x", "y", "radius", "move_x", "move_y", "to_x", "to_y", "detour")
]

_MARGIN = 1e-6  # keeps rounding from ever closing a gap
_TOLERANCE = 1e-12
_WEDGED = 0.1  # with less of its step left, between a body and a wall, it tries the other side
LIMIT = np.dtype([("x", "f8"), ("y", "f8"), ("room", "f8"), ("is_body", "?")], align=True)


class Crowd(NamedTuple):
    bodies: Array
    order: Array  # the bodies that are present come first, from west to east
    limits: Array


def new_crowd(bodies: Array) -> Crowd:
    return Crowd(bodies, np.zeros(len(bodies), np.uint32), np.zeros(len(bodies) + 8, LIMIT))


@kernel
def move_bodies(terrain: Terrain, crowd: Crowd, count: int, widest: float) -> None:
    """Move the first `count` bodies of `crowd.order`, none of whose radii passes `widest`."""
    _sort_west_to_east(crowd, count)
    for place in range(count):
        body = crowd.bodies[crowd.order[place]]
        body.to_x, body.to_y = body.x, body.y
        if _is_moving(body):
            stride = math.sqrt(body.move_x**2 + body.move_y**2)
            limits = wall_limits(terrain, crowd, body, stride)
            limits = _body_limits(crowd, count, place, body.radius + widest + 2 * stride, limits)
            take_step(crowd, limits, body, stride)
    for place in range(count):
        body = crowd.bodies[crowd.order[place]]
        body.x, body.y = body.to_x, body.to_y


@inlined
def _is_moving(body: Record) -> bool:
    return bool((body.move_x != 0.0) | (body.move_y != 0.0))


@inlined
def _sort_west_to_east(crowd: Crowd, count: int) -> None:
    """Insertion sort, since little changes between steps."""
    bodies, order = crowd.bodies, crowd.order
    for place in range(1, count):
        index, slot = order[place], place
        while slot > 0 and bodies[order[slot - 1]].x > bodies[index].x:
            order[slot] = order[slot - 1]
            slot -= 1
        order[slot] = index


@inlined
def _note(limit: Record, dx: float, dy: float, distance: float, room: float, is_body: bool) -> None:
    limit.x, limit.y = dx / distance, dy / distance
    limit.room, limit.is_body = max(room - _MARGIN, 0.0), is_body


@inlined
def wall_limits(terrain: Terrain, crowd: Crowd, body: Record, stride: float) -> int:
    around, limits = terrain.walls_around[cell_at(terrain, body.x, body.y)], 0
    if around == 0:
        return 0
    inside_x, inside_y = body.x - int(body.x), body.y - int(body.y)
    for direction in range(8):
        behind_a_face = direction & 1 and (has(around, direction - 1) or has(around, direction + 1))
        if has(around, direction) and not behind_a_face:
            dx = (STEP_X[direction] > 0) - inside_x if STEP_X[direction] else 0.0
            dy = (STEP_Y[direction] > 0) - inside_y if STEP_Y[direction] else 0.0
            if dx * dx + dy * dy < (body.radius + stride + _MARGIN) ** 2:
                distance = math.sqrt(dx * dx + dy * dy)
                _note(crowd.limits[limits], dx, dy, distance, distance - body.radius, False)
                limits += 1
    return limits


@inlined
def _body_limits(crowd: Crowd, count: int, place: int, reach: float, limits: int) -> int:
    body, reach = crowd.bodies[crowd.order[place]], reach + 2 * _MARGIN
    for way in (-1, 1):
        slot = place + way
        while 0 <= slot < count:
            other = crowd.bodies[crowd.order[slot]]
            dx, dy = other.x - body.x, other.y - body.y
            if abs(dx) > reach:
                break
            if dx * dx + dy * dy < reach * reach:
                note_body(crowd.limits[limits], body, other, dx, dy)
                limits += 1
            slot += way
    return limits


@inlined
def note_body(limit: Record, body: Record, other: Record, dx: float, dy: float) -> None:
    distance = math.sqrt(dx * dx + dy * dy)
    gap = distance - body.radius - other.radius
    _note(limit, dx, dy, distance, gap / (1 + _is_moving(other)), True)


@inlined
def take_step(crowd: Crowd, limits: int, body: Record, stride: float) -> None:
    x, y = _slide(crowd, limits, body, stride)
    body.to_x, body.to_y = body.x + x, body.y + y


@inlined
def _slide(crowd: Crowd, limits: int, body: Record, stride: float) -> tuple[float, float]:
    """Bend a step round the limit that it breaks most, twice, then shorten it to keep them all."""
    x, y, side = body.move_x, body.move_y, 0.0
    detour, body.detour = body.detour, 0.0
    for attempt in range(2):
        worst, excess = 0, 0.0
        for index in range(limits):
            over = x * crowd.limits[index].x + y * crowd.limits[index].y - crowd.limits[index].room
            if over > excess:
                worst, excess = index, over
        if excess <= _TOLERANCE:
            return x, y
        limit = crowd.limits[worst]
        aside = y * limit.x - x * limit.y
        if limit.is_body and attempt == 0:  # walk round it at full pace
            side, body.detour = detour or math.copysign(1.0, aside), detour
            aside = side * math.sqrt(max(stride**2 - limit.room**2, 0.0))
        x, y = limit.room * limit.x - aside * limit.y, limit.room * limit.y + aside * limit.x
    share = 1.0
    for index in range(limits):
        towards = x * crowd.limits[index].x + y * crowd.limits[index].y
        if towards > crowd.limits[index].room + _TOLERANCE:
            share = min(share, crowd.limits[index].room / towards)
    if share < _WEDGED and not limit.is_body:
        body.detour = -side
    return x * share, y * share
