import copy
import itertools
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shapely
from grids import open_cells, random_costs
from scipy.sparse.csgraph import dijkstra

from npcraft import InputError
from npcraft.nav import Grid, NavMesh, load_map, parse_map
from npcraft.nav.mesh import navmesh, outlines

ROOM = shapely.box(0, 0, 20, 20)


def rocks(seed, count=9):
    rng = np.random.default_rng(seed)
    if seed % 3 == 0:  # in line with each other, and with the walls
        return [
            shapely.box(x, y, x + w, y + 2)
            for x, y, w in rng.integers([0, 0, 1], [6, 6, 3], (count, 3)) * [3, 3, 2]
        ]
    return [
        shapely.MultiPoint(rng.uniform(0, 20, 2) + rng.normal(0, 1.7, (5, 2))).convex_hull
        for _ in range(count)
    ]


def area(mesh):
    return shapely.union_all([shapely.Polygon(ring) for ring in mesh.polygons])


def inside(ground, count, seed):
    points = np.random.default_rng(seed).uniform(0, 20, (400, 2))
    return points[shapely.contains_xy(ground, *points.T)][:count]


def shortest(ground, points):
    """Between all the points, over the graph of every vertex that sees another."""
    nodes = np.vstack([points, np.unique(shapely.get_coordinates(ground), axis=0)])
    pairs = np.array(list(itertools.combinations(range(len(nodes)), 2)))
    lines, roomy = shapely.linestrings(nodes[pairs]), ground.buffer(1e-10, join_style="mitre")
    shapely.prepare(roomy)
    table = np.zeros((len(nodes), len(nodes)))
    table[tuple(pairs.T)] = shapely.length(lines) * shapely.covers(roomy, lines)
    return dijkstra(table, directed=False, indices=range(len(points)))[:, : len(points)]


def assert_shortest(mesh, ground, points):
    roomy = ground.buffer(1e-5)
    for (a, b), length in np.ndenumerate(shortest(ground, points)):
        path = mesh.path(points[a], points[b])
        assert path.cost == pytest.approx(length, abs=1e-5)
        if len(path.points) > 1:
            assert roomy.covers(shapely.LineString(path.array))
            assert path.length == pytest.approx(path.cost)


@pytest.mark.parametrize("guided", [False, True])
@pytest.mark.parametrize("seed", range(24))
def test_paths_are_as_short_as_a_visibility_graphs(seed, guided, monkeypatch):
    monkeypatch.setattr(navmesh, "_FEW_CORNERS", 0 if guided else 10**9)
    monkeypatch.setattr(navmesh, "_FIRST_CONES", 2)
    radius = 0.3 * (seed % 2)
    mesh = NavMesh.from_polygons([ROOM], rocks(seed), radius)
    ground, true = area(mesh), ROOM - shapely.union_all(rocks(seed))
    assert ground.boundary.distance(true.boundary) >= radius * 0.99
    assert ground.buffer(1e-6).covers(true.buffer(-1.45 * radius))
    vertices = np.random.default_rng(seed).permutation(shapely.get_coordinates(ground))[:4]
    assert_shortest(mesh, ground, np.unique(np.vstack([inside(ground, 8, seed), vertices]), axis=0))


@pytest.mark.parametrize("seed", range(18))
def test_obstacles_come_and_go(seed):
    mesh, extra = NavMesh.from_polygons([ROOM], rocks(seed, 5)), rocks(seed + 3, 5)
    points = inside(area(mesh), 8, seed)
    before = mesh.paths(points[0], points)
    numbers = [mesh.add_obstacle(rock) for rock in extra]
    for gone in range(3):
        ground = ROOM - shapely.union_all([*rocks(seed, 5), *extra[gone:]])
        assert_shortest(copy.deepcopy(mesh), ground, inside(ground, 7, seed))
        mesh.remove_obstacle(numbers[gone])
    for number in numbers[3:]:
        mesh.remove_obstacle(number)
    assert mesh.paths(points[0], points) == before


def test_a_wide_character_is_not_sent_between_two_moving_obstacles():
    lengths = []
    for radius in (0.4, 0.6):
        mesh = NavMesh.from_polygons([ROOM], radius=radius)
        mesh.add_obstacle(shapely.box(9, 5, 11, 9.5))
        mesh.add_obstacle([(9, 10.5), (11, 10.5), (11, 15), (9, 15)])
        lengths.append(mesh.path((2, 10), (18, 10)).cost)
    assert lengths[0] == 16
    assert lengths[1] > 19


@pytest.mark.parametrize("radius", [0, 0.4])
@pytest.mark.parametrize("seed", range(30))
def test_a_mesh_of_a_grid_connects_just_what_the_grid_does(seed, radius):
    costs = np.where(np.isinf(random_costs(seed)), np.inf, 1)
    grid = Grid(costs)
    mesh = NavMesh.from_grid(grid, radius)
    assert radius or area(mesh).area == np.isfinite(costs).sum()
    for start, goal in np.random.default_rng(seed).choice(open_cells(costs), (30, 2)):
        path, on_grid = mesh.path(start + 0.5, goal + 0.5), grid.path(start, goal)
        assert path.status == on_grid.status
        assert path.cost <= on_grid.cost + 1e-9
        for points in (path.array, mesh.smooth(path, spacing=0.1)):
            assert mesh.lines_of_sight(points[:-1], points[1:]).all()
            assert not radius or grid.lines_of_sight(points[:-1], points[1:]).all()


