"""What a fighter can do. A behaviour only states wishes; the rules settle them all at once."""

import math
from collections.abc import Callable
from typing import NamedTuple

from npcraft.arena.actions import (
    INSTANT,
    adopt_route,
    approach,
    centre_of,
    finish,
    head_for,
    strike,
    walk_to,
)
from npcraft.arena.senses import gap_squared, in_view, list_threats, weakest_in_view
from npcraft.arena.world import NOBODY, Attack, Event, World
from npcraft.brains.vocabulary import Declared
from npcraft.chance import draw
from npcraft.jit import inlined, kernel, switch
from npcraft.nav.cover import find_cover, is_hidden
from npcraft.nav.frontier import NO_CELL
from npcraft.nav.sight import can_see
from npcraft.nav.terrain import cell_at, size_of

_Act = Callable[[World, int], None]
_TARGETS = ("nearest", "weakest")
_NEAR_SPOT = 1.2  # cells from a hiding place that count as there, since another may stand on it
_STROLL, _STROLL_SECONDS = 10.0, 8.0  # the most cells each way, and the mean time before it turns
_KITING_SLACK = 1.0  # cells beyond its distance within which a kiter stands still


class Behaviour(NamedTuple):
    arguments: dict[
        str, Declared
    ]  # arrive as `first_argument` and `second_argument`; NaN if left out
    act: _Act


BEHAVIOURS: dict[str, Behaviour] = {}


def behaviour(**arguments: Declared) -> Callable[[_Act], None]:
    def register(act: _Act) -> None:
        BEHAVIOURS[act.__name__] = Behaviour(arguments, kernel(act))

    return register


@inlined
def _target(world: World, index: int) -> tuple[int, float]:
    """Whom to fight, and how far away that is."""
    me = world.fighters[index]
    if me.first_argument == 1.0:
        weakest = weakest_in_view(world, me)
        return weakest, math.sqrt(gap_squared(me, world.fighters[weakest]))
    return int(me.enemy), me.enemy_distance


@kernel
def _defend(world: World, index: int) -> None:
    me = world.fighters[index]
    if me.sees_enemy:
        weapon = Attack.MELEE if me.enemy_distance <= me.melee_range else Attack.RANGED
        strike(world, index, me.enemy, weapon, me.enemy_distance)


@behaviour()
def idle(world: World, index: int) -> None:
    """Walk towards the nearest enemy until one is in view, then stand."""
    me = world.fighters[index]
    if not me.sees_enemy:
        approach(world, index, world.fighters[me.enemy], False)


@behaviour(target=_TARGETS)
def berserk(world: World, index: int) -> None:
    """Run in and strike."""
    me = world.fighters[index]
    victim, distance = _target(world, index)
    if me.sees_enemy:
        strike(world, index, victim, Attack.MELEE, distance)
    if not me.sees_enemy or distance > 0.8 * me.melee_range:
        approach(world, index, world.fighters[victim], me.sees_enemy)


@behaviour(target=_TARGETS, distance="number")
def kite(world: World, index: int) -> None:
    """Hold a `distance` (by default three quarters of its range) and shoot."""
    me = world.fighters[index]
    victim, distance = _target(world, index)
    wanted = 0.75 * me.ranged_range if math.isnan(me.second_argument) else me.second_argument
    if me.sees_enemy:
        strike(world, index, victim, Attack.RANGED, distance)
    if not me.sees_enemy or distance > min(wanted + _KITING_SLACK, me.ranged_range):
        approach(world, index, world.fighters[victim], me.sees_enemy)
    elif me.enemy_distance < wanted:
        head_for(
            world, me, world.fighters[me.enemy].x, world.fighters[me.enemy].y, -me.backing_pace
        )


@behaviour()
def cover(world: World, index: int) -> None:
    """Run to the nearest spot hidden from the enemy. Ends with `in_cover` or `no_cover`."""
    me, status = world.fighters[index], world.status[0]
    if me.restarted and me.shown_behaviour != me.behaviour:
        world.teams[me.team].seeking_cover += 1
        me.seeks_cover = True
    here = cell_at(world.terrain, me.x, me.y)
    arrived = me.has_goal and (me.x - me.goal_x) ** 2 + (me.y - me.goal_y) ** 2 < _NEAR_SPOT**2
    if me.restarted or status.step % status.look_interval == 0 or (arrived and not me.finished):
        threats = world.threats[: list_threats(world, me)]
        if (arrived or not me.has_goal) and is_hidden(world.terrain, me.x, me.y, threats):
            me.has_goal = False
            finish(me, Event.SUCCEEDED, Event.IN_COVER)
        elif not me.has_goal or not is_hidden(world.terrain, me.goal_x, me.goal_y, threats):
            reach = me.cover_range * world.terrain.cheapest
            spot = find_cover(world.terrain, world.frontier, here, threats, reach, status.salt)
            me.has_goal = spot != NO_CELL
            if me.has_goal:
                adopt_route(world, index, spot)
            else:
                finish(me, Event.FAILED, Event.NO_COVER)
    if me.has_goal:
        walk_to(world, index, me.goal_x, me.goal_y)


@behaviour()
def heal(world: World, index: int) -> None:
    """Stand and, after a delay, regain health. Ends with `heal_done` or `heal_interrupted`."""
    me, status = world.fighters[index], world.status[0]
    if me.restarted:
        me.heal_from = status.now + me.heal_delay - INSTANT
    me.healing_now = True
    if status.now >= me.heal_from:
        me.healing = me.heal_rate * status.dt


