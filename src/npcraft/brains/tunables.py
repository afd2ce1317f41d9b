"""Gathers a brain's tunable numbers while it compiles."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from npcraft.brains.assembler import Assembler
from npcraft.brains.layout import Group, Layout
from npcraft.brains.schema import Choice, Param, shares
from npcraft.documents import Document, Span, Where
from npcraft.jit import Array

_REDRAWN = "'odds: random' draws odds afresh, and cannot keep to a range; drop one of the two"
_ALIASED = "a tunable number is repeated by an alias, so it cannot be tuned alone; write it out"


class Tunables:
    def __init__(self, document: Document, assembler: Assembler, *, random_odds: bool) -> None:
        self._random_odds = random_odds
        self._document = document
        self._asm = assembler
        self._groups: list[Group] = []
        self._registers: list[int] = []
        self._places: dict[Span, Where] = {}
        self._claims: dict[Span, set[Where]] = defaultdict(set)
        self._numbers: dict[Where, int] = {}
        self._names: Counter[str] = Counter()
        self._rows: dict[tuple[Span, ...], int] = {}

    def param(self, name: str, register: int, param: Param, where: Where) -> None:
        """Nothing happens to one without a range."""
        if param.range is not None:
            where = (*where, "value")
            genes = self._add(register, [self._claim(where)], where)
            self._groups.append(
                Group(name, genes, (), *param.range, param.handicap, is_whole=param.whole)
            )

    def number(self, name: str, param: Param, where: Where) -> int:
        """The register of a number that is tuned where it stands."""
        if param.range is None:
            return self._asm.constant(float(param.value))
        if where not in self._numbers:
            self._numbers[where] = self._asm.register(float(param.value))
            self.param(self._unique(name), self._numbers[where], param, where)
        return self._numbers[where]

    def chance(self, name: str, chance: Choice, where: Where, *, locked: bool) -> int:
        if locked:
            return self._asm.constant(chance.value)
        if where not in self._numbers:
            self._numbers[where] = register = self._asm.register(chance.value)
            genes = self._add(register, [self._claim_choice(where)], where)
            self._groups.append(
                Group(self._unique(name), genes, is_chance=True, ranges=(chance.range,))
            )
        return self._numbers[where]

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
        self, name: str, odds: Mapping[str, Choice], places: Sequence[Where], *, locked: bool
    ) -> int:
        """The first of a row of registers that holds odds. Rules that alias odds share them."""
        values = list(shares(odds).values())
        if locked:
            return self._asm.registers(values)
        ranges = tuple(choice.range for choice in odds.values())
        if self._random_odds and any(ranges):
            raise self._document.error(places[0], _REDRAWN)
        spans = tuple(map(self._claim_choice, places))
        if spans not in self._rows:
            self._rows[spans] = self._asm.registers(values)
            genes = self._add(self._rows[spans], spans, places[0])
            self._groups.append(Group(self._unique(name), genes, tuple(odds), ranges=ranges))
        return self._rows[spans]

    def layout(self) -> Layout:
        for span, claims in self._claims.items():
            if len(claims) != self._document.span_uses[span]:
                raise self._document.error(self._places[span], _ALIASED)
        registers = np.array(self._registers, dtype=np.int64)
        memory = self._asm.memory
        groups = tuple(
            replace(group, values=tuple(memory[at] for at in self._registers[group.genes]))
            for group in self._groups
        )
        return Layout(groups, registers, tuple(self._places))

    def _unique(self, name: str) -> str:
        self._names[name] += 1
        return f"{name} ({self._names[name]})" if self._names[name] > 1 else name

    def _claim(self, where: Where) -> Span:
        span = self._document.span(where)
        self._claims[span].add(where)
        return span

    def _claim_choice(self, where: Where) -> Span:
        return self._claim(where if self._document.is_scalar(where) else (*where, "value"))

    def _add(self, first_register: int, spans: Sequence[Span], where: Where) -> slice:
        for span in spans:
            if span in self._places:
                raise self._document.error(where, _ALIASED)
            self._places[span] = where
        self._registers += range(first_register, first_register + len(spans))
        return slice(len(self._registers) - len(spans), len(self._registers))
