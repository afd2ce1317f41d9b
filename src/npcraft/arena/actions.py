"""The parts that behaviours are made of: walking, attacking and telling the brain."""

import math

from npcraft.arena.world import Attack, Event, World
from npcraft.chance import draw
from npcraft.jit import Record, inlined, kernel
from npcraft.nav.search import find_path, read_path
from npcraft.nav.sight import can_see
from npcraft.nav.terrain import cell_at, corner_of

INSTANT = 1e-9  # times this close are equal, so a cooldown of whole steps lasts exactly that

# A route is kept until its goal has moved by this share of the distance left, or this many cells.
_DRIFT_SHARE = 0.4
_DRIFT_CELLS = 2.0


@inlined
def tell(me: Record, event: Event) -> None:
    me.events |= 1 << event.value


@inlined
def finish(me: Record, outcome: Event, detail: Event) -> None:
    """End the behaviour, once. The fighter carries on with it until its brain chooses again."""
    if not me.finished:
        me.finished = True
        tell(me, Event.DONE)
        tell(me, outcome)
        tell(me, detail)


@inlined
def head_for(world: World, me: Record, x: float, y: float, pace: float) -> None:
    """Want to step towards a point, at a share of full speed; away from it for a negative share."""
    dx, dy = x - me.x, y - me.y
    distance = math.sqrt(dx * dx + dy * dy)
    if distance > 0.0:
        share = min(pace * me.speed * world.status[0].dt / distance, 1.0)
        me.move_x, me.move_y = dx * share, dy * share


@kernel
def walk_to(world: World, index: int, x: float, y: float) -> None:
    """Step along a way round the walls, planning one if the goal has moved too far."""
    me = world.fighters[index]
    drift = (x - me.goal_x) ** 2 + (y - me.goal_y) ** 2
    allowed = max(_DRIFT_CELLS**2, _DRIFT_SHARE**2 * ((x - me.x) ** 2 + (y - me.y) ** 2))
    if drift > allowed or not follow_route(world, index):
        start, goal = cell_at(world.terrain, me.x, me.y), cell_at(world.terrain, x, y)
        if find_path(world.terrain, world.frontier, start, goal, world.status[0].salt):
            adopt_route(world, index, goal)
            if not follow_route(world, index):
                head_for(world, me, x, y, 1.0)


@kernel
def adopt_route(world: World, index: int, goal: int) -> None:
    """Take the result of the latest search as the way to go."""
    me = world.fighters[index]
    me.route_next, me.route_length = 0, read_path(world.frontier, goal, world.routes[index])
    me.goal_x, me.goal_y = centre_of(world, goal)


@inlined
def centre_of(world: World, cell: int) -> tuple[float, float]:
    x, y = corner_of(world.terrain, cell)
    return x + 0.5, y + 0.5


@kernel
def follow_route(world: World, index: int) -> bool:
    """Head for the farthest turning point in view. False if the route is used up or lost."""
    me, route, advanced = world.fighters[index], world.routes[index], False
    while me.route_next + 1 < me.route_length:
        x, y = centre_of(world, route[me.route_next + 1])
        if not can_see(world.terrain, me.x, me.y, x, y):
            break
        me.route_next += 1
        advanced = True
    if me.route_next >= me.route_length:
        return False
    is_last = me.route_next + 1 == me.route_length
    if is_last and route[me.route_next] == cell_at(world.terrain, me.x, me.y):
        return False
    x, y = centre_of(world, route[me.route_next])
    if not advanced and not can_see(world.terrain, me.x, me.y, x, y):
        return False
    head_for(world, me, x, y, 1.0)
    return True


@inlined
def approach(world: World, index: int, other: Record, seen: bool) -> None:
    me = world.fighters[index]
    if seen:
        me.route_length = 0
        head_for(world, me, other.x, other.y, 1.0)
    else:
        walk_to(world, index, other.x, other.y)


@inlined
def strike(world: World, index: int, victim: int, weapon: Attack, distance: float) -> None:
    """Attack an enemy that is in view, if it is in range. Both weapons share one cooldown."""
    me, now, melee = world.fighters[index], world.status[0].now, weapon == Attack.MELEE
    if me.ready_at > now or distance > (me.melee_range if melee else me.ranged_range):
        return
    me.ready_at = now + (me.melee_cooldown if melee else me.ranged_cooldown) - INSTANT
    me.attack, me.victim = weapon.value, victim
    me.landed = draw(world.dice[index]) < (me.melee_accuracy if melee else me.ranged_accuracy)
    if me.landed:
        other, damage = world.fighters[victim], me.melee_damage if melee else me.ranged_damage
        other.damage += damage * world.armours[other.armour, me.damage_type]
        other.hit_by = me.team