@pytest.mark.parametrize(
    ("mesh_file", "queries"),
    [
        ("v2/arena.mesh", "v2/arena.optimal.csv"),
        ("v2/arena-merged.mesh", "v2/arena.optimal.csv"),
        ("v2/aurora-merged.mesh", "v2/aurora.optimal.csv"),
        ("v3/scene_mp_2p_01.mesh", "v3/scene_mp_2p_01.mesh.scen"),
    ],
)
def test_every_published_length_is_found_by_a_legal_path(data, mesh_file, queries):
    mesh, lines = NavMesh.load(data("meshes") / mesh_file), (data("meshes") / queries).read_text()
    rows = np.array(
        [line.replace(",", " ").split()[-5:] for line in lines.strip().splitlines()[1:]], float
    )
    paths, ground = mesh.paths(rows[:, :2], rows[:, 2:4]), area(mesh).buffer(1e-6)
    assert [path.cost for path in paths] == pytest.approx(rows[:, 4], abs=1e-4)
    assert [path.length for path in paths] == pytest.approx(rows[:, 4], abs=1e-4)
    shapely.prepare(ground)
    assert all(ground.covers(shapely.LineString(path.array)) for path in paths if path.cost)


def test_a_game_map_gives_the_lengths_of_its_published_mesh(data):
    mesh = NavMesh.from_grid(load_map(data("movingai") / "Aurora.map"))
    rows = np.loadtxt(data("meshes") / "v2/aurora.optimal.csv", delimiter=",", skiprows=1)
    assert [p.cost for p in mesh.paths(rows[:, :2], rows[:, 2:4])] == pytest.approx(
        rows[:, 4], abs=1e-4
    )


def test_a_straight_corridor_gives_two_points_also_along_collinear_vertices():
    mesh = NavMesh.from_grid(parse_map(".#.#.#...\n.........\n..#.#.#.."))
    for y in (1, 1.5, 2):
        assert mesh.path((0, y), (9, y)).points == [(0, y), (9, y)]
    slalom = NavMesh.from_grid(parse_map(".#...#.\n...#...\n......."))
    assert slalom.path((0, 1), (7, 1)).points == [(0, 1), (7, 1)]
    still = mesh.path((1, 1), (1, 1))
    assert (still.status, still.cost, still.points) == ("complete", 0, [(1, 1)])


def test_goals_out_of_reach_budgets_and_starts_beside_the_mesh():
    mesh = NavMesh.from_grid(parse_map("....#..\n.##.#..\n....#.."), 0.25)
    for goal in ((6, 1.5), (4.5, 1.5), (99, 1.5)):
        assert mesh.path((0.5, 1.5), goal).status == "none"
        partial = mesh.path((0.5, 1.5), goal, partial=True)
        assert (partial.status, partial.points[-1]) == ("partial", (3.75, 1.5))
    assert mesh.path((0.5, 1.5), (3.5, 1.5), budget=1).status == "partial"
    assert mesh.path((0.1, 0.5), (3, 0.5)).corners.tolist() == [[0.1, 0.5], [3, 0.5]]
    assert mesh.path((2, 1.5), (3, 0.5)).status == "none"


def test_threads_get_the_same_answers():
    mesh = NavMesh.from_polygons([ROOM], rocks(1))
    pairs = list(itertools.product(inside(area(mesh), 15, 1), repeat=2))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda p: mesh.path(*p), pairs)) == [mesh.path(*p) for p in pairs]


@pytest.mark.parametrize("seed", range(12))
def test_locating_and_rays_agree_with_shapely(seed):
    mesh, rng = NavMesh.from_polygons([ROOM], rocks(seed)), np.random.default_rng(seed)
    ground, points, rings = area(mesh), rng.uniform(-9, 29, (150, 2)), mesh.polygons
    assert np.array_equal(mesh.contains(points), shapely.contains_xy(ground, *points.T))
    gaps = np.hypot(*(mesh.nearest(points) - points).T)
    assert gaps == pytest.approx(shapely.distance(ground, shapely.points(points)))
    assert mesh.contains(mesh.nearest(points)).all()
    for start, end in zip(inside(ground, 150, seed), points, strict=False):
        assert shapely.Polygon(rings[mesh.locate(start)]).covers(shapely.Point(start))
        hit, outside = mesh.raycast(start, end), shapely.LineString([start, end]) - ground
        assert hit.clear == outside.is_empty
        reach = math.dist(start, end) if hit.clear else outside.distance(shapely.Point(start))
        assert math.dist(start, hit.point) == pytest.approx(reach)
        assert hit.clear or np.dot(hit.normal, end - start) < 0


