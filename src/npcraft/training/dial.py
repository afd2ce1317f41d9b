"""One knob for strength: a path through vectors, from weakest to strongest, past a given one."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from npcraft.jit import Array
from npcraft.results import Tally
from npcraft.training.curve import Curve
from npcraft.training.ledger import Ledger
from npcraft.training.stops import STRONGER, WEAKER, Stop, errors_above

_GROWTH = 0.1  # a round's battles, as a share of those before it
_LEAST_ROUND = 8  # battles for a target, so that several workers have something to do
_CLEAR = 2.5  # standard errors by which a target lies past an end, to be given up
_LATE, _JUMP = 6, 3.5  # rounds, and standard errors off target in one of them that show a jump


class Dial:
    def __init__(self, ledger: Ledger, start: Stop) -> None:
        self._ledger, self.start, self._stops = ledger, start, [start]
        self._tallies: dict[float, Tally] = defaultdict(Tally)  # by setting, besides the stops' own

    def end(self, side: int) -> Stop:
        return self._stops[self._end_setting(side)]

    def extend(self, side: int, stop: Stop, *, benefit_of_doubt: float = 0) -> None:
        """Go on to a stop as far as shares of time allow, if that does lead further this way.

        `benefit_of_doubt` is in standard errors. All stops are added before any setting is played.
        """
        last = self.end(side)
        stop = last.towards(stop)
        if (lead := stop.lead(last)) and side * lead > -benefit_of_doubt:
            self._stops.insert(0 if side == WEAKER else len(self._stops), stop)

    def play_end(self, side: int, battles: int) -> Tally:
        return self._play(self._end_setting(side), battles)

    def fit(self, targets: Sequence[float], battles: int) -> list[Array]:
        """For each target the vector that wins at that rate, or the end that is nearest to it.

        Each round plays where the curve through all battles so far crosses the targets. So the
        battles gather at the answers, and the curve need be right only there.
        """
        if len(self._stops) == 1:
            return [self.start.vector] * len(targets)
        curve, spent = Curve(len(self._stops) - 1), 0
        for setting, stop in enumerate(self._stops):
            curve.add(setting, stop.tally)
        for at, tally in self._tallies.items():
            curve.add(at, tally)
        tried: dict[float, list[float]] = defaultdict(list)
        while unsettled := [target for target in targets if not self._is_beyond(target)]:
            each = max(_LEAST_ROUND, int(_GROWTH * spent / len(unsettled)), battles // 1_000)
            if (each := min(each, (battles - spent) // len(unsettled))) <= 0:
                break
            for target, at in zip(unsettled, curve.settings(unsettled), strict=True):
                curve.add(at, self._play(at, each))
                tried[target].append(at)
            spent += each * len(unsettled)
        last = zip(targets, curve.settings(targets), strict=True)
        return [self._answer(target, at, tried[target][-_LATE:]) for target, at in last]

    def _at(self, setting: float) -> Array:
        first = min(int(setting), len(self._stops) - 2)
        low, high = self._stops[first].vector, self._stops[first + 1].vector
        if setting == first + 1:
            return high
        # As a file will hold it: at a threshold, the last digit can be worth points of win rate.
        return self._ledger.layout.rounded(low + (setting - first) * (high - low))

    def _play(self, setting: float, battles: int) -> Tally:
        tally = self._ledger.tally(self._at(setting), battles)
        self._tallies[setting] += tally
        return tally

    def _end_setting(self, side: int) -> int:
        return 0 if side == WEAKER else len(self._stops) - 1

    def _is_beyond(self, target: float) -> int:
        """The side on which a win rate clearly lies past the end, or 0."""
        for side in (WEAKER, STRONGER):
            tally = self.end(side).tally + self._tallies.get(self._end_setting(side), Tally())
            if side * errors_above(tally, target) < -_CLEAR:
                return side
        return 0

    def _answer(self, target: float, fitted: float, late: list[float]) -> Array:
        """`late` are the settings that the last rounds played for the target.

        Where the win rate jumps past it, as at a threshold or a whole number, they close in on the
        jump and end on either side. Then the vector that has played nearest to the target is taken.
        """
        if side := self._is_beyond(target):
            return self.end(side).vector
        tallies = defaultdict(Tally, {tuple(stop.vector): stop.tally for stop in self._stops})
        for setting, tally in self._tallies.items():
            tallies[tuple(self._at(setting))] += tally
        if any(abs(errors_above(tallies[tuple(self._at(at))], target)) > _JUMP for at in late):
            return np.array(min(tallies, key=lambda vector: most_off(tallies[vector], target)))
        # Just outside of what was played, a jump could lie unseen.
        return self._at(min(max(fitted, min(late)), max(late)) if late else fitted)


def most_off(tally: Tally, target: float) -> float:
    """The furthest that the true win rate may be from a target, by the tally's interval."""
    return max(abs(edge - target) for edge in tally.interval)
