"""Cheapest paths that cut no corner: jump points where costs are equal, otherwise A*."""

import math

import numpy as np

from npcraft.jit import Array, inlined, kernel
from npcraft.nav.frontier import FROM_NOWHERE, NO_CELL, Frontier, begin, improves, offer, take
from npcraft.nav.paths import UNLIMITED
from npcraft.nav.terrain import (
    ALL_DIRECTIONS,
    LANDMARK_COLUMNS,
    STEP_LENGTH,
    STEP_X,
    STEP_Y,
    Terrain,
    branching,
    corner_of,
    forced_turns,
    has,
    offset,
    step_cost,
)


@inlined
def can_reach(terrain: Terrain, start: int, goal: int) -> bool:
    return bool(not terrain.walls[start] and terrain.regions[start] == terrain.regions[goal])


@kernel
def search(
    terrain: Terrain, frontier: Frontier, start: int, goal: int, salt: int, budget: int
) -> tuple[int, int]:
    """The goal, or else the closed cell that lies nearest to it; and how many were closed."""
    goal_x, goal_y = corner_of(terrain, goal)
    jumping = len(terrain.jumps) > 0 and len(terrain.extra) == 0
    nearest, least, closed = start, math.inf, 0
    begin(frontier, start, salt)
    while frontier.status[0].size:
        cell = take(frontier)
        x, y = corner_of(terrain, cell)
        dx, dy = goal_x - x, goal_y - y
        if dx * dx + dy * dy < least:
            nearest, least = cell, dx * dx + dy * dy
        if cell == goal or closed == budget:
            break
        closed += 1
        if jumping:
            _offer_jumps(terrain, frontier, cell, goal, dx, dy)
        else:
            offer_neighbours(terrain, frontier, cell, goal, dx, dy)
    return nearest, closed


@inlined
def find_path(terrain: Terrain, frontier: Frontier, start: int, goal: int, salt: int) -> bool:
    """Whether there is a way. `read_path` then gives it."""
    if not can_reach(terrain, start, goal):
        return False
    return search(terrain, frontier, start, goal, salt, UNLIMITED)[0] == goal


@kernel
def read_path(frontier: Frontier, goal: int, cells: Array) -> int:
    """Fill `cells` with the turning points after the start, as many as fit. Returns how many."""
    length, cell = 0, goal
    while frontier.nodes[cell].parent != NO_CELL:
        length, cell = length + 1, frontier.nodes[cell].parent
    cell = goal
    for index in range(length - 1, -1, -1):
        if index < len(cells):
            cells[index] = cell
        cell = frontier.nodes[cell].parent
    return min(length, len(cells))


@inlined
def _remaining(terrain: Terrain, cell: int, goal: int, dx: int, dy: int) -> float:
    """No more than the cost from `cell` to the goal, which lies (dx, dy) away."""
    guide, aside = terrain.guide, math.sqrt(2) - 1 if terrain.diagonal else 1.0
    least = (max(abs(dx), abs(dy)) + aside * min(abs(dx), abs(dy))) * terrain.cheapest
    if len(guide.rows):
        here, there = guide.rows[np.uint64(cell)], guide.rows[np.uint64(goal)]
        most = fewest = np.int32(0)
        for column in range(LANDMARK_COLUMNS):
            gap = np.int32(there[column] - here[column])
            most, fewest = max(most, gap), min(fewest, gap)
        least = max(least, (max(most, -fewest) if guide.two_way else most) * guide.unit)
    return float(least * guide.eagerness)


@kernel
def offer_neighbours(
    terrain: Terrain, frontier: Frontier, cell: int, goal: int, dx: int, dy: int
) -> None:
    """The goal lies (dx, dy) away. With NO_CELL as the goal, this is Dijkstra's search."""
    so_far = frontier.nodes[cell].cost
    for direction in range(8):
        if has(terrain.moves[cell], direction):
            beside = cell + offset(terrain, direction)
            cost = so_far + step_cost(terrain, cell, direction)
            if cost < math.inf and improves(frontier, beside, cost):
                x, y = dx - STEP_X[direction], dy - STEP_Y[direction]
                left = 0.0 if goal == NO_CELL else _remaining(terrain, beside, goal, x, y)
                offer(frontier, beside, cell, direction, cost, left)


@inlined
def _onward_directions(terrain: Terrain, cell: int, arrival: int) -> int:
    if arrival == FROM_NOWHERE:
        return ALL_DIRECTIONS
    fan = branching(terrain, arrival)
    if fan:
        return 1 << ((arrival - fan) & 7) | 1 << arrival | 1 << ((arrival + fan) & 7)
    return 1 << arrival | forced_turns(terrain, cell, arrival)


@inlined
def _steps_to_goal_line(terrain: Terrain, direction: int, dx: int, dy: int) -> int:
    """Steps to the goal, or to where a branch leads to it. 0 or less if it is elsewhere."""
    along_x, along_y = int(dx * STEP_X[direction]), int(dy * STEP_Y[direction])
    if branching(terrain, direction):
        return min(along_x, along_y) if terrain.diagonal else along_x
    return along_x + along_y if dx * STEP_Y[direction] == dy * STEP_X[direction] else 0


@kernel
def _offer_jumps(
    terrain: Terrain, frontier: Frontier, cell: int, goal: int, dx: int, dy: int
) -> None:
    node = frontier.nodes[cell]
    directions = _onward_directions(terrain, cell, node.arrival) & terrain.moves[cell]
    for direction in range(8):
        if not has(directions, direction):
            continue
        steps = int(terrain.jumps[cell, direction])
        to_goal = _steps_to_goal_line(terrain, direction, dx, dy)
        if 0 < to_goal <= abs(steps):
            steps = to_goal
        if steps > 0:
            cost = node.cost + steps * STEP_LENGTH[direction] * terrain.cheapest
            landing = cell + steps * offset(terrain, direction)
            x, y = dx - steps * STEP_X[direction], dy - steps * STEP_Y[direction]
            left = _remaining(terrain, landing, goal, x, y)
            offer(frontier, landing, cell, direction, cost, left)
