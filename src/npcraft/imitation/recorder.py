"""Records decisions one at a time: in a user's own game, or in a battle that is being stepped."""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import ExitStack
from typing import Any, Self

import numpy as np

from npcraft.errors import InputError, real_number
from npcraft.files import PathLike
from npcraft.imitation.tables import writing_table

RESERVED = ("battle", "character", "previous", "behaviour")

_CHUNK = 20_000


def refuse_reserved(facts: Iterable[str]) -> None:
    for name in (name for name in facts if name in RESERVED):
        raise InputError(f"a fact cannot be called {name!r}; the data set has such a column")


class Recorder:
    """Use it in a `with` block. The file appears at its end, also if the game has raised."""

    def __init__(self, path: PathLike, *, overwrite: bool = False) -> None:
        self._stack = ExitStack()
        self._table = self._stack.enter_context(writing_table(path, overwrite=overwrite))
        self._rows: list[tuple[Any, ...]] = []
        self._is_text: dict[str, bool] = {}
        self._battle = 0
        self._previous: dict[Hashable, tuple[int, str]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, fault: Any, *details: Any) -> None:
        if fault and not (self._rows or self._table.rows):
            self._stack.__exit__(fault, *details)
        else:
            self.close()

    def add(self, facts: Mapping[str, Any], behaviour: str, *, character: Hashable = 0) -> None:
        """One decision. Every call gives the same facts: numbers, bools or texts."""
        if not self._is_text:
            refuse_reserved(facts)
            self._is_text = {name: isinstance(value, str) for name, value in facts.items()}
        if facts.keys() != self._is_text.keys():
            raise InputError(
                f"these facts differ from the first: {set(facts) ^ set(self._is_text)}"
            )
        values = [
            str(facts[name])
            if is_text
            else real_number(
                name, facts[name] + 0 if isinstance(facts[name], np.bool_) else facts[name]
            )
            for name, is_text in self._is_text.items()
        ]
        number, previous = self._previous.get(character, (len(self._previous), "none"))
        self._previous[character] = number, str(behaviour)
        self._rows.append((self._battle, number, previous, str(behaviour), *values))
        if len(self._rows) == _CHUNK:
            self._flush()

    def next_battle(self) -> None:
        """Call this between rounds, so that `imitate` can test on rounds that it has not seen."""
        self._battle, self._previous = self._battle + bool(self._previous), {}

    def close(self) -> None:
        self._flush()
        self._stack.close()

    def _flush(self) -> None:
        columns = {}
        for name, column in zip(
            [*RESERVED, *self._is_text], zip(*self._rows, strict=True), strict=False
        ):
            texts, codes = np.unique(column, return_inverse=True)
            is_text = isinstance(column[0], str)
            columns[name] = (
                self._table.texts(codes, texts.tolist()) if is_text else np.array(column)
            )
        if columns:
            self._table.add(columns)
        self._rows = []
