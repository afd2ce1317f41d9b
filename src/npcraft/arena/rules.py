"""The start of a battle, and one step of it.

A step has phases, and in each a fighter reads only what earlier phases wrote about the others.
That is why neither a side nor a place in the list is an advantage.
"""

import math

from npcraft.arena.actions import INSTANT, centre_of, finish, tell
from npcraft.arena.behaviours import NO_BEHAVIOUR, act, obey
from npcraft.arena.facts import read_fact
from npcraft.arena.senses import look
from npcraft.arena.world import NO_MIND, Attack, Event, World
from npcraft.brains.instructions import CALL, DT, STARTED
from npcraft.brains.interpreter import awaken, run, send
from npcraft.chance import branch, draw, sow
from npcraft.jit import Array, Record, inlined, kernel
from npcraft.motion.bodies import MOST_RADIUS, move_bodies
from npcraft.nav.terrain import cell_at


@kernel
def set_up(world: World, roster: Array, seed: int) -> None:
    """Start a battle from the fighters in `roster`, whose brains are yet to be woken."""
    status, count = world.status[0], len(roster)
    status.step, status.now, status.agent_steps = 0, 0.0, 0
    status.alive, status.teams_alive, status.salt = count, len(world.teams), branch(seed, 1)
    for team in range(len(world.teams)):
        world.teams[team].alive = world.teams[team].end - world.teams[team].first
        for behaviour in range(world.behaviour_steps.shape[1]):
            world.behaviour_steps[team, behaviour] = 0
    order, dice = world.crowd.order, world.dice[count]
    sow(dice, branch(seed, 2))
    for index in range(count):
        world.fighters[index] = roster[index]
        sow(world.dice[index], branch(seed, 3) + index)
        other = int(draw(dice) * (index + 1))
        order[index] = order[other]
        order[other] = index
    for index in order:
        _place(world, world.fighters[index], dice)
    for index in order:
        me = world.fighters[index]
        world.taken[cell_at(world.terrain, me.x, me.y)] = False
        look(world, me, True)


@kernel
def _place(world: World, me: Record, dice: Array) -> None:
    """A free cell of its zone. Tiny random differences settle what list order otherwise would."""
    me.tie_break = 1e-9 * draw(dice)
    me.radius += 1e-7 * draw(dice)  # or all who lean on one wall would stand exactly in line
    zone = world.zones[me.zone]
    while True:
        cell = world.zone_cells[zone.first + int(draw(dice) * (zone.end - zone.first))]
        if not world.taken[cell]:
            break
    world.taken[cell] = True
    x, y = centre_of(world, cell)
    me.x = x + (2 * draw(dice) - 1) * (0.5 - MOST_RADIUS) * 0.9
    me.y = y + (2 * draw(dice) - 1) * (0.5 - MOST_RADIUS) * 0.9


@kernel
def wake(world: World, index: int, mind: int, seed: int) -> None:
    """Give a fighter a fresh start with one of the linked brains."""
    me, minds, memory = world.fighters[index], world.minds, world.memories[index]
    me.mind, me.events = mind, 0
    for register in range(len(memory)):
        memory[register] = minds.templates[mind, register]
    redrawn = minds.redrawn[mind, : minds.redrawn_counts[mind]]
    awaken(memory, redrawn, branch(seed, 4) + me.team, branch(seed, 5) + index)
    memory[DT] = world.status[0].dt


@inlined
def is_over(world: World) -> bool:
    status = world.status[0]
    return bool(status.teams_alive < 2 or status.step >= status.step_limit)


@kernel
def step(world: World) -> None:
    status, order = world.status[0], world.crowd.order
    status.agent_steps += status.alive
    for place in range(status.alive):
        _think(world, order[place])
        _act(world, order[place])
    for _ in range(status.substeps):
        move_bodies(world.terrain, world.crowd, status.alive, status.widest)
    status.step += 1
    status.now = status.step * status.dt
    deaths = _settle(world)
    look_around = status.step % status.look_interval == 0
    for place in range(status.alive):
        me = world.fighters[order[place]]
        _hear_news(world.teams[me.team], me, deaths)
        look(world, me, look_around)
    for team in range(len(world.teams)):
        world.teams[team].seeking_cover = world.teams[team].deaths = 0


@inlined
def _think(world: World, index: int) -> None:
    me, minds, memory = world.fighters[index], world.minds, world.memories[index]
    events, me.events = me.events, 0
    if me.mind == NO_MIND:
        return
    for sense in range(minds.sense_counts[me.mind]):
        fact, register = minds.senses[me.mind, sense, 0], minds.senses[me.mind, sense, 1]
        memory[register] = read_fact(fact, world, index)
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


@inlined
def _argument(world: World, me: Record, memory: Array, register: int, is_text: bool) -> float:
    if register == 0:
        return math.nan
    return float(world.minds.texts[me.mind, int(memory[register])] if is_text else memory[register])


@inlined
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
