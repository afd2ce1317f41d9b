"""npcraft's searches through ask and tell, with no limit on odds, as the peers have none."""

from collections.abc import Sequence

import numpy as np

from npcraft.jit import Array
from npcraft.training.methods import METHODS
from suite.games import Task


def ours(task: Task, seed: int, budgets: Sequence[int], method: str = "bayes") -> list[Array]:
    """Its answer within each budget. It is never told the budget, so one search serves for all."""
    search, plays, answers = METHODS[method](task.brain, seed=seed, variety=0), 0, []
    for budget in budgets:
        while plays + (seeds := search.seeds()).size <= budget:
            candidates = np.repeat(np.arange(len(seeds)), seeds.shape[1])
            played = task.play(search.ask().vectors, candidates, seeds.ravel())
            search.tell(played.scores.reshape(seeds.shape))
            plays += seeds.size
        answers.append(search.finalists()[0])
    return answers
