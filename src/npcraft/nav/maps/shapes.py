"""The shapes of Tiled's objects, and the cells that they cover."""

from typing import Any

import numpy as np
import shapely
from shapely import affinity

from npcraft.jit import Array
from npcraft.nav.cells import check_size
from npcraft.nav.maps.tiled_files import Node
from npcraft.nav.points import MOST_COORDINATE

_OVERSHOOT = 0.1  # of a cell: a thick shape that was drawn by eye may stray this far into the next
_HAIR = 1e-6


def outline_of(thing: Node) -> Any:
    """In pixels from its own place, before it is turned."""
    for kind in ("polygon", "polyline"):
        if thing.get(kind):
            points = [(float(point["x"]), float(point["y"])) for point in thing[kind]]
            if not np.all(np.abs(points) <= MOST_COORDINATE):
                raise ValueError(f"a {kind} reaches beyond ±{MOST_COORDINATE:g}")
            if kind == "polygon" and len(points) > 2:
                return shapely.make_valid(shapely.Polygon(points))
            return shapely.LineString(points * (1 + (len(points) == 1)))
    width, height = (float(thing.get(side, 0)) for side in ("width", "height"))
    if thing.get("point") or not (width and height):
        return shapely.MultiPoint([(0, 0), (width, height)]).convex_hull
    if thing.get("ellipse"):
        return affinity.scale(shapely.Point(0.5, 0.5).buffer(0.5), width, height, origin=(0, 0))
    if thing.get("capsule"):
        r = min(width, height) / 2
        return shapely.LineString([(r, r), (width - r, height - r)]).buffer(r)
    return shapely.box(0, 0, width, height)


def cells_under(shape: Any) -> Array:
    """Rows of (x, y). However thin a shape is, it leaves no gap to walk through."""
    found, parts = [np.empty((0, 2), np.int64)], shapely.get_parts(shapely.get_parts(shape))
    for part in parts[~shapely.is_empty(parts)]:
        left, top, right, bottom = np.floor(part.bounds).astype(np.int64).tolist()
        check_size(right - left + 1, bottom - top + 1)
        if part.area > _HAIR:
            core = part.buffer(-_OVERSHOOT, join_style="mitre")
            thin = part.difference(core.buffer(_OVERSHOOT + _HAIR, join_style="mitre"))
            part = core.union(thin)
        else:  # a line on the border of two cells goes to one of them
            part = affinity.translate(part, 3 * _HAIR, 4 * _HAIR)
        shapely.prepare(part)
        x = np.arange(left, right + 1)
        for y in range(top, bottom + 1):
            boxes = shapely.box(x + _HAIR, y + _HAIR, x + 1 - _HAIR, y + 1 - _HAIR)
            columns = x[shapely.intersects(part, boxes)]
            found.append(np.column_stack([columns, np.full_like(columns, y)]))
    return np.vstack(found)
