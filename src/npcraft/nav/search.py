"""Cheapest 8-way paths that cut no corner: jump points where costs are equal, otherwise A*."""

import math

from npcraft.jit import Array, inlined, kernel
from npcraft.nav.frontier import FROM_NOWHERE, NO_CELL, Frontier, begin, offer, take
from npcraft.nav.terrain import (
    ALL_DIRECTIONS,
    STEP_LENGTH,
    STEP_X,
    STEP_Y,
    Terrain,
    corner_of,
    forced_turns,
    has,
    offset,
)


@kernel
def find_path(terrain: Terrain, frontier: Frontier, start: int, goal: int, salt: int) -> float:
    """The cost from `start` to `goal`, or infinity. `read_path` then gives the way."""
    if terrain.walls[start] or terrain.regions[start] != terrain.regions[goal]:
        return math.inf
    goal_x, goal_y = corner_of(terrain, goal)
    begin(frontier, start, salt)
    cell = take(frontier)
    while cell != goal and cell != NO_CELL:
        x, y = corner_of(terrain, cell)
        if len(terrain.jumps):
            _offer_jumps(terrain, frontier, cell, goal_x - x, goal_y - y)
        else:
            offer_neighbours(terrain, frontier, cell, goal_x - x, goal_y - y, terrain.cheapest)
        cell = take(frontier)
    return float(frontier.nodes[goal].cost)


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
def _octile(dx: int, dy: int) -> float:
    return max(abs(dx), abs(dy)) + (math.sqrt(2) - 1) * min(abs(dx), abs(dy))


@kernel
def offer_neighbours(
    terrain: Terrain, frontier: Frontier, cell: int, dx: int, dy: int, pull: float
) -> None:
    """The goal lies (dx, dy) away, at no less than `pull` a cell; a `pull` of 0 is Dijkstra."""
    cost = frontier.nodes[cell].cost
    for direction in range(8):
        if has(terrain.moves[cell], direction):
            beside = cell + offset(terrain, direction)
            price = terrain.costs[beside] if len(terrain.costs) else terrain.cheapest
            remaining = pull * _octile(dx - STEP_X[direction], dy - STEP_Y[direction])
            offer(
                frontier, beside, cell, direction, cost + STEP_LENGTH[direction] * price, remaining
            )


@inlined
def _onward_directions(terrain: Terrain, cell: int, arrival: int) -> int:
    if arrival == FROM_NOWHERE:
        return ALL_DIRECTIONS
    if arrival & 1:
        return 1 << (arrival - 1) | 1 << arrival | 1 << ((arrival + 1) & 7)
    return 1 << arrival | forced_turns(terrain, cell, arrival)


@inlined
def _steps_to_goal_line(direction: int, dx: int, dy: int) -> int:
    """Steps to the goal or, on a diagonal, to its row or column. 0 or less if it is elsewhere."""
    along_x, along_y = int(dx * STEP_X[direction]), int(dy * STEP_Y[direction])
    if direction & 1:
        return min(along_x, along_y)
    return along_x + along_y if dx * STEP_Y[direction] == dy * STEP_X[direction] else 0


@kernel
def _offer_jumps(terrain: Terrain, frontier: Frontier, cell: int, dx: int, dy: int) -> None:
    node = frontier.nodes[cell]
    directions = _onward_directions(terrain, cell, node.arrival) & terrain.moves[cell]
    for direction in range(8):
        if not has(directions, direction):
            continue
        steps = int(terrain.jumps[cell, direction])
        to_goal = _steps_to_goal_line(direction, dx, dy)
        if 0 < to_goal <= abs(steps):
            steps = to_goal
        if steps > 0:
            left = _octile(dx - steps * STEP_X[direction], dy - steps * STEP_Y[direction])
            cost = node.cost + steps * STEP_LENGTH[direction] * terrain.cheapest
            landing = cell + steps * offset(terrain, direction)
            offer(frontier, landing, cell, direction, cost, left * terrain.cheapest)
