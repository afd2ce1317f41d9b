"""Finds brains of one strength that spend their time as differently as possible.

MAP-Elites (Mouret and Clune 2015) keeps the strongest brain found for each way of spending time.
Of those that are strong enough, the set that lies furthest apart is taken, and each is then
brought to the win rate as a level of difficulty would be.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from npcraft.brains import Brain
from npcraft.brains.games import WIN, Outcomes
from npcraft.errors import InputError
from npcraft.jit import Array
from npcraft.results import Tally
from npcraft.training.dial import Dial
from npcraft.training.ledger import Ledger, tally_of
from npcraft.training.paths import extend_simply
from npcraft.training.stages import Handicaps
from npcraft.training.stops import CLEAR, STRONGER, WEAKER, Stop
from npcraft.training.time_limits import require_time

TOLERANCE = 0.05

# Shares of the budget. Fitting gets what is left.
_TARGET, _HANDICAPS, _SEARCH, _CONFIRMING, _STOPS, _TESTS = 0.03, 0.02, 0.42, 0.13, 0.06, 0.14
_CELL = 0.08  # ways of spending time that differ by less than this share count as one
_CHILDREN, _VETERANS, _BATTLES_EACH = 16, 4, 12  # in a generation
_NEAR = 0.04  # to the target, and not worth giving up habits to come nearer
_DOUBT = 4  # imagined losses, so that a lucky newcomer does not push out a proven brain


@dataclass(frozen=True)
class Personality:
    name: str
    brain: Brain
    tally: Tally  # of battles that the search never saw
    shares: dict[str, float]  # of its time in each behaviour
    reached: bool
    unkept: tuple[str, ...]  # each of the file's time_shares that it breaks, in words


@dataclass(frozen=True)
class Personalities:
    found: list[Personality]
    target: float
    difference: float  # the share of time that the two most alike spend differently
    battles: int
    seed: int


@dataclass(eq=False)
class _Elite:
    vector: Array
    seconds: Array
    ceiling: float = 1.0  # of the win rate, past which more wins count against it
    wins: int = 0
    battles: int = 0
    breach: float = 0.0  # of the file's time_shares

    @property
    def shares(self) -> Array:
        return np.asarray(self.seconds / max(self.seconds.sum(), 1e-300))

    @property
    def strength(self) -> float:
        rate = self.wins / (self.battles + _DOUBT)
        return max(0.0, min(rate, 2 * self.ceiling - rate))

    @property
    def rank(self) -> tuple[float, float]:
        """The lower the better. No strength makes up for broken shares of time."""
        return self.breach, -self.strength

    def is_fit(self, target: float) -> bool:
        return not self.breach and self.strength >= target


def least_battles(brain: Brain, count: int) -> int:
    return 1_000 + 200 * count + 50 * sum(group.handicap for group in brain.layout.groups)


def find_personalities(
    ledger: Ledger, count: int, target: float | None, write: Callable[[Array, str], Brain]
) -> Personalities:
    """Without a target, they are as strong as the author's brain."""
    author = _Elite(ledger.brain.vector, np.zeros(len(ledger.behaviours)))
    require_time(_measure(ledger, [author], ledger.share(_TARGET)), "personalities differ by")
    target = author.wins / author.battles if target is None else target
    handicaps = Handicaps(ledger, ledger.share(_HANDICAPS))
    probe, tests = ledger.share(_STOPS) // (2 * count), ledger.share(_TESTS) // count
    start = Stop(ledger, author.vector, probe)
    if start.lead(start.moved(handicaps.pushed(author.vector, WEAKER))) < CLEAR:
        # Only other odds could weaken a brain that is too strong, and they would undo its habits.
        author.ceiling = target + 0.01
    unhindered = handicaps.pushed(author.vector, STRONGER)
    elites = _search(ledger, author, unhindered, target)
    if len(elites) < count:
        raise InputError(
            f"found only {len(elites)} different way(s) to spend time; ask for fewer, or give the "
            "brain more odds and ranges",
            file=ledger.brain.file,
        )
    chosen = _confirm(ledger, elites, count, target)
    champion = max(elites, key=lambda elite: (-elite.breach, elite.wins / (elite.battles + 50)))
    weakling = min(elites, key=lambda e: (e.breach, (e.wins + 50) / (e.battles + 50)))
    found = []
    for number, elite in enumerate(chosen):
        ledger.reserved = ledger.left - ledger.left // (count - number) + tests
        dial = Dial(ledger, start.moved(elite.vector))
        if elite.ceiling == 1 or abs(elite.wins / elite.battles - target) > _NEAR:
            if not extend_simply(ledger, dial, handicaps, target, WEAKER):
                dial.extend(WEAKER, start.moved(weakling.vector))
            if not dial.start.covers(target, STRONGER):
                dial.extend(STRONGER, start.moved(champion.vector))
        (vector,) = dial.fit([target], ledger.spare)
        found.append((vector, ledger.test(vector, tests)))
    return _described(ledger, found, target, write)


def _seconds(ledger: Ledger, outcomes: Outcomes) -> Array:
    return np.column_stack([outcomes.behaviour_seconds[name] for name in ledger.behaviours])


def _measure(ledger: Ledger, elites: list[_Elite], each: int) -> Outcomes:
    outcomes = ledger.play(np.array([elite.vector for elite in elites]), each)
    seconds = _seconds(ledger, outcomes).reshape(len(elites), each, -1).sum(axis=1)
    wins = (outcomes.results == WIN).reshape(-1, each).sum(axis=1)
    for elite, spent, won in zip(elites, seconds, wins.tolist(), strict=True):
        elite.seconds, elite.wins, elite.battles = (
            elite.seconds + spent,
            elite.wins + won,
            elite.battles + each,
        )
        if limits := ledger.time_limits:
            totals = dict(zip(ledger.behaviours, elite.seconds[:, None], strict=True))
            elite.breach = limits.breach(limits.shares(totals))
    return outcomes


