"""What the arena tells a brain. Only the facts that a brain reads are ever computed."""

import math
from collections.abc import Callable
from typing import NamedTuple

from npcraft.arena.behaviours import BERSERK, CHASE, HEAL
from npcraft.arena.senses import enemy_count, enemy_index, gap_squared, in_view
from npcraft.arena.world import World
from npcraft.jit import Record, inlined, switch

_Reader = Callable[[World, int], float]


class Fact(NamedTuple):
    type: str
    read: _Reader


FACTS: dict[str, Fact] = {}


def fact(kind: str) -> Callable[[_Reader], None]:
    def register(read: _Reader) -> None:
        FACTS[read.__name__] = Fact(kind, inlined(read))

    return register


@inlined
def _enemy_of(world: World, index: int) -> Record:
    return world.fighters[world.fighters[index].enemy]


@fact("number")
def health(world: World, index: int) -> float:
    """Own health, from 0 to 1."""
    return float(world.fighters[index].health / world.fighters[index].max_health)


@fact("flag")
def sees_enemy(world: World, index: int) -> float:
    """An enemy is within sight range, with no wall between."""
    return 1.0 if world.fighters[index].sees_enemy else 0.0


@fact("number")
def enemy_distance(world: World, index: int) -> float:
    """Cells to the enemy, in a straight line."""
    return float(world.fighters[index].enemy_distance)


@fact("number")
def enemy_health(world: World, index: int) -> float:
    """The enemy's health, from 0 to 1."""
    return float(_enemy_of(world, index).health / _enemy_of(world, index).max_health)


@fact("flag")
def enemy_healing(world: World, index: int) -> float:
    """The enemy is doing `heal`."""
    return 1.0 if _enemy_of(world, index).shown_behaviour == HEAL else 0.0


@fact("flag")
def enemy_charging(world: World, index: int) -> float:
    """The enemy is doing `berserk`."""
    return 1.0 if _enemy_of(world, index).shown_behaviour == BERSERK else 0.0


@fact("number")
def enemies_in_sight(world: World, index: int) -> float:
    """How many enemies are in view."""
    me, seen = world.fighters[index], 0.0
    team = world.teams[me.team]
    for number in range(enemy_count(world, team)):
        other = world.fighters[enemy_index(team, number)]
        seen += other.health > 0.0 and in_view(world, me, other)
    return seen


@fact("number")
def enemies_alive(world: World, index: int) -> float:
    """On all the other teams together."""
    return float(world.status[0].alive - world.teams[world.fighters[index].team].alive)


@fact("number")
def allies_alive(world: World, index: int) -> float:
    """Not counting itself."""
    return float(world.teams[world.fighters[index].team].alive - 1)


@fact("number")
def ally_distance(world: World, index: int) -> float:
    """Cells to the nearest living ally; 1,000,000 with none."""
    me, least = world.fighters[index], 1e12
    for ally in range(world.teams[me.team].first, world.teams[me.team].end):
        if ally != index and world.fighters[ally].health > 0.0:
            least = min(least, gap_squared(me, world.fighters[ally]))
    return math.sqrt(least)


@fact("flag")
def weapon_ready(world: World, index: int) -> float:
    """The cooldown of its last attack has passed."""
    return 1.0 if world.fighters[index].ready_at <= world.status[0].now else 0.0


@fact("number")
def time_since_hit(world: World, index: int) -> float:
    """Seconds since it last took damage; over 1,000,000 if it never has."""
    return float(world.status[0].now - world.fighters[index].hit_at)


@fact("number")
def time_left(world: World, index: int) -> float:
    """Seconds until the battle is a draw."""
    status = world.status[0]
    return float((status.step_limit - status.step) * status.dt)


@fact("number")
def grenades(world: World, index: int) -> float:
    """How many it has left."""
    return float(world.fighters[index].grenade_count)


@fact("flag")
def chased(world: World, index: int) -> float:
    """The enemy is doing `chase`, and it is this one that it is after."""
    enemy = _enemy_of(world, index)
    return 1.0 if enemy.shown_behaviour == CHASE and enemy.enemy == index else 0.0


read_fact = switch([entry.read for entry in FACTS.values()])
