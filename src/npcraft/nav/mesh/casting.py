"""Straight lines across a mesh, and sliding along its walls."""

import math
from typing import NamedTuple

import numpy as np

from npcraft.jit import Array, by_reference, entry, inlined, kernel
from npcraft.nav.mesh.layout import NONE, Layout, cross
from npcraft.nav.mesh.locating import holds, locate, nearest_on_edge, nearest_wall

_MOST_SLIDES = 8
_INSET = 1e3  # slacks by which a mover stays off a wall, so that it is on one side of any pinch


class Beam(NamedTuple):
    """One thread's working memory."""

    listed: Array  # the polygons that the line has touched
    is_listed: Array


def new_beam(mesh: Layout) -> Beam:
    return Beam(np.empty(len(mesh.polygons), np.int32), np.zeros(len(mesh.polygons), bool))


@kernel
def _cast(
    mesh: Layout, beam: Beam, count: int, x0: float, y0: float, x1: float, y1: float
) -> tuple[int, int, float]:
    """Follow a line from the first `count` listed polygons, through every edge that it touches.

    Returns the last polygon, the wall's edge that stops it or NONE, and the share of the way.
    """
    for place in range(count):
        beam.is_listed[beam.listed[place]] = True
    last, wall, furthest, place = beam.listed[0], NONE, -1.0, 0
    while place < count:
        number, place = beam.listed[place], place + 1
        if holds(mesh, number, x1, y1):
            last, wall, furthest = number, NONE, 1.0
            break
        for index in range(mesh.polygons[number].first, mesh.polygons[number].end):
            share, outward = _touch(mesh, index, x0, y0, x1 - x0, y1 - y0)
            twin = mesh.edges[index].twin
            if share >= 0.0 and twin != NONE and not beam.is_listed[mesh.edges[twin].polygon]:
                beam.listed[count], count = mesh.edges[twin].polygon, count + 1
                beam.is_listed[mesh.edges[twin].polygon] = True
            elif share >= 0.0 and twin == NONE and outward and share > furthest:
                last, wall, furthest = number, index, share
    for place in range(count):
        beam.is_listed[beam.listed[place]] = False
    return last, wall, max(furthest, 0.0)


@inlined
def _touch(
    mesh: Layout, index: int, x: float, y: float, dx: float, dy: float
) -> tuple[float, bool]:
    """The share of the way at which a line meets an edge, or -1; and if it heads out there."""
    start, end, squared = mesh.edges[index], mesh.edges[mesh.edges[index].next], dx * dx + dy * dy
    ax, ay, bx, by = start.x - x, start.y - y, end.x - x, end.y - y
    slack, a_side, b_side = (
        mesh.slack * (abs(dx) + abs(dy)),
        cross(dx, dy, ax, ay),
        cross(dx, dy, bx, by),
    )
    if min(a_side, b_side) > slack or max(a_side, b_side) < -slack:
        return -1.0, False
    a, b = ax * dx + ay * dy, bx * dx + by * dy
    along_it = max(abs(a_side), abs(b_side)) <= slack
    if not along_it:
        # At a grazing angle, rounding can put the crossing behind a start that is on the edge.
        off = abs(cross(ax, ay, bx, by))
        on_it = off <= mesh.slack * (abs(bx - ax) + abs(by - ay)) and ax * bx + ay * by <= 0.0
        a = b = 0.0 if on_it else a + (b - a) * min(max(a_side / (a_side - b_side), 0.0), 1.0)
    if max(a, b) < -slack or min(a, b) > squared + slack:
        return -1.0, False
    return min(max(a, b, 0.0) / squared, 1.0), not along_it and b_side > a_side


@inlined
def _inset(mesh: Layout, number: int, x: float, y: float) -> tuple[float, float]:
    """A hair towards the middle of a polygon."""
    polygon, dx, dy = mesh.polygons[number], 0.0, 0.0
    for index in range(polygon.first, polygon.end):
        dx, dy = dx + mesh.edges[index].x - x, dy + mesh.edges[index].y - y
    share = min(
        _INSET * mesh.slack / (abs(dx) + abs(dy) + 1e-300), 1 / (polygon.end - polygon.first)
    )
    return x + share * dx, y + share * dy


@inlined
def _normal(mesh: Layout, wall: int) -> tuple[float, float]:
    start, end = mesh.edges[wall], mesh.edges[mesh.edges[wall].next]
    length = math.hypot(end.x - start.x, end.y - start.y)
    return (start.y - end.y) / length, (end.x - start.x) / length


@entry
def cast_rays(layout: Layout, memory: Beam, starts: Array, ends: Array, hits: Array) -> None:
    """Each row of `hits` gets whether it is clear, the share of the way, and the wall's normal."""
    mesh, beam = by_reference(layout), by_reference(memory)
    for row in range(len(starts)):
        x, y = starts[row, 0], starts[row, 1]
        count = locate(mesh, x, y, beam.listed)
        if count:
            _, wall, share = _cast(mesh, beam, count, x, y, ends[row, 0], ends[row, 1])
            hits[row, 0], hits[row, 1] = wall == NONE and share == 1.0, share
            if wall != NONE:
                hits[row, 2], hits[row, 3] = _normal(mesh, wall)


@entry
def slide(layout: Layout, memory: Beam, points: Array, ends: Array) -> None:
    """Move each point towards its end. One that is off the mesh is first put on it."""
    mesh, beam = by_reference(layout), by_reference(memory)
    for row in range(len(points)):
        x, y, to_x, to_y = points[row, 0], points[row, 1], ends[row, 0], ends[row, 1]
        wish_x, wish_y, count = to_x - x, to_y - y, locate(mesh, x, y, beam.listed)
        if not count:
            x, y, beam.listed[0] = nearest_wall(mesh, x, y, NONE)
            to_x, to_y, count = x + wish_x, y + wish_y, 1
        for turn in range(_MOST_SLIDES):
            last, wall, share = _cast(mesh, beam, count, x, y, to_x, to_y)
            x, y = x + share * (to_x - x), y + share * (to_y - y)
            if wall != NONE:
                x, y = nearest_on_edge(mesh, wall, x, y)
            if wall != NONE or turn or locate(mesh, x, y, beam.listed) > 1:
                x, y = _inset(mesh, last, x, y)
            if wall == NONE:
                break
            out_x, out_y = _normal(mesh, wall)
            into = (to_x - x) * out_x + (to_y - y) * out_y
            to_x, to_y, beam.listed[0], count = to_x - into * out_x, to_y - into * out_y, last, 1
            if (to_x - x) * wish_x + (to_y - y) * wish_y <= 0.0:
                break
        points[row, 0], points[row, 1] = x, y


@entry
def place(layout: Layout, beam: Beam, points: Array, numbers: Array, moving: bool) -> None:
    """Find each point's polygon. With `moving`, one that has none goes to the nearest."""
    mesh = by_reference(layout)
    for row in range(len(points)):
        x, y = points[row, 0], points[row, 1]
        numbers[row] = beam.listed[0] if locate(mesh, x, y, beam.listed) else NONE
        if moving and numbers[row] == NONE:
            points[row, 0], points[row, 1], numbers[row] = nearest_wall(mesh, x, y, NONE)
