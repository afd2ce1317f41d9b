"""Many battles that take a step together, with the first team led from outside."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from npcraft.arena.behaviours import BEHAVIOURS
from npcraft.arena.facts import FACT_NAMES, NOBODY_SURVEYED, read_fact
from npcraft.arena.linking import link
from npcraft.arena.rules import is_over, set_up, step, wake
from npcraft.arena.scenario import Scenario
from npcraft.arena.world import NO_MIND, World
from npcraft.brains.brain import Brain
from npcraft.chance import branch
from npcraft.errors import InputError, unknown, whole_number
from npcraft.jit import Array, bound, by_reference, entry, kernel, merged
from npcraft.motion.bodies import Crowd

RUNNING, WON, LOST, DRAWN, TIMED_OUT = range(5)

_FIRST_SHARED = World._fields.index("crowd") + 1


class States(NamedTuple):
    """The parts of a `World` that each battle has to itself. The first index is the battle."""

    status: Array
    fighters: Array
    teams: Array
    memories: Array
    dice: Array
    routes: Array
    order: Array


class Desk(NamedTuple):
    """What goes in and comes out. The first index is the battle."""

    actions: Array
    observations: Array
    rewards: Array
    endings: Array
    alive: Array
    seeds: Array  # of each one's next battle
    behaviours: Array  # that the actions stand for
    facts: Array
    minds: Array  # of each team, or NO_MIND


class ParallelBattles:
    """`opponent` leads the other teams; without one, every character is led from outside."""

    def __init__(
        self,
        scenario: Scenario,
        opponent: Brain | None,
        count: int,
        facts: Sequence[str],
        behaviours: Sequence[str],
    ) -> None:
        for what, names, known in (
            ("fact", facts, FACT_NAMES),
            ("behaviour", behaviours, BEHAVIOURS),
        ):
            for name in (name for name in names if name not in known):
                raise InputError(unknown(what, name, known))
        self._scenario, count = scenario, whole_number("num_envs", count, 1, 100_000)
        stand_in = opponent or Brain("game: arena\nstates: {idle: }")
        self._world = world = scenario.new_world(link([stand_in], list(scenario.zones)))
        own: tuple[Any, ...] = (*world[: _FIRST_SHARED - 1], world.crowd.order)
        self._states = States(*(np.repeat(array[np.newaxis], count, 0) for array in own))
        self.led = scenario.sizes[0] if opponent else len(scenario.roster)
        self.desk = Desk(
            actions=np.zeros((count, self.led), np.int64),
            observations=np.zeros((count, self.led, len(facts)), np.float32),
            rewards=np.zeros((count, len(scenario.teams))),
            endings=np.zeros(count, np.int64),
            alive=np.zeros((count, self.led), bool),
            seeds=np.zeros(count, np.int64),
            behaviours=np.array([list(BEHAVIOURS).index(name) for name in behaviours], np.int64),
            facts=np.array([FACT_NAMES.index(name) for name in facts], np.int64),
            minds=np.array([0 if opponent and n else NO_MIND for n in range(len(scenario.teams))]),
        )
        self._has_begun = False

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_advance"}

    @cached_property
    def _advance(self) -> Callable[[], None]:
        return bound(_advance, self._world, self._scenario.roster, self._states, self.desk, like=())

    def reset(self, seeds: Array) -> None:
        self.desk.seeds[:], self.desk.endings[:], self._has_begun = seeds, DRAWN, True
        self._advance()

    def step(self, actions: Array) -> None:
        """A battle that had ended starts again, and takes no action."""
        actions, choices = np.asarray(actions), len(self.desk.behaviours)
        if not self._has_begun:
            raise InputError("call reset() before step()")
        fits = actions.shape == self.desk.actions.shape and actions.dtype.kind in "iu"
        if not fits or actions.min() < 0 or actions.max() >= choices:
            shape = self.desk.actions.shape
            raise InputError(f"actions must be whole numbers below {choices}, of shape {shape}")
        self.desk.actions[:] = actions
        self._advance()


@entry
def _advance(shared: World, roster: Array, states: States, papers: Desk) -> None:
    desk = by_reference(papers)
    for battle in range(len(desk.endings)):
        world = by_reference(_world_of(shared, states, battle))
        desk.rewards[battle, :] = 0.0
        if desk.endings[battle] != RUNNING:
            _begin(world, roster, desk, battle)
        else:
            _take_step(world, desk, battle)
        for index in range(desk.alive.shape[1]):
            desk.alive[battle, index] = alive = world.fighters[index].health > 0.0
            world.status[0].surveyed = NOBODY_SURVEYED
            for column in range(len(desk.facts)):
                value = read_fact(desk.facts[column], world, index) if alive else 0.0
                desk.observations[battle, index, column] = value


@merged
def _world_of(shared: World, states: States, battle: int) -> World:
    return World(
        states.status[battle],
        states.fighters[battle],
        states.teams[battle],
        states.memories[battle],
        states.dice[battle],
        states.routes[battle],
        Crowd(states.fighters[battle], states.order[battle], shared.crowd.limits),
        *shared[_FIRST_SHARED:],  # type: ignore[arg-type]
    )


@kernel
def _begin(world: World, roster: Array, desk: Desk, battle: int) -> None:
    seed, desk.seeds[battle] = desk.seeds[battle], branch(desk.seeds[battle], 9)
    set_up(world, roster, seed)
    for index in range(len(roster)):
        world.fighters[index].mind = NO_MIND
        if desk.minds[roster[index].team] != NO_MIND:
            wake(world, index, desk.minds[roster[index].team], seed)
    desk.endings[battle] = RUNNING


@merged
def _take_step(world: World, desk: Desk, battle: int) -> None:
    """A team's reward is the health that it took less what it lost, in whole teams' worth."""
    for index in range(desk.actions.shape[1]):
        me, behaviour = world.fighters[index], desk.behaviours[desk.actions[battle, index]]
        me.restarted, me.behaviour = behaviour != me.behaviour, behaviour
        me.first_argument = me.second_argument = np.nan
    for number, team in enumerate(world.teams):
        desk.rewards[battle, number] = team.taken - team.dealt
    step(world)
    alone = world.status[0].teams_alive < 2
    for number, team in enumerate(world.teams):
        gain = (desk.rewards[battle, number] + team.dealt - team.taken) / team.full_health
        desk.rewards[battle, number] = gain + alone * (
            world.status[0].teams_alive if team.alive else -world.status[0].teams_alive
        )
    if alone:
        desk.endings[battle] = (
            WON if world.teams[0].alive else LOST if world.status[0].teams_alive else DRAWN
        )
    elif is_over(world):
        desk.endings[battle] = TIMED_OUT
