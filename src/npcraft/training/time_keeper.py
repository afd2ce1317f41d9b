"""Steers any search to the `time_shares` of a brain's file, and checks its answer.

A battle's margin is the seconds by which it kept a limit. One battle's is mostly luck, so each
limit has a model of its margin, and a candidate pays for the breach that the model expects.
"""

from collections.abc import Callable

import numpy as np

from npcraft.brains import Cast, Subject
from npcraft.brains.cast import role_of
from npcraft.brains.games import Outcomes
from npcraft.jit import Array
from npcraft.threads import serial_algebra
from npcraft.training.climbing import climbed
from npcraft.training.optimiser import Optimiser
from npcraft.training.surface import Surface
from npcraft.training.time_limits import require_time

_PENALTY = 3.0  # spreads of the score, for a breach by one spread of the margin
_SHARE, _MOST_BATTLES = 0.15, 12_000  # of the budget, for checking the answer
_CHECKS = 6


class TimeKeeper:
    def __init__(self, subject: Subject, optimiser: Optimiser, seed: int) -> None:
        layout, genes = optimiser.layout, optimiser.genes
        self._limits = [
            (name, side, bound)
            for name, (least, most) in subject.time_shares.items()
            for side, bound, is_limit in ((1, least, least > 0), (-1, most, most < 1))
            if is_limit
        ]
        self._is_cast, self._layout, self._genes = isinstance(subject, Cast), layout, genes
        self._surfaces = [Surface(layout, subject.vector[genes]) for _ in self._limits]
        self._rng, self._spread = np.random.default_rng(seed), 0.0

    def __bool__(self) -> bool:
        return bool(self._limits)

    def reserve(self, budget: int) -> int:
        """The most battles that `mended` plays."""
        return min(int(_SHARE * budget), _MOST_BATTLES) if self else 0

    def margins(self, played: Outcomes) -> Array:
        """A row for each limit, and a column for each battle."""
        require_time(played, "time_shares needs")
        seconds, rows = played.behaviour_seconds, []
        for name, side, bound in self._limits:
            own = [
                s for n, s in seconds.items() if not self._is_cast or role_of(n) == role_of(name)
            ]
            rows.append(side * (seconds[name] - bound * np.sum(own, axis=0)))
        return np.round(rows, 4)

    def merits(self, vectors: Array, scores: Array, margins: Array) -> Array:
        """The scores of a generation, less what each candidate's breaches cost."""
        genes, breach = vectors[:, self._genes], np.zeros(len(vectors))
        for surface, margin in zip(self._surfaces, margins, strict=True):
            surface.add(genes, margin.reshape(scores.shape))
            with serial_algebra():
                surface.fit(self._rng)
                breach += np.maximum(-surface.expected(genes), 0) / surface.spread
        self._spread = max(self._spread, float(scores.std()))
        return np.asarray(scores - _PENALTY * (self._spread or 1) * breach[:, None])

    def mended(self, vector: Array, play: Callable[[Array, int], Outcomes], battles: int) -> Array:
        """The nearest vector that is seen to keep the limits, or else comes closest."""
        each = battles // _CHECKS
        if not self or each < 2:
            return vector
        slack = self._slack(play(vector, each))
        if slack.min() >= 0:
            return vector
        safest, surface = vector.copy(), self._surfaces[slack.argmin()]
        safest[self._genes] = climbed(surface, self._layout, vector[self._genes], self._rng)
        worst, best, near, far = slack.argmin(), (slack.min(), vector), 0.0, 1.0
        for check in range(1, _CHECKS):
            step = 1.0 if check == _CHECKS - 1 and best[0] < 0 else near + 0.4 * (far - near)
            tried = vector + step * (safest - vector)
            tried[self._genes] = self._layout.rounded(tried[self._genes])
            slack = self._slack(play(tried, each))
            near, far = (step, far) if slack[worst] < 0 else (near, step)
            if slack.min() >= min(best[0], 0):
                best = slack.min(), tried
        return best[1]

    def _slack(self, played: Outcomes) -> Array:
        """By how much each limit is kept, less a standard error, in spreads of its margin."""
        margins = self.margins(played)
        sure = margins.mean(axis=1) - margins.std(axis=1) / np.sqrt(margins.shape[1])
        return np.asarray(sure / [surface.spread for surface in self._surfaces])
