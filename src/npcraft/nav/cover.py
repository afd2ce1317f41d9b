"""The nearest place to hide."""

from npcraft.jit import Array, kernel
from npcraft.nav.frontier import NO_CELL, Frontier, begin, take
from npcraft.nav.search import offer_neighbours
from npcraft.nav.sight import can_see
from npcraft.nav.terrain import Terrain, corner_of


@kernel
def is_hidden(terrain: Terrain, x: float, y: float, threats: Array) -> bool:
    """Whether none of the points in the rows of `threats` can see (x, y)."""
    for row in range(len(threats)):
        if can_see(terrain, x, y, threats[row, 0], threats[row, 1]):
            return False
    return True


@kernel
def find_cover(
    terrain: Terrain, frontier: Frontier, start: int, threats: Array, within: float, salt: int
) -> int:
    """The hidden cell beside a wall that is cheapest to walk to, or NO_CELL.

    `read_path` then gives the way there.
    """
    begin(frontier, start, salt)
    cell = take(frontier)
    while cell != NO_CELL and frontier.nodes[cell].cost <= within:
        if terrain.walls_around[cell]:
            x, y = corner_of(terrain, cell)
            if is_hidden(terrain, x + 0.5, y + 0.5, threats):
                return cell
        offer_neighbours(terrain, frontier, cell, NO_CELL, 0, 0)
        cell = take(frontier)
    return NO_CELL