@behaviour()
def patrol(world: World, index: int) -> None:
    """Walk round its route. Without one, walk towards the nearest enemy."""
    me = world.fighters[index]
    if me.patrol_first == me.patrol_end:
        approach(world, index, world.fighters[me.enemy], me.sees_enemy)
        return
    x, y = centre_of(world, world.patrols[me.patrol_next])
    if (x - me.x) ** 2 + (y - me.y) ** 2 < _NEAR_SPOT**2:
        me.patrol_next = (
            me.patrol_next + 1 if me.patrol_next + 1 < me.patrol_end else me.patrol_first
        )
        me.route_length = 0
    else:
        walk_to(world, index, x, y)


@behaviour()
def throw(world: World, index: int) -> None:
    """Get in range, and throw a grenade at where the enemy stands. Fails without one."""
    me, status = world.fighters[index], world.status[0]
    enemy = world.fighters[me.enemy]
    if me.grenade_count < 1.0 or me.finished:
        finish(me, Event.FAILED, Event.DONE)
    elif not me.sees_enemy or me.enemy_distance > me.grenade_range:
        approach(world, index, enemy, me.sees_enemy)
    elif me.ready_at <= status.now and not me.grenade_flying:
        me.grenade_count, me.grenade_flying = me.grenade_count - 1.0, True
        me.grenade_x, me.grenade_y = enemy.x, enemy.y
        me.grenade_lands_at = status.now + me.grenade_fuse - INSTANT
        me.ready_at = status.now + me.ranged_cooldown - INSTANT
        me.attack, me.victim, me.landed = Attack.GRENADE.value, me.enemy, False
        status.grenades += 1
        finish(me, Event.SUCCEEDED, Event.DONE)


@behaviour()
def chase(world: World, index: int) -> None:
    """Run at the enemy, without striking. Succeeds within melee range."""
    me = world.fighters[index]
    if me.sees_enemy and me.enemy_distance <= me.melee_range:
        finish(me, Event.SUCCEEDED, Event.DONE)
    else:
        approach(world, index, world.fighters[me.enemy], me.sees_enemy)


@behaviour()
def evade(world: World, index: int) -> None:
    """Go straight away from the enemy."""
    me = world.fighters[index]
    head_for(world, me, world.fighters[me.enemy].x, world.fighters[me.enemy].y, -me.evading_pace)


@behaviour()
def wander(world: World, index: int) -> None:
    """Stroll from one place in sight to another."""
    me, dice = world.fighters[index], world.dice[index]
    arrived = (me.goal_x - me.x) ** 2 + (me.goal_y - me.y) ** 2 < _NEAR_SPOT**2
    if not me.has_goal or arrived or draw(dice) < world.status[0].dt / _STROLL_SECONDS:
        (width, height), me.route_length = size_of(world.terrain), 0
        me.goal_x, me.goal_y = (
            me.x + _STROLL * (2 * draw(dice) - 1),
            me.y + _STROLL * (2 * draw(dice) - 1),
        )
        on_map = 0 <= me.goal_x < width and 0 <= me.goal_y < height
        me.has_goal = on_map and can_see(world.terrain, me.x, me.y, me.goal_x, me.goal_y)
    if me.has_goal:
        head_for(world, me, me.goal_x, me.goal_y, me.wandering_pace)


@behaviour()
def hold(world: World, index: int) -> None:
    """Stand, and strike or shoot at what is in range."""
    _defend(world, index)


@behaviour()
def fall_back(world: World, index: int) -> None:
    """Go back to where it started, fighting as it goes. Succeeds there."""
    me = world.fighters[index]
    _defend(world, index)
    if (me.home_x - me.x) ** 2 + (me.home_y - me.y) ** 2 < _NEAR_SPOT**2:
        finish(me, Event.SUCCEEDED, Event.DONE)
    else:
        walk_to(world, index, me.home_x, me.home_y)
        pace = me.backing_pace if me.sees_enemy else 1.0
        me.move_x, me.move_y = pace * me.move_x, pace * me.move_y


@behaviour()
def navigate(world: World, index: int) -> None:
    """Go to the enemy, without striking."""
    me = world.fighters[index]
    approach(world, index, world.fighters[me.enemy], me.sees_enemy)


@behaviour()
def attack(world: World, index: int) -> None:
    """Stand, and strike the enemy if it is in reach."""
    me = world.fighters[index]
    if me.sees_enemy:
        strike(world, index, me.enemy, Attack.MELEE, me.enemy_distance)


@behaviour()
def retreat(world: World, index: int) -> None:
    """Run from the enemy, at full speed."""
    me = world.fighters[index]
    head_for(world, me, world.fighters[me.enemy].x, world.fighters[me.enemy].y, -1.0)


@kernel
def obey(world: World, index: int) -> None:
    """Carry out a raw move and attack."""
    me = world.fighters[index]
    stride = me.speed * world.status[0].dt
    me.move_x, me.move_y = me.order_x * stride, me.order_y * stride
    if me.order_attack != Attack.NONE.value:
        victim = me.enemy if me.order_target == NOBODY else me.order_target
        other = world.fighters[victim]
        weapon = Attack.MELEE if me.order_attack == Attack.MELEE.value else Attack.RANGED
        if other.health > 0.0 and in_view(world, me, other):
            strike(world, index, victim, weapon, math.sqrt(gap_squared(me, other)))


act = switch([entry.act for entry in BEHAVIOURS.values()])
BERSERK, HEAL, CHASE = (list(BEHAVIOURS).index(name) for name in ("berserk", "heal", "chase"))
NO_BEHAVIOUR = -1
