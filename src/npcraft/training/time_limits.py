"""Holds measured battles against the `time_shares` of a brain's file."""

from collections.abc import Mapping

import numpy as np

from npcraft.brains import Subject
from npcraft.brains.cast import shares_of_time
from npcraft.brains.games import Outcomes
from npcraft.brains.layout import SLACK, percent
from npcraft.errors import InputError
from npcraft.jit import Array

_PARTS = 10  # into which battles are split, to see how far their shares scatter


class TimeLimits:
    """Its arrays have a number for each behaviour that has a limit."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._bounds = subject, subject.time_shares
        self.least, self.most = np.reshape(list(self._bounds.values()), (-1, 2)).T

    def __bool__(self) -> bool:
        return bool(self._bounds)

    def shares(self, seconds: Mapping[str, Array], battles: slice = slice(None)) -> Array:
        found = shares_of_time(self._subject, {n: each[battles] for n, each in seconds.items()})
        return np.array([found.get(name, 0.0) for name in self._bounds])

    def doubt(self, outcomes: Outcomes) -> Array:
        """The standard error of `shares`."""
        count = min(_PARTS, len(outcomes.scores))
        edges = np.linspace(0, len(outcomes.scores), count + 1).astype(int)
        parts = [self.shares(outcomes.behaviour_seconds, s) for s in map(slice, edges, edges[1:])]
        return np.asarray(np.std(parts, axis=0) / np.sqrt(max(count - 1, 1)))

    def margins(self, shares: Array) -> Array:
        """How far each share is inside its limits; negative if it is outside."""
        above = np.where(self.least > 0, shares - self.least, 1.0)
        return np.minimum(above, np.where(self.most < 1, self.most - shares, 1.0)) + SLACK

    def breach(self, shares: Array) -> float:
        """0 if all are kept. Against a limit near 0 or 100%, a point of time counts for more."""
        kept = np.clip(shares, self.least, self.most)
        return float(np.sum(np.abs(shares - kept) / np.sqrt(kept * (1 - kept) + 0.01)))

    def unkept(self, outcomes: Outcomes) -> tuple[str, ...]:
        """In words, the limits that are broken by more than chance explains."""
        shares = self.shares(outcomes.behaviour_seconds)
        is_broken = self.margins(shares) < -2 * self.doubt(outcomes)
        return tuple(
            f"{name} takes {share:.1%} of the time, where time_shares asks for "
            + (f"at least {percent(least)}" if share < least else f"at most {percent(most)}")
            for (name, (least, most)), share, broken in zip(
                self._bounds.items(), shares, is_broken, strict=True
            )
            if broken
        )


def require_time(outcomes: Outcomes, purpose: str) -> None:
    if not any(seconds.any() for seconds in outcomes.behaviour_seconds.values()):
        raise InputError(
            f"the game reported no time in any behaviour, which {purpose}; spawn characters from "
            "the brain that it is given and pass them dt, or from another language answer with "
            "'seconds'"
        )
