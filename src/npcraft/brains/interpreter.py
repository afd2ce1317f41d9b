"""The one function that runs every kind of brain."""

import math

import numpy as np

from npcraft.brains.instructions import (
    CALL,
    CLOCK,
    DECISIONS,
    DT,
    EFFECT_COUNT,
    EVENTS_WAITING,
    MOST_LAPS,
    STARTED,
    Op,
)
from npcraft.brains.planning import plan
from npcraft.chance import SEEDS, branch, draw, sow
from npcraft.jit import Array, entry, inlined, kernel

BAD_INPUT = -1


@inlined
def run(code: Array, memory: Array, position: int) -> None:
    """Make one decision with the verified program that starts at `position` in `code`."""
    memory[CLOCK] += memory[DT]
    memory[DECISIONS] += 1.0
    memory[STARTED] = 0.0
    effects = laps = 0
    while True:
        step = code[np.uint64(position)]
        op, a, b, c = step.op, step.a, step.b, step.c
        position += 1
        if op == Op.STOP:
            memory[EFFECT_COUNT] = effects
            return
        elif op == Op.JUMP:
            position += a
        elif op == Op.JUMP_IF:
            if memory[b] != 0.0:
                position += a
        elif op == Op.JUMP_UNLESS:
            if memory[b] == 0.0:
                position += a
        elif op == Op.SWITCH:
            case = memory[a] - b
            if 0.0 <= case < c:
                position += int(case)
                position += 1 + code[position].a
            else:
                position += c
        elif op == Op.COPY:
            memory[a] = memory[b]
        elif op == Op.ADD:
            memory[a] = memory[b] + memory[c]
        elif op == Op.SUBTRACT:
            memory[a] = memory[b] - memory[c]
        elif op == Op.MULTIPLY:
            memory[a] = memory[b] * memory[c]
        elif op == Op.DIVIDE:
            memory[a] = memory[b] / memory[c] if memory[c] != 0.0 else 0.0
        elif op == Op.MODULO:
            x, y = memory[b], memory[c]
            memory[a] = x - np.floor(x / y) * y if y != 0.0 else 0.0
        elif op == Op.MIN:
            memory[a] = memory[c] if memory[c] < memory[b] else memory[b]
        elif op == Op.MAX:
            memory[a] = memory[c] if memory[c] > memory[b] else memory[b]
        elif op == Op.LESS:
            memory[a] = memory[b] < memory[c]
        elif op == Op.LESS_EQUAL:
            memory[a] = memory[b] <= memory[c]
        elif op == Op.EQUAL:
            memory[a] = memory[b] == memory[c]
        elif op == Op.NOT_EQUAL:
            memory[a] = memory[b] != memory[c]
        elif op == Op.AND:
            memory[a] = (memory[b] != 0.0) & (memory[c] != 0.0)
        elif op == Op.OR:
            memory[a] = (memory[b] != 0.0) | (memory[c] != 0.0)
        elif op == Op.FLOOR:
            memory[a] = np.floor(memory[b])
        elif op == Op.SQRT:
            memory[a] = math.sqrt(memory[b]) if memory[b] > 0.0 else 0.0
        elif op == Op.EXP:
            memory[a] = _exp(memory[b])
        elif op == Op.SINCE:
            memory[a] = np.floor((memory[CLOCK] - memory[b]) * 1e6 + 0.5) / 1e6
        elif op == Op.RANDOM:
            memory[a] = draw(memory)
        elif op == Op.ROLL:
            memory[a] = _roll(memory, b, c)
        elif op == Op.RAISE:
            if memory[b] != 0.0 and memory[c] == 0.0:
                memory[a] += 1.0
                memory[EVENTS_WAITING] = 1.0
            memory[c] = memory[b]
        elif op == Op.EXPIRE:
            _expire(memory, a, b, c)
        elif op == Op.EMIT:
            memory[b + effects] = a
            effects += 1
        elif op == Op.AGAIN:
            if laps < MOST_LAPS:
                laps, position = laps + 1, position - a
        elif op == Op.PLAN:
            plan(memory, a + 0, c + 0)  # signed, so that it is compiled once
        elif op == Op.DENSE:
            _dense(memory, a + 0, b + 0, c + 0)
        elif op == Op.RANK:
            memory[a] = _rank(memory[b])
        elif op == Op.SPLIT:
            if memory[b] > c:
                position += a
        elif op == Op.VOTE:
            memory[a] += b - 2147483648.0 + c / 4294967296.0
        elif op == Op.SPEND and 0.0 <= memory[CALL] < c:
            memory[a + int(memory[CALL])] += memory[DT]