@pytest.mark.parametrize("seed", range(20))
def test_a_moved_point_never_leaves_its_part_of_the_mesh(seed):
    grid, rng = Grid(costs := random_costs(seed)), np.random.default_rng(seed)
    mesh = NavMesh.from_grid(grid, radius=0.3 * (seed % 2))
    starts = points = np.array(open_cells(costs)) + 0.5
    for turn in range(60):
        steps = (
            rng.normal(0, 2, points.shape) if turn % 2 else rng.integers(-2, 3, points.shape) / 2
        )
        moved = mesh.move(points, points + steps)
        assert mesh.contains(moved).all()
        assert np.all(np.hypot(*(moved - points).T) <= np.hypot(*steps.T) + 1e-6)
        points = moved
    assert all(mesh.paths(starts, points))


def test_a_move_slides_along_a_wall_and_a_curve_rounds_a_corner():
    mesh = NavMesh.from_polygons([ROOM], [shapely.box(8, 0, 12, 12)])
    assert mesh.move((2, 18), (8, 24)) == pytest.approx((8, 20))
    assert mesh.move((2, 20), (18, 20)) == pytest.approx((18, 20))
    assert mesh.move((2, 18), (-8, 30)) == pytest.approx((0, 20), abs=1e-6)
    path = mesh.path((4, 4), (16, 4))
    curve = mesh.smooth(path, spacing=0.1)
    turns = np.diff(np.unwrap(np.angle(np.diff(curve, axis=0) @ [1, 1j])))
    assert np.abs(turns).max() < 0.1
    assert set(path.points) <= set(map(tuple, curve.tolist()))


SQUARE = "mesh\n2\n4 2\n0 0 2 0 -1\n3 0 3 0 1 -1\n3 3 2 1 -1\n0 3 3 -1 1 0\n"
SQUARE += "3 0 1 3 -1 -1 1\n3 1 2 3 0 -1 -1\n"
FENCED = "mesh 3 5 4 0 0 0 8 8 8 8 0 4 4\n1 3 4 1 5 4 0 -2 // note\n"
FENCED += "1 3 1 2 5 -1 0 3 1 3 2 3 5 2 0 4 1 3 3 4 5 3 0 1"


def test_mesh_files_as_people_save_them(tmp_path):
    for text in (
        SQUARE,
        "\ufeffA room\r\n" + SQUARE.upper().replace("\n", "\r\n\r\n").replace(" ", "\t"),
    ):
        (tmp_path / "a.mesh").write_bytes(text.encode())
        assert NavMesh.load(tmp_path / "a.mesh").path((0, 0), (3, 3)).cost == math.hypot(3, 3)
    assert area(NavMesh.load(tmp_path / "a.mesh", radius=1)).area == pytest.approx(1)
    (tmp_path / "a.mesh").write_text(FENCED)
    assert NavMesh.load(tmp_path / "a.mesh").path((4, 1), (1, 4)).cost == pytest.approx(6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "starts with 'mesh'"),
        (SQUARE[:-9], "ends before"),
        (SQUARE + "7", "more numbers"),
        (SQUARE.replace("3 1 2 3", "3 1 2 4"), "not among the 4"),
        (SQUARE.replace("3 3 2", "nan 3 2"), "finite"),
        (SQUARE.replace("3 3 2", "3,5 3 2"), "only numbers"),
        (SQUARE.replace("3 1 2 3", "3 1 1 3"), "not convex"),
        (SQUARE.replace("3 1 2 3", "3 0 1 2"), "overlap"),
        (SQUARE.replace("4 2", "4000000000 2"), "ends before|count"),
    ],
)
def test_a_faulty_mesh_file_names_its_fault(tmp_path, text, message):
    (tmp_path / "a.mesh").write_text(text)
    with pytest.raises(InputError, match=message):
        NavMesh.load(tmp_path / "a.mesh")


def test_unsound_polygons_are_refused_and_an_empty_mesh_has_no_paths():
    with pytest.raises(InputError, match="Self-intersection"):
        NavMesh.from_polygons([[(0, 0), (1, 1), (1, 0), (0, 1)]])
    for mesh in (NavMesh.from_polygons([ROOM], radius=11), NavMesh.from_grid(parse_map("#"))):
        assert mesh.path((1, 1), (2, 2), partial=True).status == "none"
        assert not mesh.raycast((1, 1), (2, 2)).clear
        with pytest.raises(InputError, match="no ground"):
            mesh.nearest((1, 1))


@pytest.mark.parametrize("radius", [0, 0.4])
def test_ground_with_many_holes_is_cut_into_pieces_that_change_no_path(radius, monkeypatch):
    costs = np.where(np.random.default_rng(1).random((40, 40)) < 0.15, np.inf, 1)
    starts, goals = np.random.default_rng(2).choice(open_cells(costs), (2, 300)) + 0.5
    whole = NavMesh.from_grid(Grid(costs), radius)
    monkeypatch.setattr(outlines, "_HOLES_A_PIECE", 2)
    diced = NavMesh.from_grid(Grid(costs), radius)
    assert len(diced.polygons) > len(whole.polygons)
    lengths = [path.cost for path in diced.paths(starts, goals)]
    assert lengths == pytest.approx([path.cost for path in whole.paths(starts, goals)])
