"""Reads the `.mesh` files of the pathfinding benchmarks, versions 2 and 3."""

import re

import numpy as np
import shapely

from npcraft.errors import InputError
from npcraft.files import MEGABYTE, PathLike, read_text
from npcraft.jit import Array
from npcraft.nav.mesh.layout import NONE, Polygons
from npcraft.nav.mesh.linking import link_edges, merged
from npcraft.nav.mesh.outlines import Carver, hairline
from npcraft.nav.points import MOST_COORDINATE

MOST_CHARACTERS = 100 * MEGABYTE


class _Numbers:
    def __init__(self, words: list[str]) -> None:
        try:
            self._numbers = list(map(float, words))
        except ValueError as error:
            raise InputError(f"a mesh holds only numbers; {error!s:.80}") from None
        self.taken = 0

    def take(self, count: int) -> list[float]:
        self.taken += count
        if self.taken > len(self._numbers):
            raise InputError("the file ends before all its vertices and polygons are listed")
        return self._numbers[self.taken - count : self.taken]

    def count(self, least: int = 0) -> int:
        (number,) = self.take(1)
        if not (number.is_integer() and number >= least):
            raise InputError(f"expected a count of at least {least}, not {number:g}")
        return int(number)


def read_mesh(path: PathLike) -> Polygons:
    text = re.sub(r"//.*", "", read_text(path, limit=MOST_CHARACTERS))
    try:
        header = re.search(r"^\s*mesh\s+([23])\s", text[:1000], re.IGNORECASE | re.MULTILINE)
        if not header:
            raise InputError("a mesh file starts with 'mesh' and the version 2 or 3")
        return _checked(*_parse(text[header.end() :].split(), int(header[1])))
    except InputError as error:
        raise InputError(error.cause, file=path) from None


def _parse(words: list[str], version: int) -> tuple[Polygons, Array]:
    """The walkable polygons, and for each point whether the edge that ends there is a wall."""
    numbers, vertices, corners, neighbours, starts = _Numbers(words), [], [], [], [0]
    vertex_count, polygon_count, first = numbers.count(), numbers.count(), version - 2
    for _ in range(vertex_count):
        vertices.append(numbers.take(2))
        numbers.take(numbers.count() if version == 2 else 0)
    for _ in range(polygon_count):
        walkable, size = version == 2 or numbers.count(), numbers.count(3)
        own, beside = numbers.take(size), numbers.take(size)
        if walkable:
            corners += own
            neighbours += beside
            starts.append(len(corners))
    if numbers.taken < len(words):
        raise InputError("there are more numbers than the counts at the top allow for")
    places, points = np.array(corners) - first, np.array(vertices).reshape(-1, 2)
    if not np.isin(places, np.arange(vertex_count)).all():
        raise InputError(f"a polygon names a vertex that is not among the {vertex_count}")
    if not np.abs(points).max(initial=0) <= MOST_COORDINATE:
        raise InputError(f"every vertex must be finite, and within ±{MOST_COORDINATE:g}")
    return Polygons(points[places.astype(int)], np.array(starts)), np.array(neighbours) < first


def _checked(polygons: Polygons, wall_ends_here: Array) -> Polygons:
    points, starts, owners, following = *polygons, polygons.owners, polygons.following
    sides = (points[following] - points) @ [1, 1j]
    turns = np.angle(sides[following] * sides.conj())
    laps = np.add.reduceat(turns, starts[:-1]) / (2 * np.pi)
    bent = (turns * laps[owners] < -1e-6) | (sides == 0) | (np.abs(np.abs(laps) - 1) > 0.01)[owners]
    for x, y in points[following][bent][:1]:
        raise InputError(f"the polygon with the vertex ({x:g}, {y:g}) is not convex")
    rows, backwards = np.arange(len(points)), (laps < 0)[owners]
    rows = np.where(backwards, (starts[:-1] + starts[1:] - 1)[owners] - rows, rows)
    polygons = Polygons(points[rows], starts)
    is_wall = wall_ends_here[np.where(backwards, rows, following)]
    fences = np.flatnonzero(is_wall & (link_edges(polygons)["twin"] != NONE))
    if not len(fences):
        return merged(polygons)
    # A wall between two walkable polygons is given a little thickness.
    lines = shapely.linestrings(polygons.points[np.column_stack([fences, following[fences]])])
    return Carver(polygons).without(
        list(shapely.buffer(lines, hairline(polygons), cap_style="square"))
    )
