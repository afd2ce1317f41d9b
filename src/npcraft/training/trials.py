"""Puts candidates through battles that are known by their numbers."""

from dataclasses import dataclass

import numpy as np

from npcraft.brains import Brain, Subject
from npcraft.brains.games import Batch, Game, Outcomes
from npcraft.jit import Array
from npcraft.seeds import Purpose, battle_seeds
from npcraft.training.optimiser import Optimiser

_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly, so any run of battles has a fair mix


@dataclass(frozen=True)
class Trials:
    game: Game
    brain: Subject
    opponents: tuple[Brain, ...]
    seed: int
    shares: tuple[float, ...] = ()  # of the battles, for each opponent; without, they take turns

    def play(self, vectors: Array, purpose: Purpose, first: int, count: int) -> tuple[Array, Array]:
        """Scores and results, with a row for each vector."""
        outcomes = self.outcomes(vectors, purpose, first, count)
        return outcomes.scores.reshape(-1, count), outcomes.results.reshape(-1, count)

    def outcomes(self, vectors: Array, purpose: Purpose, first: int, count: int) -> Outcomes:
        """Battles `first` to `first + count`, for one vector after another."""
        numbers = np.tile(np.arange(first, first + count), (len(vectors), 1))
        return self.numbered(vectors, purpose, numbers)

    def numbered(self, vectors: Array, purpose: Purpose, numbers: Array) -> Outcomes:
        """Each vector plays the battles in its row of `numbers`."""
        first, flat = int(numbers.min()), numbers.ravel()
        batch = Batch(
            brain=self.brain,
            vectors=vectors,
            opponents=self.opponents,
            candidate=np.repeat(np.arange(len(vectors)), numbers.shape[1]),
            opponent=opponents_in(flat, len(self.opponents), self.shares),
            seeds=battle_seeds(self.seed, purpose, first, flat.max() + 1 - first)[flat - first],
        )
        return self.game.play(batch)

    def searched(self, optimiser: Optimiser, battles: int) -> Array:
        """Its favourite after at most so many battles, which are not stored."""
        while (numbers := optimiser.battle_numbers()).size <= battles:
            played = self.numbered(optimiser.ask().vectors, Purpose.TRAINING, numbers)
            optimiser.tell(played.scores.reshape(numbers.shape))
            battles -= numbers.size
        return np.asarray(optimiser.finalists()[0])


def opponents_in(numbers: Array, count: int, shares: tuple[float, ...] = ()) -> Array:
    """Which of `count` opponents is met in each battle."""
    if not shares:
        return numbers % max(1, count)
    return np.searchsorted(np.cumsum(shares[:-1]), numbers * _GOLDEN % 1)
