"""Turns convex polygons that share whole edges into a mesh."""

import numpy as np

from npcraft.errors import InputError
from npcraft.jit import Array, entry, inlined, kernel
from npcraft.nav.mesh.layout import CORNER, EDGE, NONE, POLYGON, Buckets, Layout, Polygons, cross

_MOST_ENTRIES = 24  # in the buckets, for each polygon


def link_edges(polygons: Polygons) -> Array:
    edges, following = np.zeros(len(polygons.points), EDGE), polygons.following
    edges["x"], edges["y"] = polygons.points.T
    edges["next"], edges["polygon"] = following, polygons.owners
    edges["previous"][following] = np.arange(len(edges))
    edges["twin"] = edges["corner"] = edges["pocket"] = NONE
    vertex = np.unique(edges["x"] + 1j * edges["y"], return_inverse=True)[1]
    low, high = np.minimum(vertex, vertex[following]), np.maximum(vertex, vertex[following])
    keys = (low * len(edges) + high) * 2 + (vertex == low)
    order = np.argsort(keys)
    keys = keys[order]
    for repeat in np.flatnonzero(keys[1:] == keys[:-1])[:1]:
        x, y = polygons.points[order[repeat]]
        raise InputError(f"two polygons overlap at ({x:g}, {y:g})")
    pairs = np.flatnonzero(keys[1:] // 2 == keys[:-1] // 2)
    edges["twin"][order[pairs]], edges["twin"][order[pairs + 1]] = order[pairs + 1], order[pairs]
    return edges


def merged(polygons: Polygons) -> Polygons:
    """Fewer and larger ones, longest edge first, while they stay convex (Hertel and Mehlhorn)."""
    edges, points = link_edges(polygons), polygons.points
    inner = np.flatnonzero(edges["twin"] > np.arange(len(edges)))
    lengths = np.sum((points[edges["next"][inner]] - points[inner]) ** 2, axis=1)
    order, starts = np.empty(len(edges), np.int64), np.zeros(len(polygons.starts), np.int64)
    count = _merge(edges, inner[np.argsort(-lengths, kind="stable")], order, starts)
    return Polygons(points[order[: starts[count]]], starts[: count + 1])


def build_layout(shapes: Polygons) -> Layout:
    edges, polygons = link_edges(shapes), np.zeros(len(shapes.starts) - 1, POLYGON)
    polygons["first"], polygons["end"] = shapes.starts[:-1], shapes.starts[1:]
    polygons["left"], polygons["top"] = np.minimum.reduceat(shapes.points, shapes.starts[:-1]).T
    polygons["right"], polygons["bottom"] = np.maximum.reduceat(shapes.points, shapes.starts[:-1]).T
    polygons["region"] = polygons["outlet"] = NONE
    corners = np.zeros(np.count_nonzero(edges["twin"] == NONE), CORNER)
    count = _survey(edges, polygons, corners, np.empty(len(polygons), np.int64))
    slack = 1e-12 * float(np.abs(shapes.points).max(initial=1e-3))
    return Layout(edges, polygons, corners[:count], _buckets(polygons, slack), slack)


def _buckets(polygons: Array, slack: float) -> Buckets:
    low = np.array([polygons["left"], polygons["top"]]) - 2 * slack
    high = np.array([polygons["right"], polygons["bottom"]]) + 2 * slack
    if not len(polygons):
        return Buckets(0.0, 0.0, 1.0, 1, 1, np.zeros(2, np.int64), np.zeros(0, np.int32))
    origin = low.min(axis=1, keepdims=True)
    side = float((high - origin).max() / np.sqrt(2 * len(polygons)))
    while True:
        first, last = (((edge - origin) / side).astype(np.int64) for edge in (low, high))
        entries = int(np.prod(last - first + 1, axis=0).sum())
        if entries <= _MOST_ENTRIES * len(polygons):
            break
        side *= 1.5
    columns, rows = (last.max(axis=1) + 1).tolist()
    starts, members = np.zeros(columns * rows + 2, np.int64), np.empty(entries, np.int32)
    _fill_buckets(first, last, columns, starts, members)
    left, top = origin.ravel().tolist()
    return Buckets(left, top, side, columns, rows, starts[:-1], members)


@entry
def _fill_buckets(first: Array, last: Array, columns: int, starts: Array, members: Array) -> None:
    """A counting sort."""
    for placing in (False, True):
        for polygon in range(first.shape[1]):
            for row in range(first[1, polygon], last[1, polygon] + 1):
                for column in range(first[0, polygon], last[0, polygon] + 1):
                    bucket = row * columns + column
                    if placing:
                        members[starts[bucket + 1]] = polygon
                    starts[bucket + 2 - placing] += 1
        for bucket in range(1, 0 if placing else len(starts)):
            starts[bucket] += starts[bucket - 1]


@entry
def _merge(edges: Array, candidates: Array, order: Array, starts: Array) -> int:
    for index in candidates:
        edge, twin = edges[index], edges[edges[index].twin]
        if _is_convex(edges, edge.previous, twin.next) and _is_convex(
            edges, twin.previous, edge.next
        ):
            edges[edge.previous].next, edges[twin.next].previous = twin.next, edge.previous
            edges[twin.previous].next, edges[edge.next].previous = edge.next, twin.previous
            edge.polygon = twin.polygon = NONE
    count = size = 0
    for first in range(len(edges)):
        index = first
        while edges[index].polygon != NONE:
            order[size], size, edges[index].polygon = index, size + 1, NONE
            index = edges[index].next
        if size > starts[count]:
            count += 1
            starts[count] = size
    return count


@inlined
def _is_convex(edges: Array, arriving: int, leaving: int) -> bool:
    before, at, after = edges[arriving], edges[leaving], edges[edges[leaving].next]
    ax, ay, bx, by = at.x - before.x, at.y - before.y, after.x - at.x, after.y - at.y
    turn = cross(ax, ay, bx, by)
    return bool(turn > 0.0 or (turn == 0.0 and ax * bx + ay * by > 0.0))


@entry
def _survey(edges: Array, polygons: Array, corners: Array, stack: Array) -> int:
    _number_regions(edges, polygons, stack)
    for polygon in range(len(polygons)):
        _peel_dead_end(edges, polygons, polygon)
    count = 0
    for index in range(len(edges)):
        if edges[index].twin == NONE:
            count += _note_corner(edges, index, corners, count)
    return count


@kernel
def _number_regions(edges: Array, polygons: Array, stack: Array) -> None:
    for first in range(len(polygons)):
        if polygons[first].region != NONE:
            continue
        polygons[first].region, stack[0], height = first, first, 1
        while height:
            height -= 1
            polygon = polygons[stack[height]]
            for index in range(polygon.first, polygon.end):
                if edges[index].twin != NONE:
                    beyond = edges[edges[index].twin].polygon
                    if polygons[beyond].region == NONE:
                        polygons[beyond].region, stack[height] = first, beyond
                        height += 1


@kernel
def _peel_dead_end(edges: Array, polygons: Array, polygon: int) -> None:
    """A polygon with one way on, apart from dead ends, is one too; and so may the next be."""
    while polygons[polygon].outlet == NONE:
        ways = way = 0
        for index in range(polygons[polygon].first, polygons[polygon].end):
            if edges[index].twin != NONE and edges[index].pocket == NONE:
                ways, way = ways + 1, edges[index].twin
        if ways != 1:
            return
        edges[way].pocket, polygons[polygon].outlet = polygon, edges[way].polygon
        polygon = edges[way].polygon


@kernel
def _note_corner(edges: Array, first: int, corners: Array, number: int) -> bool:
    """Go round the start of a wall's edge. Where two walls touch, each side is on its own."""
    last = first
    while edges[edges[last].previous].twin != NONE:
        last = edges[edges[last].previous].twin
    at, before, after = edges[first], edges[edges[last].previous], edges[edges[first].next]
    corner = corners[number]
    corner.x, corner.y, corner.first, corner.last = at.x, at.y, first, last
    corner.back_x, corner.back_y = before.x - at.x, before.y - at.y
    corner.onward_x, corner.onward_y = after.x - at.x, after.y - at.y
    if cross(corner.back_x, corner.back_y, corner.onward_x, corner.onward_y) <= 0.0:
        return False
    while first != NONE:
        edges[first].corner, first = number, edges[edges[first].previous].twin
    return True
