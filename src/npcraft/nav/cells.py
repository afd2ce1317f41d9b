"""The extent of a grid, and the points that lie on it."""

from typing import NamedTuple

import numpy as np

from npcraft.errors import InputError
from npcraft.jit import Array
from npcraft.nav.points import Point, Points, as_rows

MOST_SIDE = 16_384
MOST_CELLS = 8_192 * 8_192


def check_size(width: int, height: int) -> None:
    if not (0 < width <= MOST_SIDE and 0 < height <= MOST_SIDE and width * height <= MOST_CELLS):
        raise InputError(
            f"a map has 1 to {MOST_SIDE:,} cells a side and at most {MOST_CELLS:,} in all, "
            f"not {width}×{height}"
        )


class Cells(NamedTuple):
    """Two integers mean the centre of a cell, and floats an exact place."""

    width: int
    height: int

    def number(self, point: Point) -> int:
        """The cell of a point, as a terrain numbers it."""
        width, height = self
        try:
            x, y = point
            if 0 <= x < width and 0 <= y < height:
                return (int(y) + 1) * (width + 2) + int(x) + 1
        except (TypeError, ValueError):
            raise InputError(f"a point is (x, y), not {point!r:.60}") from None
        raise self._outside(x, y)

    def point(self, point: Point) -> tuple[float, float]:
        self.number(point)
        x, y = point
        centre = 0.5 if hasattr(x, "__index__") and hasattr(y, "__index__") else 0.0
        return float(x) + centre, float(y) + centre

    def rows(self, name: str, points: Points) -> tuple[Array, bool]:
        """As `as_rows`."""
        rows, single = as_rows(name, points, centred=True)
        outside = (rows < 0) | (rows >= self)
        if outside.any():
            raise self._outside(*np.reshape(points, (-1, 2))[outside.any(axis=1).argmax()])
        return rows, single

    def numbers(self, name: str, points: Points) -> Array:
        x, y = self.rows(name, points)[0].astype(np.int64).T
        return np.asarray((y + 1) * (self.width + 2) + x + 1)

    def _outside(self, x: float, y: float) -> InputError:
        return InputError(f"({x}, {y}) is outside the map, which is {self.width}×{self.height}")
