"""Battles that count against a cap, each call on seeds of its own."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from npcraft.brains.games import Outcomes
from npcraft.brains.layout import VARIETY
from npcraft.jit import Array
from npcraft.results import Tally
from npcraft.seeds import Purpose
from npcraft.training.optimiser import Optimiser, numbered
from npcraft.training.time_limits import TimeLimits
from npcraft.training.trials import Trials

_BETWEEN_REPORTS = 0.02  # of the budget, so that a slow game shows progress


class Ledger:
    def __init__(
        self,
        trials: Trials,
        budget: int,
        on_progress: Callable[[int, int], None] | None,
        variety: float = VARIETY,
    ) -> None:
        self.brain, self.seed, self.budget = trials.brain, trials.seed, budget
        self.behaviours = (self.brain.members or self.brain).behaviours  # that time is spent in
        self.layout = self.brain.layout.with_variety(self.brain.vector, variety)
        self.variety, self.time_limits = variety, TimeLimits(self.brain)
        self.spent = 0
        self.reserved = 0  # for later stages, which the present one must leave
        self._trials = trials
        self._on_progress = on_progress
        self._seeds_used: Counter[Purpose] = Counter()

    @property
    def left(self) -> int:
        return self.budget - self.spent

    @property
    def spare(self) -> int:
        return self.left - self.reserved

    def share(self, fraction: float) -> int:
        return max(1, int(fraction * self.budget))

    def play(self, vectors: Array, count: int, purpose: Purpose = Purpose.TRAINING) -> Outcomes:
        """`count` battles for each vector, one vector after another."""
        return self._fresh(vectors, purpose, numbered(len(vectors), count, in_pairs=False))

    def generation(self, optimiser: Optimiser) -> Outcomes:
        """The battles of the candidates that it asks for."""
        numbers = optimiser.battle_numbers()
        return self._fresh(optimiser.ask().vectors, Purpose.TRAINING, numbers - numbers.min())

    def again(self, vector: Array, count: int, first: int = 0) -> Outcomes:
        """Battles on seeds that are the same for every vector."""
        return self._play(vector[None], Purpose.PLAY_OFF, first + np.arange(count)[None])

    def test(self, vector: Array, count: int) -> Outcomes:
        """Battles on seeds that no search or fitting sees."""
        piece = max(self.share(_BETWEEN_REPORTS), 32)
        counts = np.diff([*range(0, count, piece), count]).tolist()
        return joined([self.play(vector[None], each, Purpose.MEASURING) for each in counts])

    def tally(self, vector: Array, count: int) -> Tally:
        return tally_of(self.play(vector[None], count))

    def _fresh(self, vectors: Array, purpose: Purpose, numbers: Array) -> Outcomes:
        numbers = numbers + self._seeds_used[purpose]
        self._seeds_used[purpose] = int(numbers.max()) + 1
        return self._play(vectors, purpose, numbers)

    def _play(self, vectors: Array, purpose: Purpose, numbers: Array) -> Outcomes:
        outcomes = self._trials.numbered(vectors, purpose, numbers)
        self.spent += numbers.size
        if self._on_progress:
            self._on_progress(self.spent, self.budget)
        return outcomes


def tally_of(outcomes: Outcomes) -> Tally:
    return Tally.of(outcomes.results, outcomes.scores)


def joined(parts: Sequence[Outcomes]) -> Outcomes:
    seconds = {
        name: np.concatenate([part.behaviour_seconds[name] for part in parts])
        for name in parts[0].behaviour_seconds
    }
    scores = np.concatenate([part.scores for part in parts])
    return Outcomes(scores, np.concatenate([part.results for part in parts]), seconds)
