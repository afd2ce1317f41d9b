"""The end of the exported Python runtime: what stands in for NumPy and for npcraft's `Brain`."""

import json
import math
from array import array
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from npcraft.brains.interpreter import awaken, run
from npcraft.brains.runtime import FORMAT, BaseCharacter, checked_seed
from npcraft.errors import InputError


def _floor(x: float) -> float:
    return x // 1.0 if math.isfinite(x) else x


def stack_array() -> Any:
    return defaultdict(float)


class _Instruction(NamedTuple):
    op: int
    a: int
    b: int
    c: int


class Character(BaseCharacter):
    def __init__(self, brain: "Brain", seed: int) -> None:
        super().__init__(brain.data, array("d", brain.data["memory"]))
        self._code = brain.code
        awaken(self._memory, brain.data["redrawn"], seed, seed)

    def decide(self, facts: Mapping[str, Any], dt: float) -> str:
        """The behaviour to do now. `dt` is the game's seconds since the last decision."""
        self._take_in(facts, dt)
        run(self._code, self._memory, 0)
        return str(self.behaviour)


class Brain:
    def __init__(self, data: Mapping[str, Any]) -> None:
        if data.get("format") != FORMAT:
            raise InputError(f"this runtime reads brains of format {FORMAT}; export both again")
        code = data["code"]
        self.data = data
        self.name = data["name"]
        self.code: Any = [_Instruction(*code[at : at + 4]) for at in range(0, len(code), 4)]

    def spawn(self, seed: int | None = None) -> Character:
        return Character(self, checked_seed(seed))

    def restore(self, saved: Mapping[str, Any]) -> Character:
        character = self.spawn(0)
        character._restore(saved)
        return character


def load_brain(path: Any) -> Brain:
    with open(path, encoding="utf-8-sig") as file:
        return Brain(json.load(file))
