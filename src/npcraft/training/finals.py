"""The last battles of a run's budget, which turn its finalists into one answer."""

import math
from collections.abc import Callable

import numpy as np

from npcraft.brains import Brain
from npcraft.jit import Array
from npcraft.seeds import Purpose
from npcraft.training.trials import Trials

_SHARE = 0.05  # of the budget, for each of the two stages
_MOST_PLAY_OFF = 4_000
_CHECKS = range(50, 301)  # battles that can show that a group makes no difference


def reserve(budget: int, brain: Brain) -> int:
    """The battles that `choose` may play."""
    return _play_off_battles(budget) + _checks(budget, brain) * (len(brain.layout.groups) + 1)


def choose(
    trials: Trials, finalists: Array, written: Brain, budget: int, left: int
) -> tuple[Array, int]:
    """The answer, and the battles played for it: no more than are `left`."""
    if left < reserve(budget, written):
        return finalists[0], 0
    winner, played = _play_off(trials, finalists, _play_off_battles(budget))
    checks = _checks(budget, written)
    if not checks:
        return winner, played
    tidied = restore_idle_groups(
        lambda each: trials.play(each[None], Purpose.PLAY_OFF, 0, checks)[0], winner, written
    )
    return tidied, played + checks * (len(written.layout.groups) + 1)


def _play_off_battles(budget: int) -> int:
    return min(int(budget * _SHARE), _MOST_PLAY_OFF)


def _checks(budget: int, brain: Brain) -> int:
    each = int(budget * _SHARE) // (len(brain.layout.groups) + 1)
    return min(each, _CHECKS[-1]) if each >= _CHECKS[0] else 0


def _play_off(trials: Trials, finalists: Array, allowance: int) -> tuple[Array, int]:
    """Drop the worse half, round by round. Returns the winner and the battles played."""
    rounds = math.ceil(math.log2(len(finalists)))
    totals, played, seeds_used = np.zeros(len(finalists)), 0, 0
    for _ in range(rounds):
        each = allowance // rounds // len(finalists)
        if each == 0:
            break
        totals += trials.play(finalists, Purpose.PLAY_OFF, seeds_used, each)[0].sum(axis=1)
        played, seeds_used = played + each * len(finalists), seeds_used + each
        better = np.argsort(-totals, kind="stable")[: (len(finalists) + 1) // 2]
        finalists, totals = finalists[better], totals[better]
    return finalists[0], played


def restore_idle_groups(
    scores_of: Callable[[Array], Array], vector: Array, written: Brain
) -> Array:
    """Give back the author's numbers wherever that changes no battle, as ours are noise there.

    `scores_of` plays a vector, always on the same seeds.
    """
    scores = scores_of(vector)
    for group in written.layout.groups:
        restored = vector.copy()
        restored[group.genes] = written.vector[group.genes]
        if np.array_equal(scores_of(restored), scores):
            vector = restored
    return vector
