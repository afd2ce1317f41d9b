"""`npcraft.compare_paths` and `npcraft.draw_paths`."""

import functools
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path as FilePath
from typing import Any, NamedTuple

import numpy as np

from npcraft import nav
from npcraft.errors import InputError, unknown
from npcraft.files import PathLike, write_text
from npcraft.jit import Array
from npcraft.nav.points import Point, as_point
from npcraft.results.pages import page
from npcraft.results.path_pictures import Panel, paths_svg

METHODS = ("grid", "waypoints", "mesh")


class Route(NamedTuple):
    """A path, and what it took to find."""

    path: nav.Path
    ground: "nav.Grid | nav.NavMesh"
    searched_on: "nav.Grid | nav.Waypoints | nav.NavMesh"
    nodes: int  # open cells, waypoints or polygons
    seconds: float  # for the query, once all is prepared
    ends: Array  # the start and the goal, as exact places
    curve: Array | None

    @property
    def turns(self) -> int:
        return max(len(self.path.corners) - 2, 0)

    @property
    def obstacle(self) -> str:
        """In words, why a path is not complete."""
        searched = self.searched_on if isinstance(self.searched_on, nav.NavMesh) else self.ground
        for name, is_open in zip(
            ("start", "goal"), searched.lines_of_sight(self.ends, self.ends), strict=True
        ):
            if not is_open:
                return f"the {name} is not on open ground"
        return "no way that is wide enough joins the start and the goal"


def compare_paths(
    ground: "nav.Grid | nav.NavMesh",
    start: Point,
    goal: Point,
    *,
    methods: Sequence[str] = METHODS,
    diagonal: bool = True,
    size: int = 1,
    radius: float = 0.0,
    partial: bool = False,
    budget: int | None = None,
    smooth: bool = False,
    built: dict[str, Any] | None = None,
) -> dict[str, Route]:
    """One query by several methods. `size` is for grids and waypoints, and `radius` for meshes.

    `built` keeps each method's graph for later queries with the same ground and options.
    """
    built = {} if built is None else built
    routes, on_grid = {}, isinstance(ground, nav.Grid)
    place = (
        ground.cells.point
        if isinstance(ground, nav.Grid)
        else functools.partial(as_point, "a point")
    )
    ends = np.array([place(start), place(goal)])
    for method in methods:
        if method not in METHODS:
            raise InputError(unknown("method", method, METHODS))
        if not on_grid and method != "mesh":
            raise InputError(f"a mesh has no cells, so the method {method!r} cannot be used on it")
        if method not in built:
            built[method] = _build(ground, method, diagonal, size, radius)
        graph, nodes, options, smoother = built[method]
        ask = functools.partial(
            graph.path, *ends.tolist(), partial=partial, budget=budget, **options
        )
        path, started = ask(), time.perf_counter()
        ask()
        seconds = time.perf_counter() - started
        routes[method] = Route(
            path, ground, graph, nodes, seconds, ends, smoother(path) if smooth else None
        )
    return routes


def draw_paths(routes: Mapping[str, Route], out: PathLike, *, overwrite: bool = False) -> FilePath:
    """Side by side, as `.svg` or `.html`."""
    suffix, panels = FilePath(out).suffix.lower(), []
    if suffix not in (".svg", ".html"):
        raise InputError("a picture's name ends in .svg or .html", file=out)
    if not routes:
        raise InputError("there is no path to draw")
    for method, route in routes.items():
        path, found = route.path, f"length {route.path.length:,.2f}, {route.turns} turns"
        caption = [
            {"complete": found, "partial": f"partial: {found}", "none": "no path"}[path.status],
            f"{path.searched:,} expanded of {route.nodes:,} nodes, {route.seconds * 1e6:,.0f} µs",
        ]
        points = path.corners + (0.5 if method == "grid" else 0.0)
        panels.append(
            Panel(method, caption, points, searched_lines(route.searched_on), route.curve)
        )
    ground = route.ground
    if isinstance(ground, nav.Grid):
        costs, box = ground.costs, [0.0, 0.0, ground.width, ground.height]
    else:
        points = np.vstack([route.ends, *(line for panel in panels for line in panel.lines)])
        costs, box = None, [*points.min(axis=0), *points.max(axis=0)]
    picture = paths_svg(costs, box, route.ends, panels)
    return write_text(
        out, picture if suffix == ".svg" else page("Paths", picture), overwrite=overwrite
    )


def _build(
    ground: Any, method: str, diagonal: bool, size: int, radius: float
) -> tuple[Any, int, dict[str, Any], Callable[[nav.Path], Array]]:
    """What to search, its nodes, the options of its `path`, and what smooths one."""
    if method == "mesh":
        mesh = nav.NavMesh.from_grid(ground, radius) if isinstance(ground, nav.Grid) else ground
        return mesh, len(mesh.polygons), {}, mesh.smooth
    smoother = functools.partial(ground.smooth, size=size)
    if method == "grid":
        return (
            ground,
            int(ground.room_for(size).sum()),
            {"diagonal": diagonal, "size": size},
            smoother,
        )
    graph = nav.Waypoints.from_grid(ground, size=size)
    return graph, len(graph.points), {}, smoother


def searched_lines(searched: Any) -> list[Array]:
    if isinstance(searched, nav.Grid):
        return []
    if isinstance(searched, nav.Waypoints):
        return list(searched.points[searched.links[searched.links[:, 0] < searched.links[:, 1]]])
    return [np.vstack([ring, ring[:1]]) for ring in searched.polygons]
