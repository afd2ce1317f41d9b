"""The start of a battle, and one step of it.

A step has phases, and in each a fighter reads only what earlier phases wrote about the others.
That is why neither a side nor a place in the list is an advantage.
"""

import math

from npcraft.arena.actions import INSTANT, centre_of, finish, tell
from npcraft.arena.behaviours import NO_BEHAVIOUR, act, obey
from npcraft.arena.facts import NOBODY_SURVEYED, read_fact
from npcraft.arena.gear import draw_from, equip
from npcraft.arena.senses import look
from npcraft.arena.teams import appoint, give_orders
from npcraft.arena.world import ABSENT, NO_MIND, ORDER, Attack, Event, World
from npcraft.brains.instructions import CALL, DT, STARTED
from npcraft.brains.interpreter import awaken, run, send
from npcraft.chance import branch, draw, sow
from npcraft.jit import Array, Record, call_entry, entry, inlined, kernel, merged
from npcraft.motion.bodies import MOST_RADIUS, move_bodies
from npcraft.nav.sight import can_see
from npcraft.nav.terrain import cell_at


@kernel
def set_up(world: World, roster: Array, seed: int) -> None:
    """Start a battle from the fighters in `roster`, whose brains are yet to be woken."""
    status, count = world.status[0], len(roster)
    status.step, status.now, status.agent_steps = 0, 0.0, 0
    status.grenades, status.has_leaders = 0, False
    status.alive, status.teams_alive, status.salt = 0, len(world.teams), branch(seed, 1)
    world.behaviour_steps[:] = 0
    for team in world.teams:
        team.size = team.alive = team.kills = team.order = 0
        team.mind, team.dealt, team.taken, team.full_health = NO_MIND, 0.0, 0.0, 0.0
    order, dice = world.crowd.order, world.dice[count]
    spawns = world.presets[branch(seed, 7) % len(world.presets)]
    sow(dice, branch(seed, 2))
    for index in range(count):
        world.fighters[index] = roster[index]
        me, team = world.fighters[index], world.teams[roster[index].team]
        sow(world.dice[index], branch(seed, 3) + index)
        if spawns[index] == ABSENT:
            me.health = 0.0
            continue
        team.size, team.alive, team.full_health = (
            team.size + 1,
            team.alive + 1,
            team.full_health + me.health,
        )
        other = int(draw(dice) * (status.alive + 1))
        order[status.alive] = order[other]
        order[other], status.alive = index, status.alive + 1
    for index in order[: status.alive]:
        me = world.fighters[index]
        _place(world, me, world.spawns[spawns[index]], dice)
        weapon, armour = draw_from(me.weapon_choices, dice), draw_from(me.armour_choices, dice)
        equip(world.weapons, world.armours, me, weapon, armour)
    for index in order[: status.alive]:
        me = world.fighters[index]
        world.taken[cell_at(world.terrain, me.x, me.y)] = False
        look(world, me, True)


@kernel
def _place(world: World, me: Record, spawn: Record, dice: Array) -> None:
    """A free cell of its spawn. Tiny random differences settle what list order otherwise would."""
    me.tie_break = 1e-9 * draw(dice)
    me.radius += 1e-7 * draw(dice)  # or all who lean on one wall would stand exactly in line
    while True:
        cell = world.spawn_cells[spawn.first + int(draw(dice) * (spawn.end - spawn.first))]
        if not world.taken[cell]:
            break
    world.taken[cell] = True
    me.home_x, me.home_y = x, y = centre_of(world, cell)
    me.x = x + (2 * draw(dice) - 1) * (0.5 - MOST_RADIUS) * 0.9
    me.y = y + (2 * draw(dice) - 1) * (0.5 - MOST_RADIUS) * 0.9


@kernel
def wake(world: World, index: int, mind: int, seed: int) -> None:
    """Give a fighter a fresh start with one of the linked brains."""
    me, minds, memory = world.fighters[index], world.minds, world.memories[index]
    leader, mind = mind, mind if minds.members[mind] == NO_MIND else minds.members[mind]
    if leader != mind and world.teams[me.team].mind != leader:
        appoint(world, me.team, leader, seed)
    me.mind, me.events = mind, 0
    for register in range(minds.sizes[mind]):
        memory[register] = minds.templates[mind, register]
    for gene in minds.member_genes[leader, : minds.member_gene_counts[leader]]:
        memory[gene[1]] = minds.templates[leader, gene[0]]
    redrawn = minds.redrawn[mind, : minds.redrawn_counts[mind]]
    awaken(memory, redrawn, branch(seed, 4) + me.team, branch(seed, 5) + index)
    memory[DT] = world.status[0].dt


@inlined
def is_over(world: World) -> bool:
    status = world.status[0]
    return bool(status.teams_alive < 2 or status.step >= status.step_limit)


@inlined
def step(world: World) -> None:
    call_entry(world.step_address, (world,))


@entry
def compiled_step(world: World) -> None:
    status, order = world.status[0], world.crowd.order
    status.agent_steps += status.alive
    if status.has_leaders and status.step % status.look_interval == 0:
        give_orders(world)
    for place in range(status.alive):
        think(world, order[place])
        _act(world, order[place])
    for _ in range(status.substeps):
        move_bodies(world.terrain, world.crowd, status.alive, status.widest)
    status.step += 1
    status.now = status.step * status.dt
    if status.grenades:
        _burst_grenades(world)
    deaths = _settle(world)
    look_around = status.step % status.look_interval == 0
    for place in range(status.alive):
        me = world.fighters[order[place]]
        _hear_news(world.teams[me.team], me, deaths)
        look(world, me, look_around)
    for team in range(len(world.teams)):
        world.teams[team].seeking_cover = world.teams[team].deaths = 0


