"""Which polygon a point is in, or nearest to."""

import math

from npcraft.jit import Array, inlined, kernel
from npcraft.nav.mesh.layout import NONE, Layout, cross


@inlined
def holds(mesh: Layout, number: int, x: float, y: float) -> bool:
    """Its edges count as inside."""
    polygon, slack = mesh.polygons[number], mesh.slack
    if max(polygon.left - x, x - polygon.right, polygon.top - y, y - polygon.bottom) > slack:
        return False
    for index in range(polygon.first, polygon.end):
        edge = mesh.edges[index]
        dx, dy = mesh.edges[edge.next].x - edge.x, mesh.edges[edge.next].y - edge.y
        if cross(dx, dy, x - edge.x, y - edge.y) < -slack * (abs(dx) + abs(dy)):
            return False
    return True


@inlined
def _bucket(mesh: Layout, x: float, y: float) -> tuple[int, int]:
    """The column and row of the nearest."""
    buckets = mesh.buckets
    column = min(max((x - buckets.left) / buckets.side, 0.0), buckets.columns - 1.0)
    return int(column), int(min(max((y - buckets.top) / buckets.side, 0.0), buckets.rows - 1.0))


@kernel
def locate(mesh: Layout, x: float, y: float, found: Array) -> int:
    """List the polygons that hold a point: several on an edge or vertex. Returns how many."""
    (column, row), count = _bucket(mesh, x, y), 0
    bucket = row * mesh.buckets.columns + column
    for entry in range(mesh.buckets.starts[bucket], mesh.buckets.starts[bucket + 1]):
        if holds(mesh, mesh.buckets.polygons[entry], x, y):
            found[count], count = mesh.buckets.polygons[entry], count + 1
    return count


@inlined
def nearest_on_edge(mesh: Layout, index: int, x: float, y: float) -> tuple[float, float]:
    edge = mesh.edges[index]
    dx, dy = mesh.edges[edge.next].x - edge.x, mesh.edges[edge.next].y - edge.y
    share = min(max(((x - edge.x) * dx + (y - edge.y) * dy) / (dx * dx + dy * dy), 0.0), 1.0)
    return edge.x + share * dx, edge.y + share * dy


@kernel
def nearest_wall(mesh: Layout, x: float, y: float, region: int) -> tuple[float, float, int]:
    """The nearest point on a wall of a region, or with NONE of any, and its polygon."""
    buckets, reach = mesh.buckets, mesh.buckets.side
    best_x, best_y, best, least = x, y, NONE, math.inf
    while len(mesh.polygons):
        left, top = _bucket(mesh, x - reach, y - reach)
        right, bottom = _bucket(mesh, x + reach, y + reach)
        for row in range(top, bottom + 1):
            first = row * buckets.columns
            for entry in range(buckets.starts[first + left], buckets.starts[first + right + 1]):
                polygon = mesh.polygons[buckets.polygons[entry]]
                if region != NONE and polygon.region != region:
                    continue
                for index in range(polygon.first, polygon.end):
                    if mesh.edges[index].twin == NONE:
                        at_x, at_y = nearest_on_edge(mesh, index, x, y)
                        gap = (at_x - x) ** 2 + (at_y - y) ** 2
                        if gap < least:
                            best_x, best_y, best, least = at_x, at_y, buckets.polygons[entry], gap
        if least <= reach * reach or reach == math.inf:
            break
        reach = min(2 * reach, 1.001 * math.sqrt(least))
    return best_x, best_y, best
