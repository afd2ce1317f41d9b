"""Shortest any-angle paths, by Polyanya (Cui, Harabor and Grastien 2017).

A node of the search is a cone of sight from a root, through an edge. Following it into the next
polygon splits it among that polygon's edges. A corner that it sees, and that a taut string would
bend round, becomes a root whose cones fill the shadow behind it.

Here a root is a node of its own, so each is expanded once. Its cones reach a little back into the
light, so a path that grazes several corners in a line needs no case of its own.
"""

import math
from typing import NamedTuple

import numpy as np

from npcraft.jit import Array, Record, by_reference, entry, inlined, kernel
from npcraft.nav.frontier import (
    NO_CELL,
    Frontier,
    clear,
    forget,
    improves,
    new_frontier,
    offer,
    take,
)
from npcraft.nav.mesh.layout import LANDMARKS, NONE, Layout, cross, record
from npcraft.nav.mesh.locating import locate, nearest_wall
from npcraft.nav.paths import COMPLETE, NO_WAY, PARTIAL

OUT_OF_ROOM = -1  # in place of a status

_OVERLAP = 1e-6  # radians
_LEFT, _RIGHT = 1, -1
# The sides are directions from the root at (x, y); a side of (0, 0) is open. `edge` is the one
# that it enters a polygon by. `cost` is the way to the root, and at `least` so much remains.
# An unused cone holds the next unused one as its `root`.
_CONE = record("x y cost least right_x right_y left_x left_y", "root edge")
_QUERY = record("x y goal_x goal_y number", "free used is_full has_goal")


class Hunt(NamedTuple):
    """One thread's working memory. The nodes are the corners, the start, the goal, the cones."""

    frontier: Frontier
    query: Array
    cones: Array
    split: Array  # row 0 is the cone being followed, and the others are its parts
    marks: Array  # twice the query's number on the way into the goal's dead end; 1 more with it
    starts: Array
    goals: Array
    bounds: Array  # the goal is no nearer to each landmark than row 0, and no further than row 1
    trail: Array


def new_hunt(mesh: Layout, cones: int) -> Hunt:
    polygons, corners = mesh.polygons, len(mesh.corners)
    return Hunt(
        frontier=new_frontier(corners + 2 + cones),
        query=np.zeros(1, _QUERY),
        cones=np.empty(cones, _CONE),
        split=np.empty(1 + np.max(polygons["end"] - polygons["first"], initial=0), _CONE),
        marks=np.zeros(len(polygons)),
        starts=np.empty(len(polygons) + 1, np.int32),
        goals=np.empty(len(polygons), np.int32),
        bounds=np.empty((2, LANDMARKS)),
        trail=np.empty((corners + 3, 2)),
    )


@entry
def find_path(
    layout: Layout,
    memory: Hunt,
    x: float,
    y: float,
    goal_x: float,
    goal_y: float,
    snap: float,
    partial: bool,
    budget: int,
) -> tuple[int, float, int, int]:
    """The status, the length, the path's first row in the trail, and the nodes expanded."""
    mesh, hunt = by_reference(layout), by_reference(memory)
    query, status, none = hunt.query[0], COMPLETE, (NO_WAY, math.inf, len(hunt.trail), 0)
    query.x, query.y, query.goal_x, query.goal_y = x, y, goal_x, goal_y
    starts, goals = locate(mesh, x, y, hunt.starts), locate(mesh, goal_x, goal_y, hunt.goals)
    if not starts:
        query.x, query.y, hunt.starts[0] = nearest_wall(mesh, x, y, NONE) if snap else (x, y, NONE)
        if hunt.starts[0] == NONE or math.hypot(query.x - x, query.y - y) > snap:
            return none
        starts = locate(mesh, query.x, query.y, hunt.starts)
    if not _share_a_region(mesh, hunt.starts[:starts], hunt.goals[:goals]):
        if not partial or not starts:
            return none
        region, status = mesh.polygons[hunt.starts[0]].region, PARTIAL
        query.goal_x, query.goal_y, _ = nearest_wall(mesh, goal_x, goal_y, region)
        goals = locate(mesh, query.goal_x, query.goal_y, hunt.goals)
    _begin(mesh, hunt, starts, goals)
    end, expanded = _search(mesh, hunt, budget)
    if query.is_full:
        return OUT_OF_ROOM, math.inf, 0, 0
    first, cost = _walk_back(mesh, hunt, end), hunt.frontier.nodes[end].cost
    if query.x != x or query.y != y:
        first, cost = first - 1, cost + math.hypot(query.x - x, query.y - y)
        hunt.trail[first, 0], hunt.trail[first, 1] = x, y
    return status if end == len(mesh.corners) + 1 else PARTIAL, cost, first, expanded


