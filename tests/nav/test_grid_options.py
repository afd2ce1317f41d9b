import math

import numpy as np
import pytest
from grids import open_cells, random_costs, scipy_costs, walked
from numpy.lib.stride_tricks import sliding_window_view

import npcraft
from npcraft import InputError
from npcraft.nav import Grid, parse_map
from npcraft.nav.survey import build_terrain


def for_size(costs, size):
    padded = np.pad(costs, (0, size - 1), constant_values=np.inf)
    return sliding_window_view(padded, (size, size)).max(axis=(2, 3))


def all_costs(grid, start, **options):
    goals = np.argwhere(np.ones_like(grid.costs))[:, ::-1]
    found = [path.cost for path in grid.paths(start, goals, **options)]
    return np.reshape(found, grid.costs.shape)


def expected(costs, start, diagonal=True):
    return scipy_costs(costs, start, diagonal) + (0 if costs[start[::-1]] < math.inf else math.inf)


@pytest.mark.parametrize("seed", range(30))
def test_any_costs_size_and_extra_costs_agree_with_scipy(seed):
    rng, size = np.random.default_rng(seed), 1 + seed % 3
    costs = 10 ** rng.uniform(-1, 1 + seed % 5, (18, 23)) if seed % 2 else np.ones((18, 23))
    costs[rng.random(costs.shape) < 0.2 / size**2] = np.inf
    extra = rng.choice([0, 0.3, 7, np.inf], costs.shape, p=[0.8, 0.1, 0.08, 0.02])
    total = for_size(costs, size) + np.where(
        np.isinf(for_size(costs, size)), 0, for_size(extra, size)
    )
    grid, start = Grid(costs), open_cells(total)[9]
    sparse = {(x, y): cost for (y, x), cost in np.ndenumerate(extra) if cost}
    for given in (extra, sparse):
        assert all_costs(grid, start, size=size, extra=given) == pytest.approx(
            expected(total, start)
        )
        after = all_costs(grid, start, size=size)
        assert after == pytest.approx(expected(for_size(costs, size), start))


def test_a_wide_character_is_not_sent_between_two_moving_obstacles():
    grid, carts = Grid(np.ones((7, 9))), [(4, 2), (4, 4)]
    assert grid.path((0, 3), (7, 3), extra=dict.fromkeys(carts, math.inf)).cost == 7
    around = grid.path((0, 3), (7, 3), size=2, extra=dict.fromkeys(carts, math.inf))
    grid.set_cost(carts, math.inf)
    assert around.cost == pytest.approx(grid.path((0, 3), (7, 3), size=2).cost)
    assert {y for x, y in around.points if x == 4} in ({0}, {5})


@pytest.mark.parametrize("seed", range(40))
def test_a_changed_grid_answers_as_a_new_one(seed):
    rng, costs = np.random.default_rng(seed), random_costs(seed, weighted=seed % 4 == 0)
    grid, options = Grid(costs), {"size": 1 + (seed % 3 == 0), "diagonal": seed % 2 == 0}
    values = [np.inf, costs[0, 0]] + ([0.1, 3] if seed % 5 == 0 else [])
    for _ in range(25):
        start = tuple(rng.integers(costs.shape[::-1]).tolist())
        wanted = for_size(costs, options["size"])
        assert all_costs(grid, start, **options) == pytest.approx(
            expected(wanted, start, options["diagonal"])
        )
        mended = grid._ground(**options).terrain
        fresh = build_terrain(wanted, diagonal=options["diagonal"])
        for table in ("moves", "walls_around", "wall_sums", *["jumps"] * bool(len(mended.jumps))):
            assert np.array_equal(getattr(mended, table), getattr(fresh, table)), table
        cells = rng.integers(costs.shape[::-1], size=(rng.choice([1, 1, 3, 30]), 2))
        costs[cells[:, 1], cells[:, 0]] = value = rng.choice(values)
        grid.set_cost(cells, value)


def test_a_door_blocks_sight_and_a_scenarios_grid_stays_as_it_is():
    grid = parse_map("...\n#.#\n...")
    assert grid.can_see((1, 0), (1, 2))
    grid.set_cost((1, 1), math.inf)
    assert not grid.can_see((1, 0), (1, 2))
    assert not grid.path((1, 0), (1, 2))
    with pytest.raises(InputError, match="copy"):
        npcraft.load_scenario("skirmish").grid.set_cost((1, 1), math.inf)


