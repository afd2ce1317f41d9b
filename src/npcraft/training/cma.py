"""CMA-ES, fitted to odds and to scores that are mostly noise.

It has the rank-mu covariance update with a faster diagonal (Akimoto and Hansen 2020) and mirrored
samples. It departs from the textbook in these ways, each to need fewer battles:

- Odds are logits, spread so widely that most candidates commit to one choice in each group. Such
  candidates differ more in score than blends do, so one battle says more.
- The odds fade towards where they started. Otherwise chance would fix the rules that are not yet
  in play, and they could not be learned once they matter.
- There is no overall step size, which noise would shrink. Each gene narrows only on its own
  evidence.
- The answer is the centre of recent generations, not the luckiest candidate.
"""

import numpy as np

from npcraft.brains import Brain
from npcraft.errors import whole_number
from npcraft.jit import Array
from npcraft.training.optimiser import MOST_BATTLES_EACH, MOST_POPULATION, Optimiser

_LOGIT_SPREAD = 6.0
_ODDS_RATE = 0.7
_FADE = 0.06  # of the way back, each generation
_WIDTH_RATE = 0.1
_WIDTHS = (1e-4, 1.5)
_MOST_CORRELATED = 200  # genes; beyond this, correlations cannot be learned in any usual budget
_SHARPENING = 3.0
_NEAREST_EDGE = 0.02  # odds of 0 and values at the end of a range start here, so they can move
_LEAST_SIGNAL = 0.1  # the share of the spread between candidates that must be real
_MOST_RAISES = 8


class Cma(Optimiser):
    def __init__(
        self,
        brain: Brain,
        *,
        seed: int,
        from_random: bool = False,
        population: int = 20,
        battles_each: int = 2,
    ) -> None:
        """`battles_each` is the least that a candidate plays; noise raises it."""
        super().__init__(brain, seed=seed, from_random=from_random)
        genes = len(self.layout)
        self._weights = _rank_weights(whole_number("population", population, 4, MOST_POPULATION))
        self._least_battles = whole_number("battles_each", battles_each, 1, MOST_BATTLES_EACH)
        self._raises = 0
        self._signal = 1.0
        self._generation = 0
        self._origin = np.zeros(genes) if self.from_random else self._encode(self._start)
        self._mean = self._recent = self._settled = self._origin
        self._widths = np.ones(genes)
        self._shape = np.eye(genes) if genes <= _MOST_CORRELATED else None
        self._draws = self._steps = np.empty((0, genes))

    def _propose(self) -> tuple[Array, int]:
        size = len(self._weights)
        half = self._rng.standard_normal(((size + 1) // 2, len(self.layout)))
        self._draws = self._steps = np.vstack([half, -half])[:size]
        if self._shape is not None:
            # einsum, unlike BLAS, sums in one order however many cores there are.
            self._steps = np.einsum("ij,cj->ci", self._shape, self._draws)
        candidates = self._decode(self._mean + self._widths * self._steps)
        return candidates, self._least_battles * (1 + self._raises)

    def _learn(self, genes: Array, scores: Array) -> None:
        utilities = self._utilities(scores.mean(axis=1))
        is_odds = self.layout.is_odds
        step = self._widths * np.einsum("c,ci->i", utilities, self._steps)
        fade = _FADE * is_odds * np.minimum(self._widths, 1.0) ** 2
        self._mean = (
            self._mean
            + np.where(is_odds, _ODDS_RATE, 1.0) * step
            + fade * (self._origin - self._mean)
        )
        self._adapt_covariance(utilities)
        self._generation += 1
        self._recent = self._recent + 0.3 * (self._mean - self._recent)
        self._settled = self._settled + 8 / (self._generation + 7) * (self._mean - self._settled)
        self._meet_noise(scores)

    def _favourites(self) -> Array:
        sharp = np.where(self.layout.is_odds, _SHARPENING, 1.0)
        return self._decode(np.array([self._settled * sharp, self._recent * sharp, self._recent]))

    def _utilities(self, fitness: Array) -> Array:
        """Each candidate's weight by rank. Equal scores share theirs, so they teach nothing."""
        by_rank = np.empty(len(fitness))
        by_rank[np.argsort(-fitness, kind="stable")] = self._weights
        _, level, ties = np.unique(fitness, return_inverse=True, return_counts=True)
        return np.array((np.bincount(level, by_rank) / ties)[level])

    def _adapt_covariance(self, utilities: Array) -> None:
        growth = np.einsum("c,ci->i", utilities, self._draws**2)
        self._widths = self._widths * np.exp(_WIDTH_RATE / 2 * growth)
        if self._shape is not None:
            rate = min(0.1, 10 / (len(self._widths) + 2) ** 2)
            change = np.einsum("ci,cj->ij", utilities[:, None] * self._steps, self._draws)
            self._shape += rate / 2 * change
            lengths = np.sqrt(np.sum(self._shape**2, axis=1))
            self._shape /= lengths[:, None]
            self._widths *= lengths
        self._widths = np.clip(self._widths, *_WIDTHS)

    def _meet_noise(self, scores: Array) -> None:
        """Add battles while candidates differ little more than their own battles do."""
        candidates, battles = scores.shape
        means = scores.mean(axis=1)
        if battles < 2 or not means.var():
            return
        residuals = scores - means[:, None] - scores.mean(axis=0) + scores.mean()
        noise = np.sum(residuals**2) / ((candidates - 1) * (battles - 1)) / battles
        self._signal += 0.05 * (max(1 - noise / means.var(ddof=1), -1.0) - self._signal)
        if self._signal < _LEAST_SIGNAL and self._raises < _MOST_RAISES:
            self._raises += 1
            self._signal = 2 * _LEAST_SIGNAL

    def _decode(self, points: Array) -> Array:
        layout = self.layout
        logits = _LOGIT_SPREAD * points
        weights = np.exp(logits - layout.per_gene(np.maximum.reduceat(logits, layout.starts, -1)))
        values = layout.low + (layout.high - layout.low) * (1 + np.tanh(points / 2)) / 2
        return layout.normalised(np.where(layout.is_odds, weights, values))

    def _encode(self, genes: Array) -> Array:
        layout = self.layout
        shares = (genes - layout.low) / (layout.high - layout.low)
        shares = np.clip(shares, _NEAREST_EDGE, 1 - _NEAREST_EDGE)
        return np.where(
            layout.is_odds, np.log(shares) / _LOGIT_SPREAD, np.log(shares / (1 - shares))
        )


def _rank_weights(size: int) -> Array:
    """Hansen's weights for the better half, less their mean, which only adds drift."""
    weights = np.maximum(np.log((size + 1) / 2) - np.log(np.arange(1, size + 1)), 0)
    return np.array(weights / weights.sum() - 1 / size)
