"""Fills the tables of a terrain, and mends them when cells change."""

import numpy as np

from npcraft.jit import Array, by_reference, entry, inlined, kernel
from npcraft.nav.terrain import Terrain, branching, forced_turns, has, offset

_CELLS_A_CHANGE = 400  # mending one cell takes about as long as building this many


def build_terrain(costs: Array, *, diagonal: bool = True) -> Terrain:
    padded = np.pad(costs, 1, constant_values=np.inf)
    walls = np.isinf(padded)
    cheapest = float(padded.min()) if not walls.all() else 1.0
    uniform = bool(np.all(walls | (padded == cheapest)))
    terrain = Terrain(
        stride=padded.shape[1],
        diagonal=diagonal,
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


def mend_terrain(terrain: Terrain, x: Array, y: Array, costs: Array) -> bool:
    """Give some cells new costs, in place. False, with nothing done, if it must be built anew."""
    prices = costs[np.isfinite(costs)]
    fits = prices >= terrain.cheapest if len(terrain.costs) else prices == terrain.cheapest
    if not fits.all() or len(costs) > max(len(terrain.walls) // _CELLS_A_CHANGE, 16):
        return False
    cells = (y + 1) * terrain.stride + x + 1
    if len(terrain.costs):
        terrain.costs[cells] = costs
    toggled = np.sort(cells[terrain.walls[cells] != np.isinf(costs)])
    if len(toggled):
        _toggle_walls(terrain, toggled, np.empty(len(terrain.walls), np.int32))
    return True


@entry
def _fill_tables(bundle: Terrain, stack: Array) -> None:
    terrain = by_reference(bundle)
    for cell in range(len(terrain.walls)):
        _note_neighbours(terrain, cell)
    _number_regions(terrain, stack)
    for branches in (False, True):  # these stop where the others have something to find
        for direction in range(0, 8 if len(terrain.jumps) else 0, 1 if terrain.diagonal else 2):
            if (branching(terrain, direction) != 0) == branches:
                _measure_jumps(terrain, direction)


@kernel
def _note_neighbours(terrain: Terrain, cell: int) -> None:
    around = moves = 0
    if not terrain.walls[cell]:
        for direction in range(8):
            around |= int(terrain.walls[cell + offset(terrain, direction)]) << direction
        for direction in range(0, 8, 1 if terrain.diagonal else 2):
            grazes = direction & 1 and (has(around, direction - 1) or has(around, direction + 1))
            if not has(around, direction) and not grazes:
                moves |= 1 << direction
    terrain.walls_around[cell], terrain.moves[cell] = around, moves


@kernel
def _number_regions(terrain: Terrain, stack: Array) -> None:
    regions, count = terrain.regions, 0
    for first in range(len(regions)):
        if terrain.walls[first] or regions[first]:
            continue
        count += 1
        regions[first], stack[0], height = count, first, 1
        while height:
            height -= 1
            cell = stack[height]
            for beside in (cell - terrain.stride, cell + terrain.stride, cell - 1, cell + 1):
                if not terrain.walls[beside] and regions[beside] == 0:
                    regions[beside], stack[height] = count, beside
                    height += 1


@kernel
def _measure_jumps(terrain: Terrain, direction: int) -> None:
    count, backwards = len(terrain.jumps), offset(terrain, direction) > 0
    for index in range(count):
        cell = count - 1 - index if backwards else index  # the cell ahead comes first
        terrain.jumps[cell, direction] = _jump(terrain, cell, direction)


@inlined
def _jump(terrain: Terrain, cell: int, direction: int) -> int:
    if not has(terrain.moves[cell], direction):
        return 0
    jumps, ahead = terrain.jumps, cell + offset(terrain, direction)
    fan = branching(terrain, direction)
    if fan:
        stops = jumps[ahead, (direction - fan) & 7] > 0 or jumps[ahead, (direction + fan) & 7] > 0
    else:
        stops = forced_turns(terrain, ahead, direction) != 0
    onward = int(jumps[ahead, direction])
    return 1 if stops else onward + 1 if onward > 0 else onward - 1


@entry
def _toggle_walls(bundle: Terrain, cells: Array, stack: Array) -> None:
    terrain, regions_changed = by_reference(bundle), False
    for cell in cells:
        terrain.walls[cell] = is_wall = not terrain.walls[cell]
        _note_neighbours(terrain, cell)
        for direction in range(8):
            _note_neighbours(terrain, cell + offset(terrain, direction))
        region = _region_around(terrain, cell)
        terrain.regions[cell] = 0 if is_wall else region
        regions_changed |= region == 0
        if len(terrain.jumps):
            _mend_jumps(terrain, cell)
    _sum_walls(terrain, cells[0])
    if regions_changed:
        terrain.regions[:] = 0
        _number_regions(terrain, stack)


@kernel
def _region_around(terrain: Terrain, cell: int) -> int:
    """The region of a cell's open neighbours, if they are joined just round it; otherwise 0."""
    region = ends = 0
    for direction in range(0, 8, 2):
        beside = cell + offset(terrain, direction)
        if not terrain.walls[beside]:
            corner, onward = offset(terrain, direction + 1), offset(terrain, (direction + 2) & 7)
            ends += terrain.walls[cell + corner] or terrain.walls[cell + onward]
            region = terrain.regions[beside]
    return region if ends < 2 else 0


@kernel
def _sum_walls(terrain: Terrain, first: int) -> None:
    stride, sums = terrain.stride, terrain.wall_sums
    for row in range(first // stride * stride, len(sums), stride):
        in_row = 0
        for cell in range(row, row + stride):
            in_row += terrain.walls[cell]
            sums[cell] = sums[cell - stride] + in_row


@kernel
def _mend_jumps(terrain: Terrain, changed: int) -> None:
    fan = 1 if terrain.diagonal else 2
    for around in range(9):
        near = changed + (offset(terrain, around) if around < 8 else 0)
        for direction in range(0, 8, fan):
            cell, step, sure = near, offset(terrain, direction), 2
            # The jumps of `near`, and of the cell before it, read the walls that have changed.
            while 0 <= cell < len(terrain.jumps):
                before, after = terrain.jumps[cell, direction], _jump(terrain, cell, direction)
                terrain.jumps[cell, direction], sure = after, sure - 1
                if before == after and sure <= 0:
                    break
                if (before > 0) != (after > 0) and not branching(terrain, direction):
                    _mend_line(terrain, cell, (direction - fan) & 7)
                    _mend_line(terrain, cell, (direction + fan) & 7)
                cell -= step


@kernel
def _mend_line(terrain: Terrain, cell: int, direction: int) -> None:
    """Measure again the jumps that lead to `cell`, back to where they stay the same."""
    while True:
        cell -= offset(terrain, direction)
        after = _jump(terrain, cell, direction)
        if after == terrain.jumps[cell, direction]:
            return
        terrain.jumps[cell, direction] = after
