"""The keys of a script."""

from typing import Annotated, Any, Self

import pydantic

from npcraft.brains.schema import Actions, Chance, RoutineFile, Source
from npcraft.documents import OneOrMany, Section

STEPS = ("say", "do", "wait", "set", "effect", "test", "chance", "repeat")
TRIGGERS = ("event", "when", "entered", "left", "every", "after")


def _one_of(model: Section, keys: tuple[str, ...], what: str) -> None:
    given = [key for key in keys if getattr(model, key) not in (None, [])]
    names = ", ".join("if" if key == "test" else key for key in given or keys)
    if len(given) > 1:
        raise ValueError(f"{what} is one thing, but this has {names}; start each with '- '")
    if not given:
        raise ValueError(f"{what} needs one of {names}")


class Step(Section):
    short_forms = ("string",)

    say: Annotated[list[Source], OneOrMany] = []
    """A line, or several to draw from."""
    do: str | None = None
    """Holds a behaviour until the game finishes it."""
    seconds: Source | None = pydantic.Field(None, alias="for")
    """Ends a `do` after so many seconds."""
    until: Source | None = None
    """Ends a `do` or a `wait` when this holds; alone, it idles until then."""
    wait: Source | None = None
    """Idles for so many seconds."""
    set: Actions = []
    """Actions that set variables."""
    effect: Actions = []
    """Effects for the game to carry out."""
    test: Source | None = pydantic.Field(None, alias="if")
    """Runs `then` if this holds."""
    chance: Chance | None = None
    """Runs `then` with this chance."""
    locked: bool = False
    """Keeps its chance from being tuned."""
    repeat: Source | None = None
    """Runs `then` a number of times, or `forever`."""
    then: Annotated[list["Step"], OneOrMany] = []
    """Steps."""
    otherwise: Annotated[list["Step"], OneOrMany] = pydantic.Field([], alias="else")
    """Steps for when `if` or `chance` says no."""

    @classmethod
    def expand(cls, written: Any) -> Any:
        return {"do": written} if isinstance(written, str) else super().expand(written)

    @pydantic.model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.until is None or any(getattr(self, key) not in (None, []) for key in STEPS):
            _one_of(self, STEPS, "a step")
        branches = self.test is not None or self.chance is not None
        if bool(self.then) != (branches or self.repeat is not None):
            raise ValueError("'if', 'chance' and 'repeat' need 'then', and no other step has it")
        if self.otherwise and not branches:
            raise ValueError("'else' goes with 'if' or 'chance'")
        if self.seconds is not None and self.do is None:
            raise ValueError("'for' goes with 'do'; to stand by, write 'wait'")
        if self.until is not None and (self.then or self.say or self.set or self.effect):
            raise ValueError("'until' goes with 'do' or 'wait', or stands alone")
        return self


Steps = Annotated[list[Step], OneOrMany]


class Trigger(Section):
    name: str | None = None
    """For `explain` and diagrams."""
    event: str | None = None
    """It fires each time that this happens."""
    when: Source | None = None
    """It fires when this becomes true."""
    entered: str | None = None
    """It fires when the character enters this zone."""
    left: str | None = None
    """It fires when the character leaves this zone."""
    every: Source | None = None
    """It fires every so many seconds."""
    after: Source | None = None
    """It fires after so many seconds."""
    guard: Source | None = pydantic.Field(None, alias="if")
    """A further condition."""
    chance: Chance | None = None
    """That it fires."""
    locked: bool = False
    """Keeps its chance from being tuned."""
    cooldown: Source | None = None
    """Seconds before it can fire again."""
    once: bool = False
    """It fires only the first time."""
    then: Annotated[Steps, pydantic.Field(min_length=1)]
    """Its steps."""

    @pydantic.model_validator(mode="after")
    def _has_one_cause(self) -> Self:
        _one_of(self, TRIGGERS, "a trigger")
        return self


class ScriptBody(Section):
    short_forms = ("array",)

    start: Steps = []
    """Steps that run once, first."""
    on: Annotated[list[Trigger], OneOrMany] = []
    """Triggers."""
    usually: Steps = []
    """Steps that go round whenever nothing else runs."""

    @classmethod
    def expand(cls, written: Any) -> Any:
        return {"start": written} if isinstance(written, list) else super().expand(written)

    @pydantic.model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.start or self.on or self.usually):
            raise ValueError(
                "a script needs steps under 'start' or 'usually', or triggers under 'on'"
            )
        return self


class ScriptFile(RoutineFile, ScriptBody):
    pass
