"""A compiled brain, and the proof that it is safe to run without bounds checks."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from npcraft.brains.instructions import (
    FIRST_FACT,
    INSTRUCTION,
    MOST_INSTRUCTIONS,
    MOST_LAPS,
    ROLES,
    Op,
)
from npcraft.errors import InputError
from npcraft.jit import Array

ValueType = Literal["number", "whole", "flag", "text"]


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


class PlanNote(NamedTuple):
    problem: int  # its first register
    steps: int
    goals: tuple[str, ...]
    actions: tuple[str, ...]


class Note(NamedTuple):
    """The registers in which a rule records its latest firing, for `explain`."""

    text: str
    decision: int
    time: int
    values: dict[str, Value]
    options: tuple[str, ...] = ()  # of its odds, if it has any
    odds: int = 0
    rolled: int = 0
    plan: PlanNote | None = None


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
    spent: int  # the first of the registers that hold the seconds in each behaviour call
    saved: dict[str, Value]  # what a character carries over; names with "in " go with its state
    timers: tuple[int, ...]  # registers that start from the clock where nothing was saved
    notes: tuple[Note, ...]
    states: tuple[str, ...]
    state_calls: tuple[int, ...]  # the call that each state makes; -1 if one cannot rest in it
    texts: tuple[str, ...]

    def names(self) -> dict[str, Any]:
        """What is where in the memory, as plain data. `docs/export.md` describes it."""

        def calls(listed: tuple[Call, ...]) -> list[dict[str, Any]]:
            return [{"name": c.name, "args": c.positional, "kwargs": c.named} for c in listed]

        as_they_are = "facts events params variables saved timers states state_calls texts"
        return {name: getattr(self, name) for name in as_they_are.split()} | {
            "behaviours": calls(self.behaviours),
            "effects": calls(self.effects),
            "effect_list": self.effect_list,
            "spent": self.spent,
        }


def most_effects(ops: list[int]) -> int:
    """That one decision can list."""
    return ops.count(Op.EMIT) * (1 + MOST_LAPS * (Op.AGAIN in ops))


def verify(code: Array, memory_size: int) -> None:
    """Refuse code that could leave its memory, leave its own end or fail to stop."""
    if code.dtype != INSTRUCTION or code.ndim != 1 or not 0 < len(code) <= MOST_INSTRUCTIONS:
        raise InputError(f"a program is a list of 1 to {MOST_INSTRUCTIONS:,} instructions")
    if memory_size < FIRST_FACT or code[-1]["op"] != Op.STOP:
        raise InputError("a program needs its fixed registers, and a STOP at its end")
    emits = most_effects(code["op"].tolist())
    for position, (op, *operands) in enumerate(code.tolist()):
        if op not in ROLES:
            raise InputError(f"instruction {position} has the unknown operation {op}")
        left, count = len(code) - position - 1, operands[2]
        ends = {
            "r": memory_size,
            "j": left,
            "k": position + 2,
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
        if op == Op.DENSE:
            sound = operands[0] + operands[1] + (operands[1] + 2) * count <= memory_size
        if not sound or (op == Op.ROLL and count == 0):
            raise InputError(f"instruction {position} ({Op(op).name}) reaches out of bounds")