def with_landmarks(mesh: Layout) -> Layout:
    """They lie in the region with the most corners, each as far as can be from the others."""
    regions = mesh.polygons["region"][mesh.edges["polygon"][mesh.corners["first"]]]
    inside, hunt = regions == np.bincount(regions).argmax(), new_hunt(mesh, 8 * len(mesh.edges))
    rows, apart = np.empty((1 + LANDMARKS, len(mesh.corners))), np.where(inside, np.inf, -1.0)
    for number, row in enumerate(rows):
        _measure_from(mesh, hunt, int(apart.argmax()), row)
        if hunt.query[0]["is_full"]:
            return mesh
        apart = np.where(inside, row if number < 2 else np.minimum(apart, row), -1.0)
    return mesh._replace(landmarks=np.ascontiguousarray((rows[1:] * inside).T))


@entry
def _measure_from(layout: Layout, memory: Hunt, corner: int, distances: Array) -> None:
    """The distance to every corner that can be reached from one."""
    mesh, hunt = by_reference(layout), by_reference(memory)
    query, nodes = hunt.query[0], hunt.frontier.nodes
    query.x, query.y = mesh.corners[corner].x, mesh.corners[corner].y
    hunt.marks[:] = 2 * query.number + 2
    _begin(mesh, hunt, locate(mesh, query.x, query.y, hunt.starts), 0)
    _search(mesh, hunt, -1)
    for node in range(len(distances)):
        reached = nodes[node].search == hunt.frontier.status[0].search
        distances[node] = 0.0 if node == corner or not reached else nodes[node].cost


@inlined
def _share_a_region(mesh: Layout, these: Array, those: Array) -> bool:
    for this in these:
        for that in those:
            if mesh.polygons[this].region == mesh.polygons[that].region:
                return True
    return False


@kernel
def _begin(mesh: Layout, hunt: Hunt, starts: int, goals: int) -> None:
    query, cone = hunt.query[0], hunt.split[0]
    query.number, query.free, query.used, query.is_full = query.number + 1, NONE, 0, False
    for place in range(goals):
        polygon = hunt.goals[place]
        while polygon != NONE and hunt.marks[polygon] < 2 * query.number:
            hunt.marks[polygon], polygon = 2 * query.number, mesh.polygons[polygon].outlet
        hunt.marks[hunt.goals[place]] = 2 * query.number + 1
    query.has_goal, hunt.bounds[0, :], hunt.bounds[1, :] = goals > 0, math.inf, -math.inf
    for place in range(goals if len(mesh.landmarks) else 0):
        _bound_goal(mesh, hunt, mesh.polygons[hunt.goals[place]])
    clear(hunt.frontier, 0)
    offer(hunt.frontier, len(mesh.corners), NO_CELL, 0, 0.0, 0.0)
    take(hunt.frontier)
    cone.x, cone.y, cone.cost, cone.root = query.x, query.y, 0.0, len(mesh.corners)
    cone.least = cone.right_x = cone.right_y = cone.left_x = cone.left_y = 0.0
    for place in range(starts):
        _look_round(mesh, hunt, mesh.polygons[hunt.starts[place]].first)


