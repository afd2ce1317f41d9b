"""A compiled brain, and the proof that it is safe to run without bounds checks."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from npcraft.brains.instructions import FIRST_FACT, INSTRUCTION, MOST_INSTRUCTIONS, ROLES, Op
from npcraft.errors import InputError
from npcraft.jit import Array

ValueType = Literal["number", "flag", "text"]


class Value(NamedTuple):
    """A register and how to read it. Text is held as its place in `Program.texts`."""

    register: int
    type: ValueType = "number"
    choices: tuple[str, ...] = ()  # the texts that it can hold, where these are known


class Call(NamedTuple):
    """One place in a brain that names a behaviour or an effect."""

    name: str
    positional: tuple[Value, ...]
    named: dict[str, Value]
    line: int


@dataclass(frozen=True)
class Program:
    """Code, the memory that a character starts with, and the names of what is in it."""

    code: Array
    memory: Array
    facts: dict[str, Value]  # what the game must supply
    facts_read: frozenset[str]
    events: dict[str, int]  # the register that counts each
    params: dict[str, Value]
    variables: dict[str, Value]
    behaviours: tuple[Call, ...]
    effects: tuple[Call, ...]
    effect_list: int
    states: tuple[str, ...]
    texts: tuple[str, ...]

    def __post_init__(self) -> None:
        verify(self.code, len(self.memory))
        self.code.flags.writeable = False

    def read(self, memory: Array, value: Value) -> float | bool | str:
        number = float(memory[value.register])
        if value.type == "text":
            return self.texts[int(number)]
        return number != 0 if value.type == "flag" else number


def verify(code: Array, memory_size: int) -> None:
    """Refuse code that could leave its memory, leave its own end or fail to stop."""
    if code.dtype != INSTRUCTION or code.ndim != 1 or not 0 < len(code) <= MOST_INSTRUCTIONS:
        raise InputError(f"a program is a list of 1 to {MOST_INSTRUCTIONS:,} instructions")
    if memory_size < FIRST_FACT or code[-1]["op"] != Op.STOP:
        raise InputError("a program needs its fixed registers, and a STOP at its end")
    emits = int(np.sum(code["op"] == Op.EMIT))
    for position, (op, *operands) in enumerate(code.tolist()):
        if op not in ROLES:
            raise InputError(f"instruction {position} has the unknown operation {op}")
        left, count = len(code) - position - 1, operands[2]
        ends = {
            "r": memory_size,
            "j": left,
            "b": memory_size - count + 1,
            "e": memory_size - emits + 1,
        }
        sound = all(
            operand < ends[role]
            for role, operand in zip(ROLES[op], operands, strict=True)
            if role in ends
        )
        if op == Op.SWITCH:
            table = code["op"][position + 1 : position + 1 + count]
            sound = sound and count < left and bool(np.all(table == Op.JUMP))
        if not sound or (op == Op.ROLL and count == 0):
            raise InputError(f"instruction {position} ({Op(op).name}) reaches out of bounds")
