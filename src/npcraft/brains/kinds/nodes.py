"""The nodes that trees and scripts are made of, each with the code that it compiles to.

A node's code ends in one of three jumps, and no node has to be reset: leaves are numbered in
order, so a node is in the middle of running just if the leaf that ran last is one of its own.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from npcraft.brains.assembler import Label
from npcraft.brains.instructions import CLOCK, Op
from npcraft.brains.kinds.routine import LONG_AGO, Outline, Routine
from npcraft.documents import Where

Emit = Callable[[], None]
Value = Callable[[], int]  # emits an expression, and returns its register


class Exits(NamedTuple):
    success: Label
    failure: Label
    running: Label


class Thread:
    """One line of control. The main one chooses the behaviour; the others run beside it."""

    def __init__(self, routine: Routine, name: str | None = None) -> None:
        self.routine, self.is_main, self._count = routine, name is None, 0
        self.was = routine.asm.register()  # the leaf that ran last
        self.now = routine.now if name is None else routine.memory(name)

    @property
    def next_leaf(self) -> int:
        return len(self.routine.compiler.states) if self.is_main else self._count + 1

    def leaf(
        self, name: str, do: tuple[str, Where] | None = None, on_start: Emit | None = None
    ) -> int:
        self._count += 1
        return self.routine.activity(name, do, on_start).number if self.is_main else self._count


class Node:
    first, last = 0, -1  # of its leaves

    def __init__(self, *children: "Node") -> None:
        self.children = children

    def bind(self, thread: Thread) -> None:
        """Number the leaves, and reserve registers."""
        self.thread, self.routine, self.asm = thread, thread.routine, thread.routine.asm
        self.first = thread.next_leaf
        self._bind()
        self.last = thread.next_leaf - 1

    def emit(self, exits: Exits) -> None:
        raise NotImplementedError

    def walk(self) -> Iterator["Node"]:
        """Innermost first."""
        for child in self.children:
            yield from child.walk()
        yield self

    def sweep(self) -> None:
        """Emit the halting of all within that was running, and has not been visited since."""
        for node in self.walk():
            if isinstance(node, Watched):
                node.halt_unless_visited()

    def _bind(self) -> None:
        for child in self.children:
            child.bind(self.thread)

    def _jump(self, label: Label) -> None:
        self.asm.emit(Op.JUMP, label)

    def _unless_resuming(self, emit: Emit) -> None:
        resuming = Label()
        self.asm.jump_if_within(resuming, self.thread.was, self.first, self.last)
        emit()
        self.asm.place(resuming)

    def _resume_child(self) -> list[Label]:
        """Jump to the child that is running, if one is. Returns where each is to be placed."""
        labels = [Label() for _ in self.children]
        pairs = zip(self.children, labels, strict=True)
        cases = [label for child, label in pairs for _ in range(child.first, child.last + 1)]
        if cases:
            self.asm.switch(self.thread.was, self.first, cases)
        return labels


class Instant(Node):
    """Does something that takes no time."""

    def __init__(self, actions: Emit) -> None:
        super().__init__()
        self._actions = actions

    def emit(self, exits: Exits) -> None:
        self._actions()
        self._jump(exits.success)


class Act(Node):
    """Holds a behaviour until the game says how it ended."""

    def __init__(self, name: str, do: tuple[str, Where], on_start: Emit, drawn: Outline) -> None:
        super().__init__()
        self._leaf, self._drawn = (name, do, on_start), drawn

    def _bind(self) -> None:
        self.thread.leaf(*self._leaf)
        self._drawn["state"] = self.routine.activities[-1].name  # made unique only now

    def emit(self, exits: Exits) -> None:
        asm, host, holding, ended = self.asm, self.routine.host, Label(), Label()
        asm.jump_if_within(resuming := Label(), self.thread.was, self.first, self.last)
        asm.set(self.routine.anew, 1)
        self._jump(holding)
        asm.place(resuming)
        asm.emit(Op.JUMP_IF, ended, host.finished)
        asm.place(holding)
        asm.set(self.thread.now, self.first)
        self._jump(exits.running)
        asm.place(ended)
        asm.emit(Op.JUMP_IF, exits.failure, host.failed)
        self._jump(exits.success)


class Idle(Node):
    """Runs for ever, doing nothing. Under a `Limit` it is a wait."""

    def __init__(self, on_start: Emit | None = None) -> None:
        super().__init__()
        self._on_start = on_start

    def _bind(self) -> None:
        self.thread.leaf("wait", None, self._on_start)

    def emit(self, exits: Exits) -> None:
        self.asm.set(self.thread.now, self.first)
        self._jump(exits.running)


class Series(Node):
    """A sequence goes on while its children succeed, and a selector while they fail."""

    def __init__(
        self, children: Sequence[Node], *, selects: bool = False, memory: bool = True
    ) -> None:
        super().__init__(*children)
        self._selects, self._memory = selects, memory

    def emit(self, exits: Exits) -> None:
        labels = self._resume_child() if self._memory else [Label() for _ in self.children]
        end = exits.failure if self._selects else exits.success
        for child, label, onward in zip(self.children, labels, [*labels[1:], end], strict=False):
            self.asm.place(label)
            child.emit(exits._replace(**{"failure" if self._selects else "success": onward}))
        if not self.children:
            self._jump(end)


class Choice(Node):
    """Runs the child whose number `pick` gives, and stays with it."""

    def __init__(self, children: Sequence[Node], pick: Value) -> None:
        super().__init__(*children)
        self._pick = pick

    def emit(self, exits: Exits) -> None:
        labels = self._resume_child()
        self.asm.switch(self._pick(), 0, labels)
        for child, label in zip(self.children, labels, strict=True):
            self.asm.place(label)
            child.emit(exits)


class Parallel(Node):
    """Ends with its first child, or fails with one of its guards. The others just go round."""

    def __init__(self, main: Node, guards: Sequence[Node], others: Sequence[Node]) -> None:
        super().__init__(main, *guards, *others)
        self._guards = guards

    def _bind(self) -> None:
        self.children[0].bind(self.thread)
        for child in self.children[1:]:
            child.bind(Thread(self.routine, "branch"))

    def emit(self, exits: Exits) -> None:
        asm, (main, *beside) = self.asm, self.children

        def start() -> None:
            for child in beside:
                asm.set(child.thread.now, 0)

        self._unless_resuming(start)
        # The others have been visited, so if the parallel ends they must be told.
        ends = Exits(Label(), Label(), exits.running)
        for child in beside:
            onward = Label()
            asm.emit(Op.COPY, child.thread.was, child.thread.now)
            asm.set(child.thread.now, 0)
            child.emit(Exits(onward, ends.failure if child in self._guards else onward, onward))
            asm.place(onward)
        main.emit(ends)
        for label, onward in zip(ends[:2], exits, strict=False):
            asm.place(label)
            self._unvisit(beside)
            self._jump(onward)

    def _unvisit(self, nodes: Sequence[Node]) -> None:
        for node in (inner for each in nodes for inner in each.walk()):
            if isinstance(node, Watched):
                self.asm.set(node.visited, 0)


class Outcome(Node):
    """Changes what a child's end means."""

    def __init__(self, child: Node, *, success: bool, failure: bool) -> None:
        super().__init__(child)
        self._means = success, failure

    def emit(self, exits: Exits) -> None:
        success, failure = (exits.success if good else exits.failure for good in self._means)
        self.children[0].emit(Exits(success, failure, exits.running))


