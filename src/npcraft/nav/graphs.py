"""A* over nodes and links."""

import math
from typing import NamedTuple

from npcraft.jit import Array, by_reference, entry, inlined
from npcraft.nav.frontier import NO_CELL, Frontier, clear, improves, offer, take
from npcraft.nav.paths import COMPLETE, NO_WAY, PARTIAL
from npcraft.nav.sight import can_see
from npcraft.nav.terrain import Terrain


class Graph(NamedTuple):
    points: Array
    starts: Array  # of each node's links in the next two
    targets: Array
    prices: Array
    tolls: Array  # for entering each node
    pull: float  # no link costs less than this much of its length


class Query(NamedTuple):
    frontier: Frontier  # the nodes, and then the goal
    tolls: Array
    prices: Array
    exits: Array  # from each node to the goal
    route: Array


@entry
def nodes_in_sight(
    bundle: Terrain,
    x: float,
    y: float,
    cells: Array,
    points: Array,
    by_cell: Array,
    first_in_cell: Array,
    tried: Array,
    nodes: Array,
) -> int:
    terrain, count = by_reference(bundle), 0
    for cell in cells:
        for place in range(first_in_cell[cell], first_in_cell[cell + 1]):
            node = by_cell[place]
            if not tried[node] and can_see(terrain, x, y, points[node, 0], points[node, 1]):
                nodes[count], count = node, count + 1
            tried[node] = True
    return count


@inlined
def _distance(graph: Graph, node: int, point: Array) -> float:
    squared = 0.0
    for axis in range(len(point)):
        squared += (graph.points[node, axis] - point[axis]) ** 2
    return math.sqrt(squared)


@entry
def search(
    network: Graph,
    memory: Query,
    entries: Array,
    costs: Array,
    end: Array,
    partial: bool,
    budget: int,
) -> tuple[int, float, int, int]:
    graph, query = by_reference(network), by_reference(memory)
    frontier, goal, nearest, least, closed = query.frontier, len(graph.points), NO_CELL, math.inf, 0
    clear(frontier, 0)
    for place in range(len(entries)):
        _reach(graph, frontier, entries[place], NO_CELL, costs[place], end)
    status = PARTIAL if partial else NO_WAY
    while frontier.status[0].size:
        node = take(frontier)
        if node == goal:
            status, nearest = COMPLETE, frontier.nodes[goal].parent
            break
        if _distance(graph, node, end) < least:
            nearest, least = node, _distance(graph, node, end)
        so_far = frontier.nodes[node].cost
        if query.exits[node] < math.inf:
            offer(frontier, goal, node, 0, so_far + query.exits[node], 0.0)
        elif closed >= budget:
            status = PARTIAL
            break
        closed += 1
        for link in range(graph.starts[node], graph.starts[node + 1]):
            target, price = graph.targets[link], graph.prices[link] + query.prices[link]
            toll = graph.tolls[target] + query.tolls[target]
            _reach(graph, frontier, target, node, so_far + price + toll, end)
    if status == NO_WAY or nearest == NO_CELL:
        return NO_WAY, math.inf, goal, closed
    cost, first = frontier.nodes[goal if status == COMPLETE else nearest].cost, goal
    while nearest != NO_CELL:
        first -= 1
        query.route[first], nearest = nearest, frontier.nodes[nearest].parent
    return status, cost, first, closed


@inlined
def _reach(
    graph: Graph, frontier: Frontier, node: int, parent: int, cost: float, end: Array
) -> None:
    if cost < math.inf and improves(frontier, node, cost):
        offer(frontier, node, parent, 0, cost, graph.pull * _distance(graph, node, end))
