"""Battles that count against a cap, each call on seeds of its own."""

from collections import Counter
from collections.abc import Callable

from npcraft.brains.games import Outcomes
from npcraft.jit import Array
from npcraft.results import Tally
from npcraft.seeds import Purpose
from npcraft.training.trials import Trials


class Ledger:
    def __init__(
        self, trials: Trials, budget: int, on_progress: Callable[[int, int], None] | None
    ) -> None:
        self.brain, self.seed, self.budget = trials.brain, trials.seed, budget
        self.behaviours = (self.brain.members or self.brain).behaviours  # that time is spent in
        self.spent = 0
        self._trials = trials
        self._on_progress = on_progress
        self._seeds_used: Counter[Purpose] = Counter()

    @property
    def left(self) -> int:
        return self.budget - self.spent

    def share(self, fraction: float) -> int:
        return max(1, int(fraction * self.budget))

    def play(self, vectors: Array, count: int, purpose: Purpose = Purpose.TRAINING) -> Outcomes:
        """`count` battles for each vector, one vector after another."""
        outcomes = self._trials.outcomes(vectors, purpose, self._seeds_used[purpose], count)
        self._seeds_used[purpose] += count
        self.spent += len(vectors) * count
        if self._on_progress:
            self._on_progress(self.spent, self.budget)
        return outcomes

    def scores(self, vectors: Array, count: int) -> Array:
        return self.play(vectors, count).scores.reshape(-1, count)

    def again(self, vector: Array, count: int) -> Array:
        """Scores on seeds that are the same in every call."""
        self._seeds_used[Purpose.PLAY_OFF] = 0
        return self.play(vector[None], count, Purpose.PLAY_OFF).scores

    def tally(self, vector: Array, count: int, purpose: Purpose = Purpose.TRAINING) -> Tally:
        outcomes = self.play(vector[None], count, purpose)
        return Tally.of(outcomes.results, outcomes.scores)
