"""A brain: an author's file, compiled."""

import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from npcraft.brains import interpreter
from npcraft.brains.character import Character, Wiring
from npcraft.brains.compiler import Compiler
from npcraft.brains.crowd import Crowd
from npcraft.brains.kinds import KINDS, TELLTALES
from npcraft.brains.layout import Bounds, Layout
from npcraft.brains.program import Program
from npcraft.brains.runtime import FORMAT, checked_seed, read
from npcraft.brains.time_shares import checked_time_shares
from npcraft.documents import MOST_CHARACTERS, Document
from npcraft.errors import InputError, unknown
from npcraft.files import PathLike, read_text, write_text
from npcraft.jit import Array


class Brain:
    """Never changes once made, so any number of characters and threads can share one."""

    program: Program
    layout: Layout
    random_odds: bool
    time_shares: dict[str, Bounds]  # the least and the most of its time, for some behaviours
    warnings: tuple[str, ...]

    def __init__(self, text: str, *, file: str = "<brain>") -> None:
        """Compile the text of a brain file. `file` is the name that errors give."""
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"a brain may have at most {MOST_CHARACTERS:,} characters", file=file)
        self.text = text
        self.file = file
        self.document = document = Document(text, file)
        evident = next((k for key, k in TELLTALES.items() if document.get(key)), "machine")
        self.kind = str(document.get("kind") or evident).lower()
        if self.kind not in KINDS:
            raise document.error(("kind",), unknown("kind", self.kind, KINDS))
        parsed = document.read(KINDS[self.kind].schema)
        compiler = Compiler(document, parsed)
        self._diagram = KINDS[self.kind].build(compiler, parsed)
        self.name = parsed.name or Path(file).stem
        self.members: Brain | None = None  # the brain of those who take a team's orders
        self.member_genes = np.empty(0, np.int64)  # the registers that hold its tunable numbers
        if parsed.members is not None:
            self.members = members = Brain(document.part("members"), file=file)
            if members.members is not None or members.random_odds:
                raise document.error(("members",), "these cannot have members, or random odds")
            self.member_genes = compiler.tunables.adopt("members, ", members.layout, members.vector)
        self.program, self.layout = compiler.finish()
        self.random_odds = parsed.odds == "random"
        self.time_shares = checked_time_shares(
            document,
            (self.members.time_shares if self.members else {}) | parsed.time_shares,
            (self.members or self).behaviours,
        )
        self.warnings = (
            *map(str, compiler.warnings),
            *(self.members.warnings if self.members else ()),
        )
        self._conditions = {name: source for name, source in parsed.events.items() if source}

    @classmethod
    def read(cls, path: PathLike) -> "Brain":
        return cls(read_text(path, limit=MOST_CHARACTERS), file=str(path))

    def __repr__(self) -> str:
        return f"<Brain {self.name!r}: {self.kind}, {len(self.layout)} tunable numbers>"

    def spawn(self, seed: int | None = None) -> Character:
        """A new character. Equal seeds and facts give equal decisions; no seed picks a new one."""
        memory = self.program.memory.copy()
        interpreter.spawn(memory, self.redrawn, checked_seed(seed))
        return Character(self.wiring, memory)

    def spawn_crowd(self, count: int, seed: int | None = None) -> Crowd:
        """Many characters that decide in one call, from an array of facts."""
        return Crowd(self, count, seed)

    def restore(self, saved: Mapping[str, Any]) -> Character:
        """The character that `save` described, also if this brain has been edited since."""
        character = self.spawn(0)
        character._restore(saved)
        return character

    @cached_property
    def behaviours(self) -> tuple[str, ...]:
        """Those that it can answer with."""
        return tuple(dict.fromkeys(call.name for call in self.program.behaviours))

    def exported(self) -> dict[str, Any]:
        """The compiled brain as JSON-safe data, for the exported runtimes."""
        return {
            "format": FORMAT,
            "name": self.name,
            **self.program.names(),
            "redrawn": self.redrawn.tolist(),
            "memory": self.program.memory.tolist(),
            "code": self.program.code.view(np.uint32).tolist(),
        }

    def renamed(self, name: str) -> "Brain":
        document, quoted = self.document, json.dumps(name, ensure_ascii=False)
        if "name" in map(str.lower, document.data):
            span = document.span(("name",))
            gap = " " if span.start == span.end else ""
            text = document.rewritten([(span, gap + quoted)])
        else:
            text = document.with_key("name", quoted)
        return Brain(text, file=self.file)

    def with_reaction_time(self, most: float) -> "Brain":
        """With a reaction time of 0 that can be calibrated up to `most`, unless it has its own."""
        if any(key.lower() == "reaction_time" for key in self.document.data):
            return self
        text = self.document.with_key("reaction_time", f"{{value: 0, range: [0, {most:g}]}}")
        return Brain(text, file=self.file)

    @property
    def vector(self) -> Array:
        """A copy of everything tunable. `layout` says what each number is."""
        return np.array(self.program.memory[self.layout.registers])

    @property
    def params(self) -> dict[str, float | bool | str]:
        program = self.program
        return {
            name: read(program.memory, at, program.texts) for name, at in program.params.items()
        }

    @cached_property
    def redrawn(self) -> Array:
        """The registers that are drawn afresh for each battle."""
        return np.array(self.layout.registers[self.layout.is_odds & self.random_odds])

    def with_vector(self, vector: npt.ArrayLike, *, rounded: bool = True) -> "Brain":
        """This brain's file with other numbers in it, by default rounded for reading.

        Numbers are moved within the file's ranges, and rounded where it says `whole`.
        """
        layout = self.layout
        wanted = layout.allowed(vector)
        if wanted.ndim != 1:
            raise InputError(f"expected one vector, not an array of shape {wanted.shape}")
        texts = layout.written(wanted, rounded=rounded)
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
            "members": self.members and self.members.diagram() | {"name": "members"},
        }

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """Write its text."""
        return write_text(path, self.text, overwrite=overwrite)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.text, self.file)

    @cached_property
    def wiring(self) -> Wiring:
        return Wiring(self.program)


def _restore(text: str, file: str) -> Brain:
    return Brain(text, file=file)
