"""The doors from Python into the rules."""

from typing import NamedTuple

import numpy as np

from npcraft.arena.facts import NOBODY_SURVEYED, read_fact
from npcraft.arena.gear import equip
from npcraft.arena.rules import is_over, set_up, step, wake
from npcraft.arena.world import World
from npcraft.jit import Array, by_reference, entry, kernel

TALLY = np.dtype(
    [(name, "f8") for name in ("health", "dealt", "taken", "full_health")]
    + [(name, "i8") for name in ("alive", "size", "kills", "steps", "agent_steps")]
)


class Fixtures(NamedTuple):
    """Battles to play, and room for their results. The first index is the battle."""

    seeds: Array
    minds: Array  # the brain of each team
    candidates: Array  # the row of `vectors` that brain 0 plays with
    vectors: Array
    registers: Array  # where a vector goes in brain 0's memory
    tallies: Array  # for each team
    behaviour_steps: Array  # by team and behaviour


@entry
def play(bundle: World, roster: Array, batch: Fixtures, first: int, end: int) -> None:
    """Play some fixtures to their ends, unless another thread sets `cancelled`."""
    world, fixtures = by_reference(bundle), by_reference(batch)
    for battle in range(first, end):
        vector = fixtures.vectors[fixtures.candidates[battle]]
        for gene in range(len(vector)):
            world.minds.templates[0, fixtures.registers[gene]] = vector[gene]
        set_up(world, roster, fixtures.seeds[battle])
        for index in range(len(roster)):
            wake(world, index, fixtures.minds[battle, roster[index].team], fixtures.seeds[battle])
        while not is_over(world):
            if world.status[0].cancelled:
                return
            step(world)
        _tally(world, fixtures, battle)


@kernel
def _tally(world: World, fixtures: Fixtures, battle: int) -> None:
    for number in range(len(world.teams)):
        team, tally = world.teams[number], fixtures.tallies[battle, number]
        tally.alive, tally.size, tally.kills, tally.health = team.alive, team.size, team.kills, 0.0
        tally.dealt, tally.taken, tally.full_health = team.dealt, team.taken, team.full_health
        tally.steps, tally.agent_steps = world.status[0].step, world.status[0].agent_steps
        for index in range(team.first, team.end):
            tally.health += world.fighters[index].health
        for behaviour in range(world.behaviour_steps.shape[1]):
            steps = world.behaviour_steps[number, behaviour]
            fixtures.behaviour_steps[battle, number, behaviour] = steps


@entry
def begin_battle(world: World, roster: Array, seed: int) -> None:
    set_up(by_reference(world), roster, seed)


@entry
def wake_fighter(world: World, index: int, mind: int, seed: int) -> None:
    wake(by_reference(world), index, mind, seed)


@entry
def equip_fighter(world: World, index: int, weapon: int, armour: int) -> None:
    equip(world.weapons, world.armours, world.fighters[index], weapon, armour)


@entry
def take_step(world: World) -> None:
    step(by_reference(world))


@entry
def read_facts(bundle: World, first: int, values: Array) -> None:
    """A row for each fighter from `first` on."""
    world = by_reference(bundle)
    world.status[0].surveyed = NOBODY_SURVEYED
    for row in range(len(values)):
        for fact in range(values.shape[1]):
            values[row, fact] = read_fact(fact, world, first + row)
