"""The course of a run: search, finals, and measurement on fresh seeds."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from npcraft.brains import Subject
from npcraft.brains.cast import shares_of_time
from npcraft.brains.games import Batch, Game, Outcomes
from npcraft.results import Tally
from npcraft.results.reports import Change
from npcraft.seeds import Purpose
from npcraft.training.finals import Finals
from npcraft.training.findings import changes, without_variety
from npcraft.training.ledger import tally_of
from npcraft.training.methods import new_optimiser
from npcraft.training.searching import Progress, rivals_of, search
from npcraft.training.store import Run
from npcraft.training.time_keeper import TimeKeeper
from npcraft.training.time_limits import TimeLimits
from npcraft.training.trials import Trials

_CHECKPOINTS, _MOST_CHECKS = 10, 420  # generations on the curve, and battles for each
_CLEARLY, _LEAST_TO_JUDGE = 2.0, 20  # standard errors, and battles


@dataclass(frozen=True)
class Evolution:
    """What a run found. Every tally and share is of battles that training never saw."""

    best: Subject
    start: Subject
    tally: Tally
    start_tally: Tally
    by_opponent: list[tuple[str, Tally]]  # as they were given; a league's, the worst first
    checkpoints: list[tuple[int, Tally]] = field(repr=False)  # by battles played
    battles: int  # spent on finding `best`
    generations: int
    seed: int
    folder: Path | None
    shares: dict[str, float] = field(repr=False)  # of its time in each behaviour
    start_shares: dict[str, float] = field(repr=False)
    changes: list[Change] = field(repr=False)
    unkept: tuple[str, ...]  # the file's `time_shares` that `best` breaks, in words
    variety: float  # the share of its written odds that each choice kept; 0 if there are none
    without_variety: Tally | None  # with the choices dropped that only variety kept, if any

    @property
    def win_rate(self) -> float:
        return self.tally.win_rate

    @property
    def interval(self) -> tuple[float, float]:
        return self.tally.interval

    @property
    def kept_start(self) -> bool:
        """Whether nothing was shown to be better than the numbers that it began with."""
        return bool(np.array_equal(self.best.vector, self.start.vector))

    @property
    def variety_cost(self) -> float:
        """In win rate. It is negative where the kept choices helped."""
        return self.without_variety.win_rate - self.win_rate if self.without_variety else 0.0

    @property
    def notes(self) -> list[str]:
        """What its author should know beside the win rates, in sentences."""
        notes = [f"Not kept: {limit}." for limit in self.unkept]
        if self.kept_start:
            notes.append("Nothing was shown to be better, so the numbers are kept as they were.")
        if self.without_variety:
            points, rate = 100 * self.variety_cost, self.without_variety
            cost = f"about {points:.1f} points of win rate" if points > 0 else "no wins"
            notes.append(f"Variety cost {cost}: without the choices that it kept, it wins {rate}.")
        elif self.variety and not self.kept_start:
            notes.append("Variety cost no wins: no choice was held at its floor.")
        return notes


@dataclass
class _Counted:
    """A game that tells how many battles of all are done, also while a batch is played."""

    game: Game
    tell: Callable[[int, int], None]
    total: int
    done: int = 0

    def play(self, batch: Batch, *, decisions: bool = False) -> Outcomes:
        told = replace(batch, on_progress=lambda more: self.tell(self.done + more, self.total))
        played = self.game.play(told)
        self.done += len(batch.seeds)
        self.tell(self.done, self.total)
        return played


def evolve(
    run: Run,
    game: Game,
    on_progress: Callable[[Progress], None] | None,
    on_battles: Callable[[int, int], None] | None,
) -> Evolution:
    """Carry a run on from wherever it is to its end."""
    settings, written = run.settings, run.original
    budget, tests = settings["battles"], settings["test_battles"] * max(1, len(settings["against"]))
    optimiser = new_optimiser(written, settings)
    start = written.with_vector(optimiser.start)
    counted = _Counted(game, on_battles or (lambda *_: None), budget + 4 * tests)
    rivals = rivals_of(run, counted, start)
    trials, keeper = rivals.trials, TimeKeeper(start, optimiser, settings["seed"])
    finals = Finals(written, optimiser, rivals, keeper, budget)
    for progress in search(run, optimiser, rivals, keeper, budget - finals.reserve):
        counted.done = progress.battles
        if on_progress:
            on_progress(progress)
    limited = written.layout.with_variety(written.vector, optimiser.variety)
    winner = finals.choose(budget - counted.done)
    best = written.with_vector(limited.rounded(winner) if optimiser.variety else winner)
    battles = counted.done
    counted.total = battles + 4 * tests

    def test(subject: Subject) -> Outcomes:
        return trials.outcomes(subject.vector[None], Purpose.MEASURING, 0, tests)

    limits, before = TimeLimits(start), test(start)
    after = before if np.array_equal(best.vector, start.vector) else test(best)
    if _is_clearly_worse(after, before) and not optimiser.from_random and not limits.unkept(before):
        best, after = start, before
    free = best.with_vector(without_variety(limited, best.vector))
    is_free = np.allclose(free.vector, best.vector)
    by_opponent = _by_opponent(trials, after)
    if settings["league"]:
        by_opponent.sort(key=lambda each: each[1].win_rate)
    checkpoints = _checkpoints(run, trials, min(tests // 10, _MOST_CHECKS))
    if checkpoints and battles > checkpoints[-1][0]:  # the finals came after those
        checkpoints.append((battles, tally_of(after)))
    return Evolution(
        best=best,
        start=start,
        tally=tally_of(after),
        start_tally=tally_of(before),
        by_opponent=by_opponent,
        checkpoints=checkpoints,
        battles=battles,
        generations=len(run),
        seed=settings["seed"],
        folder=run.folder,
        shares=shares_of_time(best, after.behaviour_seconds),
        start_shares=shares_of_time(start, before.behaviour_seconds),
        changes=changes(run, start.vector, best.vector),
        unkept=limits.unkept(after) if limits else (),
        variety=optimiser.variety * any(group.variety for group in limited.groups),
        without_variety=None if is_free else tally_of(test(free)),
    )


def _is_clearly_worse(one: Outcomes, other: Outcomes) -> bool:
    """In score and in results alike, since a league trades one for the other."""
    leads = one.scores - other.scores
    if len(leads) < _LEAST_TO_JUDGE or one.results.sum() > other.results.sum():
        return False
    return bool(leads.mean() < -_CLEARLY * leads.std() / np.sqrt(len(leads)))


def _by_opponent(trials: Trials, played: Outcomes) -> list[tuple[str, Tally]]:
    count = len(trials.opponents)
    return [
        (opponent.name, Tally.of(played.results[turn::count], played.scores[turn::count]))
        for turn, opponent in enumerate(trials.opponents)
    ]


def _checkpoints(run: Run, trials: Trials, count: int) -> list[tuple[int, Tally]]:
    """The favourite of some generations, closest together early on, where most changes."""
    if count < 10:
        return []
    played = run.battles_by_generation()
    numbers = np.searchsorted(played, np.geomspace(played[0], played[-1], _CHECKPOINTS).round())
    generations = [run.generation(number) for number in np.unique(numbers).tolist()]
    favourites = np.array([generation.favourite for generation in generations])
    scores, results = trials.play(favourites, Purpose.MEASURING, 0, count)
    return [(g.battles, Tally.of(results[n], scores[n])) for n, g in enumerate(generations)]
