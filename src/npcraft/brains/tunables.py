"""Gathers a brain's tunable numbers while it compiles."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from npcraft.brains.assembler import Assembler
from npcraft.brains.layout import Group, Layout
from npcraft.documents import Document, Span, Where

_ALIASED = "a tunable number is repeated by an alias, so it cannot be tuned alone; write it out"


class Tunables:
    def __init__(self, document: Document, assembler: Assembler) -> None:
        self._document = document
        self._asm = assembler
        self._groups: list[Group] = []
        self._registers: list[int] = []
        self._places: dict[Span, Where] = {}
        self._claims: Counter[Span] = Counter()
        self._names: Counter[str] = Counter()
        self._rows: dict[tuple[Span, ...], int] = {}

    def param(
        self, name: str, register: int, bounds: tuple[float, float], where: Where, *, handicap: bool
    ) -> None:
        where = (*where, "value")
        genes = self._add(register, [self._claim(where)], where)
        self._groups.append(Group(name, genes, (), *bounds, handicap))

    def odds(self, name: str, odds: Mapping[str, float], where: Where, *, locked: bool) -> int:
        """The first of a row of registers that holds odds. Rules that alias odds share them."""
        total = sum(odds.values())
        shares = [weight / total for weight in odds.values()]
        if locked:
            return self._asm.registers(shares)
        spans = tuple(self._claim((*where, option)) for option in odds)
        if spans not in self._rows:
            self._rows[spans] = self._asm.registers(shares)
            self._names[name] += 1
            name += f" ({self._names[name]})" if self._names[name] > 1 else ""
            self._groups.append(
                Group(name, self._add(self._rows[spans], spans, where), tuple(odds))
            )
        return self._rows[spans]

    def layout(self) -> Layout:
        for span, claims in self._claims.items():
            if claims != self._document.span_uses[span]:
                raise self._document.error(self._places[span], _ALIASED)
        registers = np.array(self._registers, dtype=np.int64)
        return Layout(tuple(self._groups), registers, tuple(self._places))

    def _claim(self, where: Where) -> Span:
        span = self._document.span(where)
        self._claims[span] += 1
        return span

    def _add(self, first_register: int, spans: Sequence[Span], where: Where) -> slice:
        for span in spans:
            if span in self._places:
                raise self._document.error(where, _ALIASED)
            self._places[span] = where
        self._registers += range(first_register, first_register + len(spans))
        return slice(len(self._registers) - len(spans), len(self._registers))
