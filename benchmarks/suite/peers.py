"""SPSA and pycma, on ranges scaled to 1. Each gives its answer after a number of plays."""

import numpy as np

from npcraft.jit import Array
from npcraft.seeds import Purpose, battle_seeds
from suite.games import Task


def _scaled(task: Task, vector: Array) -> Array:
    layout = task.brain.layout
    return (vector - layout.low) / (layout.high - layout.low)


def _vectors(task: Task, points: Array) -> Array:
    layout = task.brain.layout
    return layout.normalised(layout.low + (layout.high - layout.low) * np.clip(points, 1e-9, 1))


def spsa(task: Task, start: Array, seed: int, plays: int) -> Array:
    """Spall's gains, steps scaled by the running size of a difference, the last quarter's mean."""
    rng, point, pairs = np.random.default_rng(seed), _scaled(task, start), plays // 2
    path, squares = np.empty((pairs, len(point))), 0.0
    for pair, game_seed in enumerate(battle_seeds(seed, Purpose.TRAINING, 0, pairs)):
        signs, width = rng.choice([-1.0, 1.0], len(point)), 0.3 / (pair + 1) ** 0.101
        both = _vectors(task, point + np.outer([width, -width], signs))
        up, down = task.play(both, np.arange(2), np.full(2, game_seed)).scores
        squares += (up - down) ** 2
        if squares:
            gain = (up - down) / np.sqrt(squares / (pair + 1))
            point = np.clip(point + 0.09 / (pair + 51) ** 0.602 * signs / width * gain, 0, 1)
        path[pair] = point
    return _vectors(task, path[-(pairs // 4) :].mean(axis=0))


def pycma(task: Task, start: Array, seed: int, plays: int, each: int = 4) -> Array:
    """A generation shares its seeds, and the answer is the distribution's mean.

    A candidate plays `each` seeds. Within 4,000 plays, pycma does worse with 1 and with 16.
    """
    import cma

    options = {"bounds": [0, 1], "seed": seed + 1, "verbose": -9}
    search, used = cma.CMAEvolutionStrategy(_scaled(task, start), 0.25, options), 0
    for _ in range(plays // (search.popsize * each)):
        points = search.ask()
        seeds = battle_seeds(seed, Purpose.TRAINING, used, each)
        candidates = np.repeat(np.arange(len(points)), len(seeds))
        played = task.play(
            _vectors(task, np.array(points)), candidates, np.tile(seeds, len(points))
        )
        search.tell(points, (-played.scores.reshape(len(points), -1).mean(axis=1)).tolist())
        used += len(seeds)
    return _vectors(task, search.result.xfavorite)