def _search(ledger: Ledger, author: _Elite, start: Array, target: float) -> list[_Elite]:
    rng, end = np.random.default_rng(ledger.seed), ledger.spent + ledger.share(_SEARCH)
    archive: dict[tuple[int, ...], _Elite] = {}

    def file(elites: list[_Elite]) -> None:
        for elite in elites:
            cell = tuple(np.round(elite.shares / _CELL).astype(int).tolist())
            if cell not in archive or elite.rank < archive[cell].rank:
                archive[cell] = elite

    file([author])
    while ledger.spent + (_CHILDREN + _VETERANS) * _BATTLES_EACH <= end:
        elites = list(archive.values())
        # Parents are those that are strong enough, or nearly so.
        promise = (
            np.array([min(elite.strength / max(target, 0.01), 1) for elite in elites]) ** 3 + 1e-3
        )
        promise /= (1 + 20 * np.array([elite.breach for elite in elites])) ** 3
        pairs = rng.choice(len(elites), (_CHILDREN, 2), p=promise / promise.sum())
        children = [
            _child(ledger, rng, elites[a].vector, elites[b].vector, start) for a, b in pairs
        ]
        veterans = list({elites[index]: None for index in pairs[:_VETERANS, 0]})
        newcomers = [
            _Elite(vector, np.zeros_like(author.seconds), author.ceiling) for vector in children
        ]
        _measure(ledger, [*veterans, *newcomers], _BATTLES_EACH)
        file(newcomers)
    return list(archive.values())


def _child(
    ledger: Ledger, rng: np.random.Generator, mother: Array, father: Array, start: Array
) -> Array:
    """Mostly its mother, with a group or two drawn again, and the handicaps of `start`."""
    layout = ledger.layout
    child = np.where(layout.per_gene(rng.random(len(layout.groups)) < 0.15), father, mother)
    free = [group for group in layout.groups if not group.handicap]
    for index in rng.integers(len(free), size=rng.integers(1, 4)):
        group = free[index]
        if group.is_odds:
            child[group.genes] = rng.dirichlet(np.full(len(group.options), 0.15)) + 1e-9
        else:
            child[group.genes] += rng.normal(0, (group.high - group.low) * rng.choice([0.08, 0.4]))
    handicaps = layout.per_gene([group.handicap for group in layout.groups])
    return layout.allowed(np.where(handicaps, start, child))


def _confirm(ledger: Ledger, elites: list[_Elite], count: int, target: float) -> list[_Elite]:
    """Choose, play the chosen some more, and choose again, until none was merely lucky."""
    end, each = (
        ledger.spent + ledger.share(_CONFIRMING),
        max(1, ledger.share(_CONFIRMING) // count // 40),
    )
    while True:
        ranked = sorted(elites, key=lambda elite: elite.rank)
        proven = sum(elite.battles >= 3 * each and elite.is_fit(target) for elite in ranked)
        if ledger.spent + count * each > end and proven >= count:
            ranked = [elite for elite in ranked if elite.battles >= 3 * each]
        strong = ranked[: max(count, sum(elite.is_fit(target - 0.02) for elite in ranked))]
        chosen = [
            strong[index] for index in _furthest_apart(np.array([e.shares for e in strong]), count)
        ]
        unproven = [elite for elite in chosen if elite.battles < 8 * each]
        if not unproven or ledger.spent + count * each > end:
            return chosen
        _measure(ledger, unproven, each)


def _gaps(shares: Array) -> Array:
    return np.asarray(np.abs(shares[:, None] - shares).sum(axis=-1) / 2)


def _furthest_apart(shares: Array, count: int) -> list[int]:
    """Add the one furthest from those chosen; then let each in turn be chosen again."""
    gaps = _gaps(shares)
    np.fill_diagonal(gaps, -1)
    chosen = [int(gaps.sum(axis=1).argmax())]
    for _ in range(4 * count):
        if len(chosen) == count:
            chosen.pop(0)
        chosen.append(int(gaps[chosen].min(axis=0).argmax()))
    return chosen


def _described(
    ledger: Ledger,
    found: list[tuple[Array, Outcomes]],
    target: float,
    write: Callable[[Array, str], Brain],
) -> Personalities:
    """Each is named after the behaviour that it does most beyond the others."""
    behaviours = ledger.behaviours
    shares = np.array([_seconds(ledger, played).sum(axis=0) for _, played in found])
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
    personalities = []
    for number, ((vector, played), own) in enumerate(zip(found, shares, strict=True), 1):
        trait = behaviours[int((own - shares.mean(axis=0)).argmax())]
        name = f"{number}-{re.sub(r'[^A-Za-z0-9_]+', '_', trait)[:40]}"
        tally = tally_of(played)
        by_name = dict(zip(behaviours, own.tolist(), strict=True))
        reached = abs(tally.win_rate - target) <= TOLERANCE
        brain, unkept = write(vector, name), ledger.time_limits.unkept(played)
        personalities.append(Personality(name, brain, tally, by_name, reached, unkept))
    difference = float(_gaps(shares)[np.triu_indices(len(found), 1)].min())
    return Personalities(personalities, target, difference, ledger.spent, ledger.seed)
