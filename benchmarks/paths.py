"""One path at a time from Python, beside tcod's CustomGraph, on the Moving AI maps."""

import itertools
import math
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import tcod.path
from common import DATA, NPCRAFT, run, show

from npcraft.nav import Grid, NavMesh, Waypoints, load_map

QUERIES = 100  # for each map, evenly spread over its published ones, short to long
HEADLINE = ("Aftershock", "Aurora")
HUGE = """
import numpy as np
from npcraft.nav import Grid
rng = np.random.default_rng(1)
costs = np.kron(rng.choice({kinds}, (128, 128)), np.ones((32, 32)))
costs[0] = costs[:, -1] = costs[-1] = 1
grid = Grid(costs)
assert all(grid.paths((0, 0), [(4095, 4095), (0, 4095)]))
grid.set_cost((9, 0), np.inf)
grid.flow_field((4095, 4095))
"""


def peer(costs: np.ndarray) -> Callable[..., Any]:
    """With the same rules: 8 directions, and no cutting of corners."""
    whole = np.where(np.isinf(costs), 0, costs).astype(np.int32)
    graph, is_open = tcod.path.CustomGraph(whole.shape), np.pad(whole > 0, 1)
    for dy, dx in set(itertools.product((-1, 0, 1), repeat=2)) - {(0, 0)}:
        clear = (np.roll(is_open, -dy, 0) & np.roll(is_open, -dx, 1))[1:-1, 1:-1].astype(np.int8)
        step = round(10_000 * math.hypot(dx, dy))
        graph.add_edge((dy, dx), step, cost=whole, condition=clear if dx and dy else None)
    graph.set_heuristic(cardinal=10_000, diagonal=14_142)

    def find(start: tuple[int, int], goal: tuple[int, int]) -> Any:
        finder = tcod.path.Pathfinder(graph)
        finder.add_root(start[::-1])
        return finder.path_to(goal[::-1])

    return find


def seconds(call: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - started


def microseconds(find: Callable[..., Any], queries: list[Any]) -> float:
    """Each query is timed once, so that no cache has seen it."""
    find(*queries[-1])
    return 1e6 * sum(seconds(find, *query) for query in queries) / len(queries)


def compare(what: str, ours: float, theirs: float, least: int, note: str = "") -> None:
    figure = f"{ours:,.1f} µs, {theirs / ours:.0f}× tcod's {theirs:,.0f}{note}"
    show(what, figure, f"{least}×" if least else "", theirs >= least * ours)


def one_map(name: str) -> None:
    grid, lines = (
        load_map(DATA / f"movingai/{name}.map"),
        (DATA / f"movingai/{name}.map.scen").read_text(),
    )
    rows = np.array([row[4:8] for row in map(str.split, lines.splitlines()) if len(row) == 9], int)
    every = [
        ((a, b), (c, d))
        for a, b, c, d in rows.tolist()
        if grid.regions[b, a] and grid.regions[d, c]
    ]
    queries, headline = every[:: len(every) // QUERIES], name in HEADLINE
    prepared, theirs = seconds(Grid(grid.costs).prepare), microseconds(peer(grid.costs), queries)
    ours = microseconds(grid.path, queries)
    listed = microseconds(lambda *query: grid.path(*query).points, queries)
    note = f"; {theirs / listed:.0f}× as tuples; prepared in {prepared:.2f} s"
    compare(f"{name}, uniform", ours, theirs, 100 if headline else 10, note)
    if prepared > 2:
        show(f"{name}, preparation", f"{prepared:.2f} s", "2 s", False)
    patches = np.random.default_rng(1).choice([1, 1, 2, 5], (128, 128)).repeat(8, 0).repeat(8, 1)
    weighted = Grid(grid.costs * patches[: grid.height, : grid.width])
    compare(
        "  weighted",
        microseconds(weighted.path, queries),
        microseconds(peer(weighted.costs), queries),
        3,
    )
    places = (np.array(queries) + 0.5).tolist()
    for radius in (0, 0.4):
        started = time.perf_counter()
        (mesh := NavMesh.from_grid(grid, radius)).path(*places[0])
        built = time.perf_counter() - started
        ours, note = microseconds(mesh.path, places), f"; built in {built:.2f} s"
        compare(f"  mesh, radius {radius}", ours, theirs, 40 * headline, note)
    compare("  waypoints", microseconds(Waypoints.from_grid(grid).path, queries), theirs, 0)
    if name == "Aftershock":
        show("  its mesh is built in", f"{built:.2f} s", "1 s", built < 1)
        other_work(grid, mesh, every)


def other_work(grid: Grid, mesh: NavMesh, queries: list[Any]) -> None:
    starts, goals = np.array(queries * 5).transpose(1, 0, 2)
    one, two = [
        min(seconds(grid.paths, starts, goals, workers=count) for _ in range(2)) for count in (1, 2)
    ]
    show("  batch", f"{one / len(starts) * 1e6:.1f} µs a path; {one / two:.2f}× on two cores")
    cells = [(goal,) for _, goal in queries[::40]]
    work = {
        "flow field": grid.flow_field,
        "field of view, 30 cells": lambda cell: grid.field_of_view(cell, 30),
        "closing and opening a cell": lambda cell: [grid.set_cost(cell, c) for c in (math.inf, 1)],
    }
    for what, call in work.items():
        show(f"  {what}", f"{microseconds(call, cells) / 1e3:.2f} ms")

    def move_obstacle(cell: Any) -> None:
        number = mesh.add_obstacle(np.add(cell, [(0, 0), (3, 0), (3, 3), (0, 3)]))
        mesh.contains(cell)
        mesh.remove_obstacle(number)

    show("  moving an obstacle on the mesh", f"{microseconds(move_obstacle, cells) / 1e3:.1f} ms")
    line = *NPCRAFT, "path", DATA / "movingai/Aftershock.map", *(f"{x},{y}" for x, y in queries[-1])
    show("  npcraft path, whole command", f"{min(run(*line).seconds for _ in range(3)):.2f} s")


def main() -> None:
    warm = Grid(np.where(np.indices((80, 80)).prod(axis=0) % 2 * np.arange(80) % 4 == 1, np.inf, 1))
    warm.path((0, 0), (9, 0))
    NavMesh.from_grid(warm).path((0, 0), (9, 0))
    for file in sorted(DATA.glob("movingai/*.map")):
        one_map(file.stem)
    for name, kinds in {"uniform": "[1, 1, 1, np.inf]", "weighted": "[1, 2, 5, np.inf]"}.items():
        done = run(sys.executable, "-c", HUGE.format(kinds=kinds))
        figure = f"{done.megabytes:,.0f} MB, {done.seconds:.1f} s"
        show(
            f"4096×4096, {name}: 2 paths, a change, a flow field",
            figure,
            "2 GB",
            done.megabytes < 2000,
        )
