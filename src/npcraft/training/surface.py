"""A model of the score as a function of a brain's numbers, with its own doubt.

It learns how noisy the game is, which groups matter, and how rough their curves are. Its sizes
are in units of `spread`, the standard deviation of a battle's score.
"""

from typing import NamedTuple

import numpy as np

from npcraft.brains.layout import Layout
from npcraft.jit import Array
from npcraft.training.basis import KINDS, Curves, Interactions
from npcraft.training.regression import Belief, contrasts, rescaled

MOST_PAIRS = 1_500  # that are remembered
_MOST_TOGETHER, _BLOCK = 80, 32  # genes: more than the first are fitted a block at a time
_LOCAL = (300, 2_000)  # battles over which it comes to discount pairs that are far off
_AGEING = 0.2
_LEAST_NOISE = 1e-4

_TOTAL_SIZE = 4.0  # the sum of the groups' squared slopes
_TOTAL_FAITH, _GROUP_FAITH, _KIND_FAITH = 2.0, 0.9, 1.8
# A score is expected to be a hill: for params and for choices, its bend and the doubt in that.
_HILL, _HILL_DOUBT = (-3.4, -0.25), (0.9, 0.7)
_TOWARDS_MIDDLE = 0.33  # the expected top, on the way from the written number to its range's middle


class Weights(NamedTuple):
    """The last axis has the likeliest weights first, then any plausible errors in them."""

    curves: Array
    interactions: Array


