"""Evolution strategies (Salimans and others 2017), for the many weights of a network."""

import numpy as np

from npcraft.brains import Subject
from npcraft.errors import real_number, whole_number
from npcraft.jit import Array
from npcraft.training.optimiser import MOST_BATTLES_EACH, MOST_POPULATION, Optimiser

_MOMENTUM, _SMOOTHING = 0.9, 0.99
_DECAY = 0.005  # keeps weights near enough to the noise that no choice is ruled out for good


class EvolutionStrategy(Optimiser):
    """Pairs of opposite nudges play the same seeds, and Adam follows the better of each pair."""

    def __init__(
        self,
        brain: Subject,
        *,
        seed: int,
        from_random: bool = False,
        variety: float | None = None,
        population: int = 128,
        battles_each: int = 4,
        noise: float = 0.25,
        rate: float = 0.08,
    ) -> None:
        super().__init__(brain, seed=seed, from_random=from_random, variety=variety)
        self._pairs = (whole_number("population", population, 2, MOST_POPULATION) + 1) // 2
        self._battles = whole_number("battles_each", battles_each, 1, MOST_BATTLES_EACH)
        self._noise, self._rate = real_number("noise", noise, 1e-9), real_number("rate", rate, 0)
        # A weight moves in its own units, and anything else in halves of its range.
        self._scale = np.where(self.layout.is_weight, 1.0, (self.layout.high - self.layout.low) / 2)
        self._mean = self._settled = self._start
        self._first = self._second = np.zeros(len(self.layout))
        self._nudges, self._generation = np.empty(0), 0

    def _propose(self) -> tuple[Array, int]:
        half = self._rng.standard_normal((self._pairs, len(self.layout)))
        self._nudges = np.vstack([half, -half])
        genes = self._mean + self._noise * self._scale * self._nudges
        # Weights in half precision play as well, and take a quarter of the room in the store.
        coarse = self.layout.is_weight & (np.abs(genes) < 1e4)
        genes[coarse] = genes[coarse].astype(np.float16)
        return self._allowed(genes), self._battles

    def _learn(self, genes: Array, scores: Array) -> None:
        ups, downs = scores.mean(axis=1).reshape(2, -1)
        gains = (ups - downs) / (np.sqrt(np.mean((ups - downs) ** 2)) or 1.0)
        slope = np.einsum("c,ci->i", gains, self._nudges[: self._pairs]) / self._pairs
        self._generation += 1
        self._first = _MOMENTUM * self._first + (1 - _MOMENTUM) * slope
        self._second = _SMOOTHING * self._second + (1 - _SMOOTHING) * slope**2
        size = np.sqrt(self._second / (1 - _SMOOTHING**self._generation)) + 1e-12
        step = self._rate * self._scale * self._first / (1 - _MOMENTUM**self._generation) / size
        self._mean = self._allowed(self._mean * (1 - _DECAY * self.layout.is_weight) + step)
        self._settled = self._settled + (self._mean - self._settled) * max(
            0.05, 1 / self._generation
        )

    def _favourites(self) -> Array:
        return np.array([self._settled, self._mean])

    def _allowed(self, genes: Array) -> Array:
        floor = np.where(self.layout.is_odds, 1e-9, self.layout.low)
        return self.layout.normalised(np.clip(genes, floor, self.layout.high))
