"""The course of a run: search, play-off, and measurement on fresh seeds."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from npcraft.brains import Brain
from npcraft.brains.games import Game
from npcraft.errors import InputError, unknown, whole_number
from npcraft.jit import Array
from npcraft.results import Tally
from npcraft.seeds import MOST_BATTLES, Purpose, battle_seeds
from npcraft.training import finals
from npcraft.training.cma import Cma
from npcraft.training.genetic import GeneticAlgorithm
from npcraft.training.optimiser import Optimiser
from npcraft.training.random_search import RandomSearch
from npcraft.training.store import Generation, Run
from npcraft.training.strategies import EvolutionStrategy
from npcraft.training.trials import Trials

METHODS: dict[str, type[Optimiser]] = {
    "cma": Cma,
    "ga": GeneticAlgorithm,
    "random": RandomSearch,
    "es": EvolutionStrategy,
}

_CHECKPOINTS = 14
_GENERATIONS_A_VERSION = 50
_SHARE_OF_THE_PAST = 4  # one battle in so many


class Progress(NamedTuple):
    """What `on_progress` is told after each generation."""

    generation: int
    battles: int
    budget: int
    mean_score: float


@dataclass(frozen=True)
class Evolution:
    """What a run found. Every tally is of battles that training never saw."""

    best: Brain
    start: Brain
    tally: Tally
    start_tally: Tally
    by_opponent: list[tuple[str, Tally]]
    checkpoints: list[tuple[int, Tally]] = field(repr=False)  # by battles played
    battles: int  # spent on finding `best`
    generations: int
    seed: int
    folder: Path | None

    @property
    def win_rate(self) -> float:
        return self.tally.win_rate

    @property
    def interval(self) -> tuple[float, float]:
        return self.tally.interval


def new_optimiser(brain: Brain, settings: dict[str, Any]) -> Optimiser:
    """Raises InputError for settings that a run could not finish with."""
    method, options = settings["method"], dict(settings["options"])
    if method not in METHODS:
        raise InputError(unknown("method", method, METHODS))
    accepted = inspect.signature(METHODS[method]).parameters
    known = [name for name in accepted if name not in ("brain", "seed", "from_random")]
    for name in options.keys() - known:
        raise InputError(unknown(f"option of the method {method}", name, known))
    # Each candidate meets every opponent, except where the method is defined by one battle.
    if "battles_each" in accepted and (least := accepted["battles_each"].default) > 1:
        opponents = max(1, len(settings["against"]))
        options.setdefault("battles_each", math.ceil(least / opponents) * opponents)
    optimiser = METHODS[method](
        brain, seed=settings["seed"], from_random=settings["from_random"], **options
    )
    vectors, each = optimiser.ask()
    whole_number("battles", settings["battles"], len(vectors) * each, MOST_BATTLES)
    whole_number("test_battles", settings["test_battles"], 1, 1_000_000)
    return optimiser


def evolve(run: Run, game: Game, on_progress: Callable[[Progress], None] | None) -> Evolution:
    """Carry a run on from wherever it is to its end."""
    settings = run.settings
    optimiser = new_optimiser(run.original, settings)
    start = run.original.with_vector(optimiser.start)
    opponents = tuple(Brain(**opponent) for opponent in settings["against"])
    trials = Trials(game, start, opponents, settings["seed"])
    budget = settings["battles"]
    reserve = finals.reserve(budget, run.original)
    spent = _search(run, optimiser, trials, budget - reserve, budget, on_progress)
    finalists = optimiser.finalists()
    if not optimiser.from_random:
        finalists = np.vstack([finalists, start.vector])
    winner, played = finals.choose(trials, finalists, run.original, budget, budget - spent)
    best, tests = run.original.with_vector(winner), settings["test_battles"]
    count = tests * max(1, len(opponents))
    scores, results = trials.play(
        np.array([best.vector, start.vector]), Purpose.MEASURING, 0, count
    )
    turns = [slice(number, None, len(opponents)) for number in range(len(opponents))]
    return Evolution(
        best=best,
        start=start,
        tally=Tally.of(results[0], scores[0]),
        start_tally=Tally.of(results[1], scores[1]),
        by_opponent=[
            (opponent.name, Tally.of(results[0, turn], scores[0, turn]))
            for opponent, turn in zip(opponents, turns, strict=True)
        ],
        checkpoints=_checkpoints(run, trials, count // 10),
        battles=spent + played,
        generations=len(run),
        seed=settings["seed"],
        folder=run.folder,
    )


def best_battle(run: Run, number: int) -> tuple[Brain, Brain, int]:
    """A generation's best candidate, and the opponent and the seed of its best battle."""
    generation, settings = run.generation(number), run.settings
    candidate = int(generation.scores.mean(axis=1).argmax())
    battle = run.seeds_before(generation.number) + int(generation.scores[candidate].argmax())
    opponents = tuple(Brain(**opponent) for opponent in settings["against"])
    pool = _with_past_versions(opponents, run.original, run, generation.number, {})
    seed = battle_seeds(settings["seed"], Purpose.TRAINING, battle, 1)[0]
    return run.brain(number, candidate), pool[battle % len(pool)], int(seed)


