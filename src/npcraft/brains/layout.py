"""The tunable vector: what each of its numbers means, and how it is written back."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import numpy.typing as npt

from npcraft.documents import Span
from npcraft.errors import InputError, real_number
from npcraft.jit import Array

VARIETY = 1 / 3  # by default, every choice keeps this share of its written odds
SLACK = 1e-9  # by which a share may pass a bound, since shares come from a division
_MOST_DECIMALS = 12  # of a share

Bounds = tuple[float, float]


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"


@dataclass(frozen=True)
class Group:
    """One parameter or chance; the odds of one rule, which sum to 1; or the weights of a layer."""

    name: str
    genes: slice
    options: tuple[str, ...] = ()  # empty but for odds
    low: float = 0.0
    high: float = 1.0
    handicap: bool = False
    is_weights: bool = False
    is_whole: bool = False
    is_chance: bool = False
    values: tuple[float, ...] = ()  # as they are in the file
    ranges: tuple[Bounds | None, ...] = ()  # the author's, for each choice or for the chance
    variety: tuple[Bounds, ...] = ()  # for those that have no range

    @property
    def is_odds(self) -> bool:
        return bool(self.options)

    @property
    def bounds(self) -> list[Bounds]:
        """The least and the most of each of its numbers."""
        others = self.variety or [(self.low, self.high)] * (self.genes.stop - self.genes.start)
        ranges = self.ranges or [None] * len(others)
        return [own or other for own, other in zip(ranges, others, strict=True)]

    @property
    def decimals(self) -> int:
        """A thousandth of its range is as much as a reader wants; weights need more."""
        if self.is_whole or self.is_weights:
            return 0 if self.is_whole else 5
        narrow = [1 - math.floor(math.log10(high - low)) for low, high in filter(None, self.ranges)]
        usual = max(0, 3 - math.floor(math.log10(self.high - self.low)))
        return max([usual, *(min(each, _MOST_DECIMALS) for each in narrow)])


@dataclass(frozen=True)
class Layout:
    groups: tuple[Group, ...]
    registers: Array  # where each number lives in a character's memory
    spans: tuple[Span, ...]  # and where in the file

    def __len__(self) -> int:
        return len(self.registers)

    @cached_property
    def low(self) -> Array:
        return self.per_gene([group.low for group in self.groups])

    @cached_property
    def high(self) -> Array:
        return self.per_gene([group.high for group in self.groups])

    @cached_property
    def least(self) -> Array:
        """As `low`, but with the bounds on choices."""
        return np.array([least for group in self.groups for least, _ in group.bounds], np.float64)

    @cached_property
    def most(self) -> Array:
        """As `high`, but with the bounds on choices."""
        return np.array([most for group in self.groups for _, most in group.bounds], np.float64)

    @cached_property
    def is_whole(self) -> Array:
        return self.per_gene([group.is_whole for group in self.groups]).astype(bool)

    @cached_property
    def is_odds(self) -> Array:
        return self.per_gene([group.is_odds for group in self.groups]).astype(bool)

    @cached_property
    def is_weight(self) -> Array:
        return self.per_gene([group.is_weights for group in self.groups]).astype(bool)

    @cached_property
    def starts(self) -> Array:
        """The first gene of each group."""
        return np.array([group.genes.start for group in self.groups], dtype=np.int64)

    @cached_property
    def _group_of_gene(self) -> Array:
        return np.repeat(np.arange(len(self.groups)), np.diff([*self.starts, len(self)]))

    def without_handicaps(self) -> tuple["Layout", Array]:
        """The layout of what evolution may move, and where its numbers are in the whole vector."""
        groups, genes = [], list[int]()
        for group in self.groups:
            if not group.handicap:
                first = len(genes)
                genes += range(group.genes.start, group.genes.stop)
                groups.append(replace(group, genes=slice(first, len(genes))))
        kept = np.array(genes, dtype=np.int64)
        return Layout(
            tuple(groups), self.registers[kept], tuple(self.spans[g] for g in genes)
        ), kept

    def with_variety(self, written: Array, share: float) -> "Layout":
        """The layout in which no choice falls below `share` of its odds in the vector `written`.

        A chance is two choices, yes and no. A choice that has a range keeps to that instead.
        """
        floors = real_number("variety", share, 0, 1) * self.normalised(written)
        groups = []
        for group in self.groups:
            variety = [
                (floor, 1 - share + floor if group.is_chance else 1.0)
                for floor in floors[group.genes].tolist()
            ]
            is_choice = group.is_odds or group.is_chance
            groups.append(replace(group, variety=tuple(variety)) if is_choice else group)
        return replace(self, groups=tuple(groups))

    def per_gene(self, per_group: npt.ArrayLike) -> Array:
        return np.take(per_group, self._group_of_gene, axis=-1)

    def normalised(self, vectors: npt.ArrayLike) -> Array:
        """One vector or rows of them, with each group of odds scaled to sum to 1."""
        result = np.array(vectors, dtype=np.float64)
        if result.shape[-1:] != (len(self),):
            raise InputError(f"this brain's vector has {len(self)} numbers, not {result.shape}")
        if not np.all(np.isfinite(result)) or np.any(result[..., self.is_odds] < 0):
            raise InputError("a vector must be finite, and its odds must not be negative")
        if not self.groups:
            return result
        totals = self.totals(result)
        if np.any(totals[..., self.is_odds] == 0):
            raise InputError("in each group of odds at least one must be above 0")
        np.divide(result, totals, out=result, where=self.is_odds)
        return np.clip(result, self.low, self.high)

    def allowed(self, vectors: npt.ArrayLike) -> Array:
        """As `normalised`, then moved within `least` and `most`, with whole numbers rounded."""
        wanted = self.normalised(vectors)
        result = np.clip(wanted, self.least, self.most)
        if not np.array_equal(result, wanted):
            # What clipping gave to some choices, or took, the others make up as they have room.
            gap = np.where(self.is_odds, self.totals(wanted - result), 0.0)
            room = np.where(gap > 0, self.most - result, result - self.least)
            result += gap * room / np.maximum(self.totals(room), SLACK)
            result = np.clip(result, self.least, self.most)
        return np.where(self.is_whole, np.rint(result) + 0.0, result)

    def rounded(self, vector: Array) -> Array:
        """The nearest allowed vector that a file holds exactly. The file's own numbers stay."""
        result = self.allowed(vector)
        for group in self.groups:
            wanted = result[group.genes]
            if np.allclose(wanted, group.values, rtol=1e-12, atol=1e-12 * group.is_odds):
                result[group.genes] = group.values
            elif group.is_odds or group.is_chance:
                result[group.genes] = _rounded_shares(group, wanted)
            else:
                result[group.genes] = _rounded_numbers(group, wanted)
        return result

    def in_words(self, vector: Array) -> dict[str, str]:
        words = {}
        for group in self.groups:
            values = vector[group.genes].tolist()
            shares = zip(group.options, np.round(values, 3), strict=False)
            odds = [f"{option} {percent(share)}" for option, share in shares if share]
            words[group.name] = ", ".join(odds) or f"{values[0]:g}"
            if group.is_weights:
                words[group.name] = (
                    f"{len(values)} weights, {np.mean(np.abs(values)):.3g} on average"
                )
        return words

    def written(self, vector: Array, *, rounded: bool = True) -> list[str]:
        """The text of each number of an allowed vector."""
        texts = []
        for group in self.groups:
            values = vector[group.genes]
            if rounded and any(group.ranges):
                values = _rounded_shares(group, values)
            elif rounded:
                values = _rounded_numbers(group, values)
            texts += [np.format_float_positional(value + 0.0, trim="-") for value in values]
        return texts

    def totals(self, vectors: Array) -> Array:
        """For each gene, the sum of its group."""
        return self.per_gene(np.add.reduceat(vectors, self.starts, axis=-1))


def _rounded_numbers(group: Group, values: Array) -> Array:
    decimals = group.decimals
    rounded = np.array([round(value, decimals) for value in values.tolist()])
    return rounded.clip(group.low, group.high)


def _rounded_shares(group: Group, shares: Array) -> Array:
    """Within their bounds, and odds with a sum of exactly 1. Failing that, the file's own."""
    scale = 10.0**group.decimals
    least, most = np.array(group.bounds).T * scale
    least, most = np.ceil(least - SLACK), np.floor(most + SLACK)
    if np.any(least > most) or (group.is_odds and not least.sum() <= scale <= most.sum()):
        return np.array(group.values)
    steps = np.clip(np.rint(shares * scale), least, most)
    while group.is_odds and (side := np.sign(scale - steps.sum())):
        has_room = steps < most if side > 0 else steps > least
        steps[np.where(has_room, side * (shares * scale - steps), -np.inf).argmax()] += side
    return np.asarray(steps / scale)
