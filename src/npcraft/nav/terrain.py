"""A grid in the form that kernels read. Every table takes constant space for a cell.

Cells are numbered row by row inside a one-cell border of wall, so no step needs a bounds test.
The cell (x, y) covers the square from (x, y) to (x + 1, y + 1).
"""

import math
from typing import NamedTuple

import numpy as np

from npcraft.jit import Array, by_reference, entry, inlined, kernel

# Directions turn clockwise from east; the odd ones are diagonal.
STEP_X = np.array([1, 1, 0, -1, -1, -1, 0, 1])
STEP_Y = np.array([0, 1, 1, 1, 0, -1, -1, -1])
STEP_LENGTH = np.array([1.0, math.sqrt(2)] * 4)
ALL_DIRECTIONS = 255


class Terrain(NamedTuple):
    stride: int
    cheapest: float  # the lowest cost of any cell
    walls: Array
    costs: Array  # empty where every open cell costs the same
    walls_around: Array  # bit d: the neighbour in direction d is a wall
    moves: Array  # bit d: a step in direction d is allowed
    wall_sums: Array  # the number of walls above and to the left, this cell included
    regions: Array  # cells that can reach each other share a number; walls have 0
    # For each cell and direction: the steps to the next jump point, or minus the steps that
    # are free before a wall (JPS+, Rabin 2015). Empty where costs differ.
    jumps: Array


def build_terrain(costs: Array) -> Terrain:
    padded = np.pad(costs, 1, constant_values=np.inf)
    walls = np.isinf(padded)
    cheapest = float(padded.min()) if not walls.all() else 1.0
    uniform = bool(np.all(walls | (padded == cheapest)))
    terrain = Terrain(
        stride=padded.shape[1],
        cheapest=cheapest,
        walls=walls.ravel(),
        costs=np.empty(0) if uniform else padded.ravel(),
        walls_around=np.zeros(walls.size, np.uint8),
        moves=np.zeros(walls.size, np.uint8),
        wall_sums=walls.cumsum(0, dtype=np.int32).cumsum(1, dtype=np.int32).ravel(),
        regions=np.zeros(walls.size, np.int32),
        jumps=np.zeros((walls.size if uniform else 0, 8), np.int16),
    )
    _fill_tables(terrain, np.empty(walls.size, np.int32))
    return terrain


@inlined
def cell_at(terrain: Terrain, x: float, y: float) -> int:
    return (int(y) + 1) * terrain.stride + int(x) + 1


@inlined
def corner_of(terrain: Terrain, cell: int) -> tuple[int, int]:
    row = int(np.uint32(cell) // np.uint32(terrain.stride))
    return cell - row * terrain.stride - 1, row - 1


@inlined
def offset(terrain: Terrain, direction: int) -> int:
    return int(STEP_Y[direction] * terrain.stride + STEP_X[direction])


@inlined
def has(directions: int, direction: int) -> bool:
    return directions >> (direction & 7) & 1 != 0


@inlined
def forced_turns(terrain: Terrain, cell: int, direction: int) -> int:
    """The directions that open up at `cell`, going straight, because a wall beside it ends."""
    around, turns = terrain.walls_around[cell], 0
    if has(around, direction + 3) and not has(around, direction + 2):
        turns |= 1 << ((direction + 2) & 7) | 1 << ((direction + 1) & 7)
    if has(around, direction - 3) and not has(around, direction - 2):
        turns |= 1 << ((direction - 2) & 7) | 1 << ((direction - 1) & 7)
    return turns


@entry
def _fill_tables(bundle: Terrain, stack: Array) -> None:
    terrain = by_reference(bundle)
    for cell in range(len(terrain.walls)):
        if not terrain.walls[cell]:
            _note_neighbours(terrain, cell)
    regions = 0
    for cell in range(len(terrain.walls)):
        if not terrain.walls[cell] and terrain.regions[cell] == 0:
            regions += 1
            _flood(terrain, cell, regions, stack)
    if len(terrain.jumps):
        for direction in (0, 2, 4, 6, 1, 3, 5, 7):
            _measure_jumps(terrain, direction)


@kernel
def _note_neighbours(terrain: Terrain, cell: int) -> None:
    around = moves = 0
    for direction in range(8):
        around |= int(terrain.walls[cell + offset(terrain, direction)]) << direction
    for direction in range(8):
        cuts_corner = direction & 1 and (has(around, direction - 1) or has(around, direction + 1))
        if not has(around, direction) and not cuts_corner:
            moves |= 1 << direction
    terrain.walls_around[cell], terrain.moves[cell] = around, moves


@kernel
def _flood(terrain: Terrain, first: int, region: int, stack: Array) -> None:
    terrain.regions[first], stack[0], height = region, first, 1
    while height:
        height -= 1
        cell = stack[height]
        for direction in range(0, 8, 2):
            beside = cell + offset(terrain, direction)
            if not terrain.walls[beside] and terrain.regions[beside] == 0:
                terrain.regions[beside], stack[height] = region, beside
                height += 1


@kernel
def _measure_jumps(terrain: Terrain, direction: int) -> None:
    jumps, step = terrain.jumps, offset(terrain, direction)
    for index in range(len(jumps)):
        cell = index if step < 0 else len(jumps) - 1 - index  # the cell ahead comes first
        if not has(terrain.moves[cell], direction):
            continue
        ahead = cell + step
        if direction & 1:
            stops = jumps[ahead, direction - 1] > 0 or jumps[ahead, (direction + 1) & 7] > 0
        else:
            stops = forced_turns(terrain, ahead, direction) != 0
        onward = jumps[ahead, direction]
        jumps[cell, direction] = 1 if stops else onward + 1 if onward > 0 else onward - 1
