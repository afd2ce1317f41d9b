"""The last battles of a run's budget, which turn its finalists into one answer."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from npcraft.brains import Subject
from npcraft.brains.games import Outcomes
from npcraft.jit import Array
from npcraft.seeds import Purpose
from npcraft.training.cma import Cma
from npcraft.training.league import League
from npcraft.training.maximin import Maximin
from npcraft.training.optimiser import Optimiser
from npcraft.training.rivals import Rivals
from npcraft.training.time_keeper import TimeKeeper
from npcraft.training.trials import Trials

_SHARE = 0.05  # of the budget, for a play-off or for tidying
_MOST_PLAY_OFF = 4_000
_CHECKS = range(50, 301)  # battles that can show that a group makes no difference
_LEAGUE_SHARE = 0.2  # the least of a league's budget for its finals, and the least for its search
_LEAGUE_SEARCH, _MOST_MAXIMIN = 20_000, 500_000  # between these, the finals get the rest


class Finals:
    """A play-off, a check of the shares of time, and tidying."""

    def __init__(
        self, brain: Subject, optimiser: Optimiser, rivals: Rivals, keeper: TimeKeeper, budget: int
    ) -> None:
        """`brain` is as its author wrote it."""
        self._written, self._optimiser = brain, optimiser
        self._rivals, self._keeper = rivals, keeper
        self._mending, tidied = keeper.reserve(budget), len(brain.layout.groups) + 1
        each = int(budget * _SHARE) // tidied
        self._checks = min(each, _CHECKS[-1]) if each >= _CHECKS[0] else 0
        self._play_off = 0 if optimiser.races_start else min(int(budget * _SHARE), _MOST_PLAY_OFF)
        if keeper:
            self._play_off = 0  # it knows only scores, and would undo the keeper's work
        elif isinstance(rivals, League):
            self._play_off = _league_finals(budget, optimiser) - self._checks * tidied
        self.reserve = self._play_off + self._mending + self._checks * tidied

    def choose(self, left: int) -> Array:
        """The answer, found in no more battles than are `left`."""
        optimiser, rivals = self._optimiser, self._rivals
        finalists, trials = optimiser.finalists(), rivals.trials
        if left < self.reserve:
            return np.asarray(finalists[0])

        def play(vector: Array, count: int) -> Outcomes:
            return trials.outcomes(vector[None], Purpose.PLAY_OFF, 0, count)

        if not optimiser.from_random:
            finalists = np.vstack([finalists, optimiser.start])
        if isinstance(rivals, League):
            in_turn = replace(trials, shares=())
            maximin = Maximin(
                in_turn, rivals.allowances, optimiser.layout, optimiser.genes, self._cma
            )
            winner = maximin.best(np.vstack([finalists, *rivals.finalists]), self._play_off)
        else:
            winner = _play_off(trials, finalists, self._play_off)
        winner = self._keeper.mended(winner, play, self._mending)
        if not self._checks or np.array_equal(winner, self._written.vector):
            return winner
        return restore_idle_groups(lambda v: play(v, self._checks).scores, winner, self._written)

    def _cma(self, seed: int) -> Cma:
        """It costs less of its own time than the default, and commits sooner."""
        from_random, variety = self._optimiser.from_random, self._optimiser.variety
        return Cma(
            self._written, seed=seed, from_random=from_random, variety=variety, population=20
        )


def _league_finals(budget: int, optimiser: Optimiser) -> int:
    """A larger budget never leaves less for the search, so that a run can be carried on."""
    least = int(_LEAGUE_SHARE * budget)
    if optimiser.layout.is_weight.any():
        return min(least, _LEAGUE_SEARCH)
    return min(max(least, budget - max(least, _LEAGUE_SEARCH)), _MOST_MAXIMIN)


def _play_off(trials: Trials, finalists: Array, allowance: int) -> Array:
    """Drop the worse half, round by round."""
    rounds = math.ceil(math.log2(len(finalists)))
    totals, seeds_used = np.zeros(len(finalists)), 0
    for _ in range(rounds):
        each = allowance // rounds // len(finalists)
        if each == 0:
            break
        totals += trials.play(finalists, Purpose.PLAY_OFF, seeds_used, each)[0].sum(axis=1)
        seeds_used += each
        better = np.argsort(-totals, kind="stable")[: (len(finalists) + 1) // 2]
        finalists, totals = finalists[better], totals[better]
    return np.asarray(finalists[0])


def restore_idle_groups(
    scores_of: Callable[[Array], Array], vector: Array, written: Subject
) -> Array:
    """Give back the author's numbers wherever that changes no battle, as ours are noise there.

    `scores_of` plays a vector, always on the same seeds.
    """
    scores = scores_of(vector)
    for group in written.layout.groups:
        restored = vector.copy()
        restored[group.genes] = written.vector[group.genes]
        if not np.array_equal(restored, vector) and np.array_equal(scores_of(restored), scores):
            vector = restored
    return vector
