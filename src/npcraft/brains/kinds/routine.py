"""What every kind but the machine shares: it is a whole brain, or the inside of a machine's state.

Each thing that a routine can be doing is an activity. Activities are the brain's states, so they
are shown, saved and restored as a machine's are.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from npcraft.brains.assembler import Label
from npcraft.brains.compiler import Compiler
from npcraft.brains.instructions import CALL, CLOCK, STARTED, STATE, Op
from npcraft.brains.program import Value
from npcraft.documents import Where

LONG_AGO = -1e18

Outline = dict[str, Any]


def outline(label: str, *children: Outline, **more: Any) -> Outline:
    """A line of a diagram. It may name a `state`, and have a `share` of odds or a `curve`."""
    return {"label": label, "children": list(children), **more}


@dataclass(frozen=True)
class Host:
    """Where a routine stands."""

    where: Where
    finished: int  # registers that say that the game has ended the behaviour, and how
    failed: int
    idle: tuple[str, Where] | None  # the behaviour for when it has nothing to do
    prefix: str = ""
    signal: Callable[[bool], None] | None = None  # emits the news that the routine has ended
    subtrees: dict[str, tuple[Any, Where]] = field(default_factory=dict)


@dataclass
class Activity:
    name: str
    number: int
    do: tuple[str, Where] | None  # without one, it is idle
    on_start: Callable[[], None] | None


class Routine(ABC):
    def __init__(self, compiler: Compiler, host: Host) -> None:
        self.compiler, self.asm, self.host = compiler, compiler.asm, host
        self.since = self.asm.timer(f"in {host.prefix}activity: since")
        self.now = self.asm.register()  # the activity that this decision has chosen
        self.anew = self.asm.register()  # whether that begins again, even if it is the same
        self._repeats: Counter[str] = Counter()
        self.activities: list[Activity] = []
        self.resting = self.activity(f"idle: {host.idle[0]}" if host.idle else "resting", None)

    @abstractmethod
    def choose(self) -> None:
        """Emit the code that sets `now`. STATE still holds the activity from before."""

    @abstractmethod
    def outline(self) -> list[Outline]: ...

    def begin(self) -> None:  # noqa: B027
        """Emit what runs on the first decision, and on each arrival in the machine's state."""

    def halt(self) -> None:  # noqa: B027
        """Emit what runs when the machine leaves its state."""

    @property
    def span(self) -> tuple[int, int]:
        return self.activities[0].number, self.activities[-1].number

    def activity(
        self, name: str, do: tuple[str, Where] | None, on_start: Callable[[], None] | None = None
    ) -> Activity:
        states, name = self.compiler.states, self.host.prefix + name
        unique = name
        while unique in states:
            self._repeats[name] += 1
            unique = f"{name} #{self._repeats[name] + 1}"
        activity = Activity(unique, len(states), do, on_start)
        states[activity.name] = -1
        self.activities.append(activity)
        return activity

    def memory(self, name: str, value: float = 0.0) -> int:
        """A register that is saved, for as long as the activity still exists."""
        return self._saved(f"in {self.host.prefix}{name}", value)

    def lasting(self, name: str, value: float = 0.0) -> int:
        """A register that is saved whatever else has changed."""
        return self._saved(f"{name} {self.host.prefix}".strip(), value)

    def keep(self, name: str, register: int) -> None:
        """Have a register that exists already saved."""
        self.asm.remember(name, Value(register))

    def started(self) -> None:  # noqa: B027
        """Emit what runs whenever any activity begins."""

    def emit(self) -> None:
        asm, begun = self.asm, Label()
        asm.jump_if_within(begun, STATE, *self.span)
        asm.emit(Op.COPY, self.since, CLOCK)
        self.begin()
        asm.place(begun)
        asm.set(self.now, self.resting.number)
        self.choose()
        self._commit()

    def _saved(self, name: str, value: float) -> int:
        return self.asm.remember(name, Value(self.asm.register(value))).register

    def _commit(self) -> None:
        asm, goes_on, done = self.asm, Label(), Label()
        asm.release_scratch()
        asm.emit(Op.OR, STARTED, self.anew, asm.compute(Op.NOT_EQUAL, self.now, STATE))
        asm.emit(Op.JUMP_UNLESS, goes_on, STARTED)
        asm.emit(Op.COPY, STATE, self.now)
        asm.emit(Op.COPY, self.since, CLOCK)
        asm.set(self.anew, 0)
        self.started()
        self._for_each(self._start, goes_on)
        asm.place(goes_on)
        self._for_each(self._call, done)
        asm.place(done)

    def _for_each(self, emit: Callable[[Activity], None], done: Label) -> None:
        labels: Sequence[Label] = [Label() for _ in self.activities]
        self.asm.switch(STATE, self.span[0], labels)
        for activity, label in zip(self.activities, labels, strict=True):
            self.asm.place(label)
            emit(activity)
            self.asm.emit(Op.JUMP, done)

    def _start(self, activity: Activity) -> None:
        if activity.on_start:
            activity.on_start()

    def _call(self, activity: Activity) -> None:
        source, where = activity.do or self.host.idle or (self.compiler.idle_behaviour, ())
        call = self.compiler.behaviour_call(source, where, self.since, activity.name)
        self.compiler.states[activity.name] = call
        self.asm.set(CALL, call)
