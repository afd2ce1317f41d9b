import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import npcraft
from npcraft.cli.common import Force, Json, answer, progress
from npcraft.errors import InputError

if TYPE_CHECKING:
    from npcraft.api.routing import Route

_NUMBER = r"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*"


def path(
    map_file: Annotated[Path, Argument(metavar="MAP", help="Text, Tiled, an image, or a .mesh.")],
    start: Annotated[str, Argument(metavar="X,Y", help="A cell, or with decimals a place.")],
    goal: Annotated[str, Argument(metavar="X,Y", help="The goal.")],
    method: Annotated[
        str | None,
        Option(
            metavar="grid|waypoints|mesh",
            help="What it searches on. [default: grid; mesh for a .mesh]",
        ),
    ] = None,
    draw: Annotated[Path | None, Option(help="Compare the methods in this .svg or .html.")] = None,
    diagonal: Annotated[bool, Option(help="On a grid: 8 directions, or 4.")] = True,
    size: Annotated[int, Option(help="Cells each way, for grid and waypoints.")] = 1,
    radius: Annotated[float, Option(help="For the mesh.")] = 0.0,
    partial: Annotated[bool, Option("--partial", help="Get as near as can be.")] = False,
    budget: Annotated[int | None, Option(help="Stop after expanding this many nodes.")] = None,
    smooth: Annotated[bool, Option("--smooth", help="Also give a curve.")] = False,
    walls: Annotated[
        list[str] | None, Option(metavar="NAME", help="A layer, property or colour. Repeatable.")
    ] = None,
    floor: Annotated[list[str] | None, Option(metavar="NAME", help="All else is wall.")] = None,
    costs: Annotated[
        list[str] | None,
        Option(
            metavar="PROPERTY|NAME=COST", help="What terrain costs. [default: the property cost]"
        ),
    ] = None,
    detail: Annotated[int, Option(help="Cells along a Tiled tile.")] = 1,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Find a path on a map, and draw it."""
    from npcraft import nav

    ends, is_mesh = (_point(start), _point(goal)), map_file.suffix.lower() == ".mesh"
    chosen = (method or ("mesh" if is_mesh else "grid")).lower()
    methods = (
        [chosen]
        if is_mesh or not draw
        else list(dict.fromkeys(["grid", "waypoints", "mesh", chosen]))
    )
    if radius and "mesh" not in methods:
        raise InputError("--radius is for --method mesh; on a grid, give --size")
    if (size != 1 and chosen == "mesh") or (not diagonal and chosen != "grid"):
        raise InputError("--no-diagonal is for a grid, and --size for a grid or waypoints")
    with progress("Searching"):
        ground = (
            nav.NavMesh.load(map_file, radius)
            if is_mesh
            else nav.load_map(
                map_file,
                walls=walls or None,
                floor=floor or None,
                costs=_costs(costs),
                detail=detail,
            )
        )
        routes = npcraft.compare_paths(
            ground,
            *ends,
            methods=methods,
            diagonal=diagonal,
            size=size,
            radius=radius,
            partial=partial,
            budget=budget,
            smooth=smooth,
        )
        if draw:
            npcraft.draw_paths(routes, draw, overwrite=force)
    data = _described(routes[chosen]) | {"method": chosen}
    lines = [_line(name, route) for name, route in routes.items()]
    if routes[chosen].path.status != "none":
        corners = (
            routes[chosen].path.corners if routes[chosen].curve is None else routes[chosen].curve
        )
        lines.append(" ".join(f"{x:g},{y:g}" for x, y in corners))  # type: ignore[union-attr]
    if draw:
        data |= {
            "methods": {name: _described(route) for name, route in routes.items()},
            "picture": draw,
        }
        lines.append(f"Picture: {draw}")
    answer(as_json, data, "\n".join(lines))


def _point(text: str) -> tuple[float, float]:
    found = re.fullmatch(rf"\s*[(\[]?{_NUMBER}[,; ]{_NUMBER}[)\]]?\s*", text[:200])
    if not found:
        hint = "no such option; see --help" if text.startswith("--") else "write a point as X,Y"
        raise InputError(f"{text!r:.60}: {hint}")
    read = float if "." in text else int
    return read(found[1]), read(found[2])


def _costs(given: list[str] | None) -> Any:
    if not given or (len(given) == 1 and "=" not in given[0]):
        return given[0] if given else None
    if not all("=" in item for item in given):
        raise InputError("give --costs once with a property, or each time as NAME=COST")
    return dict(item.rsplit("=", 1) for item in given)


def _described(route: "Route") -> dict[str, Any]:
    found = route.path
    return {
        "status": found.status,
        "cost": found.cost if found.cost < math.inf else None,
        "points": found.points,
        "length": found.length,
        "turns": route.turns,
        "nodes": route.nodes,
        "searched": found.searched,
        "seconds": route.seconds,
    } | ({} if route.curve is None else {"curve": route.curve.tolist()})


def _line(method: str, route: "Route") -> str:
    found = route.path
    if found.status == "none":
        return f"{method}: no path; {route.obstacle}"
    return (
        f"{method}: {found.status}, cost {found.cost:.6g}, {route.turns} turns; "
        f"{found.searched:,} nodes expanded in {route.seconds * 1e6:,.0f} µs"
    )
