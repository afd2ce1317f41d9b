"""What trees and scripts share: one root node, and the pieces that their nodes are given."""

from collections.abc import Sequence

from npcraft.brains.assembler import Label
from npcraft.brains.instructions import STATE, Op
from npcraft.brains.kinds.nodes import Emit, Exits, Node, Thread, Value
from npcraft.brains.kinds.routine import Routine
from npcraft.brains.program import Note
from npcraft.documents import Where


class NodeRoutine(Routine):
    """A routine that runs one root node."""

    def adopt(self, root: Node) -> None:
        self._root, self._thread = root, Thread(self)
        root.bind(self._thread)

    def choose(self) -> None:
        asm, exits = self.asm, Exits(Label(), Label(), Label())
        asm.emit(Op.COPY, self._thread.was, STATE)
        self._root.emit(exits)
        for label in exits[:2]:
            asm.place(label)
            if self.host.signal:
                self.host.signal(label is exits.success)
            asm.emit(Op.JUMP, exits.running)
        asm.place(exits.running)
        self._root.sweep()

    def halt(self) -> None:
        self._root.sweep()

    def value(self, source: str, where: Where) -> Value:
        return lambda: self.compiler.condition(source, where, self.since)

    def actions(self, sources: Sequence[str], where: Where) -> Emit:
        return lambda: self.compiler.actions(sources, where, self.since)

    def take_event(self, name: str, where: Where) -> int:
        """Emit the using up of one occurrence. Returns the register that says if there was one."""
        asm, (pending, kept), none = self.asm, self.compiler.event(name, where), Label()
        asm.release_scratch()
        happened = asm.compute(Op.COPY, pending)
        asm.emit(Op.JUMP_UNLESS, none, pending)
        asm.emit(Op.ADD, kept, kept, asm.compute(Op.SUBTRACT, pending, asm.constant(1)))
        asm.set(pending, 0)
        asm.place(none)
        return happened

    def noted(self, what: str, where: Where, conditions: Sequence[str]) -> Note:
        text = f"{what}, on line {self.compiler.document.line(where)},"
        return self.compiler.note(text, conditions, self.since)
