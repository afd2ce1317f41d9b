"""A character, in plain Python over a brain's exported data.

`export` copies this file into the Python runtime, so it may use only the standard library and
what the interpreter's own files define.
"""

import math
import random
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from npcraft.brains.instructions import (
    CALL,
    CLOCK,
    DT,
    EFFECT_COUNT,
    EVENTS_WAITING,
    STARTED,
    STATE,
)
from npcraft.chance import SEEDS
from npcraft.errors import InputError, nearest, unknown, whole_number

FORMAT = 1  # of exported brains and of saved characters

Plain = float | bool | str


class Effect(NamedTuple):
    """Something for the game to carry out once: `say("Help!", loud=true)`."""

    name: str
    args: tuple[Plain, ...]
    kwargs: dict[str, Plain]


def read(memory: Any, value: Sequence[Any], texts: Sequence[str]) -> Plain:
    """A value is (register, type, choices)."""
    number = float(memory[value[0]])
    if value[1] == "text":
        return texts[int(number)]
    if value[1] == "whole":
        return round(number)
    return number != 0 if value[1] == "flag" else number


def checked_seed(seed: int | None) -> int:
    return random.randrange(SEEDS) if seed is None else whole_number("seed", seed) % SEEDS


def _is_finite(value: Any) -> bool:
    try:
        return math.isfinite(value)
    except (TypeError, OverflowError):
        return False


