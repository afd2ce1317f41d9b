"""Bayesian linear regression on pairs of candidates that shared their seeds.

A pair's difference is free of the luck that the two shared, and its sum is not, so each has a
noise of its own. Arrays with a first axis of two hold the differences, then the sums.
"""

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from npcraft.jit import Array

_SHRINKING = 0.6  # a scale's prior lies between 1 and its last value, so that it can get far from 1


def contrasts(values: Array, trust: Array, firsts: npt.ArrayLike = (0,)) -> Array:
    """From `[pair, candidate, column]`: the differences and the sums, weighted.

    The sums are centred within each run of pairs that begins at one of `firsts`.
    """
    result = np.stack([values[:, 0] - values[:, 1], values[:, 0] + values[:, 1]])
    starts = np.asarray(firsts)
    for run in map(slice, starts, [*starts[1:], None]):
        result[1, run] -= trust[run] @ result[1, run] / trust[run].sum()
    result *= np.sqrt(trust / 2)[:, None]
    return result


@dataclass(frozen=True)
class Belief:
    """A Gaussian over weights."""

    mean: Array
    covariance: Array
    variances: Array  # of the prior
    log_odds: float  # of the data under the prior, against under weights that are all 0

    @classmethod
    def fitted(cls, gram: Array, moment: Array, expected: Array, variances: Array) -> "Belief":
        """From `X'X` and `X'y` over the noise's variance, and a prior of independent weights."""
        scaling = np.sqrt(np.outer(variances, variances))
        precision = gram * scaling + np.eye(len(variances))
        covariance, surprise = np.linalg.inv(precision) * scaling, moment - gram @ expected
        shift = covariance @ surprise
        fit = expected @ (moment + surprise) + shift @ surprise - np.linalg.slogdet(precision)[1]
        return cls(expected + shift, covariance, variances, float(fit / 2))

    @property
    def evidence(self) -> Array:
        """Two rows: each weight's square over its prior variance, and how far the data fixed it."""
        fixed = np.clip(1 - np.diag(self.covariance) / self.variances, 0, 1)
        return np.array([self.mean**2 / self.variances, fixed])

    def errors(self, rng: np.random.Generator, count: int) -> Array:
        """Columns of plausible errors in `mean`."""
        sizes = np.sqrt(np.diag(self.covariance))
        correlation = self.covariance / np.outer(sizes, sizes)
        root = np.linalg.cholesky((correlation + correlation.T) / 2 + 1e-6 * np.eye(len(sizes)))
        return np.asarray(sizes[:, None] * (root @ rng.standard_normal((len(sizes), count))))


def rescaled(scales: Array, owners: Array, evidence: Array, faith: float) -> Array:
    """MacKay's (1992) update of factors on prior variances. Weight `i` has `scales[owners[i]]`.

    `faith` in the prior is counted in weights that the data have fixed.
    """
    squares, fixed = (np.bincount(owners, row, len(scales)) for row in evidence)
    return np.asarray((squares * scales + faith * scales**_SHRINKING) / (fixed + faith))
