"""Reaction time, for every kind of brain: the game's facts and events arrive late.

They pass through two holding stages that move on every two thirds of the reaction time, so the
delay is that time on average, give or take a third. The brain still decides on every frame, so
its timers, and its knowledge that a behaviour has ended, are not slowed.
"""

from npcraft.brains.assembler import Assembler, Label
from npcraft.brains.instructions import CLOCK, EVENTS_WAITING, Op
from npcraft.brains.program import Value

NAME = "reaction time"  # in a layout; no param can be called this


def delay(
    asm: Assembler, seconds: int, facts: dict[str, Value], events: dict[str, int]
) -> tuple[dict[str, Value], dict[str, int]]:
    """Emit the delay. Returns the facts as the brain sees them, and where the game sends events."""

    def stage(prefix: str, name: str, like: Value) -> Value:
        return asm.remember(f"{prefix} {name}", like._replace(register=asm.register()))

    held = {name: stage("held fact", name, value) for name, value in facts.items()}
    seen = {name: stage("seen fact", name, value) for name, value in facts.items()}
    queued = {name: stage("held event", name, Value(0)).register for name in events}
    sent = {name: stage("sent event", name, Value(0)).register for name in events}
    due = asm.remember("reaction due", Value(asm.register(-1e18))).register
    done = Label()
    for _ in range(2):  # in a long frame, and in the first, news goes straight through
        asm.emit(Op.JUMP_IF, done, asm.compute(Op.LESS, CLOCK, due))
        asm.emit(Op.ADD, due, due, asm.compute(Op.MULTIPLY, seconds, asm.constant(2 / 3)))
        for name, fact in facts.items():
            asm.emit(Op.COPY, seen[name].register, held[name].register)
            asm.emit(Op.COPY, held[name].register, fact.register)
        for name, pending in events.items():
            asm.emit(Op.ADD, pending, pending, queued[name])
            asm.emit(Op.COPY, queued[name], sent[name])
            asm.set(sent[name], 0)
        asm.set(EVENTS_WAITING, 1)
    asm.emit(Op.MAX, due, due, CLOCK)
    asm.place(done)
    return seen, sent
