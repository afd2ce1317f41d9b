"""Fits one brain a level to target win rates.

The levels lie on one path through the author's brain, and each goes only as far as it must.
Weaker, the path first raises handicaps, then evens out the odds, then heads for the worst brain
that a search finds. Stronger, it first lifts handicaps, then heads for the best.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from npcraft.brains import Brain
from npcraft.jit import Array
from npcraft.results import Tally
from npcraft.seeds import Purpose
from npcraft.training.cma import Cma
from npcraft.training.dial import STRONGER, WEAKER, Dial, Handicaps, careless
from npcraft.training.finals import restore_idle_groups
from npcraft.training.ledger import Ledger

TOLERANCE = 0.03

# Shares of the budget. Fitting gets what is left.
_HANDICAPS, _STOP, _SEARCH, _TIDYING, _TESTS = 0.04, 0.015, 0.11, 0.02, 0.3

Status = Literal["reached", "out of reach", "unsure", "missed"]


@dataclass(frozen=True)
class Level:
    name: str
    target: float
    brain: Brain
    tally: Tally  # of battles that the fitting never saw
    status: Status


@dataclass(frozen=True)
class Calibration:
    levels: dict[str, Level]
    reachable: tuple[float, float] | None  # looked for only if a target is out of reach
    battles: int
    seed: int


def least_battles(brain: Brain, levels: int) -> int:
    return 100 * levels + 50 * sum(group.handicap for group in brain.layout.groups)


def calibrate(
    ledger: Ledger, targets: Mapping[str, float], write: Callable[[Array, str], Brain]
) -> Calibration:
    """`write` turns a vector and a level's name into the brain to ship."""
    dial = Dial(ledger, ledger.brain.vector, ledger.share(_STOP))
    handicaps = Handicaps(ledger, ledger.share(_HANDICAPS))
    stages: dict[int, list[Callable[[Array], Array]]] = {
        WEAKER: [
            lambda vector: handicaps.pushed(vector, WEAKER),
            lambda vector: careless(ledger, vector),
            lambda vector: _search(ledger, vector, WEAKER),
        ],
        STRONGER: [
            lambda vector: handicaps.pushed(vector, STRONGER),
            lambda vector: _search(ledger, vector, STRONGER),
        ],
    }

    def reach(lowest: float, highest: float) -> tuple[float, float]:
        for side, target in ((WEAKER, lowest), (STRONGER, highest)):
            while stages[side] and not dial.covers(target, side):
                dial.extend(side, stages[side].pop(0)(dial.end(side)[0]))
        return dial.end(WEAKER)[1].win_rate, dial.end(STRONGER)[1].win_rate

    low, high = reach(min(targets.values()), max(targets.values()))
    if not all(low <= target <= high for target in targets.values()):
        low, high = reach(0.0, 1.0)
    tests = ledger.share(_TESTS) // len(targets)
    each, levels = ledger.left // len(targets) - tests, {}
    for name, target in targets.items():
        beyond = WEAKER if target < low else STRONGER if target > high else 0
        vector = dial.end(beyond)[0] if beyond else dial.fit(target, each)
        tally = ledger.tally(ledger.brain.layout.rounded(vector), tests, Purpose.MEASURING)
        status = _status(target, tally, beyond=bool(beyond))
        levels[name] = Level(name, target, write(vector, name), tally, status)
    out_of_reach = [level for level in levels.values() if level.status == "out of reach"]
    for level in out_of_reach:  # its test measured that end better than the stop did
        rate = level.tally.win_rate
        low, high = (rate, high) if level.target < low else (low, rate)
    return Calibration(levels, (low, high) if out_of_reach else None, ledger.spent, ledger.seed)


def _status(target: float, tally: Tally, *, beyond: bool) -> Status:
    if abs(tally.win_rate - target) <= TOLERANCE:
        return "reached"
    low, high = tally.interval
    if beyond and not low <= target <= high:
        return "out of reach"
    return "unsure" if low - TOLERANCE <= target <= high + TOLERANCE else "missed"


def _search(ledger: Ledger, vector: Array, side: int) -> Array:
    """The best or the worst that a short evolution finds, starting from a vector."""
    start, layout = ledger.brain.with_vector(vector), ledger.brain.layout
    if all(group.handicap for group in layout.groups):
        return vector
    optimiser, end = Cma(start, seed=ledger.seed), ledger.spent + ledger.share(_SEARCH)
    while True:
        vectors, each = optimiser.ask()
        if ledger.spent + len(vectors) * each > end:
            break
        optimiser.tell(side * ledger.scores(vectors, each))
    found, checks = optimiser.finalists()[0], ledger.share(_TIDYING) // (len(layout.groups) + 1)
    if checks < 50:
        return np.asarray(found)
    return restore_idle_groups(lambda each: ledger.again(each, checks), found, start)
