"""Random grids, and answers about them that owe nothing to npcraft."""

import itertools
import math

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra


def random_costs(seed, weighted=False):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 22, 2)
    costs = rng.choice([0.25, 1, 1, 5], shape) if weighted else np.full(shape, rng.choice([1, 0.5]))
    costs[rng.random(shape) < rng.uniform(0, 0.4)] = np.inf
    costs[0, 0] = costs.min() if np.isfinite(costs.min()) else 1
    return costs


def step_cost(costs, a, b):
    """Infinite for a step that the rules forbid."""
    (x0, y0), (x1, y1) = a, b
    if max(abs(x1 - x0), abs(y1 - y0)) != 1 or math.inf in (
        costs[y0, x0],
        costs[y0, x1],
        costs[y1, x0],
    ):
        return math.inf
    return math.dist(a, b) * costs[y1, x1]


def walked(costs, points):
    return sum(step_cost(costs, a, b) for a, b in itertools.pairwise(points))


def scipy_costs(costs, start, diagonal=True, inward=False):
    padded = np.pad(costs, 1, constant_values=np.inf)
    is_open, number = np.isfinite(padded), np.arange(padded.size).reshape(padded.shape)
    y, x = np.nonzero(is_open)
    edges = []
    for dy, dx in set(itertools.product((-1, 0, 1), repeat=2)) - {(0, 0)}:
        if dx and dy and not diagonal:
            continue
        legal = is_open[y + dy, x + dx] & is_open[y + dy, x] & is_open[y, x + dx]
        parts = math.hypot(dx, dy) * padded[y + dy, x + dx], number[y, x], number[y + dy, x + dx]
        edges.append([part[legal] for part in parts])
    lengths, sources, targets = map(np.concatenate, zip(*edges, strict=True))
    graph = csr_array((lengths, (sources, targets)), shape=(padded.size, padded.size))
    found = dijkstra(graph.T if inward else graph, indices=number[start[1] + 1, start[0] + 1])
    return found.reshape(padded.shape)[1:-1, 1:-1]


def open_cells(costs):
    return [(int(x), int(y)) for y, x in np.argwhere(np.isfinite(costs))]
