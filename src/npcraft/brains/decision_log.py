"""Characters and crowds that write down each decision, with the facts that they were given."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from npcraft.brains.brain import Brain
from npcraft.brains.character import Character
from npcraft.brains.crowd import Crowd
from npcraft.jit import Array

_VALUES_AT_ONCE = 5_000


class DecisionLog:
    """Hands the decisions of one brain to `send`, a few at a time and as JSON-safe data."""

    def __init__(self, brain: Brain, send: Callable[[list[dict[str, Any]]], None]) -> None:
        self.wiring, self.facts = brain.wiring, brain.program.facts
        self.new_id = itertools.count().__next__
        self._send = send
        self._waiting: list[dict[str, Any]] = []

    def add(self, character: int, facts: Mapping[str, Any], behaviour: str) -> None:
        given = {n: (str if f.choices else float)(facts[n]) for n, f in self.facts.items()}
        self._waiting.append({"character": character, "facts": given, "behaviour": behaviour})
        if len(self._waiting) * (1 + len(given)) >= _VALUES_AT_ONCE:
            self.flush()

    def flush(self) -> None:
        self._send(self._waiting)
        self._waiting = []


class LoggedCharacter(Character):
    def __init__(self, like: Character, log: DecisionLog, number: int) -> None:
        """It shares the memory of `like`."""
        super().__init__(like._wiring, like._array)
        self._log, self._id = log, number

    def decide(self, facts: Mapping[str, Any], dt: float) -> str:
        behaviour = super().decide(facts, dt)
        if self._wiring is self._log.wiring:  # or it has switched to another brain
            self._log.add(self._id, facts, behaviour)
        return behaviour


class LoggedCrowd(Crowd):
    def __init__(self, brain: Brain, count: int, seed: int | None, log: DecisionLog) -> None:
        super().__init__(brain, count, seed)
        self._log = log
        self._ids: defaultdict[int, int] = defaultdict(log.new_id)

    def __getitem__(self, index: int) -> Character:
        member = super().__getitem__(index)
        return LoggedCharacter(member, self._log, self._ids[int(index) % len(self)])

    def decide(self, facts: npt.ArrayLike, dt: float) -> Array:
        chosen, log = super().decide(facts, dt), self._log
        if self._brain.wiring is log.wiring:
            for member, row in enumerate(np.asarray(facts, np.float64).tolist()):
                named = {
                    name: fact.choices[int(value)] if fact.choices else value
                    for (name, fact), value in zip(log.facts.items(), row, strict=True)
                }
                log.add(self._ids[member], named, self.behaviours[chosen[member]])
        return chosen

    def respawn(self, index: int, seed: int | None = None) -> None:
        super().respawn(index, seed)
        self._ids.pop(int(index) % len(self), None)
