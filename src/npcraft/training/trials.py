"""Puts candidates through the same battles."""

from dataclasses import dataclass

import numpy as np

from npcraft.brains import Brain
from npcraft.brains.games import Batch, Game, Outcomes
from npcraft.jit import Array
from npcraft.seeds import Purpose, battle_seeds


@dataclass(frozen=True)
class Trials:
    game: Game
    brain: Brain
    opponents: tuple[Brain, ...]
    seed: int

    def play(self, vectors: Array, purpose: Purpose, first: int, count: int) -> tuple[Array, Array]:
        """Scores and results, with a row for each vector."""
        outcomes = self.outcomes(vectors, purpose, first, count)
        return outcomes.scores.reshape(-1, count), outcomes.results.reshape(-1, count)

    def outcomes(self, vectors: Array, purpose: Purpose, first: int, count: int) -> Outcomes:
        """Battles `first` to `first + count`, for one vector after another.

        The opponents take turns, so battle `n` is against opponent `n` modulo their number.
        """
        opponent = np.arange(first, first + count) % max(1, len(self.opponents))
        batch = Batch(
            brain=self.brain,
            vectors=vectors,
            opponents=self.opponents,
            candidate=np.repeat(np.arange(len(vectors)), count),
            opponent=np.tile(opponent, len(vectors)),
            seeds=np.tile(battle_seeds(self.seed, purpose, first, count), len(vectors)),
        )
        return self.game.play(batch)
