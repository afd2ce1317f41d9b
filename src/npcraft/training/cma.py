"""CMA-ES, fitted to odds and to scores that are mostly noise. Each choice saves battles:

- Odds are logits, spread so widely that most candidates commit to one choice in each group. Such
  candidates differ more in score than blends do, so one battle says more.
- Genes fade towards where they started. Otherwise chance would fix the rules that are not yet in
  play, and they could not be learned once they matter.
- The answer is the centre of recent generations, not the luckiest candidate.
- A search that has stalled keeps its answer and starts again, with twice the patience.
"""

import numpy as np

from npcraft.brains import Subject
from npcraft.errors import whole_number
from npcraft.jit import Array
from npcraft.training.gaussian import Gaussian
from npcraft.training.optimiser import MOST_BATTLES_EACH, MOST_POPULATION, Optimiser

_LOGIT_SPREAD, _PARAM_SPREAD = 12.0, 1.2
_ODDS_RATE, _PARAM_RATE = 0.5, 1.0
_ODDS_FADE, _PARAM_FADE = 0.05, 0.01
_SHARPENING = 3.0  # undoes the fade in an answer
_NEAREST_EDGE = 0.02  # odds of 0 and values at the end of a range start here, so they can move
_LEAST_SIGNAL = 0.05  # the share of the spread between candidates that must be real
_MOST_RAISES = 8
_FIRST_PATIENCE = 60  # generations


class Cma(Optimiser):
    """CMA-ES, made for noisy scores."""

    def __init__(
        self,
        brain: Subject,
        *,
        seed: int,
        from_random: bool = False,
        variety: float | None = None,
        population: int = 12,
        battles_each: int = 2,
    ) -> None:
        """`battles_each` is the least that a candidate plays; noise raises it."""
        super().__init__(brain, seed=seed, from_random=from_random, variety=variety)
        self._population = whole_number("population", population, 4, MOST_POPULATION)
        self._least_battles = whole_number("battles_each", battles_each, 1, MOST_BATTLES_EACH)
        self._patience = _FIRST_PATIENCE
        self._kept: list[tuple[float, Array]] = []  # the late mean score and answers of each search
        self._begin()

    def _begin(self) -> None:
        is_odds = self.layout.is_odds
        self._gaussian = Gaussian(
            np.zeros(len(is_odds)) if self.from_random else self._encode(self._start),
            self._population,
            rates=np.where(is_odds, _ODDS_RATE, _PARAM_RATE),
            fades=np.where(is_odds, _ODDS_FADE, _PARAM_FADE),
        )
        self._mean_scores: list[float] = []
        self._raises, self._signal = 0, 1.0

    def _propose(self) -> tuple[Array, int]:
        candidates = self._decode(self._gaussian.sample(self._rng))
        return candidates, self._least_battles * (1 + self._raises)

    def _learn(self, genes: Array, scores: Array) -> None:
        self._gaussian.update(scores.mean(axis=1))
        self._mean_scores.append(float(scores.mean()))
        self._meet_noise(scores)
        if self._has_stalled():
            self._kept.append(self._standing())
            self._patience *= 2
            self._begin()

    def _favourites(self) -> Array:
        searches = (
            [*self._kept, self._standing()] if self._mean_scores or not self._kept else self._kept
        )
        return np.vstack([answers for _, answers in sorted(searches, key=lambda each: -each[0])])

    def _standing(self) -> tuple[float, Array]:
        late, gaussian = self._mean_scores[-self._patience :], self._gaussian
        sharp = np.where(self.layout.is_odds, _SHARPENING, 1.0)
        centres = [gaussian.settled * sharp, gaussian.recent * sharp, gaussian.recent]
        return sum(late) / max(len(late), 1), self._decode(np.array(centres))

    def _has_stalled(self) -> bool:
        """Whether the latest stretch of generations scored no clear gain on the one before."""
        stretches, rest = divmod(len(self._mean_scores), self._patience)
        if rest or stretches < 3:
            return False
        before, latest = np.reshape(self._mean_scores[-2 * self._patience :], (2, -1))
        doubt = np.sqrt((before.var() + latest.var()) / self._patience)
        return bool(latest.mean() - before.mean() <= doubt)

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
            self._signal = 0.25

    def _decode(self, points: Array) -> Array:
        layout = self.layout
        logits = _LOGIT_SPREAD * points
        weights = np.exp(logits - layout.per_gene(np.maximum.reduceat(logits, layout.starts, -1)))
        values = (
            layout.low + (layout.high - layout.low) * (1 + np.tanh(_PARAM_SPREAD * points / 2)) / 2
        )
        return layout.normalised(np.where(layout.is_odds, weights, values))

    def _encode(self, genes: Array) -> Array:
        layout = self.layout
        shares = (genes - layout.low) / (layout.high - layout.low)
        shares = np.clip(shares, _NEAREST_EDGE, 1 - _NEAREST_EDGE)
        logits = np.log(shares / np.where(layout.is_odds, 1, 1 - shares))
        return np.asarray(logits / np.where(layout.is_odds, _LOGIT_SPREAD, _PARAM_SPREAD))
