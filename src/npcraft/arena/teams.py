"""A team's own brain: what it knows, and the orders that it gives its members."""

import math
from collections.abc import Callable

from npcraft.arena.world import NO_MIND, World
from npcraft.brains.instructions import CALL, DT
from npcraft.brains.interpreter import awaken, run
from npcraft.chance import branch
from npcraft.jit import inlined, kernel, switch

ORDERS = ("press", "hold", "fall_back")

_Reader = Callable[[World, int], float]

TEAM_FACTS: dict[str, _Reader] = {}


def team_fact(read: _Reader) -> None:
    TEAM_FACTS[read.__name__] = inlined(read)


@kernel
def _health(world: World, team: int, own: bool) -> float:
    left = full = 0.0
    for fighter in world.fighters:
        left += fighter.health * ((fighter.team == team) == own)
    for number in range(len(world.teams)):
        full += world.teams[number].full_health * ((number == team) == own)
    return left / full


@team_fact
def health(world: World, team: int) -> float:
    """From 0 to 1, with the dead counted."""
    return _health(world, team, True)


@team_fact
def enemy_health(world: World, team: int) -> float:
    return _health(world, team, False)


@team_fact
def alive(world: World, team: int) -> float:
    return float(world.teams[team].alive)


@team_fact
def enemies_alive(world: World, team: int) -> float:
    return float(world.status[0].alive - world.teams[team].alive)


@team_fact
def in_contact(world: World, team: int) -> float:
    """How many members see an enemy."""
    count = 0.0
    for member in world.fighters[world.teams[team].first : world.teams[team].end]:
        count += member.health > 0.0 and member.sees_enemy
    return count


@team_fact
def enemy_distance(world: World, team: int) -> float:
    """The least of any member."""
    least = 1e6
    for member in world.fighters[world.teams[team].first : world.teams[team].end]:
        least = min(least, member.enemy_distance if member.health > 0.0 else least)
    return least


@team_fact
def spread(world: World, team: int) -> float:
    """The root mean square of the members' distances from their middle."""
    x = y = squares = 0.0
    for member in world.fighters[world.teams[team].first : world.teams[team].end]:
        if member.health > 0.0:
            x, y, squares = x + member.x, y + member.y, squares + member.x**2 + member.y**2
    count = max(world.teams[team].alive, 1)
    return math.sqrt(max(squares / count - (x * x + y * y) / count**2, 0.0))


@team_fact
def time_left(world: World, team: int) -> float:
    status = world.status[0]
    return float((status.step_limit - status.step) * status.dt)


_read = switch(list(TEAM_FACTS.values()))


@kernel
def appoint(world: World, team: int, mind: int, seed: int) -> None:
    """Give a team a fresh start with its own brain."""
    minds, memory = world.minds, world.memories[len(world.fighters) + team]
    for register in range(len(memory)):
        memory[register] = minds.templates[mind, register]
    own = branch(seed, 6) + team
    awaken(memory, minds.redrawn[mind, : minds.redrawn_counts[mind]], own, own)
    memory[DT] = world.status[0].dt * world.status[0].look_interval
    world.teams[team].mind, world.status[0].has_leaders = mind, True


@kernel
def give_orders(world: World) -> None:
    minds = world.minds
    for team in range(len(world.teams)):
        mind, memory = world.teams[team].mind, world.memories[len(world.fighters) + team]
        if mind != NO_MIND and world.teams[team].alive:
            for sense in range(minds.sense_counts[mind]):
                memory[minds.senses[mind, sense, 1]] = _read(
                    minds.senses[mind, sense, 0], world, team
                )
            run(minds.code, memory, minds.starts[mind])
            world.teams[team].order = minds.calls[mind, int(memory[CALL])].behaviour
