"""What a trainer asks of a game. The arena is one; a user's own game is another."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import numpy.typing as npt

from npcraft.brains.brain import Brain
from npcraft.brains.cast import Subject

WIN, DRAW, LOSS = 1, 0, -1


@dataclass(frozen=True)
class Batch:
    """Battle `i` sets `brain`, with `vectors[candidate[i]]`, against `opponents[opponent[i]]`."""

    brain: Subject
    vectors: npt.NDArray[np.float64]
    opponents: tuple[Brain, ...]
    candidate: npt.NDArray[np.int64]
    opponent: npt.NDArray[np.int64]
    seeds: npt.NDArray[np.int64]
    record: str | None = None  # the role whose decisions a user's game is to send
    on_progress: Callable[[int], None] | None = None  # a slow game says how many are played


class Decision(NamedTuple):
    """A character of the batch's brain began a behaviour."""

    time: float
    character: int
    state: str
    behaviour: str


@dataclass(frozen=True)
class Outcomes:
    """One entry for each battle, seen from the side of the batch's brain."""

    scores: npt.NDArray[np.float64]
    results: npt.NDArray[np.int64]  # WIN, DRAW or LOSS
    behaviour_seconds: dict[str, npt.NDArray[np.float64]]  # summed over its characters
    decisions: list[list[Decision]] | None = None
    # With `record`, a row for each decision: character, previous behaviour or -1, behaviour, facts.
    # Behaviours, and facts with choices, are places in the brain's lists of them.
    recordings: list[npt.NDArray[np.float64]] | None = None


class Game(Protocol):
    def play(self, batch: Batch, *, decisions: bool = False) -> Outcomes:
        """The outcome of a battle must depend on its brains and its seed alone."""
        ...
