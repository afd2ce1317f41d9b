import numpy as np
import pytest
import shapely
from grids import open_cells, random_costs
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from npcraft import InputError
from npcraft.motion import Follower, Perception, Walkers, arrive, avoid, neighbours, separation
from npcraft.nav import Grid, NavMesh, parse_map


@pytest.mark.parametrize("seed", range(8))
def test_neighbours_are_those_that_scipy_finds(seed):
    points = np.random.default_rng(seed).normal(0, 10, (500, 2)) + 1e6 * (seed - 4)
    found = KDTree(points).query(points, 7, distance_upper_bound=1 + seed)[1][:, 1:]
    assert np.array_equal(neighbours(points, 1 + seed, most=6), np.where(found == 500, -1, found))


def test_separation_pushes_apart_also_from_one_spot():
    assert separation([(0, 0), (1, 0), (9, 0)], 2, 4).tolist() == [[-2, 0], [2, 0], [0, 0]]
    pushes = separation([(1, 1), (1, 1)], 2, 4)
    assert pushes[0] == pytest.approx(-pushes[1])
    assert np.hypot(*pushes[0]) == pytest.approx(4)


@pytest.mark.parametrize("count", [2, 3, 4, 8, 40])
@pytest.mark.parametrize("own_moves", [False, True])
def test_a_ring_changes_sides_without_touching(count, own_moves):
    angles = np.arange(count) * 2 * np.pi / count
    ring = max(5, count / 4) * np.column_stack([np.cos(angles), np.sin(angles)])
    walkers, places, velocities = Walkers(ring), ring, np.zeros_like(ring)
    for _ in range(750):
        wanted = arrive(places, -ring, 3)
        if own_moves:
            velocities = avoid(places, velocities, wanted, radius=0.4, speed=3, dt=1 / 30)
        places = places + velocities / 30 if own_moves else walkers.step(wanted, 1 / 30)
        assert pdist(places).min() >= (0.7 if own_moves else 0.8)
    assert places == pytest.approx(-ring, abs=0.05)


def test_a_heap_with_equal_places_and_velocities_spreads_out():
    walkers = Walkers(np.zeros((30, 2)))
    for _ in range(900):
        walkers.step((1, 0), 1 / 60)
    assert pdist(walkers.positions).min() > 0.75


@pytest.mark.parametrize("seed", range(10))
def test_nobody_enters_a_wall_or_another_however_long_the_frame(seed):
    costs, rng = random_costs(seed), np.random.default_rng(seed)
    walls = shapely.union_all(
        [
            shapely.box(x, y, x + 1, y + 1)
            for y, x in np.argwhere(np.isinf(np.pad(costs, 1, constant_values=np.inf))) - 1
        ]
    )
    cells = np.array(open_cells(costs))[::2]
    walkers = Walkers(cells, radius=rng.uniform(0.1, 0.49, len(cells)), speed=6, walls=Grid(costs))
    for _ in range(60):
        places = walkers.step(rng.normal(0, 9, cells.shape), rng.choice([0, 1 / 60, 0.5]))
        assert np.all(shapely.distance(walls, shapely.points(places)) >= walkers.radius - 1e-9)
        first, second = np.triu_indices(len(cells), 1)
        assert np.all(pdist(places) >= walkers.radius[first] + walkers.radius[second] - 1e-9)


@pytest.mark.parametrize("on_mesh", [False, True])
def test_two_groups_pass_each_other_in_a_gate(on_mesh):
    costs = np.ones((15, 31))
    costs[:6, 15] = costs[9:, 15] = np.inf
    walls = NavMesh.from_grid(Grid(costs), 0.4) if on_mesh else Grid(costs)
    starts = np.array([(x, y) for x in (2.5, 5.5, 25.5, 28.5) for y in (1.5, 4.5, 10.5, 13.5)])
    walkers = Walkers(starts, walls=walls)
    follower = Follower.many(walls.paths(starts, starts[::-1]), walls=walls)
    for _ in range(1500):
        walkers.step(follower.step(walkers.positions, 3, 1 / 30), 1 / 30)
    assert follower.done.all()
    assert walkers.positions == pytest.approx(starts[::-1], abs=0.1)


def test_a_walker_in_a_wall_is_refused():
    with pytest.raises(InputError, match="walker 1 is inside a wall"):
        Walkers([(0, 0), (1, 0)], walls=parse_map(".#")).step((0, 0), 0.1)


def test_a_guard_notices_all_round_and_ahead_and_remembers_for_a_while():
    grid = parse_map(".........\n......#..\n.........")
    senses = Perception(radius=1.5, distance=5, angle=60, memory=1, walls=grid)
    targets = [(2, 1), (0, 1), (5, 1), (7, 1), (8, 0), (4.5, 2.9)]
    senses.update((3, 1), (1, 0), np.add(targets, 0.5) - [[0, 0]] * 6, dt=0.1)
    assert (senses.sees(), senses.nearest().tolist()) == ([0, 2], [0])
    for _ in range(10):
        senses.update((3, 1), (0, 1), [(0, 0)] * 6, dt=0.1)
    assert senses.sees() == []
    assert senses.last_seen(2) == ((5.5, 1.5), pytest.approx(1))
    senses.update((3, 1), (0, 1), [(0, 0)] * 6, dt=0.1)
    assert senses.last_seen(2) is None


@pytest.mark.parametrize("seed", range(6))
def test_a_crowd_perceives_as_each_pair_would(seed):
    costs, rng = random_costs(seed), np.random.default_rng(seed)
    grid, places = Grid(costs), np.array(open_cells(costs))[::3] + 0.5
    places += rng.uniform(-0.4, 0.4, places.shape)
    headings, angle = rng.uniform(0, 360, len(places)), [40, 200, 360][seed % 3]
    senses = Perception(radius=1, distance=6, angle=angle, walls=grid)
    senses.update(
        places, 3 * np.c_[np.cos(np.radians(headings)), np.sin(np.radians(headings))], dt=0
    )
    for me, (place, heading) in enumerate(zip(places, headings, strict=True)):
        dx, dy = (places - place).T
        off, gap = (
            abs((np.degrees(np.arctan2(dy, dx)) - heading + 180) % 360 - 180),
            np.hypot(dx, dy),
        )
        near = np.flatnonzero((gap > 0) & ((gap <= 1) | ((gap <= 6) & (off <= angle / 2))))
        assert senses.sees(me) == [n for n in near if grid.can_see(place, places[n])]
