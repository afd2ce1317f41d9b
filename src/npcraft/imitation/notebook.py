"""Decisions kept in memory, to be saved as a data set or not."""

from collections import deque
from collections.abc import Hashable, Mapping

import numpy as np

from npcraft.files import PathLike
from npcraft.imitation.recorder import Recorder
from npcraft.jit import Array

MOST_ROWS = 200_000  # the oldest give way


class Notebook:
    """Takes what a `Recorder` takes, where every fact is a number or a bool."""

    def __init__(self) -> None:
        self._rows: deque[tuple[int, Hashable, str, Array]] = deque(maxlen=MOST_ROWS)
        self._names: list[str] = []
        self._battle = 0

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, facts: Mapping[str, object], behaviour: str, *, character: Hashable = 0) -> None:
        self._names = list(facts)
        self._rows.append(
            (self._battle, character, behaviour, np.array(list(facts.values()), float))
        )

    def next_battle(self) -> None:
        self._battle += 1

    def copy(self) -> "Notebook":
        twin = Notebook()
        twin._rows, twin._names, twin._battle = self._rows.copy(), self._names, self._battle
        return twin

    def save(self, path: PathLike) -> None:
        with Recorder(path) as recorder:
            latest = None
            for battle, character, behaviour, values in self._rows:
                if battle != latest:
                    recorder.next_battle()
                recorder.add(
                    dict(zip(self._names, values.tolist(), strict=True)),
                    behaviour,
                    character=character,
                )
                latest = battle
