"""Fits one brain a level to target win rates, and tests each on seeds of its own."""

import math
from collections import Counter
from collections.abc import Callable, Mapping

import numpy as np

from npcraft.brains import Subject, shares_of_time
from npcraft.brains.games import Outcomes
from npcraft.jit import Array
from npcraft.results import Tally
from npcraft.training.dial import Dial
from npcraft.training.ledger import Ledger, tally_of
from npcraft.training.levels import TOLERANCE, Calibration, Level, Status
from npcraft.training.paths import lay_path
from npcraft.training.stops import STRONGER, WEAKER

# Shares of the budget. Fitting also gets what laying the path has left.
_TESTS, _LEAST_FITTING = 0.3, 0.2
_FAR_END = 0.03  # for an end that no level is at
_COMPARING = 0.05  # for each end of a path that may lead nowhere, in each round
# For each round, the standard errors between the ends that show them to be alike, and to differ.
_ROUNDS = ((-math.inf, 2.6), (1.0, 2.6), (2.2, 2.2))
_OBVIOUS = 4.0  # standard errors, in the battles that picked the ends

Key = tuple[float, ...]  # a vector


def least_battles(brain: Subject, levels: int) -> int:
    return 100 * levels + 50 * sum(group.handicap for group in brain.layout.groups)


def calibrate(
    ledger: Ledger, targets: Mapping[str, float], write: Callable[[Array, str], Subject]
) -> Calibration:
    """`write` turns a vector and a level's name into the brain to ship."""
    ledger.reserved = ledger.share(_TESTS + _LEAST_FITTING)
    dial, spans = lay_path(ledger, min(targets.values()), max(targets.values()))
    is_flat = not spans and _leads_nowhere(ledger, dial)
    if is_flat:
        vectors = [dial.start.vector] * len(targets)
        ends = dict.fromkeys((WEAKER, STRONGER), tuple(dial.start.vector))
    else:
        vectors = dial.fit(list(targets.values()), ledger.left - ledger.share(_TESTS))
        ends = {side: tuple(dial.end(side).vector) for side in (WEAKER, STRONGER)}
    tests, levels = _tests(ledger, list(map(tuple, vectors)), list(ends.values())), {}
    for (name, target), vector in zip(targets.items(), vectors, strict=True):
        played = tests[tuple(vector)]
        tally = tally_of(played)
        at_end = tuple(vector) == ends[STRONGER if target > tally.win_rate else WEAKER]
        levels[name] = Level(
            name=name,
            target=target,
            brain=write(vector, name),
            tally=tally,
            status=_status(target, tally, at_end=at_end),
            shares=shares_of_time(ledger.brain, played.behaviour_seconds),
            unkept=ledger.time_limits.unkept(played),
        )
    if all(level.status != "out of reach" for level in levels.values()):
        return Calibration(levels, None, not is_flat, ledger.spent, ledger.seed)
    weakest, strongest = (tally_of(tests[end]) for end in ends.values())
    if weakest.win_rate >= strongest.win_rate:
        return Calibration(levels, None, False, ledger.spent, ledger.seed)
    return Calibration(levels, (weakest, strongest), True, ledger.spent, ledger.seed)


def _tests(ledger: Ledger, levels: list[Key], ends: list[Key]) -> dict[Key, Outcomes]:
    """Levels that came out the same share one test. With one at an end, the other end gets one."""
    tests = {}
    for end in ends if set(ends) & set(levels) else ():
        if end not in levels:
            tests[end] = ledger.test(np.array(end), ledger.share(_FAR_END))
    each = ledger.left // len(levels)
    return tests | {key: ledger.test(np.array(key), each * n) for key, n in Counter(levels).items()}


def _leads_nowhere(ledger: Ledger, dial: Dial) -> bool:
    """Whether the two ends win alike. They were picked for seeming not to, so they play anew."""
    weak, strong = dial.end(WEAKER), dial.end(STRONGER)
    if weak is strong:
        return True
    if _gap(weak.tally, strong.tally) >= _OBVIOUS:
        return False
    low, high = Tally(), Tally()
    for alike, different in _ROUNDS:
        low += dial.play_end(WEAKER, ledger.share(_COMPARING))
        high += dial.play_end(STRONGER, ledger.share(_COMPARING))
        if not alike <= _gap(low, high) < different:
            break
    return _gap(low, high) < different


def _gap(low: Tally, high: Tally) -> float:
    """In standard errors. Two rates that are within the tolerance of each other have none."""
    rate, gap = (low + high).win_rate, high.win_rate - low.win_rate
    if gap <= TOLERANCE:
        return 0.0
    return gap / math.sqrt(rate * (1 - rate) * (1 / low.battles + 1 / high.battles))


def _status(target: float, tally: Tally, *, at_end: bool) -> Status:
    if abs(tally.win_rate - target) <= TOLERANCE:
        return "reached"
    low, high = tally.interval
    if at_end and not low <= target <= high:
        return "out of reach"
    return "unsure" if low - TOLERANCE <= target <= high + TOLERANCE else "missed"
