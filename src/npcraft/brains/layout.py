"""The tunable vector: what each of its numbers means, and how it is written back."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import numpy.typing as npt

from npcraft.documents import Span
from npcraft.errors import InputError
from npcraft.jit import Array


@dataclass(frozen=True)
class Group:
    """One parameter; the odds of one rule, which sum to 1; or the weights of a layer."""

    name: str
    genes: slice
    options: tuple[str, ...] = ()  # empty for a parameter
    low: float = 0.0
    high: float = 1.0
    handicap: bool = False
    is_weights: bool = False

    @property
    def is_odds(self) -> bool:
        return bool(self.options)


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
        totals = self.per_gene(np.add.reduceat(result, self.starts, axis=-1))
        if np.any(totals[..., self.is_odds] == 0):
            raise InputError("in each group of odds at least one must be above 0")
        np.divide(result, totals, out=result, where=self.is_odds)
        return np.clip(result, self.low, self.high)

    def rounded(self, vector: Array) -> Array:
        """The vector that a file holds once this one has been written to it."""
        return self.normalised([float(text) for text in self.written(vector)])

    def in_words(self, vector: Array) -> dict[str, str]:
        words = {}
        for group in self.groups:
            values = vector[group.genes].tolist()
            odds = [
                f"{o} {v:.0%}" for o, v in zip(group.options, values, strict=False) if v > 0.005
            ]
            words[group.name] = ", ".join(odds) or f"{values[0]:g}"
            if group.is_weights:
                words[group.name] = (
                    f"{len(values)} weights, {np.mean(np.abs(values)):.3g} on average"
                )
        return words

    def written(self, vector: Array) -> list[str]:
        """Each number to a thousandth of its range, as much as a reader wants; weights finer."""
        texts = []
        for value, low, high, fine in zip(
            vector.tolist(), self.low, self.high, self.is_weight, strict=True
        ):
            decimals = 5 if fine else max(0, 3 - math.floor(math.log10(high - low)))
            rounded = min(max(round(value, decimals), low), high)
            texts.append(np.format_float_positional(rounded + 0.0, trim="-"))
        return texts
