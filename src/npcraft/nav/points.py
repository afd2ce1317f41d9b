"""Checks points at the door."""

from typing import Any, TypeAlias

import numpy as np

from npcraft.errors import InputError
from npcraft.jit import Array

Point: TypeAlias = Any  # (x, y): a tuple, a list, a row of an array, a pygame Vector2
Points: TypeAlias = Any  # one of those, or rows of them

MOST_COORDINATE = 1e12


def as_rows(name: str, points: Points, *, centred: bool = False) -> tuple[Array, bool]:
    """Rows of (x, y), and whether one point was given. `centred`: integers mean a cell's centre."""
    try:
        given = np.asarray(points)
        rows = np.array(given, np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        given = rows = np.empty(1)
    if rows.shape == (0,):
        return np.empty((0, 2)), False
    if rows.ndim not in (1, 2) or rows.shape[-1] != 2 or given.dtype.kind not in "iuf":
        raise InputError(f"{name} must be (x, y) or rows of (x, y), not {points!r:.60}")
    if not np.abs(rows).max(initial=0) <= MOST_COORDINATE:
        raise InputError(f"{name} must be finite, and within ±{MOST_COORDINATE:g}")
    if centred and given.dtype.kind != "f":
        rows += 0.5
    return rows.reshape(-1, 2), rows.ndim == 1


def as_point(name: str, point: Point) -> tuple[float, float]:
    try:
        x, y = point
        if abs(x) <= MOST_COORDINATE and abs(y) <= MOST_COORDINATE:
            return float(x), float(y)
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} must be (x, y) in finite numbers, not {point!r:.60}")


def paired(first: Array, second: Array) -> tuple[Array, Array]:
    """Equally many rows, where one side may have a single row for all."""
    if len(first) == len(second):
        return first, second
    if 1 not in (len(first), len(second)):
        raise InputError(f"{len(first)} points cannot be paired with {len(second)}")
    if len(first) == 1:
        return first.repeat(len(second), axis=0), second
    return first, second.repeat(len(first), axis=0)
