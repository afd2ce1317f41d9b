"""Steps from a vector, for one group at a time, and the climb to the top of a `Surface`."""

import numpy as np

from npcraft.brains.layout import Layout
from npcraft.jit import Array
from npcraft.training.surface import Surface

_REACHES = np.array([0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.26, 0.33, 0.42, 0.55, 0.75, 1.4])
_PARAM_STEPS = np.concatenate([_REACHES, -_REACHES])  # shares of the range
# The share of the way to a choice's certainty, or below 0 to its absence. Coarse steps come first,
# as a rule with many choices gets only the first few for each.
_ODDS_STEPS = np.array([2, -2, 0.3, -0.4, 0.1, 0.6, -0.12, 0.03, -0.7, 0.2, -0.04, 0.45])
_SWEEPS = 8


def levels(layout: Layout, vector: Array, rng: np.random.Generator) -> Array:
    """Allowed rows in which every group is some step away from `vector`, which is the first."""
    rows, stretch = np.arange(len(_PARAM_STEPS))[:, None], rng.uniform(0.75, 1.25)
    params = vector + stretch * _PARAM_STEPS[:, None] * (layout.high - layout.low)
    sizes = layout.per_gene(np.diff([*layout.starts, len(layout)]))
    place = np.arange(len(layout)) - layout.per_gene(layout.starts)
    is_chosen = (rows + rng.integers(1 << 16)) % sizes == place
    step = np.clip(stretch * _ODDS_STEPS[rows // np.maximum(sizes, 2)], -1, 1)
    free = np.maximum(vector - layout.least, 0)  # what lies above the floors
    room = layout.totals(free)
    toward = free + step * (is_chosen * room - free)
    away = (free + 1e-9) * (1 + step * is_chosen)
    away *= room / np.maximum(layout.totals(away), 1e-300)
    odds = layout.least + np.where(step > 0, toward, away)
    odds = np.where(layout.totals(odds) > 0, odds, vector)  # a lone choice cannot be left
    return layout.allowed(np.vstack([vector, np.where(layout.is_odds, odds, params)]))


def assembled(layout: Layout, rows: Array, picks: Array) -> Array:
    """Vectors in which each group has the numbers of the row that is picked for it."""
    return np.asarray(rows[layout.per_gene(picks), np.arange(len(layout))])


def climbed(surface: Surface, layout: Layout, vector: Array, rng: np.random.Generator) -> Array:
    weights = surface.weights(rng)
    for _ in range(_SWEEPS):
        rows = levels(layout, vector, rng)
        gains = surface.effects(vector, rows, weights)[..., 0]
        picks, ranks = gains.argmax(axis=1), np.argsort(np.argsort(-gains.max(axis=1)))
        # Where groups interact, moving only those that gain most can be better than moving all.
        moved = np.array([0, 1, 2, len(ranks) // 2, len(ranks)])[:, None]
        tried = assembled(layout, rows, np.where(ranks < moved, picks, 0))
        vector = tried[surface.height(tried).argmax()] if surface.interacts else tried[-1]
    return vector