@pytest.mark.parametrize("seed", range(25))
def test_a_partial_path_ends_as_near_as_can_be(seed):
    costs = random_costs(seed, weighted=seed % 2)
    grid, reachable = Grid(costs), open_cells(cheapest := scipy_costs(costs, (0, 0)))
    for y, x in np.argwhere(np.isinf(cheapest)).tolist():
        for extra in (None, {}):
            path = grid.path((0, 0), (x, y), partial=True, extra=extra)
            end = path.points[-1]
            assert path.status == "partial"
            assert math.dist(end, (x, y)) == pytest.approx(
                min(math.dist(c, (x, y)) for c in reachable)
            )
            assert path.cost == pytest.approx(cheapest[end[::-1]]) == walked(costs, path.points)


def test_a_budget_stops_the_search_with_a_legal_start():
    costs = np.random.default_rng(1).uniform(1, 2, (40, 40))
    grid = Grid(costs)
    whole = grid.path((0, 0), (39, 39))
    assert grid.path((0, 0), (39, 39), budget=whole.searched) == whole
    for budget in (0, 5, whole.searched - 1):
        part = grid.path((0, 0), (39, 39), budget=budget)
        assert (part.status, part.searched, part.points[0]) == ("partial", budget, (0, 0))
        assert part.cost == pytest.approx(walked(costs, part.points))


def test_a_batch_gives_what_single_queries_give():
    grid = Grid(costs := random_costs(7))
    starts, goals = np.random.default_rng(0).choice(open_cells(costs), (2, 700))
    singly = [grid.path(*pair) for pair in zip(starts, goals, strict=True)]
    assert grid.paths(starts, goals, workers=3) == grid.paths(starts, goals, workers=1) == singly
    assert grid.paths([], []) == []


@pytest.mark.parametrize("seed", range(16))
def test_a_flow_field_leads_everyone_the_cheapest_way(seed):
    costs, diagonal = random_costs(seed, weighted=seed % 2), seed % 4 < 2
    cells = open_cells(costs)
    goals = [cells[0], cells[-1]]
    field = Grid(costs).flow_field(goals, diagonal=diagonal)
    best = np.minimum(*(scipy_costs(costs, goal, diagonal, inward=True) for goal in goals))
    assert field.costs == pytest.approx(best)
    places = np.array(open_cells(best)) + np.array([0.1, 0.9])
    for _ in range(600):
        places += 0.3 * field.directions(places)
    assert set(map(tuple, places.astype(int).tolist())) <= set(goals)
    for x, y in cells:
        path = field.path((x, y))
        assert (
            walked(costs, path.points) == pytest.approx(best[y, x])
            if path
            else best[y, x] == math.inf
        )


@pytest.mark.parametrize("seed", range(40))
def test_the_field_of_view_is_the_floor_that_can_be_seen(seed):
    costs, rng = random_costs(seed), np.random.default_rng(seed)
    grid, cells = Grid(costs), np.array(open_cells(costs))
    for cell in rng.choice(cells, 6):
        for eye in (cell + 0.5, cell + rng.random(2), cell + np.array([0, 0.25])):
            reach = rng.choice([3, 7.5, math.inf])
            clear = grid.lines_of_sight(eye, cells) & (np.hypot(*(cells + 0.5 - eye).T) <= reach)
            seen = grid.field_of_view(eye, reach)[cells[:, 1], cells[:, 0]]
            if eye[0] != cell[0]:
                assert np.array_equal(seen, clear)
            else:
                assert not np.any(seen & ~clear & (cells != cell).any(axis=1))


def test_a_view_lights_the_walls_that_it_meets_and_can_be_a_cone():
    grid = parse_map("#######\n#...#.#\n#...#.#\n#######")
    assert grid.field_of_view((2, 1)).sum(axis=0).tolist()[1:] == [4, 4, 4, 4, 0, 0]
    cone = Grid(np.ones((5, 5))).field_of_view((2, 2), facing=(0, -3), angle=90)
    assert cone.sum(axis=1).tolist() == [5, 3, 1, 0, 0]


@pytest.mark.parametrize("seed", range(20))
def test_a_smoothed_path_touches_no_wall(seed):
    costs = random_costs(seed, weighted=seed % 2)
    grid = Grid(costs)
    for path in grid.paths((0, 0), open_cells(costs)[::7]):
        curve = grid.smooth(path, spacing=0.2)
        assert grid.lines_of_sight(curve[:-1], curve[1:]).all()
        assert not path or np.array_equal(curve[[0, -1]], path.array[[0, -1]] + 0.5)


@pytest.mark.parametrize(
    "options",
    [
        {"size": 0},
        {"size": [1]},
        {"budget": -1},
        {"extra": np.zeros((3, 3))},
        {"extra": [[0, -1], [0, 0]]},
        {"extra": [[0, np.nan], [0, 0]]},
        {"extra": {(2, 0): 1}},
        {"extra": {(0, 0): "a"}},
    ],
)
def test_unusable_options_are_refused(options):
    with pytest.raises(InputError):
        Grid(np.ones((2, 2))).path((0, 0), (1, 1), **options)
