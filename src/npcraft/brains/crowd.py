"""Many characters with one brain, who decide in one call."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from npcraft.brains import interpreter
from npcraft.brains.character import Character
from npcraft.brains.instructions import CALL, EFFECT_COUNT, EVENTS_WAITING, STARTED, STATE
from npcraft.brains.runtime import Effect, checked_seed
from npcraft.brains.vocabulary import COMPLETIONS, DONE, FAILED, SUCCEEDED
from npcraft.errors import InputError, real_number, unknown, whole_number
from npcraft.jit import Array

if TYPE_CHECKING:
    from npcraft.brains.brain import Brain

MOST_BYTES = 8 << 30

Who = Any  # an index, indices, a mask or a slice
_EVERYONE = slice(None)


class Crowd:
    """Made by `Brain.spawn_crowd`. Member `i` decides as `spawn(seed + i)` does."""

    def __init__(self, brain: "Brain", count: int, seed: int | None) -> None:
        template = brain.program.memory
        count = whole_number("count", count, 0, MOST_BYTES // template.nbytes)
        self._adopt(brain, np.tile(template, (count, 1)))
        interpreter.spawn_all(self._memories, brain.redrawn, checked_seed(seed))

    def _adopt(self, brain: "Brain", memories: Array) -> None:
        self._brain, self._memories, program = brain, memories, brain.program
        self.facts = tuple(program.facts)  # the columns that `decide` takes
        self.behaviours = brain.behaviours  # what its answers stand for
        self._registers = np.array([fact.register for fact in program.facts.values()], np.uint32)
        self._answers = np.array([self.behaviours.index(c.name) for c in program.behaviours])
        self._choices = [
            (column, np.array([program.texts.index(choice) for choice in fact.choices]))
            for column, fact in enumerate(program.facts.values())
            if fact.choices
        ]

    def __len__(self) -> int:
        return len(self._memories)

    def __getitem__(self, index: int) -> Character:
        """One member, for `explain`, `save` and the rest. It is good until `switch_to`."""
        return Character(self._brain.wiring, self._memories[int(index)])

    def __iter__(self) -> Iterator[Character]:
        return map(self.__getitem__, range(len(self)))

    def decide(self, facts: npt.ArrayLike, dt: float) -> Array:
        """Take a row of `facts` for each member, and return places in `behaviours`.

        A fact with choices is given as the place of its choice.
        """
        table, chosen = self._checked(facts), np.empty(len(self), np.int64)
        code, dt = self._brain.program.code, real_number("dt", dt, 0)
        if not interpreter.decide_all(code, self._memories, self._registers, table, dt, chosen):
            row, column = np.argwhere(~np.isfinite(table))[0]
            raise InputError(
                f"the fact {self.facts[column]!r} in row {row} is {table[row, column]}"
            )
        return np.asarray(self._answers[chosen])

    def send(self, event: str, who: Who = _EVERYONE) -> None:
        """As `Character.send`, for members by their places or a mask."""
        events = self._brain.program.events
        if event in COMPLETIONS:
            self.finish(who, event != FAILED)
        elif event not in events:
            raise InputError(unknown("event", event, events))
        else:
            np.add.at(self._memories[:, events[event]], who, 1.0)
            self._memories[who, EVENTS_WAITING] = 1.0

    def finish(self, who: Who = _EVERYONE, success: bool = True) -> None:
        """As `Character.finish`, for members by their places or a mask."""
        events = self._brain.program.events
        for name, happened in ((DONE, True), (SUCCEEDED, success), (FAILED, not success)):
            self._memories[who, events[name]] = bool(happened)
        self._memories[who, EVENTS_WAITING] = 1.0

    @property
    def started(self) -> Array:
        return np.asarray(self._memories[:, STARTED] != 0)

    @property
    def effects(self) -> list[tuple[int, Effect]]:
        """Each effect of the latest decision, with its member."""
        members = np.flatnonzero(self._memories[:, EFFECT_COUNT]).tolist()
        return [(member, effect) for member in members for effect in self[member].effects]

    @property
    def seconds(self) -> dict[str, float]:
        """The time in each behaviour, over all members."""
        first = self._brain.program.spent
        spent = self._memories[:, first : first + len(self._answers)].sum(axis=0)
        return dict(zip(self.behaviours, np.bincount(self._answers, spent).tolist(), strict=True))

    def argument(self, name: str) -> Array:
        """Each member's value of a behaviour's argument; NaN, or None for text, if it has none."""
        program, memories = self._brain.program, self._memories
        places = {
            n: call.named[name] for n, call in enumerate(program.behaviours) if name in call.named
        }
        if not places:
            known = dict.fromkeys(each for call in program.behaviours for each in call.named)
            raise InputError(unknown("argument", name, known))
        has_text = any(value.type == "text" for value in places.values())
        values = np.full(len(self), None if has_text else np.nan)
        for call, value in places.items():
            doing = (memories[:, CALL] == call) & (memories[:, STATE] != 0)
            found = memories[doing, value.register]
            values[doing] = (
                np.take(program.texts, found.astype(int)) if value.type == "text" else found
            )
        return values

    def respawn(self, index: int, seed: int | None = None) -> None:
        """Put a new character in a member's place."""
        self._memories[index] = self._brain.spawn(seed)._array

    def save(self) -> list[dict[str, Any]]:
        return [member.save() for member in self]

    def restore(self, saved: list[dict[str, Any]], brain: "Brain | None" = None) -> None:
        """Become the crowd that was saved."""
        brain = brain or self._brain
        memories = np.array([brain.restore(member)._array for member in saved])
        self._adopt(brain, memories.reshape(len(saved), len(brain.program.memory)))

    def switch_to(self, brain: "Brain") -> None:
        """As `Character.switch_to`. Read `facts` and `behaviours` again afterwards."""
        self.restore(self.save(), brain)

    def _checked(self, facts: npt.ArrayLike) -> Array:
        wanted = f"facts must be {len(self)} rows of numbers for {', '.join(self.facts)}"
        try:
            table = np.array(facts, np.float64, order="C", copy=True if self._choices else None)
        except (TypeError, ValueError):
            raise InputError(wanted) from None
        if table.shape != (len(self), len(self.facts)):
            raise InputError(f"{wanted}, not of shape {table.shape}")
        for column, numbers in self._choices:
            if not np.isin(table[:, column], np.arange(len(numbers))).all():
                name = self.facts[column]
                raise InputError(f"the fact {name!r} must be a choice from 0 to {len(numbers) - 1}")
            table[:, column] = numbers[table[:, column].astype(int)]
        return table
