"""Wins, draws and losses, and how far to trust them."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
import numpy.typing as npt

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Tally:
    wins: int = 0
    draws: int = 0
    losses: int = 0
    total_score: float = 0.0

    @classmethod
    def of(cls, results: npt.NDArray[Any], scores: npt.NDArray[Any]) -> "Tally":
        """From results that are 1 for a win, 0 for a draw and -1 for a loss."""
        losses, draws, wins = np.bincount(results + 1, minlength=3).tolist()
        return cls(wins, draws, losses, float(scores.sum()))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.wins + other.wins,
            self.draws + other.draws,
            self.losses + other.losses,
            self.total_score + other.total_score,
        )

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.win_rate:.1%} (95% interval {low:.1%} to {high:.1%})"

    @property
    def battles(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def win_rate(self) -> float:
        """Wins over all battles: a draw is not a win."""
        return self.wins / self.battles

    @property
    def mean_score(self) -> float:
        return self.total_score / self.battles

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval of the win rate."""
        centre = self.wins + _Z**2 / 2
        reach = _Z * math.sqrt(self.wins * (1 - self.win_rate) + _Z**2 / 4)
        low, high = ((centre + side * reach) / (self.battles + _Z**2) for side in (-1, 1))
        return low if self.wins else 0.0, high if self.wins < self.battles else 1.0

    def as_dict(self) -> dict[str, Any]:
        names = ("wins", "draws", "losses", "win_rate", "interval", "mean_score")
        return {name: getattr(self, name) for name in names}
