"""What each character of a battle knew and intended at one moment."""

import math
from typing import Any

import numpy as np

from npcraft.arena import engine
from npcraft.arena.facts import FACT_TYPES
from npcraft.arena.world import World
from npcraft.nav import Grid

_FIELDS = (
    "x y move_x move_y facing_x facing_y enemy enemy_distance sees_enemy route_next route_length"
)


def named_facts(values: list[float]) -> dict[str, float | bool]:
    pairs = zip(FACT_TYPES.items(), values, strict=True)
    return {name: value != 0 if kind == "flag" else value for (name, kind), value in pairs}


class Insight:
    """Made by `Battle.insight`. It is cheap to make and small, and does its work when asked."""

    __slots__ = ("_facts", "_pace", "_routes", "_rows")

    def __init__(self, world: World) -> None:
        facts = np.empty((len(world.fighters), len(FACT_TYPES)))
        engine.read_facts(world, 0, facts)
        self._facts, self._routes = facts.astype(np.float32), world.routes.copy()
        self._rows = np.array([world.fighters[name] for name in _FIELDS.split()], np.float32)
        self._pace = float(world.status[0]["substeps"] / world.status[0]["dt"])

    def facts_of(self, character: int) -> dict[str, float | bool]:
        return named_facts(self._facts[character].tolist())

    def intents(self, grid: Grid) -> list[dict[str, Any]]:
        """For each, its `target` if it sees one, the angle that it is `facing`, and its `path`."""
        found, stride = [], grid.terrain.stride
        for row, route in zip(self._rows.T.tolist(), self._routes.tolist(), strict=True):
            x, y, dx, dy, facing_x, facing_y, enemy, distance, sees, first, end = row
            path = [
                (cell % stride - 0.5, cell // stride - 0.5) for cell in route[int(first) : int(end)]
            ]
            step = math.hypot(dx, dy)
            # A route is kept after it has been left, so it counts only while it is being walked.
            if not path or (path[0][0] - x) * dx + (path[0][1] - y) * dy <= 0.7 * step * math.dist(
                path[0], (x, y)
            ):
                ahead = min(self._pace, distance / step) if step else 0
                path = [(round(x + dx * ahead, 2), round(y + dy * ahead, 2))] if step else []
            facing = round(math.atan2(facing_y, facing_x), 2) if facing_x or facing_y else None
            found.append({"target": int(enemy) if sees else None, "facing": facing, "path": path})
        return found
