"""Tuning brains by playing them, in any `Game`."""

from npcraft.training.bayesian import BayesianSearch
from npcraft.training.cma import Cma
from npcraft.training.evolution import Evolution
from npcraft.training.genetic import GeneticAlgorithm
from npcraft.training.optimiser import Optimiser, Proposal
from npcraft.training.random_search import RandomSearch
from npcraft.training.searching import Progress
from npcraft.training.store import Generation, Run, open_run
from npcraft.training.strategies import EvolutionStrategy

__all__ = [
    "BayesianSearch",
    "Cma",
    "Evolution",
    "EvolutionStrategy",
    "Generation",
    "GeneticAlgorithm",
    "Optimiser",
    "Progress",
    "Proposal",
    "RandomSearch",
    "Run",
    "open_run",
]
