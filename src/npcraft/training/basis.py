"""The curves that a `Surface` is made of, with what is expected of them before any battle.

Genes are scaled to run from 0 to 1. Each has a slope and a bend, and a param has waves too, which
let its curve take any shape that the battles bear out.
"""

import numpy as np

from npcraft.brains.layout import Layout
from npcraft.jit import Array

# Standard deviations of weights, for a param and for a choice.
_SLOPE, _BEND = (1.0, 0.8), (0.25, 0.55)
_WAVE, _WAVE_DECAY = 0.068, 0.5
_WAVES, _MOST_WAVES = 120, 16  # in all, and for one param
_PRODUCT, _BUMP = 12.0, 0.35
_MOST_MULTIPLIED, _BUMPS, _BUMP_SHARPNESS = 8, 48, 5.0
KINDS = 7  # of weights that share a scale: a param's three, a choice's two, products and bumps


class Curves:
    """Its arrays have a row for each gene and a column for each curve."""

    def __init__(self, layout: Layout, centre: Array) -> None:
        params = max(1, int(np.sum(~layout.is_odds)))
        self.centre, self.count = centre, 2 + min(_WAVES // params, _MOST_WAVES)
        waves = [(_WAVE * (2 / number) ** _WAVE_DECAY, 0.0) for number in range(2, self.count)]
        self.variances = np.array([_SLOPE, _BEND, *waves]).T[layout.is_odds.astype(int)] ** 2
        self.used = self.variances > 0
        self.kinds = np.minimum(np.arange(self.count), 2) + 3 * layout.is_odds[:, None]

    def at(self, points: Array, genes: slice = slice(None)) -> Array:
        """With a further axis for the curves."""
        points = points[..., genes]
        result = np.empty((self.count, *points.shape))
        result[0] = points - self.centre[genes]
        result[1] = result[0] ** 2
        if self.count > 2:
            cosine = np.cos(np.pi * points)
            before, wave = np.ones(1), cosine
            for number in range(2, self.count):
                result[number] = 2 * cosine * wave - before
                before, wave = wave, result[number]
        return np.moveaxis(result, 0, -1)


class Interactions:
    """Products of the params that matter most, for ridges; then bumps, for any other shape.

    The bumps are a Gaussian kernel's features at some of the points (Williams and Seeger 2001).
    """

    def __init__(
        self,
        layout: Layout,
        centre: Array,
        points: Array,
        relevance: Array,
        rng: np.random.Generator,
    ) -> None:
        """`relevance` is each gene's group's share of the score's variance."""
        self._starts, self._centre = layout.starts, centre
        ranked = np.argsort(-relevance, kind="stable")
        params = ranked[~layout.is_odds[ranked]][:_MOST_MULTIPLIED]
        self._factors = params[np.array(np.triu_indices(len(params), 1))]
        self._metric = _BUMP_SHARPNESS * np.sqrt(relevance / (1 + layout.is_odds))
        chosen = points[rng.choice(len(points), min(_BUMPS, len(points)), replace=False)]
        self._bumps = chosen * self._metric
        kernel = self._nearness(chosen) + 1e-3 * np.eye(len(chosen))
        self._whitening = np.linalg.inv(np.linalg.cholesky(kernel)).T
        products = _PRODUCT**2 * np.prod(relevance[self._factors], axis=0)
        self.variances = np.append(products, np.full(len(chosen), _BUMP**2))
        self.kinds = np.repeat([KINDS - 2, KINDS - 1], [len(products), len(chosen)])

    def at(self, points: Array) -> Array:
        first, second = ((points - self._centre)[:, genes] for genes in self._factors)
        return np.hstack([first * second, self._nearness(points) @ self._whitening])

    def changes(self, point: Array, levels: Array, weights: Array) -> Array:
        """`[group, level, column of weights]`, if one group of `point` alone takes a level."""
        of_products, of_bumps = np.split(weights, [self._factors.shape[1]])
        slopes = np.zeros((len(point), weights.shape[1]))
        for own, other in (self._factors, self._factors[::-1]):
            np.add.at(slopes, own, (point - self._centre)[other, None] * of_products)
        by_products = (levels - point).T[self._starts, :, None] * slopes[self._starts, None]
        here, there = (point * self._metric)[:, None], (levels * self._metric).T
        towards = self._bumps.T[:, None] - (there + here)[..., None] / 2
        closer = np.add.reduceat((there - here)[..., None] * towards, self._starts)
        by_bumps = np.expm1(closer) * self._nearness(point) @ (self._whitening @ of_bumps)
        return np.asarray(by_products + by_bumps)

    def _nearness(self, points: Array) -> Array:
        points = points * self._metric
        squares = np.sum(points**2, axis=-1)[..., None] + np.sum(self._bumps**2, axis=1)
        return np.asarray(np.exp(points @ self._bumps.T - squares / 2))
