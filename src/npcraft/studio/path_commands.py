"""What a browser can ask of a map. Its changes stay with the connection, and reach no file."""

import asyncio
import base64
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from npcraft.api.routing import METHODS, Route, compare_paths, searched_lines
from npcraft.errors import InputError
from npcraft.nav import Grid
from npcraft.studio.clients import Client, command

MOST_CELLS = 1_100_000

_COSTS = {"wall": np.inf, "floor": 1.0, "mud": 4.0}
_MOST_LINES = 15_000

Cell = tuple[int, int]


@dataclass
class Sketch:
    grid: Grid
    radius: float = 0.0
    built: dict[str, Any] = field(default_factory=dict)


def _sketch(client: Client) -> Sketch:
    if not isinstance(sketch := client.desks.get("map"), Sketch):
        raise InputError("open a map first")
    return sketch


@command()
async def open_map(client: Client, name: str, walls: str = "") -> Any:
    def read() -> Any:
        grid = client.hub.workspace.map(name, walls)
        if grid.width * grid.height > MOST_CELLS:
            raise InputError(f"the studio shows maps of up to {MOST_CELLS:,} cells", file=name)
        client.desks["map"] = Sketch(grid)
        kinds = np.where(np.isinf(grid.costs), 0, 1 + (grid.costs > grid.costs.min())).astype(
            np.uint8
        )
        largest = np.bincount(grid.regions[grid.regions > 0], minlength=1).argmax()
        ends = np.argwhere(grid.regions == largest)[[0, -1], ::-1].tolist()
        return {
            "width": grid.width,
            "height": grid.height,
            "kinds": base64.b64encode(kinds.tobytes()).decode(),
            "ends": ends,
        }

    async with client.hub.locks["paths"]:
        return await asyncio.to_thread(read)


@command()
async def paint(
    client: Client,
    cells: Annotated[list[Cell], Field(min_length=1)],
    kind: Literal["wall", "floor", "mud"],
) -> None:
    async with client.hub.locks["paths"]:
        sketch = _sketch(client)
        await asyncio.to_thread(sketch.grid.set_cost, cells, _COSTS[kind])
        sketch.built = {}


@command()
async def paths(
    client: Client, start: Cell, goal: Cell, radius: Annotated[float, Field(ge=0, le=5)] = 0
) -> Any:
    """The lines that were searched come only when they are new."""

    def find(sketch: Sketch) -> Any:
        if radius != sketch.radius:
            sketch.radius, _ = radius, sketch.built.pop("mesh", None)
        found = {}
        for method in METHODS:
            is_new = method not in sketch.built
            try:
                route = compare_paths(
                    sketch.grid, start, goal, methods=[method], radius=radius, built=sketch.built
                )[method]
                found[method] = _described(method, route, is_new)
            except InputError as error:
                found[method] = {"trouble": error.cause, "points": [], "lines": []}
        return found

    async with client.hub.locks["paths"]:
        return await asyncio.to_thread(find, _sketch(client))


def _described(method: str, route: Route, with_lines: bool) -> dict[str, Any]:
    path = route.path
    found: dict[str, Any] = {
        "points": (path.corners + 0.5 * (method == "grid")).tolist(),
        "nodes": route.nodes,
    }
    if with_lines:
        lines = searched_lines(route.searched_on)
        found["lines"] = (
            [line.round(2).tolist() for line in lines] if len(lines) <= _MOST_LINES else []
        )
    if path.status != "complete":
        return found | {"trouble": route.obstacle}
    return found | {
        "length": path.length,
        "cost": path.cost,
        "turns": route.turns,
        "searched": path.searched,
        "seconds": route.seconds,
    }
