"""A brain on the way from weak to strong, which is played only as much as a question needs."""

import math

import numpy as np

from npcraft.brains.games import WIN
from npcraft.jit import Array
from npcraft.results import Tally
from npcraft.training.ledger import Ledger, joined, tally_of

WEAKER, STRONGER = -1, 1

_STEPS = 5
CLEAR = 2.0  # standard errors
_LEAST_TIMED = 10  # battles, whose scatter says how far to trust shares of time
_RETREATS = 3  # towards a brain that keeps its shares of time


class Stop:
    """All stops play the same seeds, so that luck cancels where the game lets it."""

    def __init__(self, ledger: Ledger, vector: Array, most: int) -> None:
        """It plays a few battles at a time, up to `most`."""
        self._ledger, self._step, self.most = ledger, max(1, most // _STEPS), most
        self.vector = ledger.layout.rounded(vector)
        self.played = ledger.again(self.vector, self._step)

    @property
    def tally(self) -> Tally:
        return tally_of(self.played)

    @property
    def battles(self) -> int:
        return len(self.played.scores)

    def moved(self, vector: Array) -> "Stop":
        """Itself, if a file would hold the same numbers."""
        if np.array_equal(self._ledger.layout.rounded(vector), self.vector):
            return self
        return Stop(self._ledger, vector, self.most)

    def covers(self, target: float, side: int) -> bool:
        """Whether it lies past a win rate, on one side."""
        while True:
            past = side * errors_above(self.tally, target)
            if abs(past) >= CLEAR or not self._play_more():
                return past >= 0.5

    def lead(self, other: "Stop") -> float:
        """By how many standard errors it is the stronger. Scores tell where wins do not."""
        if other is self:
            return 0.0
        while True:
            count = min(self.battles, other.battles)
            ours, theirs = self.played, other.played
            wins = (ours.results[:count] == WIN).astype(float) - (theirs.results[:count] == WIN)
            lead = _in_errors(wins) or _in_errors(ours.scores[:count] - theirs.scores[:count])
            behind = [stop for stop in (self, other) if stop.battles == count]
            if abs(lead) >= CLEAR or not all(stop._play_more() for stop in behind):
                return lead

    def time_margins(self) -> Array:
        """How far it is inside each of the file's `time_shares`; negative where it is outside."""
        limits = self._ledger.time_limits
        while True:
            margins = limits.margins(self.shares)
            is_clear = np.abs(margins) >= CLEAR * limits.doubt(self.played)
            if (is_clear.all() and self.battles >= _LEAST_TIMED) or not self._play_more():
                return margins

    def towards(self, goal: "Stop") -> "Stop":
        """As far towards another as the file's `time_shares` allow, which may be nowhere."""
        limits = self._ledger.time_limits
        if not limits or goal is self:
            return goal
        # A limit that is broken here already may not be broken further.
        is_broken, doubt = self.time_margins() < 0, CLEAR * limits.doubt(self.played)
        here = self.shares
        least = np.where(is_broken, np.minimum(limits.least, here - doubt), limits.least)
        most = np.where(is_broken, np.maximum(limits.most, here + doubt), limits.most)
        for retreats in range(_RETREATS + 1):
            goal.time_margins()
            there = goal.shares
            kept = np.clip(there, least, most)
            if np.allclose(kept, there):
                return goal
            room = min((kept - here)[kept != there] / (there - here)[kept != there])
            if room < 0.05 or retreats == _RETREATS:
                break
            goal = self.moved(self.vector + 0.9 * room * (goal.vector - self.vector))
        return self

    @property
    def shares(self) -> Array:
        return self._ledger.time_limits.shares(self.played.behaviour_seconds)

    def _play_more(self) -> bool:
        if self.battles + self._step > self.most or self._ledger.spare < self._step:
            return False
        more = self._ledger.again(self.vector, self._step, first=self.battles)
        self.played = joined([self.played, more])
        return True


def errors_above(tally: Tally, target: float) -> float:
    """By how many standard errors its win rate is above a target."""
    target = min(max(target, 0.005), 0.995)
    return (tally.win_rate - target) / math.sqrt(target * (1 - target) / tally.battles)


def _in_errors(differences: Array) -> float:
    """Their sum, over what it would be by chance if each sign were a coin's."""
    return float(differences.sum() / (np.linalg.norm(differences) or 1))
