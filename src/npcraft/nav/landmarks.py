"""Lower bounds on the cost between any two cells, from their costs to a few far-off ones.

No way between two cells is cheaper than the difference of their costs from a landmark (Goldberg
and Harrelson 2005). Unlike distance, this knows of walls and mud. It stays true when costs rise.
"""

import numpy as np

from npcraft.nav.frontier import Frontier
from npcraft.nav.sweep import sweep
from npcraft.nav.terrain import LANDMARK_COLUMNS, NO_GUIDE, Guide, Terrain

NO_LANDMARKS = NO_GUIDE._replace(eagerness=1 + 1e-9)

_MOST_VISITS = 5_000_000  # of cells, over all sweeps: under a second
_MOST_CELLS = 2_500_000  # a row takes 64 bytes
_MOST_UNITS = 2**31 - 1
# Rows hold whole numbers, so no rounding can make a bound too high. With this many units to a
# straight step a diagonal one is very nearly whole too, so the bounds lose next to nothing.
_UNITS_A_STEP = (33_461, 5_741, 985, 169, 29, 5)


def measure_landmarks(terrain: Terrain, frontier: Frontier) -> Guide:
    """They lie in the largest region, each as far as can be from the others."""
    if len(terrain.walls) > _MOST_CELLS or terrain.walls.all():
        return NO_LANDMARKS
    sizes = np.bincount(terrain.regions)[1:]
    two_way = not len(terrain.costs)
    ways = (False,) if two_way else (False, True)
    count = min(LANDMARK_COLUMNS, _MOST_VISITS // int(sizes.max())) // len(ways)
    inside = terrain.regions == sizes.argmax() + 1
    apart = sweep(terrain, frontier, np.flatnonzero(inside)[:1], inward=False).costs
    apart[~inside] = -1.0
    steps = 2 * apart.max() / terrain.cheapest
    unit = terrain.cheapest / next((n for n in _UNITS_A_STEP if n * steps < _MOST_UNITS), 1)
    columns = np.zeros((LANDMARK_COLUMNS, len(terrain.walls)), np.int32)
    for number in range(count):
        landmark = np.array([apart.argmax()])
        for inward in ways:
            costs = sweep(terrain, frontier, landmark, inward=inward, unit=unit).costs
            columns[number * len(ways) + inward] = np.minimum(costs, _MOST_UNITS)
            columns[number * len(ways) + inward] *= -1 if inward else 1
        apart = np.minimum(apart if number else np.where(inside, np.inf, -1.0), costs)
    return NO_LANDMARKS._replace(rows=columns.T.copy(), unit=unit, two_way=two_way)
