"""What `calibrate` gives back, and how that is put in words."""

import math
from dataclasses import dataclass
from typing import Literal

from npcraft.brains import Subject
from npcraft.results import Tally
from npcraft.training.dial import most_off

TOLERANCE = 0.03

Status = Literal["reached", "out of reach", "unsure", "missed"]


@dataclass(frozen=True)
class Level:
    name: str
    target: float
    brain: Subject  # a cast, if a cast was calibrated
    tally: Tally  # of battles that the fitting never saw
    status: Status
    shares: dict[str, float]  # of its time in each behaviour
    unkept: tuple[str, ...]  # each of the file's time_shares that it breaks, in words

    @property
    def within(self) -> float:
        """The furthest that its true win rate may be from the target, by its interval."""
        return most_off(self.tally, self.target)

    @property
    def verdict(self) -> str:
        low, high = self.tally.interval
        if self.status == "unsure" and low <= self.target <= high:
            return f"on target, as far as {self.tally.battles:,} battles can tell"
        return {
            "reached": "reached",
            "out of reach": "out of reach",
            "unsure": "unsure; it is probably a little off",
            "missed": "missed; the win rate jumps here, or needs more battles to fit",
        }[self.status]


@dataclass(frozen=True)
class Calibration:
    levels: dict[str, Level]
    ends: tuple[Tally, Tally] | None  # the weakest and strongest found, if a target is beyond them
    numbers_matter: bool  # false if the weakest and the strongest win alike
    battles: int
    seed: int

    @property
    def reachable(self) -> tuple[float, float] | None:
        """The win rates that are within reach, if a target is not."""
        if self.ends:
            return self.ends[0].win_rate, self.ends[1].win_rate
        if all(level.status != "out of reach" for level in self.levels.values()):
            return None
        rates = [level.tally.win_rate for level in self.levels.values()]
        return min(rates), max(rates)

    @property
    def notes(self) -> list[str]:
        """How close it could get, and what would bring it closer."""
        notes = [f"In {v.name}, {text}." for v in self.levels.values() for text in v.unkept]
        if not self.numbers_matter:
            return [
                "The brain's numbers hardly matter in this game: the weakest and the strongest "
                f"that {self.battles:,} battles found win about equally often.",
                "Give it a param that the game acts on, such as its aim or its speed, with a range "
                "and 'handicap: true'.",
                *notes,
            ]
        fitted = [level for level in self.levels.values() if level.status != "out of reach"]
        if fitted:
            points = math.ceil(100 * max(level.within for level in fitted))
            which = "Each level" if len(fitted) == len(self.levels) else "Each level in reach"
            notes.append(
                f"{which} is within {points} points of its target, by its interval."
                + " Four times the battles would halve the intervals."
                * any(level.status == "unsure" for level in fitted)
            )
        if self.ends:
            weakest, strongest = self.ends
            notes[:0] = [
                f"Within reach are win rates from {weakest} to {strongest}.",
                "More battles, wider ranges, a handicap or less variety may reach further.",
            ]
        return notes