@kernel
def _exp(x: float) -> float:
    """From basic arithmetic alone, because libraries differ in the last digit."""
    if not x > -700.0:
        return 0.0
    x = min(x, 700.0)
    doublings = math.floor(x / 0.6931471805599453 + 0.5)
    rest = x - doublings * 0.6931471805599453
    series = 1.0
    for term in range(14, 0, -1):
        series = 1.0 + series * (rest * (1 / term))
    return math.ldexp(series, doublings)


@kernel
def _dense(memory: Array, first: int, inputs: int, units: int) -> None:
    """Each sum starts from its bias, and takes in the inputs in order. Four are kept at hand."""
    biases = first + inputs + inputs * units
    for unit in range(0, units - 3, 4):
        place = biases + unit
        w, x, y, z = memory[place], memory[place + 1], memory[place + 2], memory[place + 3]
        for row in range(inputs):
            value, place = memory[np.uint64(first + row)], first + inputs + row * units + unit
            w += value * memory[np.uint64(place)]
            x += value * memory[np.uint64(place + 1)]
            y += value * memory[np.uint64(place + 2)]
            z += value * memory[np.uint64(place + 3)]
        place = biases + units + unit
        memory[place], memory[place + 1], memory[place + 2], memory[place + 3] = w, x, y, z
    for unit in range(units - units % 4, units):
        total = memory[biases + unit]
        for row in range(inputs):
            total += memory[first + row] * memory[first + inputs + row * units + unit]
        memory[biases + units + unit] = total


def single_rank(x: float) -> float:
    """2**31 for 0, and 1 more or less for each float32 on the way to the nearest to `x`."""
    size = abs(x) if abs(x) < 3e38 else 3e38
    exponent = max(math.frexp(size)[1], -125) if size else -125
    steps = round(math.ldexp(size, 24 - exponent)) + (exponent + 125) * 8388608.0
    return 2147483648.0 + (steps if x > 0.0 else -steps)


_rank = kernel(single_rank)


@kernel
def _roll(memory: Array, first: int, count: int) -> int:
    total = 0.0
    for option in range(count):
        total += memory[first + option]
    left = draw(memory) * total
    for option in range(count - 1):
        left -= memory[first + option]
        if left < 0.0:
            return option
    return count - 1


@kernel
def _expire(memory: Array, pending: int, kept: int, count: int) -> None:
    waiting = 0.0
    for event in range(count):
        waiting += memory[kept + event]
        memory[pending + event] = memory[kept + event]
        memory[kept + event] = 0.0
    memory[EVENTS_WAITING] = waiting


@inlined
def send(memory: Array, register: int) -> None:
    """Queue one occurrence of the event that `register` counts."""
    memory[register] += 1.0
    memory[EVENTS_WAITING] = 1.0


@kernel
def awaken(memory: Array, redrawn: Array, odds_seed: int, seed: int) -> None:
    """Ready a fresh copy of a program's memory. Characters with one `odds_seed` share odds."""
    if len(redrawn):
        sow(memory, branch(odds_seed, 1))
        for register in redrawn:
            memory[register] = draw(memory)
    sow(memory, seed)


@entry
def spawn(memory: Array, redrawn: Array, seed: int) -> None:
    awaken(memory, redrawn, seed, seed)


@entry
def decide(code: Array, memory: Array, inputs_end: int) -> int:
    """The call chosen, or BAD_INPUT, with nothing changed, if `dt` or a fact is unusable."""
    for register in range(DT, inputs_end):
        if not math.isfinite(memory[register]):
            return BAD_INPUT
    if memory[DT] < 0.0:
        return BAD_INPUT
    run(code, memory, 0)
    return int(memory[CALL])


@entry
def spawn_all(memories: Array, redrawn: Array, seed: int) -> None:
    for member in range(len(memories)):
        own = (seed + member) % SEEDS
        awaken(memories[member], redrawn, own, own)


@entry
def decide_all(
    code: Array, memories: Array, registers: Array, facts: Array, dt: float, calls: Array
) -> bool:
    """False, with nothing changed, if a fact is not finite."""
    for member in range(len(memories)):
        for column in range(len(registers)):
            if not math.isfinite(facts[member, column]):
                return False
    for member in range(len(memories)):
        memory = memories[member]
        memory[DT] = dt
        for column in range(len(registers)):
            memory[registers[column]] = facts[member, column]
        run(code, memory, 0)
        calls[member] = memory[CALL]
    return True
