"""The search distribution of CMA-ES, in a space without bounds.

It has the rank-mu covariance update with a faster diagonal (Akimoto and Hansen 2020), and mirrored
samples. It has no overall step size, which noise would shrink: each gene narrows only on its own
evidence.
"""

import numpy as np

from npcraft.jit import Array

_WIDTH_RATE = 0.2
_WIDTHS = (1e-4, 1.5)
_MOST_CORRELATED = 200  # genes; beyond this, correlations cannot be learned in any usual budget


class Gaussian:
    """Sums use einsum, which unlike BLAS adds in one order however many cores there are."""

    def __init__(self, origin: Array, size: int, rates: Array, fades: Array) -> None:
        """Each generation a gene steps at its rate, and goes its fade of the way back."""
        self._origin, self._rates, self._fades = origin, rates, fades
        self._mean = origin
        self.recent = origin  # the mean, averaged over a few generations
        self.settled = origin  # and over about the last fifth of them
        self._generation = 0
        self._widths = np.ones(len(origin))
        self._shape = np.eye(len(origin)) if len(origin) <= _MOST_CORRELATED else None
        self._draws = self._steps = np.empty((size, len(origin)))
        # Hansen's weights for the better half, less their mean, which would only add drift.
        weights = np.maximum(np.log((size + 1) / 2) - np.log(np.arange(1, size + 1)), 0)
        self._weights = weights / weights.sum() - 1 / size

    def sample(self, rng: np.random.Generator) -> Array:
        size, genes = self._draws.shape
        half = rng.standard_normal(((size + 1) // 2, genes))
        self._draws = self._steps = np.vstack([half, -half])[:size]
        if self._shape is not None:
            self._steps = np.einsum("ij,cj->ci", self._shape, self._draws)
        return np.array(self._mean + self._widths * self._steps)

    def update(self, fitness: Array) -> None:
        """Move towards the fitter of the latest samples."""
        utilities = self._utilities(fitness)
        step = self._rates * self._widths * np.einsum("c,ci->i", utilities, self._steps)
        fade = (
            self._fades * np.minimum(self._widths, 1.0) ** 2
        )  # less for a gene that is pinned down
        self._mean = self._mean + step + fade * (self._origin - self._mean)
        self._adapt_covariance(utilities)
        self._generation += 1
        self.recent = self.recent + 0.3 * (self._mean - self.recent)
        self.settled = self.settled + 8 / (self._generation + 7) * (self._mean - self.settled)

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
