"""The ways to make a brain weaker or stronger: its handicaps, even odds, and a search."""

from collections.abc import Iterator

import numpy as np

from npcraft.brains import reaction
from npcraft.brains.games import Outcomes
from npcraft.jit import Array
from npcraft.training.bayesian import BayesianSearch
from npcraft.training.finals import restore_idle_groups
from npcraft.training.ledger import Ledger
from npcraft.training.stops import STRONGER, WEAKER, Stop

NEITHER = 0  # the side of a search that only mends shares of time

_BREACH = 10.0  # spreads of the score that a unit of `TimeLimits.breach` costs
_TIDYING, _LEAST_CHECKS = 0.02, 50  # a share of the budget, and battles for each group


class Handicaps:
    """Which end of its range makes each handicap weaker, and which stronger, found by trying."""

    def __init__(self, ledger: Ledger, battles: int) -> None:
        self._ends: dict[int, dict[int, float]] = {WEAKER: {}, STRONGER: {}}
        groups = [group for group in ledger.layout.groups if group.handicap]
        for group in groups:
            gene, weak, strong = group.genes.start, group.high, group.low
            if not group.name.endswith(reaction.NAME):
                vectors = np.tile(ledger.brain.vector, (2, 1))
                vectors[:, gene] = weak, strong
                at_high, at_low = (Stop(ledger, v, battles // 2 // len(groups)) for v in vectors)
                if not (lead := at_low.lead(at_high)):
                    continue
                weak, strong = (weak, strong) if lead > 0 else (strong, weak)
            self._ends[WEAKER][gene], self._ends[STRONGER][gene] = weak, strong

    def pushed(self, vector: Array, side: int) -> Array:
        pushed = vector.copy()
        pushed[list(self._ends[side])] = list(self._ends[side].values())
        return pushed


def careless(ledger: Ledger, vector: Array) -> Array:
    """With even odds. A little of this is a character that now and then does the wrong thing."""
    return ledger.layout.allowed(np.where(ledger.layout.is_odds, 1.0, vector))


def search(ledger: Ledger, start: Stop, side: int, battles: int) -> Iterator[Array]:
    """The strongest or weakest vector so far, after every so many battles, while any are spare."""
    if all(group.handicap for group in ledger.layout.groups):
        return
    optimiser = BayesianSearch(ledger.brain, seed=ledger.seed, variety=ledger.variety)
    optimiser.explore_from(start.vector)
    while True:
        began = ledger.spent
        while ledger.spent - began < battles:
            vectors, each = optimiser.ask()
            if len(vectors) * each > ledger.spare - start.most:  # the answer has to be measured
                break
            played = ledger.generation(optimiser)
            optimiser.tell(_merits(ledger, played, each, side, start))
        if ledger.spent == began:
            return
        yield optimiser.finalists()[0]


def tidied(ledger: Ledger, found: Stop, start: Stop) -> Stop:
    """With the numbers of `start` wherever a search's change no battle, if the budget can tell."""
    checks = min(ledger.share(_TIDYING), ledger.spare) // (len(ledger.layout.groups) + 1)
    if checks < _LEAST_CHECKS or found is start:
        return found
    written = ledger.brain.with_vector(start.vector)
    vector = restore_idle_groups(lambda v: ledger.again(v, checks).scores, found.vector, written)
    return found.moved(vector)


def _merits(ledger: Ledger, played: Outcomes, each: int, side: int, start: Stop) -> Array:
    """A row of scores for each candidate, less what its breach of `time_shares` costs."""
    merits, limits = side * played.scores.reshape(-1, each), ledger.time_limits
    cost = _BREACH * (start.played.scores.std() or 1)
    for row in range(len(merits)) if limits else ():
        shares = limits.shares(played.behaviour_seconds, slice(row * each, (row + 1) * each))
        merits[row] -= cost * limits.breach(shares)
    return merits
