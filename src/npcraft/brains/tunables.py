"""Gathers a brain's tunable numbers while it compiles."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from npcraft.brains.assembler import Assembler
from npcraft.brains.layout import Group, Layout
from npcraft.documents import Document, Span, Where
from npcraft.jit import Array

_ALIASED = "a tunable number is repeated by an alias, so it cannot be tuned alone; write it out"


class Tunables:
    def __init__(self, document: Document, assembler: Assembler) -> None:
        self._document = document
        self._asm = assembler
        self._groups: list[Group] = []
        self._registers: list[int] = []
        self._places: dict[Span, Where] = {}
        self._claims: dict[Span, set[Where]] = defaultdict(set)
        self._numbers: dict[Where, int] = {}
        self._names: Counter[str] = Counter()
        self._rows: dict[tuple[Span, ...], int] = {}

    def param(
        self, name: str, register: int, bounds: tuple[float, float], where: Where, *, handicap: bool
    ) -> None:
        where = (*where, "value")
        genes = self._add(register, [self._claim(where)], where)
        self._groups.append(Group(name, genes, (), *bounds, handicap))

    def number(
        self, name: str, value: float, bounds: tuple[float, float], where: Where, *, handicap: bool
    ) -> int:
        """The register of a number that is tuned where it stands."""
        if where not in self._numbers:
            self._numbers[where] = register = self._asm.register(value)
            genes = self._add(register, [self._claim(where)], where)
            self._groups.append(Group(self._unique(name), genes, (), *bounds, handicap))
        return self._numbers[where]

    def chance(self, name: str, value: float, where: Where, *, locked: bool) -> int:
        if locked:
            return self._asm.constant(value)
        return self.number(name, value, (0.0, 1.0), where, handicap=False)

    def weights(self, name: str, first: int, most: float, places: Sequence[Where]) -> None:
        """A network's layer, in the registers from `first` on."""
        genes = self._add(first, list(map(self._claim, places)), places[0])
        self._groups.append(Group(name, genes, (), -most, most, is_weights=True))

    def adopt(self, prefix: str, layout: Layout, vector: Array) -> Array:
        """Take in the tunables of a brain that is written inside. Returns their registers."""
        first, shift = self._asm.registers(vector.tolist()), len(self._registers)
        self._add(first, layout.spans, ())
        for group in layout.groups:
            genes = slice(group.genes.start + shift, group.genes.stop + shift)
            self._groups.append(replace(group, name=prefix + group.name, genes=genes))
        return first + np.arange(len(vector))

    def odds(
        self, name: str, odds: Mapping[str, float], places: Sequence[Where], *, locked: bool
    ) -> int:
        """The first of a row of registers that holds odds. Rules that alias odds share them."""
        total = sum(odds.values())
        shares = [weight / total for weight in odds.values()]
        if locked:
            return self._asm.registers(shares)
        spans = tuple(map(self._claim, places))
        if spans not in self._rows:
            self._rows[spans] = self._asm.registers(shares)
            genes = self._add(self._rows[spans], spans, places[0])
            self._groups.append(Group(self._unique(name), genes, tuple(odds)))
        return self._rows[spans]

    def layout(self) -> Layout:
        for span, claims in self._claims.items():
            if len(claims) != self._document.span_uses[span]:
                raise self._document.error(self._places[span], _ALIASED)
        registers = np.array(self._registers, dtype=np.int64)
        return Layout(tuple(self._groups), registers, tuple(self._places))

    def _unique(self, name: str) -> str:
        self._names[name] += 1
        return f"{name} ({self._names[name]})" if self._names[name] > 1 else name

    def _claim(self, where: Where) -> Span:
        span = self._document.span(where)
        self._claims[span].add(where)
        return span

    def _add(self, first_register: int, spans: Sequence[Span], where: Where) -> slice:
        for span in spans:
            if span in self._places:
                raise self._document.error(where, _ALIASED)
            self._places[span] = where
        self._registers += range(first_register, first_register + len(spans))
        return slice(len(self._registers) - len(spans), len(self._registers))
