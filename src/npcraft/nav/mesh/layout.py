"""A mesh in the form that kernels read. Each polygon's edges have the ground on their left."""

from typing import NamedTuple

import numpy as np

from npcraft.jit import Array, inlined

NONE = -1
LANDMARKS = 8


def record(floats: str, integers: str) -> np.dtype[np.void]:
    fields = [(name, "f8") for name in floats.split()] + [(name, "i4") for name in integers.split()]
    return np.dtype(fields, align=True)


# An edge runs from (x, y) to the start of the `next`. Its `twin` is the same edge in the polygon
# beyond, or NONE at a wall. `corner` is the one at its start, if any. `pocket` is the polygon
# beyond if that leads only to dead ends.
EDGE = record("x y", "next previous twin polygon corner pocket")
# `outlet` is the next polygon on the way out of a dead end.
POLYGON = record("left top right bottom", "first end region outlet")
# Where a wall juts into the ground: the only places at which a shortest path turns. The wall comes
# from (x, y) + `back` and goes on to (x, y) + `onward`. `first` and `last` are the edges that
# start here in the polygons beside the onward wall and the other one.
CORNER = record("x y back_x back_y onward_x onward_y", "first last")


class Polygons(NamedTuple):
    """Polygon `i` has the rows `starts[i]` to `starts[i + 1]` of `points`."""

    points: Array
    starts: Array

    @property
    def owners(self) -> Array:
        """The polygon of each point."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    @property
    def following(self) -> Array:
        """The next point of each, round its polygon."""
        following = np.arange(1, len(self.points) + 1)
        following[self.starts[1:] - 1] = self.starts[:-1]
        return following

    def only(self, kept: Array) -> "Polygons":
        sizes = np.diff(self.starts)[kept]
        return Polygons(self.points[kept[self.owners]], np.append(0, sizes.cumsum()))

    def joined(self, other: "Polygons") -> "Polygons":
        starts = np.append(self.starts, self.starts[-1] + other.starts[1:])
        return Polygons(np.vstack([self.points, other.points]), starts)


class Buckets(NamedTuple):
    """Squares over the mesh, each with the polygons whose bounds touch it."""

    left: float
    top: float
    side: float
    columns: int
    rows: int
    starts: Array
    polygons: Array


class Layout(NamedTuple):
    edges: Array
    polygons: Array
    corners: Array
    buckets: Buckets
    slack: float  # a point this near a line is on it
    landmarks: Array = np.empty((0, LANDMARKS))  # each corner's distance from them, if measured


@inlined
def cross(ax: float, ay: float, bx: float, by: float) -> float:
    """Above 0 if b points to the left of a."""
    return ax * by - ay * bx
