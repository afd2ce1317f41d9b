"""The classic genetic algorithm, with the settings of Andersson (2013) as defaults."""

import numpy as np

from npcraft.brains import Subject
from npcraft.errors import InputError, real_number, unknown, whole_number
from npcraft.jit import Array
from npcraft.training.optimiser import MOST_BATTLES_EACH, MOST_POPULATION, Optimiser

_SELECTIONS = ("tournament", "roulette")
_FINALISTS = 8


class GeneticAlgorithm(Optimiser):
    """Selection, crossover and mutation, with an elite that is copied on."""

    def __init__(
        self,
        brain: Subject,
        *,
        seed: int,
        from_random: bool = False,
        variety: float | None = None,
        population: int = 40,
        battles_each: int = 1,
        selection: str = "tournament",
        tournament: int = 5,
        elite: float = 0.1,
        crossover: float = 1.0,
        mutation: float = 0.005,
        first_draw: str = "decisive",
    ) -> None:
        """`elite` is the share copied straight on; `crossover` and `mutation` are chances."""
        super().__init__(brain, seed=seed, from_random=from_random, variety=variety)
        if selection not in _SELECTIONS:
            raise InputError(unknown("selection", selection, _SELECTIONS))
        size = whole_number("population", population, 2, MOST_POPULATION)
        self._battles = whole_number("battles_each", battles_each, 1, MOST_BATTLES_EACH)
        self._selection = selection
        self._tournament = whole_number("tournament", tournament, 1, MOST_POPULATION)
        self._elite = round(real_number("elite", elite, 0, 1) * size)
        self._crossover = real_number("crossover", crossover, 0, 1)
        self._mutation = real_number("mutation", mutation, 0, 1)
        self._population = self._drawing(first_draw)(size)
        self._population[0] = self._start
        self._ranked = self._population

    def _propose(self) -> tuple[Array, int]:
        return self._population, self._battles

    def _learn(self, genes: Array, scores: Array) -> None:
        fitness = scores.mean(axis=1)
        self._ranked = genes[np.argsort(-fitness, kind="stable")]
        count = len(genes) - self._elite
        mothers, fathers = (genes[self._select(fitness, count)] for _ in range(2))
        children = self._mutated(self._crossed(mothers, fathers))
        self._population = np.vstack([self._ranked[: self._elite], children])

    def _favourites(self) -> Array:
        firsts = np.sort(np.unique(self._ranked, axis=0, return_index=True)[1])
        return self._ranked[firsts[:_FINALISTS]]

    def _select(self, fitness: Array, count: int) -> Array:
        if self._selection == "roulette":
            slices = fitness - fitness.min()  # scores may be negative
            shares = slices / slices.sum() if slices.any() else None
            return self._rng.choice(len(fitness), count, p=shares)
        entrants = self._rng.integers(len(fitness), size=(count, self._tournament))
        return np.array(entrants[np.arange(count), fitness[entrants].argmax(axis=1)])

    def _crossed(self, mothers: Array, fathers: Array) -> Array:
        """Cut only between groups, so that each group still sums to 1."""
        borders = self.layout.starts[1:].tolist() or [len(self.layout)]
        cuts = self._rng.choice(borders, len(mothers))
        cuts[self._rng.random(len(cuts)) >= self._crossover] = len(self.layout)
        return np.where(np.arange(len(self.layout)) < cuts[:, None], mothers, fathers)

    def _mutated(self, children: Array) -> Array:
        redrawn = self._rng.random(children.shape) < self._mutation
        return self.layout.normalised(
            np.where(redrawn, self._random_genes(len(children)), children)
        )
