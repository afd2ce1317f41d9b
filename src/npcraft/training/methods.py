"""The search methods by name."""

import inspect
import math
from typing import Any

from npcraft.brains import Subject
from npcraft.errors import InputError, unknown, whole_number
from npcraft.seeds import MOST_BATTLES
from npcraft.training.bayesian import BayesianSearch
from npcraft.training.cma import Cma
from npcraft.training.genetic import GeneticAlgorithm
from npcraft.training.optimiser import Optimiser
from npcraft.training.random_search import RandomSearch
from npcraft.training.strategies import EvolutionStrategy

METHODS: dict[str, type[Optimiser]] = {
    "bayes": BayesianSearch,
    "cma": Cma,
    "ga": GeneticAlgorithm,
    "random": RandomSearch,
    "es": EvolutionStrategy,
}

_OF_THE_RUN = ("seed", "from_random", "variety", "first_draw")  # settings that a method may take


def new_optimiser(brain: Subject, settings: dict[str, Any]) -> Optimiser:
    """Raises InputError for settings that a run could not finish with."""
    method, options = settings["method"], dict(settings["options"])
    if method not in METHODS:
        raise InputError(unknown("method", method, METHODS))
    accepted = inspect.signature(METHODS[method]).parameters
    known = [name for name in accepted if name not in ("brain", *_OF_THE_RUN)]
    for name in options.keys() - known:
        raise InputError(unknown(f"option of the method {method}", name, known))
    # Each candidate meets every opponent, except where the method is defined by one battle.
    if "battles_each" in accepted and (least := accepted["battles_each"].default) > 1:
        opponents = 1 if settings["league"] else max(1, len(settings["against"]))
        options.setdefault("battles_each", math.ceil(least / opponents) * opponents)
    options |= {name: settings[name] for name in _OF_THE_RUN if name in accepted}
    optimiser = METHODS[method](brain, **options)
    vectors, each = optimiser.ask()
    whole_number("battles", settings["battles"], len(vectors) * each, MOST_BATTLES)
    whole_number("test_battles", settings["test_battles"], 1, 1_000_000)
    return optimiser
