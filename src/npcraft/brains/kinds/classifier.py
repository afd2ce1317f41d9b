"""What learned brains share: they turn some inputs into one of some choices."""

from typing import Annotated

import pydantic

from npcraft.brains.compiler import Compiler
from npcraft.brains.instructions import STATE, Op
from npcraft.brains.kinds.routine import Host, Routine
from npcraft.brains.program import Value
from npcraft.brains.schema import BrainFile, Source

PREVIOUS, NONE = "previous", "none"

_MOST_SHOWN = 40  # inputs, in `explain`


class ClassifierFile(BrainFile):
    choices: Annotated[list[str], pydantic.Field(min_length=1, max_length=1000)]
    """The behaviours that it chooses between."""
    inputs: Annotated[list[Source], pydantic.Field(max_length=10_000)] = []
    """Expressions, which may use `previous`."""
    idle: None = None
    """Unused, since it always chooses."""


class Classifier(Routine):
    def __init__(self, compiler: Compiler, host: Host, file: ClassifierFile) -> None:
        super().__init__(compiler, host)
        self.choices, self.inputs = file.choices, file.inputs
        self.conditions = list(file.inputs)  # whose values `explain` gives
        names = tuple(dict.fromkeys([NONE, *file.choices]))
        self._previous = self.asm.register()
        self._texts = [self.asm.text_number(name) for name in (NONE, *file.choices)]
        compiler.declare(PREVIOUS, Value(self._previous, "text", names), "choices")
        for number, choice in enumerate(file.choices):
            self.activity(choice, (choice, ("choices", number)))
        self.first = self.resting.number + 1

    def choose(self) -> None:
        asm = self.asm
        asm.set(self._previous, self._texts[0])
        if self._texts == list(range(self._texts[0], self._texts[-1] + 1)):
            asm.release_scratch()
            chosen = self.compiler.formula(f"max(s - {self.resting.number}, 0)", s=STATE)
            asm.emit(Op.ADD, self._previous, self._previous, chosen)
        else:
            for number, text in enumerate(self._texts[1:], self.first):
                asm.release_scratch()
                shift = self.compiler.formula(f"(s == {number}) * {text - self._texts[0]}", s=STATE)
                asm.emit(Op.ADD, self._previous, self._previous, shift)
        asm.emit(Op.COPY, self.anew, self.host.finished)
        self.classify()

    def classify(self) -> None:
        """Emit the code that sets `now`."""
        raise NotImplementedError

    def started(self) -> None:
        note = self.compiler.note("The model", self.conditions[:_MOST_SHOWN], self.since)
        self.compiler.notes.append(note)

    def read_input(self, number: int) -> int:
        return self.compiler.condition(self.inputs[number], ("inputs", number), self.since)

    def pick_highest(self, scores: int) -> None:
        """Of equals the first, as in scikit-learn."""
        asm, best = self.asm, self.asm.register()
        asm.emit(Op.COPY, best, scores)
        asm.set(self.now, self.first)
        for number in range(1, len(self.choices)):
            asm.release_scratch()
            gain = asm.compute(
                Op.MULTIPLY,
                asm.compute(Op.LESS, best, scores + number),
                asm.constant(self.first + number),
            )
            asm.emit(Op.MAX, self.now, self.now, gain)
            asm.emit(Op.MAX, best, best, scores + number)
