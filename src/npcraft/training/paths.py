"""Lays the path that levels lie on, through the author's brain and only as far as it must.

Weaker, it first raises handicaps, then evens out the odds, then heads for the worst brain that a
search finds. Stronger, it first lifts handicaps, then heads for the best.
"""

import itertools
from functools import partial

from npcraft.training.dial import Dial
from npcraft.training.ledger import Ledger
from npcraft.training.stages import NEITHER, Handicaps, careless, search, tidied
from npcraft.training.stops import STRONGER, WEAKER, Stop
from npcraft.training.time_limits import require_time

# Shares of the budget.
_STOP, _HANDICAPS = 0.05, 0.1  # at most
_INSTALMENT = 0.07  # of a search, after which it may have gone far enough

_AMPLE = 10_000  # battles, with which fitting can spare some to look where no level is wanted
_UTMOST = {WEAKER: 0.05, STRONGER: 0.95}  # win rates beyond which that look does not go


def lay_path(ledger: Ledger, lowest: float, highest: float) -> tuple[Dial, bool]:
    """The dial, and whether it spans these win rates. If not, both ways are explored."""
    start = _keeping_time(ledger, Stop(ledger, ledger.brain.vector, ledger.share(_STOP)))
    dial, handicaps = Dial(ledger, start), Handicaps(ledger, ledger.share(_HANDICAPS))
    goals = {WEAKER: lowest, STRONGER: highest}
    short = [
        side for side in goals if not extend_simply(ledger, dial, handicaps, goals[side], side)
    ]
    spans = True
    for side in short:
        # Spoiling a brain is quicker than improving it.
        battles = ledger.spare // 3 if side != short[-1] else ledger.spare
        spans &= _extend_by_search(ledger, dial, goals[side], side, battles)
    for side in goals.keys() - short if not spans else ():
        if ledger.budget >= _AMPLE:
            ledger.reserved -= ledger.share(_INSTALMENT)
        if not extend_simply(ledger, dial, handicaps, _UTMOST[side], side):
            _extend_by_search(ledger, dial, _UTMOST[side], side, ledger.share(_INSTALMENT))
    return dial, spans


def extend_simply(ledger: Ledger, dial: Dial, handicaps: Handicaps, goal: float, side: int) -> bool:
    """By the stages that need no search. Returns whether the dial then covers the goal."""
    stages = [partial(handicaps.pushed, side=side)]
    if side == WEAKER:
        stages.append(partial(careless, ledger))
    for stage in stages:
        if (end := dial.end(side)).covers(goal, side):
            return True
        dial.extend(side, end.moved(stage(end.vector)))
    return dial.end(side).covers(goal, side)


def _extend_by_search(ledger: Ledger, dial: Dial, goal: float, side: int, battles: int) -> bool:
    start = found = dial.end(side)
    instalment = ledger.share(_INSTALMENT)
    for vector in itertools.islice(
        search(ledger, start, side, instalment), max(1, round(battles / instalment))
    ):
        found = start.towards(start.moved(vector))
        if found.covers(goal, side):
            break
    dial.extend(side, tidied(ledger, found, start), benefit_of_doubt=1)
    return dial.end(side).covers(goal, side)


def _keeping_time(ledger: Ledger, author: Stop) -> Stop:
    """The author's brain or, if that breaks its `time_shares`, the nearest found that does not."""
    if not ledger.time_limits:
        return author
    margins = author.time_margins()
    require_time(author.played, "time_shares needs")
    if margins.min() >= 0:
        return author
    found = author
    for vector in itertools.islice(search(ledger, author, NEITHER, ledger.share(_INSTALMENT)), 2):
        found = author.moved(vector)
        if found.time_margins().min() >= 0:
            break
    mends = ledger.time_limits.breach(found.shares) < ledger.time_limits.breach(author.shares) / 2
    return found.towards(author) if mends else author
