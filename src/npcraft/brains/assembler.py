"""Collects instructions, registers and labels for a front end."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from npcraft.brains.instructions import CLOCK, FIRST_FACT, INSTRUCTION, MOST_INSTRUCTIONS, ROLES, Op
from npcraft.brains.program import Value, most_effects, verify
from npcraft.errors import InputError
from npcraft.jit import Array


class Label:
    """A place in the code, which is fixed after the jumps to it are written."""

    position: int


class Assembler:
    def __init__(self) -> None:
        self.memory = [0.0] * FIRST_FACT
        self.texts: dict[str, int] = {}
        self.saved = {"random a": Value(0), "random b": Value(1), "clock": Value(CLOCK)}
        self.timers: list[int] = []
        self._code: list[tuple[Op, int | Label, int, int]] = []
        self._constants: dict[float, int] = {}
        self._scratch: list[int] = []
        self._scratch_used = 0
        self._joined = False  # whether a jump may lead to the next instruction
        self._uses: Counter[str] = Counter()

    def registers(self, values: Iterable[float]) -> int:
        """Reserve a row of registers that start with `values`, and return the first."""
        first = len(self.memory)
        self.memory += values
        return first

    def register(self, value: float = 0.0) -> int:
        return self.registers([value])

    def remember(self, name: str, value: Value) -> Value:
        """Have a register saved with the character, under a name that edits are likely to keep."""
        self._uses[name] += 1
        self.saved[name if self._uses[name] == 1 else f"{name} #{self._uses[name]}"] = value
        return value

    def timer(self, name: str) -> int:
        """A remembered register for the time at which something began."""
        self.timers.append(self.remember(name, Value(self.register())).register)
        return self.timers[-1]

    def constant(self, value: float) -> int:
        if value not in self._constants:
            self._constants[value] = self.register(value)
        return self._constants[value]

    def text_number(self, text: str) -> int:
        return self.texts.setdefault(text, len(self.texts))

    def scratch(self) -> int:
        """A register that is the caller's until `release_scratch`."""
        if self._scratch_used == len(self._scratch):
            self._scratch.append(self.register())
        self._scratch_used += 1
        return self._scratch[self._scratch_used - 1]

    def is_scratch(self, register: int) -> bool:
        return register in self._scratch

    def release_scratch(self) -> None:
        self._scratch_used = 0

    def emit(self, op: Op, a: int | Label = 0, b: int = 0, c: int = 0) -> None:
        if len(self._code) == MOST_INSTRUCTIONS:
            raise InputError(f"a brain may compile to at most {MOST_INSTRUCTIONS:,} instructions")
        self._code.append((op, a, b, c))
        self._joined = False

    def compute(self, op: Op, b: int = 0, c: int = 0) -> int:
        """Emit an operation whose result goes to a scratch register."""
        result = self.scratch()
        self.emit(op, result, b, c)
        return result

    def set(self, register: int, value: float) -> None:
        self.emit(Op.COPY, register, self.constant(value))

    def move(self, register: int, value: int) -> None:
        """Copy a value that is not needed again. If it was just worked out, that goes there."""
        op, a, b, c = self._code[-1]
        if a == value and self.is_scratch(value) and ROLES[op][0] == "r" and not self._joined:
            self._code[-1] = op, register, b, c
        else:
            self.emit(Op.COPY, register, value)

    def switch(self, register: int, first: int, cases: Sequence[Label]) -> None:
        """Jump to `cases[value - first]`, or go on where there is no such case."""
        self.emit(Op.SWITCH, register, first, len(cases))
        for case in cases:
            self.emit(Op.JUMP, case)

    def jump_if_within(self, label: Label, register: int, first: int, last: int) -> None:
        """Scratch registers are released."""
        self.release_scratch()
        if first == last:
            self.emit(Op.JUMP_IF, label, self.compute(Op.EQUAL, register, self.constant(first)))
        elif first < last:
            self.jump_unless_within(outside := Label(), register, first, last)
            self.emit(Op.JUMP, label)
            self.place(outside)

    def jump_unless_within(self, label: Label, register: int, first: int, last: int) -> None:
        """Scratch registers are released."""
        self.release_scratch()
        if first == last:
            self.emit(Op.JUMP_UNLESS, label, self.compute(Op.EQUAL, register, self.constant(first)))
        else:
            self.emit(Op.JUMP_IF, label, self.compute(Op.LESS, register, self.constant(first)))
            self.emit(Op.JUMP_IF, label, self.compute(Op.LESS, self.constant(last), register))

    def place(self, label: Label) -> None:
        label.position, self._joined = len(self._code), True

    def finish(self) -> tuple[Array, Array, int]:
        """The code, the starting memory, and where effects are listed."""
        self.emit(Op.STOP)
        effect_list = self.registers([0.0] * most_effects([op for op, *_ in self._code]))
        rows = []
        for position, (op, a, b, c) in enumerate(self._code):
            if isinstance(a, Label):
                a = (
                    position + 1 - a.position
                    if op == Op.AGAIN
                    else self._destination(a) - position - 1
                )
            rows.append((op, a, effect_list if op == Op.EMIT else b, c))
        code = np.array(rows, dtype=INSTRUCTION)
        verify(code, len(self.memory))
        code.flags.writeable = False
        return code, np.array(self.memory, dtype=np.float64), effect_list

    def _destination(self, label: Label) -> int:
        """Follow jumps that lead straight to other jumps."""
        while True:
            op, onward, _, _ = self._code[label.position]
            if op != Op.JUMP or not isinstance(onward, Label):
                return label.position
            label = onward