@kernel
def _bound_goal(mesh: Layout, hunt: Hunt, polygon: Record) -> None:
    """Widen the bounds to hold for one of its polygons: where two walls touch, sides differ."""
    for column in range(LANDMARKS):
        low, high = -math.inf, math.inf
        for index in range(polygon.first, polygon.end):
            edge = mesh.edges[index]
            if edge.corner != NONE:
                gap = _to_goal(hunt.query[0], edge.x, edge.y) + 1e3 * mesh.slack
                distance = mesh.landmarks[edge.corner, column]
                low, high = max(low, distance - gap), min(high, distance + gap)
        hunt.bounds[0, column] = min(hunt.bounds[0, column], low)
        hunt.bounds[1, column] = max(hunt.bounds[1, column], high)


@inlined
def _remaining(mesh: Layout, hunt: Hunt, number: int) -> float:
    """No more than the way from a corner to the goal. See `nav/landmarks.py`."""
    if not hunt.query[0].has_goal:
        return 0.0
    least = _to_goal(hunt.query[0], mesh.corners[number].x, mesh.corners[number].y)
    for column in range(LANDMARKS if len(mesh.landmarks) else 0):
        distance = mesh.landmarks[number, column]
        least = max(least, hunt.bounds[0, column] - distance, distance - hunt.bounds[1, column])
    return least


@kernel
def _search(mesh: Layout, hunt: Hunt, budget: int) -> tuple[int, int]:
    """The goal or, failing that, the root that is nearest to it; and the nodes expanded."""
    frontier, query, goal = hunt.frontier, hunt.query[0], len(mesh.corners) + 1
    nearest, least, expanded = goal - 1, _to_goal(query, query.x, query.y), 0
    while frontier.status[0].size and not query.is_full:
        node = take(frontier)
        if node == goal:
            return goal, expanded
        if expanded == budget:
            break
        expanded += 1
        if node > goal:
            hunt.split[0] = hunt.cones[node - goal - 1]
            hunt.cones[node - goal - 1].root, query.free = query.free, node - goal - 1
            forget(frontier, node)
            _follow(mesh, hunt)
        else:
            gap = _to_goal(query, mesh.corners[node].x, mesh.corners[node].y)
            if gap < least:
                nearest, least = node, gap
            _turn(mesh, hunt, node)
    return nearest, expanded


@inlined
def _to_goal(query: Record, x: float, y: float) -> float:
    return math.sqrt((query.goal_x - x) ** 2 + (query.goal_y - y) ** 2)


@inlined
def _follow(mesh: Layout, hunt: Hunt) -> None:
    """While a cone does not split, there is nothing to choose between."""
    while True:
        entry = hunt.split[0].edge
        parts = _look(mesh, hunt, mesh.edges[entry].next, entry)
        if parts != 1:
            _queue(mesh, hunt, parts)
            return
        hunt.split[0] = hunt.split[1]


@kernel
def _turn(mesh: Layout, hunt: Hunt, number: int) -> None:
    """Look into the shadow behind a corner: from its wall round to the way that the path came."""
    corner, node, cone = mesh.corners[number], hunt.frontier.nodes[number], hunt.split[0]
    x, y = _place_of(mesh, hunt, node.parent)
    dx, dy, side = corner.x - x, corner.y - y, node.arrival
    dx, dy = dx + side * _OVERLAP * dy, dy - side * _OVERLAP * dx
    cone.x, cone.y, cone.cost, cone.root = corner.x, corner.y, node.cost, number
    cone.least = _remaining(mesh, hunt, number)
    cone.right_x, cone.right_y = (dx, dy) if side == _LEFT else (0.0, 0.0)
    cone.left_x, cone.left_y = (0.0, 0.0) if side == _LEFT else (dx, dy)
    index = corner.last if side == _LEFT else corner.first
    while index != NONE and side:
        _look_round(mesh, hunt, index)
        edge = mesh.edges[index]
        far = mesh.edges[edge.next if side == _LEFT else edge.previous]
        if side * cross(dx, dy, far.x - corner.x, far.y - corner.y) <= 0.0:
            return
        if side == _RIGHT:
            index = far.twin
        else:
            index = NONE if edge.twin == NONE else mesh.edges[edge.twin].next


