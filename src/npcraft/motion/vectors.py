"""Vectors as complex numbers, so that one formula serves a character and an array of them.

For one character that is plain Python arithmetic, which is ten times as fast as NumPy's.
"""

from typing import Any, TypeAlias

import numpy as np

from npcraft.errors import InputError
from npcraft.jit import Array
from npcraft.nav.points import MOST_COORDINATE, Points, as_rows

Vector: TypeAlias = Any  # a complex number, or an array of them
Amount: TypeAlias = Any  # a number, or one for each character

_TINY = 1e-150


def vectors(**named: Points) -> list[Vector]:
    """Arrays must be equally long, and a single vector goes with each of their rows."""
    found = [_vector(name, given) for name, given in named.items()]
    if len({len(each) for each in found if type(each) is not complex} - {1}) > 1:
        raise InputError(f"{', '.join(named)} must each be one (x, y), or have equally many rows")
    return found


def _vector(name: str, given: Points) -> Vector:
    if not isinstance(given, np.ndarray):
        try:
            x, y = given
            if abs(x) <= MOST_COORDINATE and abs(y) <= MOST_COORDINATE:
                return complex(x, y)
        except (TypeError, ValueError):
            pass
    rows, single = as_rows(name, given)
    return complex(*rows[0]) if single else rows.view(np.complex128)[:, 0]


def amount(name: str, given: Amount, like: Vector, least: float = 0.0) -> Amount:
    if isinstance(given, int | float) and least <= given <= MOST_COORDINATE:
        return given
    values = np.asarray(given)
    if values.dtype.kind in "iuf" and values.shape in ((), np.shape(like)[:1]):  # noqa: SIM102
        if np.all((values >= least) & (values <= MOST_COORDINATE)):
            return values.astype(np.float64)[()]
    raise InputError(
        f"{name} must be a finite number of at least {least:g}, or one for each character, "
        f"not {given!r:.60}"
    )


def each(name: str, given: Amount, rows: Array, least: float = 0.0) -> Array:
    """An amount for every row."""
    return np.full(len(rows), amount(name, given, rows, least), np.float64)


def as_points(vector: Vector) -> Any:
    """(x, y), or rows of them."""
    if isinstance(vector, np.ndarray):
        return np.ascontiguousarray(vector).view(np.float64).reshape(-1, 2)
    return float(vector.real), float(vector.imag)


def larger(a: Amount, b: Amount) -> Amount:
    is_array = isinstance(a, np.ndarray) or isinstance(b, np.ndarray)
    return np.maximum(a, b) if is_array else max(a, b)


def with_length(vector: Vector, length: Amount) -> Vector:
    """A vector without a direction stays zero."""
    return vector * (length / (abs(vector) + _TINY))


def capped(vector: Vector, most: Amount) -> Vector:
    return vector * (most / (larger(abs(vector), most) + _TINY))
