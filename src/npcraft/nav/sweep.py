"""The cost between a few cells and all the others, by Dijkstra's search."""

import math
from typing import NamedTuple

import numpy as np

from npcraft.jit import Array, by_reference, entry
from npcraft.nav.frontier import FROM_NOWHERE, NO_CELL, Frontier, clear, improves, offer, take
from npcraft.nav.terrain import Terrain, has, offset, step_cost


class Sweep(NamedTuple):
    costs: Array
    directions: Array  # of the step back towards a source; FROM_NOWHERE if there is none


def sweep(
    terrain: Terrain,
    frontier: Frontier,
    sources: Array,
    *,
    inward: bool,
    unit: float = 0.0,
    within: float = math.inf,
) -> Sweep:
    """Costs from the sources or, if `inward`, to them.

    With a `unit`, each step counts as the whole number of units that it costs.
    """
    cells = len(terrain.walls)
    found = Sweep(np.full(cells, np.inf), np.full(cells, FROM_NOWHERE, np.uint8))
    _sweep(terrain, frontier, np.array(sources, np.int64), inward, unit, within, found)
    return found


@entry
def _sweep(
    ground: Terrain,
    memory: Frontier,
    sources: Array,
    inward: bool,
    unit: float,
    within: float,
    found: Sweep,
) -> None:
    terrain, frontier = by_reference(ground), by_reference(memory)
    clear(frontier, 0)
    for cell in sources:
        if not terrain.walls[cell]:
            offer(frontier, cell, NO_CELL, FROM_NOWHERE, 0.0, 0.0)
    while frontier.status[0].size:
        cell = take(frontier)
        if frontier.nodes[cell].cost > within:
            return
        node = frontier.nodes[cell]
        found.costs[cell], found.directions[cell] = node.cost, node.arrival
        for direction in range(8):
            beside, back = cell + offset(terrain, direction), direction ^ 4
            if has(terrain.moves[cell], direction) and found.costs[beside] == math.inf:
                step = step_cost(terrain, beside if inward else cell, back if inward else direction)
                cost = node.cost + (np.floor(step / unit + 1e-7) if unit else step)
                if cost < math.inf and improves(frontier, beside, cost):
                    offer(frontier, beside, cell, back, cost, 0.0)
