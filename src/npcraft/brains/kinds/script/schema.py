"""The keys of a script."""

from typing import Annotated, Any, Self

import pydantic

from npcraft.brains.schema import Actions, BrainFile, Chance, Source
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
    say: Annotated[list[Source], OneOrMany] = []
    do: str | None = None
    seconds: Source | None = pydantic.Field(None, alias="for")
    until: Source | None = None
    wait: Source | None = None
    set: Actions = []
    effect: Actions = []
    test: Source | None = pydantic.Field(None, alias="if")
    chance: Chance | None = None
    locked: bool = False
    repeat: Source | None = None
    then: Annotated[list["Step"], OneOrMany] = []
    otherwise: Annotated[list["Step"], OneOrMany] = pydantic.Field([], alias="else")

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
    event: str | None = None
    when: Source | None = None
    entered: str | None = None
    left: str | None = None
    every: Source | None = None
    after: Source | None = None
    guard: Source | None = pydantic.Field(None, alias="if")
    chance: Chance | None = None
    locked: bool = False
    cooldown: Source | None = None
    once: bool = False
    then: Annotated[Steps, pydantic.Field(min_length=1)]

    @pydantic.model_validator(mode="after")
    def _has_one_cause(self) -> Self:
        _one_of(self, TRIGGERS, "a trigger")
        return self


class ScriptBody(Section):
    start: Steps = []
    on: Annotated[list[Trigger], OneOrMany] = []
    usually: Steps = []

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


class ScriptFile(BrainFile, ScriptBody):
    idle: str | None = None
