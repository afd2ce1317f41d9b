"""The geometry that meshes are made from, by Shapely."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import shapely

from npcraft.errors import InputError
from npcraft.jit import Array
from npcraft.nav.mesh.layout import Polygons
from npcraft.nav.mesh.linking import merged
from npcraft.nav.points import MOST_COORDINATE, as_rows

Shape: TypeAlias = Any  # rows of (x, y), or a Shapely polygon

MOST_VERTICES = 2_000_000

_HOLES_A_PIECE = 100
_HAIR = 1e-8  # of the size of the mesh


def area_of(shapes: Iterable[Shape]) -> Any:
    """All that they cover."""
    return shapely.union_all([as_polygon(shape) for shape in shapes])


def as_polygon(shape: Shape) -> Any:
    if not isinstance(shape, shapely.Geometry):
        rows = as_rows("a polygon", shape)[0]
        if len(rows) < 3:
            raise InputError(f"a polygon is 3 or more rows of (x, y), not {shape!r:.60}")
        shape = shapely.Polygon(rows)
    if not shape.is_valid:
        raise InputError(f"this polygon is not sound: {shapely.is_valid_reason(shape)}")
    if shape.geom_type not in ("Polygon", "MultiPolygon") or shape.is_empty:
        raise InputError(f"a polygon must have an area, which this {shape.geom_type} lacks")
    if max(map(abs, shape.bounds)) > MOST_COORDINATE:
        raise InputError(f"a polygon must lie within ±{MOST_COORDINATE:g}")
    return shapely.force_2d(shape)


def floor_of(is_open: Array) -> Any:
    """The outlines of a grid's open cells."""
    padded, lines = np.pad(is_open, 1).astype(np.int8), []
    for cells, axes in ((padded, [1, 0]), (padded.T, [0, 1])):
        faces = np.diff(cells, axis=0)  # 1 or -1 on a border, by the side that is open
        ends = faces[:, 1:] != faces[:, :-1]
        runs = [np.argwhere(ends & (part != 0))[:, axes] for part in (faces[:, 1:], faces[:, :-1])]
        lines.append(np.stack(runs, axis=1))
    _check_size(sum(map(len, lines)))
    areas = shapely.get_parts(shapely.polygonize(shapely.linestrings(np.concatenate(lines))))
    x, y = shapely.get_coordinates(shapely.point_on_surface(areas)).astype(np.int64).T
    return areas[is_open[y, x]]


def grown(area: Any, distance: float) -> Any:
    """Corners are cut off square to that distance, so that a disc keeps clear with few points."""
    return shapely.buffer(area, distance, join_style="mitre", mitre_limit=1) if distance else area


def convex_pieces(area: Any) -> Polygons:
    parts = shapely.get_parts(area)
    parts = parts[shapely.area(parts) > 0]
    _check_size(shapely.get_num_coordinates(parts).sum())
    triangles = shapely.constrained_delaunay_triangles([p for part in parts for p in _diced(part)])
    points = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
    (ax, ay), (bx, by) = (points[:, 1:] - points[:, :1]).transpose(1, 2, 0)
    # They all run one way round, which for a sliver is more than its own area can tell.
    points = points[:, ::-1] if np.sum(ax * by - ay * bx) < 0 else points
    return merged(Polygons(points.reshape(-1, 2), 3 * np.arange(len(points) + 1)))


def _diced(polygon: Any) -> list[Any]:
    """In squares if it has many holes, each of which costs the triangulation a pass over all."""
    cuts = int(np.sqrt(shapely.get_num_interior_rings(polygon) / _HOLES_A_PIECE))
    if cuts < 3:
        return [polygon]
    left, top, right, bottom = polygon.bounds
    shares = (np.arange(cuts) + 0.618034) / (cuts + 0.236068)  # off any vertex of a regular map
    lines = [[(x, top - 1), (x, bottom + 1)] for x in left + shares * (right - left)]
    lines += [[(left - 1, y), (right + 1, y)] for y in top + shares * (bottom - top)]
    noded = shapely.union(polygon.boundary, shapely.multilinestrings(lines))
    faces = shapely.get_parts(shapely.polygonize([noded]))
    shapely.prepare(polygon)
    return list(faces[shapely.contains(polygon, shapely.point_on_surface(faces))])


def as_shapes(polygons: Polygons) -> Array:
    return np.asarray(
        shapely.polygons(shapely.linearrings(polygons.points, indices=polygons.owners))
    )


def hairline(polygons: Polygons) -> float:
    return _HAIR * float(np.abs(polygons.points).max(initial=1e-3))


class Carver:
    """Cuts obstacles out of polygons, and leaves alone those that they do not touch."""

    def __init__(self, polygons: Polygons) -> None:
        self._polygons = polygons
        self._tree = shapely.STRtree(as_shapes(polygons))

    def without(self, obstacles: list[Any]) -> Polygons:
        hair = hairline(self._polygons)
        kept = np.ones(len(self._tree), bool)
        kept[self._tree.query(obstacles, "dwithin", distance=hair)[1]] = False
        if kept.all():
            return self._polygons
        touched = shapely.union_all(self._tree.geometries[~kept])
        # By a hair more, so that an obstacle which just meets a wall leaves no slit beside it.
        left = shapely.difference(touched, shapely.union_all(grown(obstacles, hair / 2)))
        return self._polygons.only(kept).joined(convex_pieces(left))


def _check_size(vertices: int) -> None:
    if vertices > MOST_VERTICES:
        raise InputError(f"a mesh has at most {MOST_VERTICES:,} vertices, not {vertices:,}")
