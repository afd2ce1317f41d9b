"""The control: draw candidates blindly, and remember the best."""

import numpy as np

from npcraft.brains import Subject
from npcraft.errors import whole_number
from npcraft.jit import Array
from npcraft.training.optimiser import MOST_BATTLES_EACH, MOST_POPULATION, Optimiser

_FINALISTS = 8


class RandomSearch(Optimiser):
    """Draws candidates blindly, as a control."""

    def __init__(
        self,
        brain: Subject,
        *,
        seed: int,
        from_random: bool = False,
        variety: float | None = None,
        population: int = 40,
        battles_each: int = 8,
        first_draw: str = "decisive",
    ) -> None:
        super().__init__(brain, seed=seed, from_random=from_random, variety=variety)
        self._size = whole_number("population", population, 2, MOST_POPULATION)
        self._battles = whole_number("battles_each", battles_each, 1, MOST_BATTLES_EACH)
        self._draw = self._drawing(first_draw)
        self._leaders = self._start[None]
        self._leads = np.array([-np.inf])

    def _propose(self) -> tuple[Array, int]:
        return self._draw(self._size), self._battles

    def _learn(self, genes: Array, scores: Array) -> None:
        # Measured from the generation's mean, so that lucky seeds crown nobody.
        leads = np.concatenate([self._leads, scores.mean(axis=1) - scores.mean()])
        best = np.argsort(-leads, kind="stable")[:_FINALISTS]
        self._leaders, self._leads = np.vstack([self._leaders, genes])[best], leads[best]

    def _favourites(self) -> Array:
        return self._leaders
