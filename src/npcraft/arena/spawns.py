"""Turns each written spawn into the cells that a character may start in."""

from collections import Counter

import numpy as np

from npcraft.arena.schema import Spawn
from npcraft.errors import InputError, unknown
from npcraft.jit import Array
from npcraft.nav import Grid

_ROOM_EACH = 4  # cells for each character round a `near` point


def spawn_cells(grid: Grid, spawn: Spawn | None, size: int) -> Array:
    """Rows of (x, y), for a group of `size` characters."""
    if spawn is None:
        return _connected(grid, np.argwhere(grid.regions)[:, ::-1])
    if spawn.mark is not None:
        if spawn.mark not in grid.marks:
            raise InputError(unknown("letter or named object on the map", spawn.mark, grid.marks))
        return grid.marks[spawn.mark]
    if spawn.area is not None:
        left, right = sorted(spawn.area[0::2])
        top, bottom = sorted(spawn.area[1::2])
        _check_on_map(grid, right, bottom)
        inside = np.argwhere(grid.regions[top : bottom + 1, left : right + 1])[:, ::-1]
        return _connected(grid, inside + np.array([left, top]))
    if spawn.near is not None:
        _check_on_map(grid, *spawn.near)
        cells = spawn_cells(grid, None, size)
        gaps = np.sum((cells - spawn.near) ** 2, axis=1)
        last = min(_ROOM_EACH * size, len(gaps)) - 1
        return np.array(cells[gaps <= np.partition(gaps, last)[last]]) if len(gaps) else cells
    for x, y in spawn.cells or ():
        _check_on_map(grid, x, y)
        if not grid.regions[y, x]:
            raise InputError(f"({x}, {y}) is a wall; 'near: [{x}, {y}]' finds the closest floor")
    return np.unique(np.array(spawn.cells), axis=0)


def rivals_for_room(spawns: list[Array], sizes: Counter[int], cell_count: int) -> list[int]:
    """For each spawn, how many characters could be placed in it."""
    rivals, inside = [], np.zeros(cell_count, bool)
    cells, starts = np.concatenate(spawns), np.cumsum([0, *map(len, spawns[:-1])])
    counts = np.array([sizes[spawn] for spawn in range(len(spawns))])
    for spawn in spawns:
        inside[spawn] = True
        rivals.append(int(counts[np.logical_or.reduceat(inside[cells], starts)].sum()))
        inside[spawn] = False
    return rivals


def _connected(grid: Grid, cells: Array) -> Array:
    """Leave out sealed pockets, where a character could never join the battle."""
    regions = grid.regions[cells[:, 1], cells[:, 0]]
    return np.array(cells[regions == np.bincount(regions, minlength=1).argmax()])


def _check_on_map(grid: Grid, x: int, y: int) -> None:
    if x >= grid.width or y >= grid.height:
        raise InputError(
            f"({x}, {y}) is outside the map, which runs from (0, 0) to "
            f"({grid.width - 1}, {grid.height - 1})"
        )