def _search(
    run: Run,
    optimiser: Optimiser,
    trials: Trials,
    allowance: int,
    budget: int,
    on_progress: Callable[[Progress], None] | None,
) -> int:
    """Stored generations are told again, which puts the optimiser exactly where it was."""
    stored, number, spent, seeds_used = len(run), 0, 0, 0
    versions: dict[int, Brain] = {}
    while True:
        vectors, each = optimiser.ask()
        if number >= max(stored, 1) and spent + len(vectors) * each > allowance:
            return spent
        spent += len(vectors) * each
        if number < stored:
            scores = _stored_scores(run, number, vectors)
            optimiser.tell(scores)
        else:
            rivals = _with_past_versions(trials.opponents, trials.brain, run, number, versions)
            pool = replace(trials, opponents=rivals)
            scores, results = pool.play(vectors, Purpose.TRAINING, seeds_used, each)
            optimiser.tell(scores)
            run.add(Generation(number, spent, vectors, scores, results, optimiser.finalists()[0]))
        if on_progress:
            on_progress(Progress(number, spent, budget, float(scores.mean())))
        number, seeds_used = number + 1, seeds_used + each


def _with_past_versions(
    opponents: tuple[Brain, ...], brain: Brain, run: Run, number: int, versions: dict[int, Brain]
) -> tuple[Brain, ...]:
    """A generation's opponents. They depend on stored generations alone, so a resume agrees."""
    wanted = range(_GENERATIONS_A_VERSION - 1, number, _GENERATIONS_A_VERSION)[::-1]
    wanted = wanted[: run.settings.get("past_versions", 0)]
    for old in versions.keys() - set(wanted):
        del versions[old]
    pool: list[Brain] = []
    for past in wanted:
        if past not in versions:
            versions[past] = brain.with_vector(run.generation(past).favourite)
        pool += [
            *opponents * (_SHARE_OF_THE_PAST - 1),
            *[versions[past]] * len(opponents),
        ]
    return tuple(pool) or opponents


def _stored_scores(run: Run, number: int, vectors: Array) -> Array:
    generation = run.generation(number)
    if generation.vectors.shape != vectors.shape or not np.allclose(generation.vectors, vectors):
        raise InputError(
            "this run was searched by another version of npcraft or NumPy and cannot go on; "
            "write its favourite out with 'npcraft extract', and evolve that",
            file=run.folder,
        )
    return generation.scores


def _checkpoints(run: Run, trials: Trials, count: int) -> list[tuple[int, Tally]]:
    """The favourite of some generations, closest together early on, where most changes."""
    if count < 10:
        return []
    numbers = np.unique(np.geomspace(1, len(run), _CHECKPOINTS).round().astype(int)) - 1
    generations = [run.generation(number) for number in numbers]
    favourites = np.array([generation.favourite for generation in generations])
    scores, results = trials.play(favourites, Purpose.MEASURING, 0, count)
    return [(g.battles, Tally.of(results[n], scores[n])) for n, g in enumerate(generations)]
