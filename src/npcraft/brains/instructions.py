"""The instruction set and the fixed part of a character's memory.

Every operand `a`, `b`, `c` is a register (an index into the memory) unless its role says
otherwise. A jump says how many instructions to skip, so it only goes forward. The one way back
is rationed, so a decision always ends.
"""

from enum import IntEnum

import numpy as np

INSTRUCTION = np.dtype([(name, np.uint32) for name in ("op", "a", "b", "c")], align=True)
MOST_INSTRUCTIONS = 1_000_000
MOST_LAPS = 8

# Registers 0 and 1 hold the random stream.
CLOCK = 2  # seconds since the character was spawned
CALL = 3  # which of the program's behaviour calls is running
STARTED = 4  # 1 if that call began in the last decision
EFFECT_COUNT = 5  # how many effects the last decision listed
EVENTS_WAITING = 6  # not 0 while any event is pending
STATE = 7  # the active part of the brain, for display
DECISIONS = 8  # how many it has made
DT = 9  # seconds since the previous decision
FIRST_FACT = 10


class Op(IntEnum):
    STOP = 0
    JUMP = 1  # skip a instructions
    JUMP_IF = 2  # the same, if b is not 0
    JUMP_UNLESS = 3  # the same, if b is 0
    SWITCH = 4  # take the (a - b)th of the c JUMPs that follow; out of range, skip them all
    COPY = 5  # a = b
    ADD = 6  # a = b + c, and so on
    SUBTRACT = 7
    MULTIPLY = 8
    DIVIDE = 9  # 0 where c is 0
    MODULO = 10  # b - floor(b / c) * c; 0 where c is 0
    MIN = 11
    MAX = 12
    LESS = 13  # comparisons and logic give 1 or 0
    LESS_EQUAL = 14
    EQUAL = 15
    NOT_EQUAL = 16
    AND = 17
    OR = 18
    FLOOR = 19  # a = floor(b)
    SQRT = 20  # 0 where b is negative
    EXP = 21
    SINCE = 22  # a = CLOCK - b, to the microsecond, so that ten steps of 0.1 s make 1 s
    RANDOM = 23  # a = a draw between 0 and 1
    ROLL = 24  # a = 0 to c - 1, by the c weights that start at b
    RAISE = 25  # if b has become true since c, its latch, was set: one more event in a
    EXPIRE = 26  # the c pending counts at a become the c kept counts at b, which become 0
    EMIT = 27  # add effect number a to the list that starts at b
    SPEND = 28  # add DT to the CALLth of the c registers that start at a
    AGAIN = 29  # go back a instructions, unless this decision has done so MOST_LAPS times
    PLAN = 30  # solve the planning problem in the c registers that start at a
    DENSE = 31  # from a on stand b inputs, b + 1 rows of c weights, and the c sums to work out
    RANK = 32  # a = the place of b among the float32 numbers
    SPLIT = 33  # skip a instructions if b is above the number c
    VOTE = 34  # add the number b - 2**31 + c / 2**32 to a


# The role of each operand: register, jump, jump back, plain number, start of a block of c
# registers, start of the effect list, or unused.
ROLES: dict[Op, str] = {
    **dict.fromkeys(Op, "rrr"),
    **dict.fromkeys((Op.COPY, Op.FLOOR, Op.SQRT, Op.EXP, Op.SINCE), "rr-"),
    Op.STOP: "---",
    Op.JUMP: "j--",
    Op.JUMP_IF: "jr-",
    Op.JUMP_UNLESS: "jr-",
    Op.SWITCH: "rnn",
    Op.RANDOM: "r--",
    Op.ROLL: "rbn",
    Op.EXPIRE: "bbn",
    Op.EMIT: "ne-",
    Op.SPEND: "b-n",
    Op.AGAIN: "k--",
    Op.PLAN: "b-n",
    Op.DENSE: "nnn",
    Op.RANK: "rr-",
    Op.SPLIT: "jrn",
    Op.VOTE: "rnn",
}