class Surface:
    """A block's weights are its genes' curves, two hills and the peak, then any interactions."""

    def __init__(self, layout: Layout, written: Array) -> None:
        self._layout, genes, groups = layout, len(layout), len(layout.groups)
        self._curves = Curves(layout, self._scaled(written))
        self._interactions: Interactions | None = None
        self._group = layout.per_gene(np.arange(groups))
        step = genes if genes <= _MOST_TOGETHER else _BLOCK
        self._blocks = [slice(first, first + step) for first in range(0, genes, step)]
        self._beliefs: dict[int, Belief] = {}
        self._scale = _TOTAL_SIZE / groups
        self._group_scales, self._kind_scales = np.ones(groups), np.ones(KINDS)
        self._hills = np.zeros((genes, 2))  # each gene's part in that of params, and of choices
        self._pairs, self._scores = np.empty((0, 2, genes)), np.empty((0, 2))
        self._battles, self._played = np.empty(0), np.empty(0)
        self._within = 0.0  # the variance among one candidate's battles
        self._relevance = np.full(groups, 1 / groups)  # each group's share of the effects
        self.noise = np.ones(2)  # a battle's variance, in differences and in sums
        self.spread = 1.0
        self.peak = 1e-6  # how far the written numbers may stand out from all around them
        self.interacts = len(self._blocks) == 1

    @property
    def log_odds(self) -> float:
        """That the numbers make any difference. Blocks leave that question to `gain`."""
        return self._beliefs[0].log_odds if self.interacts else np.inf

    def add(self, vectors: Array, scores: Array) -> None:
        """Rows of candidates, each two on the same seeds, and a row of scores for each."""
        pairs, battles = len(vectors) // 2, scores.shape[1]
        played = self._played.max(initial=0) + pairs * battles
        self._within += (scores.var(axis=1).mean() - self._within) * pairs * battles / played
        news = (
            self._scaled(vectors[: 2 * pairs]).reshape(pairs, 2, -1),
            scores[: 2 * pairs].mean(axis=1).reshape(pairs, 2),
            np.full(pairs, battles),
            np.full(pairs, played),
        )
        olds = self._pairs, self._scores, self._battles, self._played
        self._pairs, self._scores, self._battles, self._played = (
            np.concatenate([old, new])[-MOST_PAIRS:] for old, new in zip(olds, news, strict=True)
        )

    def fit(self, rng: np.random.Generator, around: Array | None = None) -> None:
        """Each call also moves the noise and the scales a step towards what fits best.

        It is fitted most closely `around` a vector, if one is given.
        """
        trust = self._battles * (self._played / self._played[-1]) ** _AGEING
        self.spread = float(np.sqrt(self._scores.var() + self._within)) or 1.0
        sizes = np.sqrt(self._scale) * self._group_scales[self._group] ** 0.35
        self._hills = np.eye(2)[self._layout.is_odds.astype(int)] * sizes[:, None]
        scores = (self._scores - self._scores.mean()) / self.spread
        if self.interacts:
            self._fit_together(scores, trust if around is None else trust * self._near(around), rng)
        else:
            self._fit_by_blocks(scores, trust)

    def height(self, vectors: Array) -> Array:
        """Predicted scores less some constant. The peak is left out."""
        return self._predicted(self._scaled(vectors) + 1e-8)

    def expected(self, vectors: Array) -> Array:
        """Predicted scores, in the game's own units."""
        recent = slice(-len(self._pairs) // 4, None)
        level = (
            self._scores[recent].mean() - self.spread * self._predicted(self._pairs[recent]).mean()
        )
        return np.asarray(level + self.spread * self.height(vectors))

    def gain(self, vector: Array) -> tuple[float, float]:
        """By how much a vector outscores the written numbers, and the standard error of that.

        Blocks do not know how their errors add up, so they go by the pairs that raced those.
        """
        if self.interacts:
            points, belief = np.array([self._scaled(vector), self._curves.centre]), self._beliefs[0]
            change = np.subtract(*self._features(points, 0))
            mean, variance = change @ belief.mean, change @ belief.covariance @ change
            return float(mean), float(np.sqrt(max(variance, 1e-18)))
        is_late = self._played > self._played[-1] / 3
        raced = self._is_written(self._pairs[:, 0]) & is_late
        battles = self._battles[raced].sum() or 1e-9
        leads = (self._scores[raced, 1] - self._scores[raced, 0]) / self.spread
        return float(self._battles[raced] @ leads / battles), (2 * self.noise[0] / battles) ** 0.5

    def weights(self, rng: np.random.Generator, errors: int = 0) -> Weights:
        curves = np.zeros((*self._curves.used.shape, 1 + errors))
        for number, belief in self._beliefs.items():
            block, columns = self._blocks[number], belief.mean[:, None]
            if errors:
                columns = np.hstack([columns, belief.errors(rng, errors)])
            own = np.count_nonzero(used := self._curves.used[block])
            curves[block][used] = columns[:own]
            curves[block, 1] += self._hills[block] @ columns[own : own + 2]
        return Weights(curves, columns[own + 3 :])

    def effects(self, vector: Array, levels: Array, weights: Weights) -> Array:
        """`[group, level, column]`: the gain if that group alone took its numbers in a level."""
        point, points, starts = self._scaled(vector), self._scaled(levels), self._layout.starts
        changes = (self._curves.at(points) - self._curves.at(point)).transpose(1, 0, 2)
        result = np.add.reduceat(np.ascontiguousarray(changes) @ weights.curves, starts)
        if self._interactions:
            result += self._interactions.changes(point, points, weights.interactions)
        return np.asarray(result)

    def attend(self, effects: Array) -> None:
        """From `effects` with errors, learn in which groups to look for interactions."""
        squares = np.mean(effects[..., 0] ** 2 + effects[..., 1:].var(axis=2), axis=1) + 1e-12
        self._relevance = squares / squares.sum()

    def _near(self, vector: Array) -> Array:
        """For each pair, from 1 down to 0 as its params that matter are further off than usual."""
        relevance = self._relevance[self._group] * ~self._layout.is_odds
        far = ((self._pairs - self._scaled(vector)) ** 2 @ relevance).max(axis=1)
        discount = np.interp(self._played[-1], _LOCAL, (0, 1))
        return np.asarray(1 / (1 + discount * (far / (2 * np.median(far) + 1e-9)) ** 2))

    def _fit_together(self, scores: Array, trust: Array, rng: np.random.Generator) -> None:
        relevance = self._relevance[self._group]
        recent = self._pairs[len(self._pairs) // 3 :].reshape(-1, len(self._layout))
        self._interactions = Interactions(self._layout, self._curves.centre, recent, relevance, rng)
        design = contrasts(self._features(self._pairs, 0), trust)
        target, grams = contrasts(scores[..., None], trust), design.mT @ design
        for _ in range(2):
            self._adapt(*self._fit_block(0, design, grams, target), trust / self._battles)

    def _fit_by_blocks(self, scores: Array, trust: Array) -> None:
        """Each block takes the others' effects for noise, which is slower but cannot run away.

        That needs blocks that vary independently. So pairs with the written numbers are left out,
        and so are the differences between generations.
        """
        kept = ~self._is_written(self._pairs).any(axis=1)
        pairs, generations = self._pairs[kept], np.unique(self._played[kept], return_index=True)[1]
        target, fits = contrasts(scores[kept, :, None], trust[kept], generations), []
        for number in range(len(self._blocks)):
            design = contrasts(self._features(pairs, number), trust[kept], generations)
            fits.append(self._fit_block(number, design, design.mT @ design, target))
        squares, fixed = np.mean(fits, axis=0)
        self._adapt(squares, fixed, (trust / self._battles)[kept])

    def _fit_block(
        self, number: int, design: Array, grams: Array, target: Array
    ) -> tuple[Array, Array]:
        """Of the differences and of the sums: the squares left, and how many weights they fixed."""
        gram = np.tensordot(1 / self.noise, grams, 1)
        moment = (1 / self.noise) @ (design.mT @ target)[..., 0]
        self._beliefs[number] = belief = Belief.fitted(gram, moment, *self._prior(number))
        fixed = np.sum(grams * belief.covariance, axis=(1, 2)) / self.noise
        return np.sum((target[..., 0] - design @ belief.mean) ** 2, axis=1), fixed

    def _adapt(self, squares: Array, fixed: Array, ages: Array) -> None:
        """`ages` are the pairs' weights, which are 1 for the newest."""
        free = np.maximum(ages.sum() - fixed * ages.mean() - [0, 1], 1)
        self.noise = np.maximum((squares + 2) / (free + 2), _LEAST_NOISE)
        used, parts = self._curves.used, []
        for number, belief in self._beliefs.items():
            own = np.count_nonzero(used[self._blocks[number]])
            parts.append(belief.evidence[:, :own])
        evidence, joint = np.hstack(parts), belief.evidence[:, own + 3 :]
        # Drawn firmly to the usual size: a model that expects nothing would stop finding anything.
        usual = _TOTAL_SIZE / len(self._relevance) / self._scale
        change = (evidence[0].sum() + _TOTAL_FAITH * usual) / (evidence[1].sum() + _TOTAL_FAITH)
        self._scale *= change
        evidence[0] /= change
        groups = self._group[np.nonzero(used)[0]]
        self._group_scales = rescaled(self._group_scales, groups, evidence, _GROUP_FAITH)
        kinds = self._curves.kinds[used]
        if self._interactions:
            kinds, evidence = (
                np.append(kinds, self._interactions.kinds),
                np.hstack([evidence, joint]),
            )
        self._kind_scales = rescaled(self._kind_scales, kinds, evidence, _KIND_FAITH)

    def _prior(self, number: int) -> tuple[Array, Array]:
        """The means and the variances of a block's weights."""
        block, curves = self._blocks[number], self._curves
        variances = curves.variances[block] * self._kind_scales[curves.kinds[block]]
        variances *= self._scale * self._group_scales[self._group[block], None]
        means = np.zeros_like(variances)
        to_top = _TOWARDS_MIDDLE * (0.5 - curves.centre[block])
        means[:, 0] = -2 * _HILL[0] * self._hills[block, 0] * to_top
        used, joint = curves.used[block], np.empty(0)
        if self._interactions:
            joint = self._interactions.variances * self._kind_scales[self._interactions.kinds]
        return (
            np.concatenate([means[used], _HILL, np.zeros(1 + len(joint))]),
            np.concatenate([variances[used], np.square([*_HILL_DOUBT, self.peak]), joint]),
        )

    def _features(self, points: Array, number: int) -> Array:
        block, shape = self._blocks[number], points.shape[:-1]
        points = points.reshape(-1, points.shape[-1])
        curves = self._curves.at(points, block)
        is_written = self._is_written(points) if self.interacts else np.zeros(len(points))
        parts = [curves[:, self._curves.used[block]], curves[..., 1] @ self._hills[block]]
        joint = [self._interactions.at(points)] if self._interactions else []
        return np.hstack([*parts, is_written[:, None], *joint]).reshape(*shape, -1)

    def _predicted(self, points: Array) -> Array:
        total = np.zeros(points.shape[:-1])
        for number, belief in self._beliefs.items():
            total += self._features(points, number) @ belief.mean
        return total

    def _is_written(self, points: Array) -> Array:
        return np.asarray(np.all(np.abs(points - self._curves.centre) < 1e-9, axis=-1))

    def _scaled(self, vectors: Array) -> Array:
        return np.asarray((vectors - self._layout.low) / (self._layout.high - self._layout.low))