class Guard(Node):
    """Fails without running its child unless something holds: at its start, or `always`."""

    def __init__(self, child: Node, holds: Value, *, always: bool) -> None:
        super().__init__(child)
        self._holds, self._always = holds, always

    def emit(self, exits: Exits) -> None:
        def test() -> None:
            self.asm.emit(Op.JUMP_UNLESS, exits.failure, self._holds())

        if self._always:
            test()
        else:
            self._unless_resuming(test)
        self.children[0].emit(exits)


class Limit(Node):
    """Fails once its child has run for some seconds."""

    def __init__(self, child: Node, seconds: Value) -> None:
        super().__init__(child)
        self._seconds = seconds

    def emit(self, exits: Exits) -> None:
        asm, until = self.asm, self.routine.memory("limit")
        self._unless_resuming(lambda: asm.emit(Op.ADD, until, CLOCK, self._seconds()))
        asm.release_scratch()
        early = asm.compute(Op.LESS, asm.compute(Op.SINCE, until), asm.constant(0))
        asm.emit(Op.JUMP_UNLESS, exits.failure, early)
        self.children[0].emit(exits)


class Repeat(Node):
    """Runs a child again while it succeeds; `times` of None is for ever.

    A child that ends at once is run once in each decision.
    """

    def __init__(self, child: Node, times: Value | None) -> None:
        super().__init__(child)
        self._times = times

    def _bind(self) -> None:
        super()._bind()
        self._pause = self.thread.leaf("pause")

    def emit(self, exits: Exits) -> None:
        asm, child, was = self.asm, self.children[0], self.thread.was
        left, again, ended, pause = self.routine.memory("repeats"), Label(), Label(), Label()

        def count(times: Value) -> None:
            asm.emit(Op.COPY, left, times())
            asm.emit(Op.JUMP_IF, exits.success, asm.compute(Op.LESS, left, asm.constant(1)))

        if (times := self._times) is not None:
            self._unless_resuming(lambda: count(times))
        asm.place(again)
        child.emit(exits._replace(success=ended))
        asm.place(ended)
        if times is not None:
            asm.emit(Op.SUBTRACT, left, left, asm.constant(1))
            asm.emit(Op.JUMP_IF, exits.success, asm.compute(Op.LESS, left, asm.constant(1)))
        if child.last >= child.first:
            asm.jump_unless_within(pause, was, child.first, child.last)
            asm.set(was, self._pause)
            child.sweep()
            asm.emit(Op.AGAIN, again)
        asm.place(pause)
        asm.set(self.thread.now, self._pause)
        self._jump(exits.running)


