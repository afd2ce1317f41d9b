"""One character that thinks with a brain, for a game loop in Python."""

import operator
import struct
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from npcraft.brains import interpreter
from npcraft.brains.explaining import explain
from npcraft.brains.instructions import DT
from npcraft.brains.program import Program
from npcraft.brains.runtime import BaseCharacter
from npcraft.jit import Array

if TYPE_CHECKING:
    from npcraft.brains.brain import Brain


class Wiring:
    """What all the characters of one brain share to move facts into memory quickly."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.code = program.code
        self.data = program.names()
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


class Character(BaseCharacter):
    """Made by `Brain.spawn` or `Brain.restore`."""

    def __init__(self, wiring: Wiring, memory: Array) -> None:
        # A memoryview reads and writes single numbers faster than NumPy does.
        super().__init__(wiring.data, memory.data)
        self._wiring = wiring
        self._array = memory

    def __copy__(self, _: object = None) -> "Character":
        return Character(self._wiring, self._array.copy())

    __deepcopy__ = __copy__

    def decide(self, facts: Mapping[str, Any], dt: float) -> str:
        """The behaviour to do now. `dt` is the game's seconds since the last decision."""
        wiring = self._wiring
        try:
            wiring.pack(self._memory, 8 * DT, dt, *wiring.pick(facts))
            call = interpreter.decide(wiring.code, self._array, wiring.inputs_end)
        except (LookupError, TypeError, OverflowError, struct.error):
            call = interpreter.BAD_INPUT
        if call < 0:
            self._take_in(facts, dt)  # slower, and names the fault
            call = interpreter.decide(wiring.code, self._array, wiring.inputs_end)
        return wiring.behaviours[call]

    def explain(self) -> str:
        """Which rule fired last, on which values, and what it rolled."""
        return explain(self._wiring.program, self._array)

    def switch_to(self, brain: "Brain") -> None:
        """Carry on with another brain, keeping the state and all else that it has by that name."""
        if not self._array.flags.owndata:
            raise ValueError("a member of a crowd changes its brain with the whole crowd")
        vars(self).update(vars(brain.restore(self.save())))
