"""Answers path queries on a terrain, one or many, with one thread's working memory."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from npcraft.jit import Array, bound, by_reference, entry, kernel
from npcraft.nav.cover import find_cover
from npcraft.nav.frontier import NO_CELL, Frontier, new_frontier
from npcraft.nav.paths import COMPLETE, NO_WAY, PARTIAL, STATUSES, Path
from npcraft.nav.search import can_reach, search
from npcraft.nav.terrain import STEP_X, STEP_Y, Terrain, cell_at, corner_of, offset, size_of


class Searcher:
    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self.frontier = new_frontier(len(terrain.walls))
        # Paths are written from the end backwards. Half of it holds the longest that can be.
        self.trail = np.empty((2 * len(terrain.walls), 2), np.int32)

    @cached_property
    def extra(self) -> Array:
        """For one query's costs. Whoever writes to it puts the zeros back."""
        return np.zeros(len(self.terrain.walls))

    def path(self, start: int, goal: int, partial: bool, budget: int, extra: bool = False) -> Path:
        ask = self._ask_with_extra if extra else self._ask
        status, cost, first, searched = ask(start, goal, partial, budget)
        return Path(STATUSES[status], cost, self.trail[first:].copy(), searched)

    def paths(self, queries: Array, partial: bool, budget: int, extra: bool) -> list[Path]:
        """`queries` has rows of (start, goal)."""
        paths: list[Path] = []
        terrain = self.terrain._replace(extra=self.extra) if extra else self.terrain
        while len(left := queries[len(paths) :]):
            answers = np.empty((len(left), 4))
            count = _paths(terrain, self.frontier, self.trail, left, partial, budget, answers)
            end = len(self.trail)
            for status, cost, first, searched in answers[:count].tolist():
                cells, end = self.trail[int(first) : end].copy(), int(first)
                paths.append(Path(STATUSES[int(status)], cost, cells, int(searched)))
        return paths

    def cover(self, start: int, threats: Array, within: float) -> Path:
        cost, first = _cover(self.terrain, self.frontier, self.trail, start, threats, within)
        return Path("complete", cost, self.trail[first:].copy()) if cost < math.inf else Path.none()

    @cached_property
    def _ask(self) -> Callable[..., Any]:
        return bound(_path, self.terrain, self.frontier, self.trail, like=(0, 0, False, 0))

    @cached_property
    def _ask_with_extra(self) -> Callable[..., Any]:
        terrain = self.terrain._replace(extra=self.extra)
        return bound(_path, terrain, self.frontier, self.trail, like=(0, 0, False, 0))


@entry
def _path(
    terrain: Terrain,
    frontier: Frontier,
    trail: Array,
    start: int,
    goal: int,
    partial: bool,
    budget: int,
) -> tuple[int, float, int, int]:
    ground, memory = by_reference(terrain), by_reference(frontier)
    return _answer(ground, memory, trail, len(trail), start, goal, partial, budget)


@entry
def _paths(
    terrain: Terrain,
    frontier: Frontier,
    trail: Array,
    queries: Array,
    partial: bool,
    budget: int,
    answers: Array,
) -> int:
    """Answer until the trail is full enough, or Ctrl-C has waited enough. Returns how many."""
    ground, memory, end, work = by_reference(terrain), by_reference(frontier), len(trail), 0
    for row in range(len(queries)):
        if len(trail) - end > min(len(trail) // 2, 100_000) or work > 1_000_000:
            return row
        start, goal = queries[row, 0], queries[row, 1]
        status, cost, end, closed = _answer(
            ground, memory, trail, end, start, goal, partial, budget
        )
        answers[row, 0], answers[row, 1] = status, cost
        answers[row, 2], answers[row, 3] = end, closed
        work += closed
    return len(queries)


@entry
def _cover(
    terrain: Terrain, frontier: Frontier, trail: Array, start: int, threats: Array, within: float
) -> tuple[float, int]:
    ground, memory = by_reference(terrain), by_reference(frontier)
    spot = NO_CELL if ground.walls[start] else find_cover(ground, memory, start, threats, within, 0)
    if spot == NO_CELL:
        return math.inf, 0
    return frontier.nodes[spot].cost, _walk_back(ground, memory, spot, trail, len(trail))


@kernel
def _answer(
    terrain: Terrain,
    frontier: Frontier,
    trail: Array,
    end: int,
    start: int,
    goal: int,
    partial: bool,
    budget: int,
) -> tuple[int, float, int, int]:
    """The status, the cost, the path's first row in the trail, and the cells closed."""
    aim = goal
    if not can_reach(terrain, start, goal):
        if not partial or terrain.walls[start]:
            return NO_WAY, math.inf, end, 0
        if not len(terrain.extra):  # which could wall off that cell too
            aim = _nearest_in_region(terrain, goal, terrain.regions[start])
    reached, closed = search(terrain, frontier, start, aim, 0, budget)
    if reached != goal and not partial and closed < budget:
        return NO_WAY, math.inf, end, closed
    first = _walk_back(terrain, frontier, reached, trail, end)
    return COMPLETE if reached == goal else PARTIAL, frontier.nodes[reached].cost, first, closed


@kernel
def _nearest_in_region(terrain: Terrain, cell: int, region: int) -> int:
    """Look through ever larger squares round `cell`, until none can hold a nearer one."""
    (x0, y0), (width, height) = corner_of(terrain, cell), size_of(terrain)
    nearest, least, ring = cell, math.inf, 1
    while ring * ring < least and ring < max(width, height):
        for y in range(max(y0 - ring, 0), min(y0 + ring + 1, height)):
            whole = abs(y - y0) == ring
            first, last = (
                (max(x0 - ring, 0), min(x0 + ring, width)) if whole else (x0 - ring, x0 + ring)
            )
            for x in range(first, last + 1, 1 if whole else 2 * ring):
                gap = (x - x0) ** 2 + (y - y0) ** 2
                if gap < least and 0 <= x < width:
                    other = cell_at(terrain, x, y)
                    if terrain.regions[other] == region:
                        nearest, least = other, gap
        ring += 1
    return nearest


@kernel
def _walk_back(terrain: Terrain, frontier: Frontier, cell: int, trail: Array, end: int) -> int:
    """Write every cell of the path into the rows before `end`, and return the first."""
    (x, y), node = corner_of(terrain, cell), frontier.nodes[cell]
    while node.parent != NO_CELL:
        dx, dy, step = STEP_X[node.arrival], STEP_Y[node.arrival], offset(terrain, node.arrival)
        while cell != node.parent:
            end -= 1
            trail[end, 0], trail[end, 1] = x, y
            x, y, cell = x - dx, y - dy, cell - step
        node = frontier.nodes[cell]
    trail[end - 1, 0], trail[end - 1, 1] = x, y
    return end - 1
