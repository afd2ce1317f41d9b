"""A grid as one size and gait of character finds it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np

from npcraft.errors import InputError
from npcraft.jit import Array
from npcraft.nav.frontier import new_frontier
from npcraft.nav.landmarks import NO_LANDMARKS, measure_landmarks
from npcraft.nav.points import as_rows
from npcraft.nav.queries import Searcher
from npcraft.nav.survey import build_terrain, mend_terrain
from npcraft.nav.terrain import Guide, Terrain, unpadded

MOST_COST = 1e15

Extra: TypeAlias = Any  # an array like `costs`, or {(x, y): cost}
Surcharge: TypeAlias = tuple[Any, Array]  # an index into `[y, x]`, and what to add there


class Ground:
    """A character of `size` covers that many cells each way, from its own to the right and down."""

    def __init__(self, costs: Array, size: int, diagonal: bool) -> None:
        self._size = size
        self.terrain = build_terrain(_under_feet(costs, size, np.inf), diagonal=diagonal)
        self.idle: list[Searcher] = []  # take one for a query, and put it back
        self._unguided: list[Searcher] = []  # for other work, until there are landmarks
        self._guide: Guide | None = None
        self._measured = costs[:0]  # the costs that the landmarks were measured on

    def prepare(self) -> None:
        """Measure the landmarks."""
        terrain, costs = self.terrain, self.terrain.costs
        guide = measure_landmarks(terrain, new_frontier(len(terrain.walls)))
        if len(guide.rows):
            costs = (
                costs.copy() if len(costs) else np.where(terrain.walls, np.inf, terrain.cheapest)
            )
            self._measured = unpadded(terrain, costs)
        self._guide, self.idle, self._unguided = guide, [], []

    def take(self, idle: list[Searcher]) -> Searcher:
        try:
            return idle.pop()
        except IndexError:
            return Searcher(self.terrain._replace(guide=self._guide or NO_LANDMARKS))

    @contextmanager
    def lending(self, surcharge: Surcharge | None = None, *, guided: bool) -> Iterator[Searcher]:
        """A searcher with some extra costs written into it."""
        if guided and self._guide is None:
            self.prepare()
        idle = self._unguided if self._guide is None else self.idle
        searcher = self.take(idle)
        if surcharge is not None:
            unpadded(self.terrain, searcher.extra)[surcharge[0]] = surcharge[1]
        yield searcher
        if surcharge is not None:
            unpadded(self.terrain, searcher.extra)[surcharge[0]] = 0.0
        idle.append(searcher)

    def mend(self, costs: Array, x: Array, y: Array) -> None:
        """Take in that these cells of `costs` have changed."""
        if self._size == 1:
            new = costs[y, x]
        else:
            top, left = max(y.min() - self._size, 0), max(x.min() - self._size, 0)
            window = costs[top : y.max() + self._size, left : x.max() + self._size]
            x, y, _ = self._touching(x, y)
            x, y = np.unique([x, y], axis=1)
            new = _under_feet(window, self._size, np.inf)[y - top, x - left]
        if self._measured.size and np.any(new < self._measured[y, x]):
            self._guide, self._measured, self.idle = NO_LANDMARKS, costs[:0], []
        if not mend_terrain(self.terrain, x, y, new):
            whole = _under_feet(costs, self._size, np.inf)
            self.terrain = build_terrain(whole, diagonal=self.terrain.diagonal)
            self.idle, self._unguided = [], []

    def surcharge(self, extra: Extra) -> Surcharge | None:
        """Check one query's extra costs, and spread them as far as the character is wide."""
        if extra is None:
            return None
        shape = unpadded(self.terrain, self.terrain.walls).shape
        wanted = f"extra is an array of shape {shape}, or {{(x, y): cost}}, with costs of 0 or more"
        try:
            costs = np.asarray(list(extra.values()) if isinstance(extra, Mapping) else extra, float)
        except (TypeError, ValueError):
            raise InputError(wanted) from None
        if not costs.min(initial=0) >= 0:
            raise InputError(wanted)
        if costs.max(initial=0) > MOST_COST and np.any(costs[costs > MOST_COST] < np.inf):
            raise InputError(f"an extra cost is at most {MOST_COST:g}, or inf")
        if not isinstance(extra, Mapping):
            if costs.shape != shape:
                raise InputError(wanted)
            return ..., _under_feet(costs, self._size, 0.0)
        x, y = np.floor(as_rows("each key of extra", list(extra))[0]).astype(np.int64).T
        if costs.shape != x.shape or np.any((x < 0) | (y < 0) | (x >= shape[1]) | (y >= shape[0])):
            raise InputError("each key of extra must be a cell of the map, with one cost")
        x, y, source = self._touching(x, y)
        order = np.argsort(costs[source])  # where two fall on one place, the later counts
        return (y[order], x[order]), costs[source[order]]

    def _touching(self, x: Array, y: Array) -> tuple[Array, Array, Array]:
        """The places from which a character covers one of these cells, and which one."""
        source, dy, dx = np.indices((len(x), self._size, self._size)).reshape(3, -1)
        x, y = x[source] - dx, y[source] - dy
        inside = (x >= 0) & (y >= 0)
        return x[inside], y[inside], source[inside]


def with_extra(searcher: Searcher, surcharge: Surcharge | None) -> Terrain:
    return (
        searcher.terrain if surcharge is None else searcher.terrain._replace(extra=searcher.extra)
    )


def _under_feet(costs: Array, size: int, outside: float) -> Array:
    """The highest cost in each square of that size."""
    if size == 1:
        return costs
    highest, covered = np.pad(costs, (0, size - 1), constant_values=outside), 1
    while covered < size:
        shift = min(covered, size - covered)
        highest = np.maximum(highest[shift:], highest[:-shift])
        highest, covered = np.maximum(highest[:, shift:], highest[:, :-shift]), covered + shift
    return highest
