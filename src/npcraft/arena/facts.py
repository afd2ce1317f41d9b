"""What the arena tells a brain. Only the facts that a brain reads are ever computed."""

import math
from collections.abc import Callable
from typing import NamedTuple

from npcraft.arena.behaviours import BERSERK, CHASE, HEAL
from npcraft.arena.gear import harm, protection
from npcraft.arena.senses import enemy_count, enemy_index, gap_squared, in_view
from npcraft.arena.situation import NEARBY_FACTS, survey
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


@fact("number")
def armour(world: World, index: int) -> float:
    """The mean share of damage that its armour stops."""
    return protection(world.armours, world.fighters[index])


@fact("number")
def enemy_armour(world: World, index: int) -> float:
    return protection(world.armours, _enemy_of(world, index))


@fact("number")
def damage(world: World, index: int) -> float:
    """That it can expect to do to the enemy in a second."""
    return harm(world.armours, world.fighters[index], _enemy_of(world, index))


@fact("number")
def enemy_damage(world: World, index: int) -> float:
    return harm(world.armours, _enemy_of(world, index), world.fighters[index])


@fact("number")
def speed(world: World, index: int) -> float:
    return float(world.fighters[index].speed)


@fact("number")
def enemy_speed(world: World, index: int) -> float:
    return float(_enemy_of(world, index).speed)


@fact("number")
def reach(world: World, index: int) -> float:
    """Of its weapon, or without one of its melee attack."""
    return float(world.fighters[index].melee_range)


@fact("number")
def enemy_reach(world: World, index: int) -> float:
    return float(_enemy_of(world, index).melee_range)


@fact("flag")
def in_reach(world: World, index: int) -> float:
    me = world.fighters[index]
    return 1.0 if me.sees_enemy and me.enemy_distance <= me.melee_range else 0.0


@fact("flag")
def in_enemy_reach(world: World, index: int) -> float:
    me = world.fighters[index]
    return (
        1.0 if me.sees_enemy and me.enemy_distance <= _enemy_of(world, index).melee_range else 0.0
    )


FACT_TYPES = {name: entry.type for name, entry in FACTS.items()} | dict.fromkeys(
    NEARBY_FACTS, "number"
)
FACT_NAMES = list(FACT_TYPES)
# What `record` and the environments give by default, and the behaviours that go with it.
SITUATION = (
    *(
        f"{whose}{what}"
        for whose in ("", "enemy_")
        for what in ("health", "armour", "damage", "speed", "reach")
    ),
    *("enemy_distance", "sees_enemy", "in_reach", "in_enemy_reach", "weapon_ready", *NEARBY_FACTS),
)
WARBAND_BEHAVIOURS = ("idle", "navigate", "attack", "retreat")
NOBODY_SURVEYED = -1  # set `surveyed` to this before reading, whenever the world has changed

_OWN_FACTS = len(FACTS)
_read_own = switch([entry.read for entry in FACTS.values()])


@inlined
def read_fact(number: int, world: World, index: int) -> float:
    if number < _OWN_FACTS:
        return float(_read_own(number, world, index))
    if world.status[0].surveyed != index:
        survey(world, index)
    return float(world.nearby[number - _OWN_FACTS])
