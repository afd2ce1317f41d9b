"""Battles as rows of facts and the behaviours that were chosen on them."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from npcraft.arena.behaviours import BEHAVIOURS, NO_BEHAVIOUR
from npcraft.arena.facts import FACT_NAMES, NOBODY_SURVEYED, read_fact
from npcraft.arena.linking import link
from npcraft.arena.rules import is_over, set_up, step, think, wake
from npcraft.arena.scenario import Scenario
from npcraft.arena.world import World
from npcraft.brains.brain import Brain
from npcraft.chance import SEEDS
from npcraft.jit import Array, by_reference, call_entry, entry, entry_address, kernel

CHOICES = [*BEHAVIOURS, "none"]  # what the numbers in `previous` and `behaviour` stand for

_ROWS_A_CHUNK = 100_000
_BATTLE, _CHARACTER, _PREVIOUS, _CHOSEN = range(4)


class Rows(NamedTuple):
    """Column by column."""

    numbers: Array  # battle, character, previous, chosen
    facts: Array


def record_battles(
    scenario: Scenario,
    brains: Sequence[Brain],
    seeds: Array,
    facts: Sequence[str],
    *,
    teacher: Brain | None,
    workers: int,
) -> Iterator[Rows]:
    """The teams that have the first brain, in the order of the battles.

    With a `teacher`, each row has what that would have chosen, as it watches over their shoulder.
    """
    linked = list(dict.fromkeys([*brains, *([teacher] if teacher else [])]))
    minds = np.array([linked.index(brain) for brain in brains])
    wanted = np.array([FACT_NAMES.index(name) for name in facts], np.int64)
    idle = deque(scenario.new_world(link(linked, list(scenario.zones))) for _ in range(workers))
    longest = int(idle[0].status[0]["step_limit"]) * len(scenario.roster)
    thinker = entry_address(_think, idle[0], 0) if teacher else 0
    each = max(1, 4 * _ROWS_A_CHUNK // longest)

    def work(first: int) -> Rows:
        world, room = idle.pop(), each * longest
        shadow = world._replace(memories=world.memories.copy())
        rows = Rows(np.empty((4, room), np.int32), np.empty((len(wanted), room), np.float32))
        own, tutor = seeds[first : first + each] % SEEDS, linked.index(teacher) if teacher else -1
        count = _play(
            world, shadow, scenario.roster, minds, tutor, thinker, own, first, wanted, rows
        )
        idle.append(world)
        return Rows(rows.numbers[:, :count].copy(), rows.facts[:, :count].copy())

    yield work(0)  # compiles here, where Ctrl-C is heard
    with ThreadPoolExecutor(workers) as pool:
        waiting: deque[Future[Rows]] = deque()
        for first in range(each, len(seeds), each):
            waiting.append(pool.submit(work, first))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        yield from (task.result() for task in waiting)


@entry
def _play(
    bundle: World,
    shadow_bundle: World,
    roster: Array,
    minds: Array,
    teacher: int,
    thinker: int,
    seeds: Array,
    first: int,
    wanted: Array,
    table: Rows,
) -> int:
    world, shadow, rows, count = (
        by_reference(bundle),
        by_reference(shadow_bundle),
        by_reference(table),
        0,
    )
    for battle in range(len(seeds)):
        set_up(world, roster, seeds[battle])
        for index in range(len(roster)):
            if teacher >= 0:
                wake(shadow, index, teacher, seeds[battle])
            wake(world, index, minds[roster[index].team], seeds[battle])
        while not is_over(world):
            start = count
            for index in range(len(roster)):
                me = world.fighters[index]
                if me.health > 0.0 and minds[me.team] == minds[0]:
                    _note(world, index, first + battle, wanted, rows, count)
                    if teacher >= 0:
                        rows.numbers[_CHOSEN, count] = _advice(shadow, index, teacher, thinker)
                    count += 1
            step(world)
            for row in range(start, count if teacher < 0 else 0):
                rows.numbers[_CHOSEN, row] = world.fighters[rows.numbers[_CHARACTER, row]].behaviour
    return count


@kernel
def _note(world: World, index: int, battle: int, wanted: Array, rows: Rows, row: int) -> None:
    previous, world.status[0].surveyed = world.fighters[index].behaviour, NOBODY_SURVEYED
    rows.numbers[_BATTLE, row], rows.numbers[_CHARACTER, row] = battle, index
    rows.numbers[_PREVIOUS, row] = (
        world.behaviour_steps.shape[1] if previous == NO_BEHAVIOUR else previous
    )
    for column in range(len(wanted)):
        rows.facts[column, row] = read_fact(wanted[column], world, index)


@kernel
def _advice(shadow: World, index: int, teacher: int, thinker: int) -> int:
    """Let the teacher think in the fighter's place, and put back what that changes."""
    me = shadow.fighters[index]
    mind, events, behaviour, me.mind = me.mind, me.events, me.behaviour, teacher
    call_entry(thinker, (shadow, index))
    advice, me.mind, me.events, me.behaviour = me.behaviour, mind, events, behaviour
    return int(advice)


@entry
def _think(world: World, index: int) -> None:
    """Apart, so that it is compiled only for those who use a teacher."""
    think(world, index)
