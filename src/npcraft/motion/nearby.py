"""Who is near whom, at a cost for each character that does not grow with the crowd."""

import math
from typing import NamedTuple

import numpy as np

from npcraft.errors import real_number, whole_number
from npcraft.jit import Array, by_reference, entry, inlined, kernel
from npcraft.motion.vectors import Amount, each
from npcraft.nav.points import Points, as_rows

NOBODY = -1

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class Hash(NamedTuple):
    """Points sorted into squares as wide as a query reaches, which share a table of buckets."""

    reach: float
    row_step: int  # so that a square and the eight round it have nine different buckets
    starts: Array
    members: Array
    points: Array  # in the order of `members`


def new_hash(points: Array, reach: float) -> Hash:
    size = 1 << max(2 * len(points), 64).bit_length()
    tables = np.zeros(size + 2, np.int32), np.empty(len(points), np.int32), np.empty_like(points)
    hashed = Hash(max(float(reach), 1e-6), int(size * 0.618) | 1, *tables)
    _sort(hashed, points)
    return hashed


def neighbours(positions: Points, within: float, *, most: int = 8) -> Array:
    """A row for each character with the numbers of its nearest others, filled up with -1."""
    rows = as_rows("positions", positions)[0]
    found = np.full((len(rows), whole_number("most", most, 1, 1024)), NOBODY)
    _list_nearest(new_hash(rows, real_number("within", within, 0, 1e12)), found, np.empty(most))
    return found


def pairs_within(these: Array, those: Array, reach: float) -> Array:
    """Rows of (one of these, one of those)."""
    hashed = new_hash(those, reach)
    pairs, found = np.empty((4 * len(these), 2), np.int64), np.empty(len(those), np.int32)
    while (count := _list_pairs(hashed, these, found, pairs)) > len(pairs):
        pairs = np.empty((count, 2), np.int64)
    return pairs[:count]


def separation(positions: Points, within: float, speed: Amount) -> Array:
    """Velocities away from the others that are near, up to `speed` for one that is touching."""
    rows = as_rows("positions", positions)[0]
    hashed, found = (
        new_hash(rows, real_number("within", within, 0, 1e12)),
        np.empty(len(rows), np.int32),
    )
    _separate(hashed, each("speed", speed, rows), found, rows)
    return rows


@inlined
def _bucket(hashed: Hash, x: float, y: float, right: int, down: int) -> int:
    column, row = math.floor(x / hashed.reach) + right, math.floor(y / hashed.reach) + down
    return (column + row * hashed.row_step) & (len(hashed.starts) - 3)


@kernel
def around(hashed: Hash, x: float, y: float, found: Array) -> int:
    """List the places in `members` of all within reach of a point. Returns how many."""
    count = 0
    for square in range(9):
        bucket = _bucket(hashed, x, y, square % 3 - 1, square // 3 - 1)
        for place in range(hashed.starts[bucket], hashed.starts[bucket + 1]):
            gap = (hashed.points[place, 0] - x) ** 2 + (hashed.points[place, 1] - y) ** 2
            if gap <= hashed.reach**2:
                found[count], count = place, count + 1
    return count


@kernel
def nearest(hashed: Hash, own: int, found: Array, gaps: Array) -> int:
    """List the members that are nearest to the one at the place `own`, as many as fit."""
    x, y, count, limit = hashed.points[own, 0], hashed.points[own, 1], 0, hashed.reach**2
    for square in range(4, 13):  # its own first, which soon tightens the limit
        bucket = _bucket(hashed, x, y, square % 3 - 1, square % 9 // 3 - 1)
        for place in range(hashed.starts[bucket], hashed.starts[bucket + 1]):
            gap = (hashed.points[place, 0] - x) ** 2 + (hashed.points[place, 1] - y) ** 2
            if gap > limit or place == own or (gap == limit and count == len(found)):
                continue
            count = min(count + 1, len(found))
            slot = count - 1
            while slot and gaps[slot - 1] > gap:
                found[slot], gaps[slot], slot = found[slot - 1], gaps[slot - 1], slot - 1
            found[slot], gaps[slot] = hashed.members[place], gap
            limit = gaps[count - 1] if count == len(found) else limit
    return count


@inlined
def way_apart(one: int, other: int) -> tuple[float, float]:
    """A direction for two who stand on the very same spot. The other gets the opposite."""
    angle, sign = _GOLDEN_ANGLE * (one + other), 1.0 if one < other else -1.0
    return sign * math.cos(angle), sign * math.sin(angle)


@entry
def _sort(bundle: Hash, points: Array) -> None:
    hashed = by_reference(bundle)
    for row in range(len(points)):
        hashed.starts[_bucket(hashed, points[row, 0], points[row, 1], 0, 0) + 2] += 1
    for bucket in range(1, len(hashed.starts)):
        hashed.starts[bucket] += hashed.starts[bucket - 1]
    for row in range(len(points)):
        bucket = _bucket(hashed, points[row, 0], points[row, 1], 0, 0)
        place = hashed.starts[bucket + 1]
        hashed.starts[bucket + 1], hashed.members[place] = place + 1, row
        hashed.points[place, 0], hashed.points[place, 1] = points[row, 0], points[row, 1]


@entry
def _list_nearest(bundle: Hash, found: Array, gaps: Array) -> None:
    hashed = by_reference(bundle)
    for place in range(len(found)):
        nearest(hashed, place, found[hashed.members[place]], gaps)


@entry
def _list_pairs(bundle: Hash, points: Array, found: Array, pairs: Array) -> int:
    """Writes as many as fit, and returns how many there are."""
    hashed, count = by_reference(bundle), 0
    for row in range(len(points)):
        for place in found[: around(hashed, points[row, 0], points[row, 1], found)]:
            if count < len(pairs):
                pairs[count, 0], pairs[count, 1] = row, hashed.members[place]
            count += 1
    return count


@entry
def _separate(bundle: Hash, speeds: Array, found: Array, pushes: Array) -> None:
    hashed = by_reference(bundle)
    for own in range(len(pushes)):
        me, x, y = hashed.members[own], hashed.points[own, 0], hashed.points[own, 1]
        push_x = push_y = 0.0
        for place in found[: around(hashed, x, y, found)]:
            dx, dy = x - hashed.points[place, 0], y - hashed.points[place, 1]
            gap = math.sqrt(dx * dx + dy * dy)
            if place != own:
                dx, dy = (dx / gap, dy / gap) if gap > 0.0 else way_apart(me, hashed.members[place])
                push_x, push_y = (
                    push_x + dx * (1 - gap / hashed.reach),
                    push_y + dy * (1 - gap / hashed.reach),
                )
        share = speeds[me] / max(math.sqrt(push_x**2 + push_y**2), 1.0)
        pushes[me, 0], pushes[me, 1] = push_x * share, push_y * share
