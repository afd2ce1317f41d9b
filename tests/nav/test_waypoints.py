import itertools
import math
import pickle

import numpy as np
import pytest
from grids import open_cells, random_costs
from scipy.sparse.csgraph import dijkstra

from npcraft import InputError
from npcraft.nav import Grid, Waypoints, parse_map


@pytest.mark.parametrize("seed", range(20))
def test_costs_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    points, table = rng.random((25, 2 + seed % 2)) * 10, np.zeros((25, 25))
    pairs = rng.permutation(list(itertools.combinations(range(25), 2)))[:45].tolist()
    links, one_way = pairs[:30], [(a, b, rng.uniform(0.1, 9)) for a, b in pairs[30:]]
    for a, b in links:
        table[a, b] = table[b, a] = math.dist(points[a], points[b])
    for a, b, cost in one_way:
        table[a, b] = cost
    graph = Waypoints(points, links, one_way=one_way)
    plain = [graph.path(0, goal).cost for goal in range(25)]
    assert plain == pytest.approx(dijkstra(table, indices=0))
    options = {"extra": {3: 2.5, tuple(links[0]): 4}, "blocked": [5, tuple(links[1])]}
    graph.set_cost(7, 1.5)
    table += (table > 0) * np.bincount([3, 7], [2.5, 1.5], 25)
    table[links[0], links[0][::-1]] += 4
    table[:, 5] = table[links[1], links[1][::-1]] = 0
    for goal, cheapest in enumerate(dijkstra(table, indices=0)):
        path = graph.path(0, goal, **options)
        assert path.cost == pytest.approx(cheapest)
        assert not path or sum(
            table[pair] for pair in itertools.pairwise(path.nodes)
        ) == pytest.approx(cheapest)
    graph.set_cost(7, 0)
    assert [pickle.loads(pickle.dumps(graph)).path(0, n).cost for n in range(25)] == plain
    assert [graph.path(0, goal).cost for goal in range(25)] == plain


@pytest.mark.parametrize("seed", range(40))
def test_a_generated_graph_connects_what_the_grid_does_by_clear_lines_that_are_no_longer(seed):
    costs = np.where(np.isinf(random_costs(seed)), np.inf, 1)
    grid = Grid(costs)
    graph = Waypoints.from_grid(grid)
    for start, goal in np.random.default_rng(seed).choice(open_cells(costs), (40, 2)):
        path, on_grid = graph.path(start, goal), grid.path(start, goal)
        assert path.status == on_grid.status
        assert path.cost <= on_grid.cost + 1e-9
        assert grid.lines_of_sight(path.array[:-1], path.array[1:]).all()
        if path:
            assert path.length == pytest.approx(path.cost)
            assert np.array_equal(path.array[[0, -1]], np.array([start, goal]) + 0.5)


def test_a_point_joins_at_a_node_that_it_sees_or_without_a_grid_at_the_nearest():
    nodes, links = [(0, 2), (2, 2), (2, 0)], [(0, 1), (1, 2)]
    grid = parse_map(".#..\n.#..\n....")
    assert Waypoints(nodes, links, grid=grid).path((0, 0), (3, 0)).nodes == [0, 1]
    assert Waypoints(nodes, links).path((0, 1.5), (3, 0)).points == nodes


def test_partial_paths_and_budgets():
    graph = Waypoints([(x, 0) for x in range(5)], [(0, 1), (1, 2), (3, 4)])
    assert graph.path(0, 4).status == "none"
    assert graph.path(0, 4, partial=True).nodes == [0, 1, 2]
    assert graph.path(0, 2, budget=1).status == "partial"
    assert (graph.path(1, 1).status, graph.path(1, 1).cost) == ("complete", 0)


@pytest.mark.parametrize(
    "links", [[(0, 2)], [(0, 0.5)], [(0, 1, -1)], [(0, 1, np.nan)], [(0,)], [5]]
)
def test_unusable_links_are_refused(links):
    with pytest.raises(InputError):
        Waypoints([(0, 0), (1, 0)], links)