class Watched(Node):
    """Notices when its child is halted: it was running, and a decision passed it by."""

    def __init__(self, child: Node, name: str, on_halt: Emit) -> None:
        super().__init__(child)
        self._name, self._on_halt = name, on_halt

    def _bind(self) -> None:
        super()._bind()
        self._active, self.visited = (
            self.routine.memory(f"{self._name}: running"),
            self.asm.register(),
        )

    def emit(self, exits: Exits) -> None:
        ends = Exits(Label(), Label(), Label())
        self.children[0].emit(ends)
        for label, onward in zip(ends, exits, strict=True):
            self.asm.place(label)
            if label is not ends.running:
                self._ended(succeeded=label is ends.success)
            self.asm.set(self._active, label is ends.running)
            self.asm.set(self.visited, label is ends.running)
            self._jump(onward)

    def halt_unless_visited(self) -> None:
        asm, fine, quiet = self.asm, Label(), Label()
        asm.release_scratch()
        asm.emit(Op.JUMP_UNLESS, fine, asm.compute(Op.LESS, self.visited, self._active))
        if isinstance(self.children[0], Act):  # what the game has finished is not halted
            asm.emit(Op.JUMP_IF, quiet, self.routine.host.finished)
        self._on_halt()
        asm.place(quiet)
        asm.set(self._active, 0)
        asm.place(fine)
        asm.set(self.visited, 0)

    def _ended(self, *, succeeded: bool) -> None:
        """Emit what follows an end of the child's own."""


class Cooldown(Watched):
    """Fails for some seconds after its child has run. Failing at once does not count."""

    def __init__(self, child: Node, name: str, seconds: Value) -> None:
        super().__init__(Series([child]), f"{name}, cooldown", self._stamp)
        self._seconds = seconds

    def _bind(self) -> None:
        super()._bind()
        self._ran = self.routine.lasting(self._name, LONG_AGO)

    def emit(self, exits: Exits) -> None:
        def test() -> None:
            wait = self._seconds()
            warm = self.asm.compute(Op.LESS, self.asm.compute(Op.SINCE, self._ran), wait)
            self.asm.emit(Op.JUMP_IF, exits.failure, warm)

        self._unless_resuming(test)
        super().emit(exits)

    def _stamp(self) -> None:
        self.asm.emit(Op.COPY, self._ran, CLOCK)

    def _ended(self, *, succeeded: bool) -> None:
        never_ran = Label()
        if not succeeded:
            self.asm.emit(Op.JUMP_UNLESS, never_ran, self._active)
        self._stamp()
        self.asm.place(never_ran)
