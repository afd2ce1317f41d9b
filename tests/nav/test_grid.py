import itertools
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from grids import open_cells, random_costs, scipy_costs, walked

from npcraft import InputError
from npcraft.nav import Grid, load_map, parse_map


@pytest.mark.parametrize("diagonal", [True, False])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_paths_are_legal_and_as_cheap_as_scipys(seed, weighted, diagonal):
    costs = random_costs(seed, weighted)
    grid, cells = Grid(costs), open_cells(costs)
    start = cells[len(cells) // 2]
    for (y, x), cheapest in np.ndenumerate(scipy_costs(costs, start, diagonal)):
        path = grid.path(start, (x, y), diagonal=diagonal)
        if cheapest == math.inf:
            assert (path.status, path.cost, path.points, path.searched) == ("none", math.inf, [], 0)
        else:
            assert (path.status, path.points[0], path.points[-1]) == ("complete", start, (x, y))
            assert path.cost == pytest.approx(cheapest) == walked(costs, path.points)
            assert diagonal or path.length == len(path.points) - 1


def test_every_published_length_that_the_rules_allow_is_found(movingai):
    maps = sorted(movingai.glob("*.map"))
    assert maps
    for file in maps:
        grid = load_map(file)
        rows = [line.split() for line in file.with_suffix(".map.scen").read_text().splitlines()]
        for row in (row for row in rows if len(row) == 9):
            x0, y0, x1, y1 = map(int, row[4:8])
            path = grid.path((x0, y0), (x1, y1))
            if path.cost != pytest.approx(float(row[8]), abs=0.01):
                # Some of this map's queries start in a wall, or are shorter than any legal path.
                assert file.name == "battleground.map", row
                assert path.cost == pytest.approx(scipy_costs(grid.costs, (x0, y0))[y1, x1])
            else:
                (x, y), steps = path.array.T, np.abs(np.diff(path.array, axis=0)).max(axis=1)
                touched = (
                    grid.costs[y, x].sum()
                    + grid.costs[y[1:], x[:-1]].sum()
                    + grid.costs[y[:-1], x[1:]].sum()
                )
                assert touched < math.inf
                assert np.all(steps == 1)
                assert (x[0], y[0], x[-1], y[-1], path.length) == (
                    x0,
                    y0,
                    x1,
                    y1,
                    pytest.approx(path.cost),
                )


def test_nothing_squeezes_between_two_corners():
    grid = parse_map(".#\n#.")
    assert grid.path((0, 0), (1, 1)).status == "none"
    assert not grid.can_see((0, 0), (1, 1))
    still = grid.path((0, 0), (0, 0))
    assert (still.status, still.cost, still.points) == ("complete", 0, [(0, 0)])


def test_a_query_gives_the_same_later_in_another_thread_and_in_a_copy():
    grid = Grid(costs := random_costs(7))
    pairs = list(itertools.product(open_cells(costs)[::9], repeat=2))
    first = [grid.path(*pair) for pair in pairs]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda pair: grid.path(*pair), pairs)) == first
    assert pickle.loads(pickle.dumps(grid)).path(*pairs[3]) == first[3]


def touches(a, b, cell):
    """Whether a segment meets a closed square, in exact arithmetic."""
    low, high = Fraction(0), Fraction(1)
    for start, end, edge in zip(map(Fraction, a), map(Fraction, b), cell, strict=True):
        if start != end:
            enters, leaves = sorted((edge + side - start) / (end - start) for side in (0, 1))
            low, high = max(low, enters), min(high, leaves)
        elif not edge <= start <= edge + 1:
            return False
    return low <= high


@pytest.mark.parametrize("seed", range(12))
def test_sight_is_blocked_exactly_where_the_line_touches_a_wall(seed):
    costs, rng = random_costs(seed), np.random.default_rng(seed)
    grid, walls = Grid(costs), np.argwhere(np.isinf(costs))[:, ::-1].tolist()
    for trial in range(80):
        points = rng.random((2, 2)) * costs.shape[::-1]
        a, b = (np.floor(points) + 0.5 if trial % 2 else points).tolist()
        clear = not any(touches(a, b, wall) for wall in walls)
        assert grid.can_see(a, b) == grid.can_see(b, a) == clear


@pytest.mark.parametrize("seed", range(25))
def test_cover_is_the_cheapest_hidden_cell_beside_a_wall(seed):
    costs = random_costs(seed, weighted=seed % 2)
    grid, cells = Grid(costs), open_cells(costs)
    start, threats = cells[len(cells) // 2], [cells[len(cells) // 3], cells[-1]]
    distances, walls = scipy_costs(costs, start), np.pad(np.isinf(costs), 1, constant_values=True)
    nearest = min(
        (
            distances[y, x]
            for x, y in cells
            if walls[y : y + 3, x : x + 3].any()
            and not any(grid.can_see((x, y), t) for t in threats)
        ),
        default=math.inf,
    )
    path = grid.cover(start, *threats)
    assert path.cost == pytest.approx(nearest)
    if 0 < nearest < math.inf:
        assert walked(costs, path.points) == pytest.approx(nearest)
        assert grid.cover(start, *threats, within=nearest - 0.01).status == "none"


@pytest.mark.parametrize(
    "costs", [[], [1, 2], [[1], [1, 2]], [[0]], [[-1]], [[np.nan]], [[True]], [["a"]], [[-np.inf]]]
)
def test_unusable_costs_are_refused(costs):
    with pytest.raises(InputError):
        Grid(costs)


@pytest.mark.parametrize("point", [(-1, 0), (2, 0), (0, np.nan), (0,), None, ("a", "b")])
def test_a_point_off_the_map_is_refused(point):
    with pytest.raises(InputError):
        Grid(np.ones((2, 2))).path((0, 0), point)
