"""Cheapest plans for PDDL problems, by the search that planning brains use."""

import math
import time
from typing import Literal, NamedTuple

import numpy as np

from npcraft.brains.pddl.grounding import TooMuch, ground
from npcraft.brains.pddl.task import Task
from npcraft.brains.planning import (
    BUDGET,
    NO_PLAN,
    PLAN_COST,
    UNFINISHED,
    begin_search,
    search,
    work_size,
)
from npcraft.brains.problems import Literals, Problem, relevant
from npcraft.errors import real_number
from npcraft.files import MEGABYTE, PathLike
from npcraft.jit import Array, entry

_BITS = 52  # in a word: as many as a double holds
_MOST_PLAN = 100_000
_OWN_MEGABYTES = 250  # that Python and Numba take
_FIRST_BUDGET = 300_000  # small problems are spared the clearing of a large table
_TESTS_A_SLICE = 5_000_000  # of an action against a state, between two looks at the clock


class Plan(NamedTuple):
    """What `plan` found. Without a plan, `cost` is infinite."""

    status: Literal["complete", "none", "over budget"]
    cost: float
    steps: list[str]
    seconds: float


def plan(
    domain: PathLike, problem: PathLike, *, seconds: float = 10, megabytes: float = 2000
) -> Plan:
    """The cheapest plan; "none" if there is none; "over budget" if time or memory ran out first."""
    _begin(np.array(Problem([], [], [{}], bits=1, budget=1, room=0).numbers), np.zeros(999))
    _search(np.zeros(99), np.zeros(99), 0)  # compile, before the clock starts
    started, room = time.monotonic(), real_number("megabytes", megabytes, _OWN_MEGABYTES + 50, 1e6)
    deadline, task = started + real_number("seconds", seconds, 0), Task(domain, problem)
    try:
        cost, steps = _solve(task, deadline, int((room - _OWN_MEGABYTES) * MEGABYTE) // 8)
    except TooMuch:
        return Plan("over budget", math.inf, [], time.monotonic() - started)
    return Plan("complete" if cost < math.inf else "none", cost, steps, time.monotonic() - started)


def _solve(task: Task, deadline: float, numbers: int) -> tuple[float, list[str]]:
    grounded = ground(task, deadline)
    goal: Literals = dict.fromkeys(task.goal, True)
    useful = relevant(list(grounded.values()), goal)
    steps = {
        name: step for (name, step), kept in zip(grounded.items(), useful, strict=True) if kept
    }
    changed = {atom for step in steps.values() for atom in step.makes}
    tested = dict.fromkeys([*goal, *(atom for step in steps.values() for atom in step.needs)])
    atoms = [atom for atom in tested if atom in changed or atom not in task.start]
    if len(steps) * (1 + len(atoms) // _BITS) * 4 > numbers // 8:
        raise TooMuch
    laid_out = Problem(atoms, list(steps.values()), [goal], bits=_BITS, budget=0, room=_MOST_PLAN)
    block, words = np.array(laid_out.numbers), laid_out.words
    start = laid_out.packed(dict.fromkeys(task.start, True))
    block[laid_out.start : laid_out.start + words] = [values for _, values in start]
    most = (numbers - 5 * len(block) - work_size(len(steps), words, 0)) // (words + 7)
    for budget in sorted({min(_FIRST_BUDGET, max(most, 1)), max(most, 1)}):
        block[BUDGET] = budget
        work = np.zeros(work_size(len(steps), words, budget))
        found = _begin(block, work)
        while found == UNFINISHED:
            found = _search(block, work, _TESTS_A_SLICE // (len(steps) + 50))
            if found == UNFINISHED and time.monotonic() > deadline:
                raise TooMuch
        if found == NO_PLAN:
            return math.inf, []
        if 0 <= found <= _MOST_PLAN:
            names = [name.partition(" ")[2] for name in steps]
            return float(block[PLAN_COST]), [names[int(n)] for n in block[laid_out.plan :][:found]]
    raise TooMuch


@entry
def _begin(problem: Array, work: Array) -> int:
    return begin_search(problem, 0, 0, work)


@entry
def _search(problem: Array, work: Array, most: int) -> int:
    return search(problem, 0, work, most)
