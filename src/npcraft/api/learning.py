"""`npcraft.record`, `npcraft.imitate`, and the recording of a battle that is being stepped."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from npcraft.api.own_recording import record_own_game
from npcraft.api.series import (
    MOST_IN_A_SERIES,
    arena_brain,
    opponent_brain,
    refuse_in_arena,
    refuse_in_own_game,
)
from npcraft.api.venues import SubjectLike, Venue, load_subject
from npcraft.arena import Battle, Fighter, Move, load_brain, load_scenario
from npcraft.arena.battle import line_up
from npcraft.arena.behaviours import BEHAVIOURS
from npcraft.arena.facts import FACT_NAMES, FACT_TYPES, SITUATION
from npcraft.arena.library import BrainLike, ScenarioLike
from npcraft.arena.recording import CHOICES, Rows, record_battles
from npcraft.brains import Brain
from npcraft.errors import InputError, unknown, whole_number
from npcraft.files import PathLike, refuse_existing
from npcraft.hosts import Play
from npcraft.imitation.examples import Examples, examples_of
from npcraft.imitation.notebook import Notebook
from npcraft.imitation.recorder import RESERVED, Recorder
from npcraft.imitation.tables import read_table, writing_table
from npcraft.jit import Array
from npcraft.seeds import Purpose, battle_seeds, run_seed
from npcraft.threads import worker_count

_MOST_TESTED = 10_000  # rows, for the models that are slow to ask
_DAGGER_BATTLES = 100


@dataclass(frozen=True)
class Fit:
    """How a model does on battles that it never saw."""

    model: str
    accuracy: float
    on_changes: float | None  # on the rows where the behaviour changes, if there are any
    confusion: list[list[int]]  # [the true choice][the model's]
    rows_learnt: int
    rows_tested: int
    seconds: float


@dataclass(frozen=True)
class Imitation:
    brain: Brain | None  # of the first model, if that can be one
    fits: list[Fit]
    baseline: float  # the accuracy of repeating the previous choice or, without one, the commonest
    choices: list[str]
    rows: int  # to learn from
    held_out: str
    seed: int


def record(
    brain: SubjectLike,
    out: PathLike,
    *,
    play: Play | None = None,
    role: str | None = None,
    against: BrainLike | None = None,
    scenario: ScenarioLike | None = None,
    battles: int = 200,
    facts: Sequence[str] | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    ship: Sequence[PathLike] | None = None,
    overwrite: bool = False,
    on_progress: Callable[[int], None] | None = None,
) -> int:
    """Write a row for each of a brain's characters and decisions. Returns how many.

    By default it plays itself, and the facts are the situation and any others that it reads. In
    your own `play` they are those that its file lists, and of a cast, one `role` is recorded.
    """
    if play is not None:
        refuse_in_own_game(scenario=scenario)
        subject, seeds = load_subject(brain), _seeds(run_seed(seed), battles)
        opponents = [] if against is None else [opponent_brain(against)]
        venue = Venue(
            play,
            against=opponents,
            workers=workers,
            scheduler=scheduler,
            timeout=timeout,
            ship=ship,
        )
        with writing_table(out, overwrite=overwrite, workers=workers) as table:
            record_own_game(table, venue, subject, role, facts, seeds, on_progress)
        return table.rows
    refuse_in_arena(role=role, scheduler=scheduler, timeout=timeout, ship=ship)
    leader, scenario = arena_brain(brain), "warband" if scenario is None else scenario
    reads = (leader.members or leader).program.facts_read
    names = list(
        dict.fromkeys(facts or [*SITUATION, *(name for name in FACT_NAMES if name in reads)])
    )
    with writing_table(out, overwrite=overwrite, workers=workers) as table:
        for rows in _battles(
            leader, against or leader, scenario, battles, names, run_seed(seed), workers
        ):
            numbers = [
                *rows.numbers[:2],
                *(table.texts(codes, CHOICES) for codes in rows.numbers[2:]),
            ]
            table.add(dict(zip([*RESERVED, *names], [*numbers, *rows.facts], strict=True)))
            if on_progress:
                on_progress(int(rows.numbers[0, -1]) + 1)
    return table.rows


def record_step(
    recorder: Recorder | Notebook, battle: Battle, characters: Collection[Fighter]
) -> None:
    """Take a step, and record what some characters did in it, whatever controls them.

    A raw move counts as `attack`, `navigate` towards the enemy, `retreat` from it, or `idle`.
    """
    before = [(each, each.facts) for each in characters if each.alive and not battle.over]
    battle.step()
    for each, facts in before:
        behaviour = each.behaviour or _meaning(each, each.move or Move())
        recorder.add({name: facts[name] for name in SITUATION}, behaviour, character=each.index)
    if battle.over:
        recorder.next_battle()


def imitate(
    data: PathLike,
    *,
    model: str = "tree",
    compare: bool = False,
    hidden: Sequence[int] = (16,),
    choice: str | None = None,
    group: str | None = None,
    ignore: Collection[str] = (),
    teacher: BrainLike | None = None,
    rounds: int = 3,
    scenario: ScenarioLike = "warband",
    seed: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    on_progress: Callable[[str], None] | None = None,
) -> Imitation:
    """Learn choices from facts. `compare` also tries every other model.

    With a `teacher`, the brain then plays for some `rounds`, and learns what the teacher would have
    done in the places that it gets itself into (DAgger: Ross, Gordon and Bagnell 2011).
    """
    from npcraft.imitation.learners import LEARNERS, fit, sample
    from npcraft.imitation.translation import as_brain

    model, seed = model.lower(), run_seed(seed)
    if model not in LEARNERS:
        raise InputError(unknown("model", model, LEARNERS))
    if not LEARNERS[model].becomes_brain and (out is not None or teacher is not None):
        raise InputError(
            f"{model} can only be compared; a brain is a tree, forest, boosting or mlp"
        )
    if out is not None:
        refuse_existing(out, overwrite=overwrite)
    layers = tuple(whole_number("a hidden layer", size, 1, 256) for size in hidden)
    tutor = None if teacher is None else load_brain(teacher)
    rounds, taught = (
        whole_number("rounds", rounds, 0, 100),
        (tutor.members or tutor).behaviours if tutor else (),
    )
    try:
        everything = examples_of(
            read_table(data), choice=choice, group=group, ignore=ignore, choices=taught
        )
        train, test = everything.split(np.random.default_rng(seed))
        del everything
    except InputError as error:
        raise InputError(error.cause, file=data, line=error.line) from None
    if len(np.unique(train.chosen)) < 2:
        raise InputError("the rows to learn from have only one choice", file=data)
    for_arena = set(train.facts) <= set(FACT_NAMES) and set(train.choices) <= set(BEHAVIOURS)
    if for_arena:
        train = replace(train, facts={name: FACT_TYPES[name] for name in train.facts})
    if teacher is not None and not for_arena:
        raise InputError("a teacher needs data with the arena's facts and behaviours", file=data)
    brain, fits, name = None, [], Path(out).stem if out else model
    for each in dict.fromkeys([model, *(LEARNERS if compare else ())]):
        if on_progress:
            on_progress(each)
        started, own = time.perf_counter(), train
        learnt, rows = fit(each, own, seed, layers)
        if tutor is not None and each == model:
            for lap in range(rounds):
                pupil = as_brain(learnt, own, name, for_arena=True)
                own = own.joined(_corrections(pupil, tutor, scenario, own, seed + 1 + lap))
                learnt, rows = fit(each, own, seed, layers)
        if each == model and LEARNERS[model].becomes_brain:
            brain = as_brain(learnt, own, name, for_arena=for_arena)
        tested = test if LEARNERS[each].becomes_brain else sample(test, _MOST_TESTED, seed)
        fits.append(
            _scored(
                each, learnt.predict(tested.values), tested, rows, time.perf_counter() - started
            )
        )
    if brain is not None and out is not None:
        brain.save(out, overwrite=overwrite)
    guess = test.previous if test.previous.max() >= 0 else np.bincount(train.chosen).argmax()
    held_out = (
        f"{len(np.unique(test.groups)):,} of "
        f"{len(np.union1d(train.groups, test.groups)):,} {test.grouping}"
    )
    return Imitation(
        brain,
        fits,
        float(np.mean(guess == test.chosen)),
        train.choices,
        len(train.chosen),
        held_out,
        seed,
    )


def _scored(model: str, guesses: Array, test: Examples, rows: int, seconds: float) -> Fit:
    right, changes = (
        guesses == test.chosen,
        (test.previous != test.chosen) & (test.previous.max() >= 0),
    )
    count = len(test.choices)
    confusion = np.bincount(test.chosen * count + guesses, minlength=count**2).reshape(count, count)
    on_changes = float(right[changes].mean()) if changes.any() else None
    return Fit(
        model, float(right.mean()), on_changes, confusion.tolist(), rows, len(right), seconds
    )


def _seeds(seed: int, battles: int) -> Array:
    count = whole_number("battles", battles, 1, MOST_IN_A_SERIES)
    return battle_seeds(seed, Purpose.TRAINING, 0, count)


def _battles(
    brain: Brain,
    against: BrainLike,
    scenario: ScenarioLike,
    battles: int,
    facts: Sequence[str],
    seed: int,
    workers: int | None,
    teacher: Brain | None = None,
) -> Iterator[Rows]:
    for name in (name for name in facts if name not in FACT_NAMES):
        raise InputError(unknown("fact", name, FACT_NAMES))
    setting = load_scenario(scenario)
    seeds = _seeds(seed, battles)
    leaders = line_up((brain, against), setting)
    return record_battles(
        setting, leaders, seeds, facts, teacher=teacher, workers=worker_count(workers)
    )


def _corrections(
    pupil: Brain, teacher: Brain, scenario: ScenarioLike, like: Examples, seed: int
) -> Examples:
    chunks = list(
        _battles(pupil, teacher, scenario, _DAGGER_BATTLES, list(like.facts), seed, None, teacher)
    )
    numbers, facts = (np.hstack(part) for part in zip(*chunks, strict=True))
    table: dict[str, Any] = dict(zip(like.facts, facts, strict=True))
    table |= {"battle": numbers[0], "behaviour": (numbers[3], CHOICES)}
    if len(like.inputs) > len(like.facts):
        table["previous"] = numbers[2], CHOICES
    found = examples_of(table, choice=None, group=None, ignore=(), choices=like.choices)
    return replace(found, groups=-1 - found.groups)


def _meaning(character: Fighter, move: Move) -> str:
    towards = np.dot(np.subtract(character.enemy.position, character.position), (move.x, move.y))
    if move.attack:
        return "attack"
    return "navigate" if towards > 0 else "retreat" if towards < 0 else "idle"
