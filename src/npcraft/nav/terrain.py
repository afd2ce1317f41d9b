"""A grid in the form that kernels read. Every table takes constant space for a cell.

Cells are numbered row by row inside a one-cell border of wall, so no step needs a bounds test.
The cell (x, y) covers the square from (x, y) to (x + 1, y + 1).
"""

import math
from typing import NamedTuple

import numpy as np

from npcraft.jit import Array, inlined

# Directions turn clockwise from east; the odd ones are diagonal.
STEP_X = np.array([1, 1, 0, -1, -1, -1, 0, 1])
STEP_Y = np.array([0, 1, 1, 1, 0, -1, -1, -1])
STEP_LENGTH = np.array([1.0, math.sqrt(2)] * 4)
ALL_DIRECTIONS = 255
LANDMARK_COLUMNS = 16  # a cell's row is one line of the processor's cache


class Guide(NamedTuple):
    """What a search knows of the cost that remains, beyond the distance. See `landmarks.py`."""

    rows: Array  # empty without landmarks
    unit: float = 1.0  # the cost of 1 in a row
    two_way: bool = False  # whether the way back costs the same
    eagerness: float = 1.0  # a hair above 1, it finishes one of many equal ways before the next


NO_GUIDE = Guide(np.empty((0, LANDMARK_COLUMNS), np.int32))


class Terrain(NamedTuple):
    stride: int
    diagonal: bool  # whether there are 8 directions, or 4
    cheapest: float  # no cell costs less
    walls: Array
    costs: Array  # empty where every open cell costs the same
    walls_around: Array  # bit d: the neighbour in direction d is a wall
    moves: Array  # bit d: a step in direction d is allowed
    wall_sums: Array  # the number of walls above and to the left, this cell included
    regions: Array  # cells that can reach each other share a number; walls have 0
    # For each cell and direction: the steps to the next jump point, or minus the steps that
    # are free before a wall (JPS+, Rabin 2015). Empty where costs differ.
    jumps: Array
    guide: Guide = NO_GUIDE
    extra: Array = np.empty(0)  # one query's addition to each cell's cost, if it has any


def unpadded(terrain: Terrain, table: Array) -> Array:
    """A view of a table as `[y, x]`."""
    return table.reshape(-1, terrain.stride)[1:-1, 1:-1]


@inlined
def cell_at(terrain: Terrain, x: float, y: float) -> int:
    return (int(y) + 1) * terrain.stride + int(x) + 1


@inlined
def corner_of(terrain: Terrain, cell: int) -> tuple[int, int]:
    row = int(np.uint32(cell) // np.uint32(terrain.stride))
    return cell - row * terrain.stride - 1, row - 1


@inlined
def size_of(terrain: Terrain) -> tuple[int, int]:
    return terrain.stride - 2, len(terrain.walls) // terrain.stride - 2


@inlined
def offset(terrain: Terrain, direction: int) -> int:
    return int(STEP_Y[direction] * terrain.stride + STEP_X[direction])


@inlined
def has(directions: int, direction: int) -> bool:
    return directions >> (direction & 7) & 1 != 0


@inlined
def step_cost(terrain: Terrain, cell: int, direction: int) -> float:
    """Of an allowed step from `cell`. An extra cost without end is a wall, with corners."""
    beside = cell + offset(terrain, direction)
    price = terrain.costs[beside] if len(terrain.costs) else terrain.cheapest
    if len(terrain.extra):
        price += terrain.extra[beside]
        across = STEP_X[direction]
        if direction & 1 and terrain.extra[cell + across] + terrain.extra[beside - across] > 1e300:
            return math.inf
    return float(STEP_LENGTH[direction] * price)


@inlined
def branching(terrain: Terrain, direction: int) -> int:
    """How many directions to each side a search fans out to as it goes this way, or 0.

    Of equal paths only one is searched: diagonal steps first or, in 4 directions, level ones.
    """
    return direction & 1 if terrain.diagonal else 2 - (direction & 2)


@inlined
def forced_turns(terrain: Terrain, cell: int, direction: int) -> int:
    """The directions that open up at `cell`, going straight, because a wall beside it ends."""
    around, turns = terrain.walls_around[cell], 0
    if has(around, direction + 3) and not has(around, direction + 2):
        turns |= 1 << ((direction + 2) & 7) | 1 << ((direction + 1) & 7)
    if has(around, direction - 3) and not has(around, direction - 2):
        turns |= 1 << ((direction - 2) & 7) | 1 << ((direction - 1) & 7)
    return turns
