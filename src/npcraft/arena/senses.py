"""Whom a fighter attends to."""

import math

from npcraft.arena.world import NOBODY, THREATS, World
from npcraft.jit import Record, inlined, kernel
from npcraft.nav.sight import can_see


@inlined
def gap_squared(a: Record, b: Record) -> float:
    return float((a.x - b.x) ** 2 + (a.y - b.y) ** 2)


@inlined
def _remoteness(me: Record, other: Record) -> float:
    """The squared gap, never equal for two fighters, and infinite for the dead."""
    return gap_squared(me, other) + other.tie_break if other.health > 0.0 else math.inf


@kernel
def _in_cone(me: Record, other: Record) -> bool:
    """It faces the way that it last moved. Until it has, it senses only all round."""
    gap = math.sqrt(gap_squared(me, other))
    ahead = (other.x - me.x) * me.facing_x + (other.y - me.y) * me.facing_y
    has_moved = me.facing_x != 0.0 or me.facing_y != 0.0
    return bool(gap <= me.view_radius or (has_moved and ahead >= me.view_cosine * gap))


@inlined
def in_view(world: World, me: Record, other: Record) -> bool:
    if gap_squared(me, other) > me.sight**2:
        return False
    if me.has_cone and not _in_cone(me, other):
        return False
    return can_see(world.terrain, me.x, me.y, other.x, other.y)


@inlined
def enemy_index(team: Record, number: int) -> int:
    """Count through the fighters as if one's own team were not in the list."""
    return int(number if number < team.first else number + team.end - team.first)


@inlined
def enemy_count(world: World, team: Record) -> int:
    return int(len(world.fighters) - (team.end - team.first))


@inlined
def look(world: World, me: Record, look_around: bool) -> None:
    """Keep watching the same enemy until it is lost, or it is time to look around."""
    if not look_around:
        enemy = world.fighters[me.enemy]
        if enemy.health > 0.0:
            seen = in_view(world, me, enemy)
            if seen or not me.sees_enemy:
                me.sees_enemy, me.enemy_distance = seen, math.sqrt(gap_squared(me, enemy))
                return
    _choose_enemy(world, me)


@kernel
def _choose_enemy(world: World, me: Record) -> None:
    """The nearest enemy in view or, with none in view, the nearest of all."""
    team, chosen, least = world.teams[me.team], NOBODY, math.inf
    for number in range(enemy_count(world, team)):
        other = world.fighters[enemy_index(team, number)]
        gap = _remoteness(me, other)
        if gap < least:
            chosen, least = enemy_index(team, number), gap
    if chosen == NOBODY:
        me.sees_enemy = False
        return
    me.sees_enemy = in_view(world, me, world.fighters[chosen])
    if not me.sees_enemy and least <= me.sight**2:
        hidden, limit = chosen, me.sight**2
        for number in range(enemy_count(world, team)):
            index = enemy_index(team, number)
            other = world.fighters[index]
            gap = _remoteness(me, other)
            if gap <= limit and index != hidden and in_view(world, me, other):
                chosen, least, limit, me.sees_enemy = index, gap, gap, True
    me.enemy, me.enemy_distance = chosen, math.sqrt(gap_squared(me, world.fighters[chosen]))


@kernel
def weakest_in_view(world: World, me: Record) -> int:
    """The enemy in view with the least health, the nearer on a tie; else the watched enemy."""
    team, chosen = world.teams[me.team], int(me.enemy)
    for number in range(enemy_count(world, team) if me.sees_enemy else 0):
        other, best = world.fighters[enemy_index(team, number)], world.fighters[chosen]
        weaker = (other.health, _remoteness(me, other)) < (best.health, _remoteness(me, best))
        if other.health > 0.0 and weaker and in_view(world, me, other):
            chosen = enemy_index(team, number)
    return chosen


@kernel
def list_threats(world: World, me: Record) -> int:
    """Write the watched enemy's place, and the nearest others within sight range, as threats."""
    team, threats, enemy = world.teams[me.team], world.threats, world.fighters[me.enemy]
    threats[0, 0], threats[0, 1] = enemy.x, enemy.y
    beyond = 0.0
    for count in range(1, THREATS):
        least = math.inf
        for number in range(enemy_count(world, team)):
            index = enemy_index(team, number)
            other = world.fighters[index]
            gap = _remoteness(me, other)
            if beyond < gap < least and index != me.enemy:
                threats[count, 0], threats[count, 1], least = other.x, other.y, gap
        if least > me.sight**2:
            return count
        beyond = least
    return THREATS