class BaseCharacter:
    """All of a character but the running of its code. Properties describe the latest decision."""

    def __init__(self, data: Mapping[str, Any], memory: Any) -> None:
        self._data = data
        self._memory = memory

    def send(self, event: str) -> None:
        """Tell the character of one occurrence of an event, for its next decision."""
        if event in ("done", "succeeded", "failed"):
            self.finish(event != "failed")
            return
        if event not in self._data["events"]:
            raise InputError(unknown("event", event, self._data["events"]))
        self._memory[self._data["events"][event]] += 1.0
        self._memory[EVENTS_WAITING] = 1.0

    def finish(self, success: bool = True) -> None:
        """Say that the behaviour has ended. Rules hear `done`, and `succeeded` or `failed`."""
        events, memory = self._data["events"], self._memory
        memory[events["done"]] = memory[EVENTS_WAITING] = 1.0
        memory[events["succeeded"]] = float(bool(success))
        memory[events["failed"]] = float(not success)

    @property
    def state(self) -> str | None:
        """The innermost active state; None before the first decision."""
        return str(self._data["states"][int(self._memory[STATE])]) or None

    @property
    def behaviour(self) -> str | None:
        return self._call["name"] if self._memory[STATE] else None

    @property
    def started(self) -> bool:
        """Whether the behaviour began anew, even if it is the same as before."""
        return bool(self._memory[STARTED])

    @property
    def args(self) -> dict[str, Plain]:
        return self._read(self._call["kwargs"]) if self._memory[STATE] else {}

    @property
    def effects(self) -> list[Effect]:
        """In the order in which they happened."""
        data, memory, effects = self._data, self._memory, []
        for place in range(int(memory[EFFECT_COUNT])):
            call = data["effects"][int(memory[data["effect_list"] + place])]
            given = tuple(read(memory, value, data["texts"]) for value in call["args"])
            effects.append(Effect(call["name"], given, self._read(call["kwargs"])))
        return effects

    @property
    def params(self) -> dict[str, Plain]:
        return self._read(self._data["params"])

    @property
    def variables(self) -> dict[str, Plain]:
        return self._read(self._data["variables"])

    @property
    def seconds(self) -> dict[str, float]:
        """The time that it has spent in each behaviour since it was spawned or restored."""
        seconds: dict[str, float] = {}
        for register, call in enumerate(self._data["behaviours"], self._data["spent"]):
            seconds[call["name"]] = seconds.get(call["name"], 0.0) + self._memory[register]
        return seconds

    def save(self) -> dict[str, Any]:
        """JSON-safe data for `Brain.restore`. It goes by names, so it outlives edits."""
        values = self._read(self._data["saved"])
        kept = {name: v for name, v in values.items() if isinstance(v, str) or math.isfinite(v)}
        return {"format": FORMAT, "state": self.state or "", "values": kept}

    def _restore(self, saved: Any) -> None:
        """Lay what was saved over a fresh memory. Where its state is gone, it starts again."""
        if not isinstance(saved, Mapping) or not isinstance(saved.get("values"), Mapping):
            raise InputError("expected what a character's save() returned")
        if saved.get("format") != FORMAT:
            raise InputError(f"this reads characters of format {FORMAT}, not {saved.get('format')}")
        data, memory, values = self._data, self._memory, saved["values"]
        for name, value in values.items():
            if not isinstance(value, str) and not _is_finite(value):
                raise InputError(f"the saved {name!r} is {value!r}, not a number, bool or text")
        state = data["states"].index(saved["state"]) if saved.get("state") in data["states"] else 0
        goes_on = data["state_calls"][state] >= 0
        for name, (register, kind, _) in data["saved"].items():
            value = values.get(name) if goes_on or not name.startswith("in ") else None
            if kind == "text":
                value = data["texts"].index(value) if value in data["texts"] else None
            if value is not None and not isinstance(value, str):
                memory[register] = float(value)
            elif register in data["timers"]:
                memory[register] = memory[CLOCK]
        if goes_on:
            memory[STATE], memory[CALL] = float(state), float(data["state_calls"][state])
        memory[EVENTS_WAITING] = 1.0
        if not (1 <= memory[0] < 2**31 and 1 <= memory[1] < 2**31):
            raise InputError("the saved random stream is damaged")

    @property
    def _call(self) -> Any:
        return self._data["behaviours"][int(self._memory[CALL])]

    def _read(self, values: Mapping[str, Sequence[Any]]) -> dict[str, Plain]:
        memory, texts = self._memory, self._data["texts"]
        return {name: read(memory, value, texts) for name, value in values.items()}

    def _take_in(self, facts: Mapping[str, Any], dt: float) -> None:
        """Check the inputs of a decision, and put them in memory."""
        if not isinstance(facts, Mapping):
            raise InputError(
                f"facts must be a dict of names and values, not {type(facts).__name__}"
            )
        if not _is_finite(dt) or dt < 0:
            raise InputError(f"dt must be a finite number of seconds, 0 or more, not {dt!r}")
        self._memory[DT] = float(dt)
        for name, (register, _, choices) in self._data["facts"].items():
            if name not in facts:
                close = nearest(name, [str(key) for key in facts if key not in self._data["facts"]])
                hint = f"; is it {close!r}?" if close else ""
                raise InputError(f"the fact {name!r} is missing{hint}")
            value = facts[name]
            if choices and value not in choices:
                raise InputError(unknown(f"choice for the fact {name!r}:", value, choices))
            if not choices and not _is_finite(value):
                raise InputError(
                    f"the fact {name!r} must be a finite number or a bool, not {value!r}"
                )
            self._memory[register] = float(self._data["texts"].index(value) if choices else value)


class Difficulty:
    """Moves between levels, easiest first, as the real player wins and loses."""

    def __init__(
        self,
        levels: Sequence[Any],
        *,
        start: int | None = None,
        wins_to_rise: int = 2,
        losses_to_fall: int = 2,
    ) -> None:
        self.levels = list(levels)
        middle = (len(self.levels) - 1) // 2
        self.index = whole_number("start", middle if start is None else start, 0, len(levels) - 1)
        self.streak = 0  # wins in a row, or minus the losses; save it with `index`
        self._rise = whole_number("wins_to_rise", wins_to_rise, 1)
        self._fall = whole_number("losses_to_fall", losses_to_fall, 1)

    @property
    def level(self) -> Any:
        return self.levels[self.index]

    def record(self, player_won: bool) -> Any:
        """Note how a round ended, and return the level for the next."""
        self.streak = max(self.streak, 0) + 1 if player_won else min(self.streak, 0) - 1
        if self.streak >= self._rise or self.streak <= -self._fall:
            self.index = min(max(self.index + (1 if player_won else -1), 0), len(self.levels) - 1)
            self.streak = 0
        return self.level
