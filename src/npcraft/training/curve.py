"""The win rate along a dial, as the likeliest rising curve through all battles played on it.

Its log-odds rise in a straight line across each of many cells. The logarithms of those rises have
a Gaussian prior that is smooth between two stops, so a few battles give a plain curve, and many
can show a plateau or a cliff.
"""

import math
from collections.abc import Sequence

import numpy as np

from npcraft.jit import Array
from npcraft.results import Tally

_CELLS = 32  # between two stops
_USUAL_RISE = 1.5  # in log-odds, from one stop to the next
_START_SPREAD, _STRETCH_SPREAD, _CELL_SPREAD = 4.0, 1.0, 1.6
_SMOOTH_OVER = 0.5  # of the way between two stops
_STEPS, _HALVINGS = 20, 12


class Curve:
    """Settings run from 0 to `last`, with a stop at each whole number."""

    def __init__(self, last: int) -> None:
        self._edges = np.arange(last * _CELLS + 1) / _CELLS
        apart = np.abs(np.subtract.outer(self._edges[:_CELLS], self._edges[:_CELLS]))
        stretch = _STRETCH_SPREAD**2 + _CELL_SPREAD**2 * np.exp(-apart / _SMOOTH_OVER)
        # The first unknown is the log-odds at setting 0; the others are the cells' log rises.
        self._precision = np.pad(np.kron(np.eye(last), np.linalg.inv(stretch)), (1, 0))
        self._precision[0, 0] = _START_SPREAD**-2
        self._prior = np.r_[0.0, np.full(last * _CELLS, math.log(_USUAL_RISE / _CELLS))]
        self._unknowns = self._prior.copy()
        self._seen: list[tuple[float, int, int]] = []

    def add(self, setting: float, tally: Tally) -> None:
        self._seen.append((setting, tally.wins, tally.battles))

    def settings(self, win_rates: Sequence[float]) -> list[float]:
        """Where it has these win rates, or the nearer end."""
        self._refit()
        log_odds = np.cumsum([self._unknowns[0], *np.exp(self._unknowns[1:])])
        wanted = np.clip(win_rates, 0.005, 0.995)
        return list(map(float, np.interp(np.log(wanted / (1 - wanted)), log_odds, self._edges)))

    def _refit(self) -> None:
        """Fisher scoring, from the last fit."""
        settings, wins, battles = np.array(self._seen).T
        crossed = np.clip(_CELLS * (settings[:, None] - self._edges[:-1]), 0, 1)

        def log_odds(unknowns: Array) -> Array:
            return np.asarray(unknowns[0] + crossed @ np.exp(unknowns[1:]))

        def misfit(unknowns: Array) -> float:
            odds, off = log_odds(unknowns), unknowns - self._prior
            surprise = battles @ np.logaddexp(0, odds) - wins @ odds
            return float(surprise + off @ self._precision @ off / 2)

        for _ in range(_STEPS):
            now, before = self._unknowns, misfit(self._unknowns)
            chance = (1 + np.tanh(log_odds(now) / 2)) / 2
            slopes = np.column_stack([np.ones(len(wins)), crossed * np.exp(now[1:])])
            pull = slopes.T @ (wins - battles * chance) - self._precision @ (now - self._prior)
            information = slopes.T * (battles * chance * (1 - chance)) @ slopes + self._precision
            step = np.linalg.solve(information, pull)
            step /= max(1.0, np.abs(step).max())
            trials = (now + step / 2**halvings for halvings in range(_HALVINGS))
            self._unknowns = next((each for each in trials if misfit(each) < before), now)
            if before - misfit(self._unknowns) < 1e-3:
                return