@kernel
def _look_round(mesh: Layout, hunt: Hunt, first: int) -> None:
    _queue(mesh, hunt, _look(mesh, hunt, first, first))


@inlined
def _look(mesh: Layout, hunt: Hunt, index: int, end: int) -> int:
    """Split the cone among the edges of a polygon from `index` up to `end`. Returns the parts."""
    edges, cone, query, parts = mesh.edges, hunt.split[0], hunt.query[0], 0
    x, y = cone.x, cone.y
    right_x, right_y, left_x, left_y = cone.right_x, cone.right_y, cone.left_x, cone.left_y
    right_slack = mesh.slack * (abs(right_x) + abs(right_y))
    left_slack = mesh.slack * (abs(left_x) + abs(left_y))
    edge = edges[np.uint32(index)]
    if hunt.marks[edge.polygon] > 2 * query.number:
        dx, dy = query.goal_x - x, query.goal_y - y
        if (
            cross(right_x, right_y, dx, dy) >= -right_slack
            and cross(left_x, left_y, dx, dy) <= left_slack
        ):
            cost = cone.cost + _to_goal(query, x, y)
            offer(hunt.frontier, len(mesh.corners) + 1, cone.root, 0, cost, 0.0)
    bx, by = edge.x - x, edge.y - y
    b_right, b_left = cross(right_x, right_y, bx, by), cross(left_x, left_y, bx, by)
    while True:
        ax, ay, a_right, onward = bx, by, b_right, edges[np.uint32(edge.next)]
        bx, by = onward.x - x, onward.y - y
        b_right, b_left = cross(right_x, right_y, bx, by), cross(left_x, left_y, bx, by)
        # The entry edge's own ends were seen from the polygon before.
        is_new = edge.next != end or index == end
        if onward.corner != NONE and b_right >= -right_slack and b_left <= left_slack and is_new:
            _sight_corner(mesh, hunt, onward.corner, bx, by)
        if edge.twin != NONE and (
            edge.pocket == NONE or hunt.marks[edge.pocket] >= 2 * query.number
        ):
            rx, ry = (ax, ay) if a_right >= 0.0 else (right_x, right_y)
            lx, ly = (bx, by) if b_left <= 0.0 else (left_x, left_y)
            if cross(rx, ry, lx, ly) > 0.0 and cross(ax, ay, bx, by) > 0.0:
                parts += 1
                part = hunt.split[parts]
                part.x, part.y, part.cost, part.root = x, y, cone.cost, cone.root
                part.right_x, part.right_y, part.left_x, part.left_y = rx, ry, lx, ly
                part.least, part.edge = cone.least, edge.twin
        if edge.next == end:
            return parts
        edge = onward


@inlined
def _sight_corner(mesh: Layout, hunt: Hunt, number: int, dx: float, dy: float) -> None:
    """Offer a corner as a root, if its wall lies to one side of the line that reaches it."""
    corner, cone, span = mesh.corners[number], hunt.split[0], abs(dx) + abs(dy)
    back = cross(dx, dy, corner.back_x, corner.back_y)
    onward = cross(dx, dy, corner.onward_x, corner.onward_y)
    slack = mesh.slack * (
        span + abs(corner.back_x) + abs(corner.back_y) + abs(corner.onward_x) + abs(corner.onward_y)
    )
    head_on = min(back, onward) < -slack and max(back, onward) > slack
    if span <= mesh.slack or (head_on and hunt.query[0].has_goal):  # without one, all are measured
        return
    ahead = dx * (corner.onward_x - corner.back_x) + dy * (corner.onward_y - corner.back_y)
    lean = back + onward if abs(back + onward) > slack else -ahead
    cost = cone.cost + math.sqrt(dx * dx + dy * dy)
    if improves(hunt.frontier, number, cost):
        side = 0 if head_on else _LEFT if lean > 0.0 else _RIGHT
        offer(hunt.frontier, number, cone.root, side, cost, _remaining(mesh, hunt, number))


