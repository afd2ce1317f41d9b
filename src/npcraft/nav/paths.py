"""What every kind of map answers a search with."""

import math
from typing import Any, Literal

import numpy as np

from npcraft.errors import whole_number
from npcraft.jit import Array

Status = Literal["complete", "partial", "none"]

STATUSES: tuple[Status, ...] = ("none", "partial", "complete")
NO_WAY, PARTIAL, COMPLETE = range(3)
UNLIMITED = 1 << 62


def checked_budget(budget: int | None) -> int:
    return UNLIMITED if budget is None else min(whole_number("budget", budget, 0), UNLIMITED)


class Path:
    """`array` has a row for each point from the start to the end; `points` lists them as tuples."""

    __slots__ = ("_points", "array", "cost", "nodes", "searched", "status")

    def __init__(self, status: Status, cost: float, array: Array, searched: int = 0) -> None:
        self.status = status
        self.cost = cost
        self.array = array
        self.searched = searched  # nodes that the search expanded, which is what a budget counts
        self.nodes: list[int] | None = None  # on a waypoint graph, those that it passes
        self._points: list[Any] | None = None

    @classmethod
    def none(cls, searched: int = 0) -> "Path":
        return cls("none", math.inf, np.empty((0, 2), np.int32), searched)

    @property
    def points(self) -> list[Any]:
        if self._points is None:
            self._points = list(zip(*self.array.T.tolist()))  # noqa: B905 (strict is slower)
        return self._points

    @property
    def length(self) -> float:
        """The distance walked, whatever it costs."""
        return float(np.linalg.norm(np.diff(self.array, axis=0), axis=1).sum())

    @property
    def corners(self) -> Array:
        """The ends, and the points at which it turns."""
        steps = np.diff(self.array, axis=0).astype(np.float64)
        steps /= np.maximum(np.linalg.norm(steps, axis=1, keepdims=True), 1e-300)
        kept = np.ones(len(self.array), bool)
        kept[1:-1] = np.abs(np.diff(steps, axis=0)).max(axis=1, initial=0) > 1e-9
        return self.array[kept]

    def __bool__(self) -> bool:
        """Whether it reaches the goal."""
        return self.status == "complete"

    def __eq__(self, other: object) -> bool:
        same = isinstance(other, Path) and (self.status, self.cost) == (other.status, other.cost)
        return same and isinstance(other, Path) and np.array_equal(self.array, other.array)

    def __repr__(self) -> str:
        return f"<Path {self.status}: cost {self.cost:g}, {len(self.array)} points>"
