"""Decisions set aside, to be saved as a data set or not."""

import tempfile
import weakref
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import IO

import numpy as np

from npcraft.files import PathLike
from npcraft.imitation.recorder import Recorder

MOST_ROWS = 200_000  # the oldest give way


class Notebook:
    """Takes what a `Recorder` takes, into a ring on disk, so that hours of play cost no memory."""

    def __init__(self, facts: Sequence[str]) -> None:
        self._facts, self._behaviours = facts, dict[str, int]()
        self._row = np.dtype([("head", "i4", 3), ("values", "f8", len(facts))])
        self._added = self._battle = 0

    def __len__(self) -> int:
        return min(self._added, MOST_ROWS)

    def add(self, facts: Mapping[str, object], behaviour: str, *, character: int = 0) -> None:
        chosen = self._behaviours.setdefault(behaviour, len(self._behaviours))
        row = (self._battle, character, chosen), [facts[name] for name in self._facts]
        self._file.seek(self._added % MOST_ROWS * self._row.itemsize)
        self._file.write(np.array(row, self._row).tobytes())
        self._added += 1

    def next_battle(self) -> None:
        self._battle += 1

    def saver(self) -> Callable[[PathLike], None]:
        """A function that saves the rows so far, which can run while more are added."""
        self._file.seek(0)
        rows = np.roll(np.frombuffer(self._file.read(), self._row), -self._added)
        behaviours = list(self._behaviours)

        def save(path: PathLike) -> None:
            with Recorder(path) as recorder:
                latest = None
                for head, values in rows:
                    battle, character, chosen = head.tolist()
                    if battle != latest:
                        recorder.next_battle()
                    facts = dict(zip(self._facts, values.tolist(), strict=True))
                    recorder.add(facts, behaviours[chosen], character=character)
                    latest = battle

        return save

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115  # it lasts as long as the notebook
        weakref.finalize(self, file.close)
        return file
