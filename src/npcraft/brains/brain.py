"""A brain: an author's file, compiled."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from npcraft.brains.character import Character, Wiring
from npcraft.brains.compiler import Compiler
from npcraft.brains.kinds import KINDS
from npcraft.documents import MOST_CHARACTERS, Document
from npcraft.errors import InputError, unknown
from npcraft.files import PathLike, read_text, write_text
from npcraft.jit import Array


class Brain:
    """Never changes once made, so any number of characters and threads can share one."""

    def __init__(self, text: str, *, file: str = "<brain>") -> None:
        """Compile the text of a brain file. `file` is the name that errors give."""
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"a brain may have at most {MOST_CHARACTERS:,} characters", file=file)
        self.text = text
        self.file = file
        self.document = document = Document(text, file)
        self.kind = str(document.get("kind") or "machine").lower()
        if self.kind not in KINDS:
            raise document.error(("kind",), unknown("kind", self.kind, KINDS))
        parsed = document.read(KINDS[self.kind].schema)
        compiler = Compiler(document, parsed)
        states, self._diagram = KINDS[self.kind].build(compiler, parsed)
        self.program, self.layout = compiler.finish(states)
        self.name = parsed.name or Path(file).stem
        self.random_odds = parsed.odds == "random"
        self.warnings = tuple(map(str, compiler.warnings))
        self._conditions = {name: source for name, source in parsed.events.items() if source}

    @classmethod
    def read(cls, path: PathLike) -> "Brain":
        return cls(read_text(path, limit=MOST_CHARACTERS), file=str(path))

    def __repr__(self) -> str:
        return f"<Brain {self.name!r}: {self.kind}, {len(self.layout)} tunable numbers>"

    def spawn(self, seed: int | None = None) -> Character:
        """A new character. Equal seeds and facts give equal decisions; no seed picks a new one."""
        return Character(self._wiring, seed)

    @property
    def vector(self) -> Array:
        """A copy of everything tunable. `layout` says what each number is."""
        return np.array(self.program.memory[self.layout.registers])

    @property
    def params(self) -> dict[str, float | bool | str]:
        program = self.program
        return {name: program.read(program.memory, at) for name, at in program.params.items()}

    @property
    def redrawn(self) -> Array:
        """The registers that are drawn afresh for each battle."""
        return np.array(self.layout.registers[self.layout.is_odds & self.random_odds])

    def with_vector(self, vector: npt.ArrayLike, *, rounded: bool = True) -> "Brain":
        """This brain's file with other numbers in it, by default rounded for reading."""
        layout = self.layout
        wanted = layout.normalised(vector)
        if wanted.ndim != 1:
            raise InputError(f"expected one vector, not an array of shape {wanted.shape}")
        texts = layout.written(wanted) if rounded else list(map(repr, wanted.tolist()))
        unchanged = np.isclose(wanted, self.vector, rtol=1e-12, atol=0)
        changes = [
            change
            for group in layout.groups
            if not unchanged[group.genes].all()
            for change in zip(layout.spans[group.genes], texts[group.genes], strict=True)
        ]
        if self.random_odds:
            changes.append((self.document.span(("odds",)), "written"))
        return Brain(self.document.rewritten(changes), file=self.file)

    def diagram(self) -> dict[str, Any]:
        """The brain as plain data, for drawing."""
        return {
            **self._diagram,
            "name": self.name,
            "kind": self.kind,
            "params": self.params,
            "events": dict(self._conditions),
            "random_odds": self.random_odds,
        }

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        return write_text(path, self.text, overwrite=overwrite)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.text, self.file)

    @cached_property
    def _wiring(self) -> Wiring:
        return Wiring(self.program, self.redrawn)


def _restore(text: str, file: str) -> Brain:
    return Brain(text, file=file)
