"""What characters notice, and what they remember of it."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from npcraft.errors import InputError, real_number, whole_number
from npcraft.jit import Array
from npcraft.motion.nearby import NOBODY, pairs_within
from npcraft.motion.vectors import Amount, each
from npcraft.nav.grid import Grid
from npcraft.nav.points import Points, as_rows, paired

if TYPE_CHECKING:
    from npcraft.nav.mesh.navmesh import NavMesh

MEMORY = np.dtype(
    [("watcher", "i8"), ("target", "i8"), ("position", "f8", 2), ("age", "f8"), ("in_sight", "?")]
)


class Sighting(NamedTuple):
    """Where a target was last seen, and how many seconds ago."""

    position: tuple[float, float]
    age: float  # seconds since then


class Perception:
    """Senses all round within `radius`, and in a cone of `angle` degrees out to `distance`.

    Walls block both. A target is remembered for `memory` seconds after it was last seen. Watchers
    and targets are known by their rows, so keep each in its row from one update to the next.
    """

    def __init__(
        self,
        *,
        radius: Amount = 2.0,
        distance: Amount = 12.0,
        angle: Amount = 110.0,
        memory: float = 5.0,
        walls: "Grid | NavMesh | None" = None,
    ) -> None:
        self.radius, self.distance, self.angle = radius, distance, angle
        self.memory = memory if memory == np.inf else real_number("memory", memory, 0)
        self.walls = walls
        self.memories = np.zeros(0, MEMORY)  # sorted by watcher, and then by target
        self._eyes = np.empty((0, 2))

    def update(
        self, positions: Points, facing: Points, targets: Points | None = None, *, dt: float
    ) -> None:
        """Look, `dt` seconds after the last time. Without `targets` they watch each other."""
        centred, dt = isinstance(self.walls, Grid), real_number("dt", dt, 0)
        eyes = as_rows("positions", positions, centred=centred)[0]
        others = eyes if targets is None else as_rows("targets", targets, centred=centred)[0]
        watcher, target = self._noticed(eyes, as_rows("facing", facing)[0], others)
        fresh = np.zeros(len(watcher), MEMORY)
        fresh["watcher"], fresh["target"], fresh["in_sight"] = watcher, target, True
        fresh["position"] = others[target]
        old = self.memories.copy()
        old["age"], old["in_sight"] = old["age"] + dt, False
        both = np.concatenate([fresh, old.compress(old["age"] <= self.memory + 1e-9)])
        firsts = np.unique(both["watcher"] << 32 | both["target"], return_index=True)[1]
        self.memories, self._eyes = both.take(firsts), eyes

    def sees(self, watcher: int = 0) -> list[int]:
        """The targets that are in sight now."""
        known = self._of(watcher)
        return list(known["target"][known["in_sight"]].tolist())

    def last_seen(self, target: int = 0, *, watcher: int = 0) -> Sighting | None:
        known = self._of(watcher)
        for found in known[known["target"] == whole_number("target", target, 0)]:
            return Sighting(tuple(found["position"].tolist()), float(found["age"]))
        return None

    def nearest(self) -> Array:
        """For each watcher, the nearest target in sight, or -1."""
        seen = self.memories.compress(self.memories["in_sight"])
        gaps = np.sum((seen["position"] - self._eyes[seen["watcher"]]) ** 2, axis=1)
        least, chosen = np.full(len(self._eyes), np.inf), np.full(len(self._eyes), NOBODY)
        np.minimum.at(least, seen["watcher"], gaps)
        best = seen.compress(gaps == least[seen["watcher"]])
        chosen[best["watcher"]] = best["target"]
        return chosen

    def forget(self, *, target: int | None = None, watcher: int | None = None) -> None:
        """Of one target, of one watcher, or all. Call it when a row goes to a new character."""
        gone = np.ones(len(self.memories), bool)
        for name, number in (("target", target), ("watcher", watcher)):
            gone &= number is None or self.memories[name] == whole_number(name, number, 0)
        self.memories = self.memories[~gone]

    def _of(self, watcher: int) -> Array:
        watcher = whole_number("watcher", watcher, 0)
        first, end = np.searchsorted(self.memories["watcher"], [watcher, watcher + 1])
        return self.memories[first:end]

    def _noticed(self, eyes: Array, facing: Array, others: Array) -> tuple[Array, Array]:
        radius, distance, angle = (
            each(n, getattr(self, n), eyes) for n in ("radius", "distance", "angle")
        )
        facing = paired(facing, eyes)[0].view(np.complex128)[:, 0]
        if len(facing) != len(eyes):
            raise InputError(f"facing must be one direction, or {len(eyes)} rows")
        watcher, target = pairs_within(eyes, others, np.maximum(radius, distance).max(initial=0)).T
        offset = others.view(np.complex128)[target, 0] - eyes.view(np.complex128)[watcher, 0]
        gap, length = np.abs(offset), np.abs(facing)
        narrowest = length * np.cos(np.radians(np.minimum(angle, 360) / 2)) - 1e-12 * length
        ahead = (offset * facing.conj()[watcher]).real > gap * narrowest[watcher]
        kept = (gap <= radius[watcher]) | (ahead & (gap <= distance[watcher]))
        if others is eyes:
            kept &= watcher != target
        watcher, target = watcher[kept], target[kept]
        if self.walls is not None:
            clear = self.walls.lines_of_sight(eyes.take(watcher, 0), others.take(target, 0))
            watcher, target = watcher[clear], target[clear]
        return watcher, target
