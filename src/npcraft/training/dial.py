"""One knob for strength: a path through vectors, from weakest to strongest, past a given one."""

import math

import numpy as np

from npcraft.brains import reaction
from npcraft.jit import Array
from npcraft.results import Tally
from npcraft.training.ledger import Ledger

WEAKER, STRONGER = -1, 1

_ROUNDS = 30
_GROWTH = 1.1  # of the battles from round to round
_GRID = 1_000  # settings between two stops
_SLOPES = np.geomspace(0.3, 300, 20)[:, None]  # in log-odds from one stop to the next


class Dial:
    def __init__(self, ledger: Ledger, vector: Array, probe: int) -> None:
        """`probe` is the number of battles that measure a stop."""
        self._ledger, self._probe = ledger, probe
        self._stops = [(vector, ledger.tally(vector, probe))]

    def end(self, side: int) -> tuple[Array, Tally]:
        return self._stops[0 if side == WEAKER else -1]

    def covers(self, target: float, side: int) -> bool:
        """Whether the path goes past a win rate on one side, by more than its doubt."""
        doubt = math.sqrt(target * (1 - target) / self._probe)
        return side * (self.end(side)[1].win_rate - target) >= doubt

    def extend(self, side: int, vector: Array) -> None:
        """Add a stop at one end, if it does lead further that way."""
        last, before = self.end(side)
        if not np.array_equal(vector, last):
            tally = self._ledger.tally(vector, self._probe)
            if side * (tally.win_rate - before.win_rate) > 0:
                self._stops.insert(0 if side == WEAKER else len(self._stops), (vector, tally))

    def at(self, setting: float) -> Array:
        first = min(int(setting), max(len(self._stops) - 2, 0))
        low, high = self._stops[first][0], self._stops[min(first + 1, len(self._stops) - 1)][0]
        # As a file will hold it: at a threshold, the last digit can be worth points of win rate.
        return self._ledger.brain.layout.rounded(low + (setting - first) * (high - low))

    def fit(self, target: float, battles: int) -> Array:
        """The vector that wins at the target rate, or the end that is nearest to it.

        Each round plays at the likeliest setting under a logistic curve of unknown steepness
        (Wu 1985). The battles gather at the answer, so the curve need be right only there.
        """
        if len(self._stops) == 1:
            return self._stops[0][0]
        settings = np.linspace(0, len(self._stops) - 1, _GRID * (len(self._stops) - 1) + 1)
        belief = np.zeros((len(_SLOPES), len(settings)))
        target = min(max(target, 0.005), 0.995)

        def learn(setting: float, wins: float, others: float) -> float:
            log_odds = math.log(target / (1 - target)) + _SLOPES * (setting - settings)
            chance = np.clip((1 + np.tanh(log_odds / 2)) / 2, target / 4, 1 - (1 - target) / 4)
            belief[:] += wins * np.log(chance) + others * np.log1p(-chance)
            # A shallow curve fits a wider stretch of settings; that must not count in its favour,
            # or a little noise sends the next round far away.
            mass = (_SLOPES * np.exp(belief - belief.max())).sum(axis=0).cumsum()
            return float(settings[np.searchsorted(mass, mass[-1] / 2)])

        for stop, (_, tally) in enumerate(self._stops):
            weight = min(tally.battles, 20)  # far from the answer, where the curve may not hold
            setting = learn(stop, weight * tally.win_rate, weight * (1 - tally.win_rate))
        growth = _GROWTH ** np.arange(_ROUNDS)
        ends = np.floor(battles * growth.cumsum() / growth.sum()).astype(int)
        for count in filter(None, np.diff(ends, prepend=0).tolist()):
            tally = self._ledger.tally(self.at(setting), count)
            belief *= 0.9  # early rounds were further off
            setting = learn(setting, tally.wins, count - tally.wins)
        return self.at(setting)


class Handicaps:
    """Which end of its range makes each handicap weaker, and which stronger, found by trying."""

    def __init__(self, ledger: Ledger, battles: int) -> None:
        self._ends: dict[int, dict[int, float]] = {WEAKER: {}, STRONGER: {}}
        groups = [group for group in ledger.brain.layout.groups if group.handicap]
        for group in groups:
            gene, weak, strong = group.genes.start, group.high, group.low
            if group.name != reaction.NAME:
                vectors = np.tile(ledger.brain.vector, (2, 1))
                vectors[:, gene] = weak, strong
                at_high, at_low = ledger.scores(vectors, max(1, battles // 2 // len(groups))).mean(
                    1
                )
                if at_high == at_low:
                    continue
                weak, strong = (weak, strong) if at_high < at_low else (strong, weak)
            self._ends[WEAKER][gene], self._ends[STRONGER][gene] = weak, strong

    def pushed(self, vector: Array, side: int) -> Array:
        pushed = vector.copy()
        pushed[list(self._ends[side])] = list(self._ends[side].values())
        return pushed


def careless(ledger: Ledger, vector: Array) -> Array:
    """With even odds. A little of this is a character that now and then does the wrong thing."""
    layout = ledger.brain.layout
    return layout.normalised(np.where(layout.is_odds, 1.0, vector))
