"""Which levels to try next: those that tell the plausible bests apart, and cost little.

Each group chooses for itself, and a pair of candidates tries all their choices at once.
"""

import numpy as np

from npcraft.brains.layout import Layout
from npcraft.jit import Array

_PARAM_REACH, _ODDS_REACH = 0.27, 2.5  # how far a model can be trusted, in ranges and in shares
_LOSS = 0.018  # how much a probe's loss of score counts against it, over the root of the battles
_SUMS = 0.12  # what a pair's sum is worth beside its difference, as it depends more on the model
_TAIL = 1.0  # how far behind a level may be and still be thought of, as a squared z-score
_LEAPS = 0.7  # for each candidate
_CHOOSINESS = 9.0


def distances(layout: Layout, vector: Array, rows: Array, rng: np.random.Generator) -> Array:
    """`[group, level]`: the square of its distance from the vector, where 1 is a long way."""
    # Each of many numbers has only a small effect, which takes a longer step to see.
    reach = _PARAM_REACH * (len(layout.groups) / 5) ** 0.2 * np.exp(rng.uniform(-0.3, 0.3))
    reaches = (layout.high - layout.low) * np.where(layout.is_odds, _ODDS_REACH, min(reach, 0.6))
    return np.add.reduceat(((rows - vector) / reaches) ** 2, layout.starts, axis=1).T


def blind_pairs(far: Array, pairs: int, rng: np.random.Generator) -> Array:
    """`[candidate, group]`: levels at a useful distance, for when nothing is known."""
    return _drawn(2 * np.log(far + 1e-9) - 4 * far, 2 * pairs, rng)


def telling_pairs(
    effects: Array, far: Array, noise: Array, played: int, pairs: int, rng: np.random.Generator
) -> Array:
    """`[candidate, group]`: the levels of some pairs, from `Surface.effects` with errors."""
    gain, errors = effects[..., 0], effects[..., 1:]
    groups, levels = gain.shape
    covariance = errors @ errors.mT / errors.shape[2]
    doubt = np.sqrt(np.einsum("gll->gl", covariance)) + 1e-9
    # Knowing a level's worth a little better pays most where it may just be the best.
    stake = 1 / (1 + (gain / doubt) ** 2 / _TAIL) ** 3 / doubt
    shared = covariance @ (stake[..., None] * covariance)
    own = np.einsum("gll->gl", shared)
    both = own[:, :, None] + own[:, None]
    worth = (both - 2 * shared) / noise[0] + _SUMS * (both + 2 * shared) / noise[1]
    # A candidate that plays badly says little of those that play well, and that counts for more
    # as the noise is averaged away.
    cost = far + _LOSS * np.sqrt(groups * played) * np.maximum(-gain, 0)
    merit = np.log(np.maximum(worth, 1e-300)) - cost[:, :, None] - cost[:, None]
    drawn = _drawn(_CHOOSINESS * merit.reshape(groups, -1), pairs, rng)
    return np.stack(np.divmod(drawn, levels), axis=1).reshape(-1, groups)


def with_leaps(picks: Array, far: Array, rng: np.random.Generator) -> Array:
    """Now and then a group goes far afield, where the model may be sure and wrong."""
    leaps = _drawn(np.log(far + 1e-9) / 2, len(picks), rng)
    return np.where(rng.random(picks.shape) < _LEAPS / max(len(far), 4), leaps, picks)


def _drawn(logits: Array, count: int, rng: np.random.Generator) -> Array:
    """`count` rows, each with a column drawn from every row of logits."""
    rows, columns = logits.shape
    chances = np.exp(logits - logits.max(axis=1, keepdims=True)).cumsum(axis=1)
    chances = chances / chances[:, -1:] + np.arange(rows)[:, None]
    drawn = np.searchsorted(chances.ravel(), rng.random((count, rows)) + np.arange(rows))
    return np.asarray(drawn % columns)
