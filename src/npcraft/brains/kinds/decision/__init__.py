"""The `decision` kind: one tree of questions to read, or a forest of them packed away."""

import base64
import zlib
from typing import Any, Self

import numpy as np
import pydantic

from npcraft.brains.assembler import Label
from npcraft.brains.compiler import Compiler
from npcraft.brains.instructions import Op
from npcraft.brains.interpreter import single_rank
from npcraft.brains.kinds.classifier import Classifier, ClassifierFile
from npcraft.brains.kinds.routine import Host, Outline, outline
from npcraft.brains.schema import Source
from npcraft.documents import Section, Where
from npcraft.errors import unknown
from npcraft.jit import Array

MOST_NODES = 150_000

LEAF = -1
# Trees follow one another, each with its nodes from the top, the lower side first. A question asks
# whether an input is at most `value`. A leaf adds `value` to the score of a `choice`, and goes on
# into the next node unless it is the `last` of its leaf.
NODE = np.dtype([("input", "<i2"), ("choice", "<i2"), ("last", "?"), ("value", "<f8")])


class Question(Section):
    short_forms = ("string",)

    test: Source | None = pydantic.Field(None, alias="if")
    """A condition."""
    then: "Question | None" = None
    """A choice, or another question, for when it holds."""
    otherwise: "Question | None" = pydantic.Field(None, alias="else")
    """The same, for when it does not."""
    do: str | None = None
    """A choice, in place of the other three."""

    @classmethod
    def expand(cls, written: Any) -> Any:
        return written if isinstance(written, dict) else {"do": written}

    @pydantic.model_validator(mode="after")
    def _is_complete(self) -> Self:
        if [part is None for part in (self.test, self.then, self.otherwise)] != [
            self.do is not None
        ] * 3:
            raise ValueError("write a choice, or all of 'if', 'then' and 'else'")
        return self


class DecisionFile(ClassifierFile):
    ask: Question | None = None
    """The first question."""
    forest: str | None = None
    """Packed trees, as `imitate` writes them, in place of `ask`."""

    @pydantic.model_validator(mode="after")
    def _has_one_model(self) -> Self:
        if (self.ask is None) == (self.forest is None):
            raise ValueError("a decision brain has either 'ask' or 'forest'")
        return self


def packed(nodes: Array) -> str:
    columns = b"".join(nodes[name].tobytes() for name in NODE.names or ())
    return base64.b64encode(zlib.compress(columns, 9)).decode()


class Decision(Classifier):
    def __init__(self, compiler: Compiler, host: Host, file: DecisionFile) -> None:
        super().__init__(compiler, host, file)
        self._file, self._trees = file, 0

    def outline(self) -> list[Outline]:
        if self._file.ask is not None:
            return _drawn(self._file.ask)
        inputs = outline(f"{len(self.inputs)} inputs", notes=[", ".join(self.inputs)])
        return [
            inputs,
            outline(
                f"the votes of {self._trees} trees for",
                *(outline(c, state=c) for c in self.choices),
            ),
        ]

    def classify(self) -> None:
        if self._file.ask is not None:
            self._ask(self._file.ask, ("ask",), done := Label())
            self.asm.place(done)
        else:
            self._vote(self._unpacked(str(self._file.forest)))

    def _ask(self, question: Question, where: Where, done: Label) -> None:
        asm = self.asm
        if question.then is None or question.otherwise is None:
            if question.do not in self.choices:
                raise self.compiler.document.error(
                    where, unknown("choice", question.do, self.choices)
                )
            asm.set(self.now, self.first + self.choices.index(question.do))
            asm.emit(Op.JUMP, done)
            return
        self.conditions.append(test := str(question.test))
        asm.emit(
            Op.JUMP_UNLESS, no := Label(), self.compiler.condition(test, (*where, "if"), self.since)
        )
        self._ask(question.then, (*where, "then"), done)
        asm.place(no)
        self._ask(question.otherwise, (*where, "else"), done)

    def _unpacked(self, text: str) -> Array:
        damaged = self.compiler.document.error(
            ("forest",), f"this forest is damaged, or has over {MOST_NODES:,} nodes; train it again"
        )
        try:
            data = zlib.decompressobj().decompress(
                base64.b64decode(text), MOST_NODES * NODE.itemsize + 1
            )
        except (ValueError, zlib.error):
            raise damaged from None
        nodes, at = np.zeros(len(data) // NODE.itemsize, NODE), 0
        for name in NODE.names or ():
            nodes[name] = np.frombuffer(data, NODE[name], len(nodes), at)
            at += nodes[name].nbytes
        leaves, asked = nodes[nodes["input"] == LEAF], nodes[nodes["input"] != LEAF]
        if (
            at != len(data)
            or leaves["last"].sum() <= len(asked)
            or not np.all((asked["input"] >= 0) & (asked["input"] < len(self.inputs)))
            or not np.all((leaves["choice"] >= 0) & (leaves["choice"] < len(self.choices)))
            or not np.all(np.abs(leaves["value"]) < 2**31)
            or not np.all(np.isfinite(asked["value"]))
        ):
            raise damaged
        return nodes

    def _vote(self, nodes: Array) -> None:
        """Thresholds and votes stand in the code, which characters share, and not in registers."""
        asm = self.asm
        ranks, scores = (
            asm.registers([0.0] * len(self.inputs)),
            asm.registers([0.0] * len(self.choices)),
        )
        for number in np.unique(nodes["input"][nodes["input"] != LEAF]).tolist():
            asm.emit(Op.RANK, ranks + number, self.read_input(number))
        for number in range(len(self.choices)):
            asm.set(scores + number, 0)
        waiting, end = list[Label](), Label()
        for asked, choice, last, value in nodes.tolist():
            if asked != LEAF:
                waiting.append(Label())
                single = float(np.float32(max(min(value, 3e38), -3e38)))
                asm.emit(
                    Op.SPLIT,
                    waiting[-1],
                    ranks + asked,
                    int(single_rank(single)) - (single > value),
                )
                continue
            whole, fraction = divmod(round(value * 2**32), 2**32)
            asm.emit(Op.VOTE, scores + choice, whole + 2**31, fraction)
            if last and waiting:
                asm.emit(Op.JUMP, end)
                asm.place(waiting.pop())
            elif last:
                asm.place(end)
                end, self._trees = Label(), self._trees + 1
        for label in (*waiting, end):
            asm.place(label)
        self.pick_highest(scores)


def _drawn(question: Question) -> list[Outline]:
    if question.then is None or question.otherwise is None:
        return [outline(str(question.do), state=question.do)]
    return [
        outline(f"if {question.test}", *_drawn(question.then)),
        outline("else", *_drawn(question.otherwise)),
    ]