@inlined
def think(world: World, index: int) -> None:
    me, minds, memory = world.fighters[index], world.minds, world.memories[index]
    events, me.events = me.events, 0
    if me.mind == NO_MIND:
        return
    world.status[0].surveyed = NOBODY_SURVEYED
    for sense in range(minds.sense_counts[me.mind]):
        fact, register = minds.senses[me.mind, sense, 0], minds.senses[me.mind, sense, 1]
        memory[register] = read_fact(fact, world, index)
    if minds.rare_counts[me.mind]:
        _read_rare_facts(world, me, memory)
    event = 0
    while events:
        if events & 1 and minds.hearing[me.mind, event]:
            send(memory, minds.hearing[me.mind, event])
        events, event = events >> 1, event + 1
    run(minds.code, memory, minds.starts[me.mind])
    call = minds.calls[me.mind, int(memory[CALL])]
    me.behaviour, me.restarted = call.behaviour, memory[STARTED] != 0.0
    me.first_argument = _argument(world, me, memory, call.first, call.first_is_text)
    me.second_argument = _argument(world, me, memory, call.second, call.second_is_text)


@kernel
def _read_rare_facts(world: World, me: Record, memory: Array) -> None:
    """Those whose meaning depends on the brain or the scenario."""
    for sense in world.minds.rare_senses[me.mind, : world.minds.rare_counts[me.mind]]:
        if sense[1] == ORDER:
            memory[sense[0]] = world.minds.order_texts[me.mind, world.teams[me.team].order]
        else:
            memory[sense[0]] = world.areas[cell_at(world.terrain, me.x, me.y)] >> sense[1] & 1


@kernel
def _burst_grenades(world: World) -> None:
    """One hurts every enemy of its thrower that it can reach, also after the thrower has died."""
    for thrower in world.fighters:
        if thrower.grenade_flying and thrower.grenade_lands_at <= world.status[0].now:
            thrower.grenade_flying, x, y = False, thrower.grenade_x, thrower.grenade_y
            world.status[0].grenades -= 1
            for other in world.fighters:
                near = (other.x - x) ** 2 + (other.y - y) ** 2 <= thrower.grenade_blast**2
                if (
                    near
                    and other.team != thrower.team
                    and can_see(world.terrain, x, y, other.x, other.y)
                ):
                    other.damage, other.hit_by = other.damage + thrower.grenade_damage, thrower.team


@inlined
def _argument(world: World, me: Record, memory: Array, register: int, is_text: bool) -> float:
    if register == 0:
        return math.nan
    return float(world.minds.texts[me.mind, int(memory[register])] if is_text else memory[register])


@merged
def _act(world: World, index: int) -> None:
    me, status = world.fighters[index], world.status[0]
    me.move_x = me.move_y = 0.0
    me.attack = Attack.NONE.value
    if me.restarted:
        me.finished = me.has_goal = False
    if me.behaviour != NO_BEHAVIOUR:
        world.behaviour_steps[me.team, me.behaviour] += 1
        act(me.behaviour, world, index)
    else:
        obey(world, index)
    me.restarted = False
    if me.has_cone and (me.move_x != 0.0 or me.move_y != 0.0):
        stride = math.sqrt(me.move_x**2 + me.move_y**2)
        me.facing_x, me.facing_y = me.move_x / stride, me.move_y / stride
    if status.now < me.stunned_until:
        me.move_x = me.move_y = 0.0
    elif status.substeps > 1:
        me.move_x /= status.substeps
        me.move_y /= status.substeps


@inlined
def _settle(world: World) -> int:
    """Apply all damage and healing at once, and take the dead away. Returns how many died."""
    status, order, survivors = world.status[0], world.crowd.order, 0
    for place in range(status.alive):
        me = world.fighters[order[place]]
        me.shown_behaviour = me.behaviour
        if me.damage > 0.0:
            lost = min(me.damage, me.health)
            world.teams[me.team].taken += lost
            world.teams[me.hit_by].dealt += lost
            _suffer(me, status.now)
        elif me.healing > 0.0:
            me.health = min(me.health + me.healing, me.max_health)
            if me.health == me.max_health:
                finish(me, Event.SUCCEEDED, Event.HEAL_DONE)
        me.damage, me.healing, me.healing_now = 0.0, 0.0, False
        if me.health > 0.0:
            order[survivors] = order[place]
            survivors += 1
        else:
            team = world.teams[me.team]
            team.alive, team.deaths = team.alive - 1, team.deaths + 1
            status.teams_alive -= team.alive == 0
            world.teams[me.hit_by].kills += 1
    deaths, status.alive = status.alive - survivors, survivors
    return int(deaths)


@inlined
def _suffer(me: Record, now: float) -> None:
    me.health, me.hit_at = (me.health - me.damage if me.health - me.damage > 1e-9 else 0.0), now
    tell(me, Event.HIT)
    if me.healing_now:
        me.heal_from = now + me.heal_delay - INSTANT
        me.stunned_until = now + me.heal_stun - INSTANT
        me.ready_at = max(me.ready_at, me.stunned_until)
        finish(me, Event.FAILED, Event.HEAL_INTERRUPTED)


@inlined
def _hear_news(team: Record, me: Record, deaths: int) -> None:
    if team.seeking_cover > me.seeks_cover:
        tell(me, Event.ALLY_SEEKS_COVER)
    me.seeks_cover = False
    if team.deaths:
        tell(me, Event.ALLY_DIED)
    if deaths > team.deaths:
        tell(me, Event.ENEMY_DIED)
