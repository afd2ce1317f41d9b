"""One character that thinks with a brain, for a game loop in Python."""

import math
import operator
import secrets
import struct
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from npcraft.brains import interpreter
from npcraft.brains.instructions import CALL, DT, EFFECT_COUNT, EVENTS_WAITING, STARTED, STATE
from npcraft.brains.program import Program, Value
from npcraft.brains.vocabulary import COMPLETIONS, DONE, FAILED, SUCCEEDED
from npcraft.chance import SEEDS
from npcraft.errors import InputError, nearest, unknown, whole_number
from npcraft.jit import Array

Plain = float | bool | str


class Effect(NamedTuple):
    """Something for the game to carry out once: `say("Help!", loud=true)`."""

    name: str
    args: tuple[Plain, ...]
    kwargs: dict[str, Plain]


class Wiring:
    """What all the characters of one brain share to move facts into memory quickly."""

    def __init__(self, program: Program, redrawn: Array) -> None:
        self.program = program
        self.redrawn = redrawn
        self.behaviours = [call.name for call in program.behaviours]
        layout, self.inputs_end = "d", DT + 1
        for value in program.facts.values():
            layout += f"{8 * (value.register - self.inputs_end)}xd"
            self.inputs_end = value.register + 1
        self.pack = struct.Struct(layout).pack_into
        self.pick = _picker(program)


def _picker(program: Program) -> Callable[[Mapping[str, Any]], Any]:
    """A function from a mapping of facts to their numbers, in the order of their registers."""
    names = list(program.facts)
    pick: Callable[[Mapping[str, Any]], Any] = (
        operator.itemgetter(*names) if len(names) > 1 else lambda facts: [facts[n] for n in names]
    )
    texts = [
        (place, {choice: program.texts.index(choice) for choice in value.choices})
        for place, value in enumerate(program.facts.values())
        if value.choices
    ]

    def pick_and_number(facts: Mapping[str, Any]) -> list[Any]:
        values = list(pick(facts))
        for place, numbers in texts:
            values[place] = numbers[values[place]]
        return values

    return pick_and_number if texts else pick


class Character:
    """Made by `Brain.spawn`. Its properties describe the latest decision."""

    __slots__ = ("_code", "_memory", "_program", "_view", "_wiring")

    def __init__(self, wiring: Wiring, seed: int | None) -> None:
        self._attach(wiring, wiring.program.memory.copy())
        seed = secrets.randbelow(SEEDS) if seed is None else whole_number("seed", seed) % SEEDS
        interpreter.spawn(self._memory, wiring.redrawn, seed)

    def _attach(self, wiring: Wiring, memory: Array) -> None:
        self._wiring = wiring
        self._program = wiring.program
        self._code = wiring.program.code
        self._memory = memory
        self._view: Any = memory.data  # reads and writes single numbers faster than NumPy

    def __copy__(self, _: object = None) -> "Character":
        twin = object.__new__(Character)
        twin._attach(self._wiring, self._memory.copy())
        return twin

    __deepcopy__ = __copy__

    def decide(self, facts: Mapping[str, Any], dt: float) -> str:
        """The behaviour to do now. `dt` is the game's seconds since the last decision."""
        wiring = self._wiring
        try:
            wiring.pack(self._view, 8 * DT, dt, *wiring.pick(facts))
        except (LookupError, TypeError, OverflowError, struct.error):
            raise InputError(self._diagnose(facts, dt)) from None
        call = interpreter.decide(self._code, self._memory, wiring.inputs_end)
        if call < 0:
            raise InputError(self._diagnose(facts, dt))
        return wiring.behaviours[call]

    def send(self, event: str) -> None:
        """Tell the character of one occurrence of an event, for its next decision."""
        if event in COMPLETIONS:
            self.finish(event != FAILED)
            return
        if event not in self._program.events:
            raise InputError(unknown("event", event, self._program.events))
        self._view[self._program.events[event]] += 1.0
        self._view[EVENTS_WAITING] = 1.0

    def finish(self, success: bool = True) -> None:
        """Say that the behaviour has ended. Rules hear `done`, and `succeeded` or `failed`."""
        events, view = self._program.events, self._view
        view[events[DONE]] = view[EVENTS_WAITING] = 1.0
        view[events[SUCCEEDED]] = float(bool(success))
        view[events[FAILED]] = float(not success)

    @property
    def state(self) -> str | None:
        """The innermost active state; None before the first decision."""
        return self._program.states[int(self._view[STATE])] or None

    @property
    def behaviour(self) -> str | None:
        return self._wiring.behaviours[int(self._view[CALL])] if self._view[STATE] else None

    @property
    def started(self) -> bool:
        """Whether the behaviour began anew, even if it is the same as before."""
        return bool(self._view[STARTED])

    @property
    def args(self) -> dict[str, Plain]:
        if not self._view[STATE]:
            return {}
        return self._read(self._program.behaviours[int(self._view[CALL])].named)

    @property
    def effects(self) -> list[Effect]:
        """In the order in which they happened."""
        program, first = self._program, self._program.effect_list
        effects = []
        for number in self._view[first : first + int(self._view[EFFECT_COUNT])]:
            call = program.effects[int(number)]
            given = tuple(program.read(self._view, value) for value in call.positional)
            effects.append(Effect(call.name, given, self._read(call.named)))
        return effects

    @property
    def params(self) -> dict[str, Plain]:
        return self._read(self._program.params)

    @property
    def variables(self) -> dict[str, Plain]:
        return self._read(self._program.variables)

    def _read(self, values: Mapping[str, Value]) -> dict[str, Plain]:
        return {name: self._program.read(self._view, value) for name, value in values.items()}

    def _diagnose(self, facts: Mapping[str, Any], dt: Any) -> str:
        if not isinstance(facts, Mapping):
            return f"facts must be a dict of names and values, not {type(facts).__name__}"
        for name, value in self._program.facts.items():
            if name not in facts:
                spare = [str(given) for given in facts if given not in self._program.facts]
                close = nearest(name, spare)
                return f"the fact {name!r} is missing" + (f"; is it {close!r}?" if close else "")
            if value.choices and facts[name] not in value.choices:
                return unknown(f"choice for the fact {name!r}:", facts[name], value.choices)
            if not value.choices and not _is_finite(facts[name]):
                return f"the fact {name!r} must be a finite number or a bool, not {facts[name]!r}"
        return f"dt must be a finite number of seconds, 0 or more, not {dt!r}"


def _is_finite(value: Any) -> bool:
    try:
        return math.isfinite(value)
    except (TypeError, OverflowError):
        return False