@inlined
def _queue(mesh: Layout, hunt: Hunt, parts: int) -> None:
    query = hunt.query[0]
    for row in range(1, parts + 1):
        if query.free != NONE:
            slot, query.free = query.free, hunt.cones[query.free].root
        elif query.used < len(hunt.cones):
            slot, query.used = query.used, query.used + 1
        else:
            query.is_full = True
            return
        cone = hunt.split[row]
        hunt.cones[slot] = cone
        left = max(_through(mesh, query, cone), cone.least) if query.has_goal else 0.0
        offer(hunt.frontier, len(mesh.corners) + 2 + slot, cone.root, 0, cone.cost, left)


@inlined
def _through(mesh: Layout, query: Record, cone: Record) -> float:
    """The shortest way from a cone's root to the goal through its stretch of the edge."""
    edge = mesh.edges[cone.edge]
    ex, ey = mesh.edges[edge.next].x - edge.x, mesh.edges[edge.next].y - edge.y
    gx, gy = query.goal_x - cone.x, query.goal_y - cone.y
    depth = cross(ex, ey, edge.x - cone.x, edge.y - cone.y)
    beyond = cross(ex, ey, gx, gy) - depth
    if beyond < 0.0:  # on the root's side, so the way there is that to its mirror image
        share = 2 * beyond / (ex * ex + ey * ey)
        gx, gy = gx + share * ey, gy - share * ex
    if (
        cross(cone.right_x, cone.right_y, gx, gy) < 0.0
        or cross(cone.left_x, cone.left_y, gx, gy) > 0.0
    ):
        past_right = cross(cone.right_x, cone.right_y, gx, gy) < 0.0
        dx, dy = (cone.right_x, cone.right_y) if past_right else (cone.left_x, cone.left_y)
        slant = cross(ex, ey, dx, dy)
        if min(depth, slant) > mesh.slack * 1e3 * (abs(ex) + abs(ey)):  # or rounding would rule
            x, y = dx * depth / slant, dy * depth / slant
            return math.sqrt(x * x + y * y) + math.sqrt((gx - x) ** 2 + (gy - y) ** 2)
    return math.sqrt(gx * gx + gy * gy)


@inlined
def _place_of(mesh: Layout, hunt: Hunt, node: int) -> tuple[float, float]:
    query = hunt.query[0]
    if node < len(mesh.corners):
        return mesh.corners[node].x, mesh.corners[node].y
    return (query.x, query.y) if node == len(mesh.corners) else (query.goal_x, query.goal_y)


@kernel
def _walk_back(mesh: Layout, hunt: Hunt, node: int) -> int:
    """Write the points at which the path turns to the end of the trail, and return the first."""
    trail, first = hunt.trail, len(hunt.trail)
    while node != NO_CELL:
        x, y = _place_of(mesh, hunt, node)
        if first < len(trail) - 1:
            dx, dy = trail[first + 1, 0] - x, trail[first + 1, 1] - y
            off = cross(dx, dy, trail[first, 0] - x, trail[first, 1] - y)
            first += abs(off) <= mesh.slack * (abs(dx) + abs(dy))
        if first == len(trail) or x != trail[first, 0] or y != trail[first, 1]:
            first -= 1
            trail[first, 0], trail[first, 1] = x, y
        node = hunt.frontier.nodes[node].parent
    return first
