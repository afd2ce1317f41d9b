"""The keys of a state machine."""

from typing import Annotated, Any, Self

import pydantic

from npcraft.brains.schema import Actions, BrainFile, Source
from npcraft.documents import OneOrMany, Section


def _is_percentage(written: Any) -> bool:
    return isinstance(written, str) and written.endswith("%")


def _weight(written: Any) -> Any:
    try:
        return float(written[:-1]) / 100 if _is_percentage(written) else written
    except ValueError:
        return written


def _odds(written: Any) -> Any:
    if isinstance(written, list):
        raise ValueError("'to' takes one state, or odds such as {chase: 0.75, flee: 0.25}")
    if not isinstance(written, dict):
        return {str(written): 1}
    weights = written.values()
    if any(map(_is_percentage, weights)) and any(
        isinstance(weight, int | float) and weight >= 1 for weight in weights
    ):
        raise ValueError("only some of these odds have a % sign; give it to all or to none")
    return written


_Weight = Annotated[float, pydantic.Field(ge=0, le=1e15), pydantic.BeforeValidator(_weight)]


class Rule(Section):
    when: Source | None = None
    event: str | None = None
    guard: Source | None = pydantic.Field(None, alias="if")
    cooldown: Source | None = None
    then: Actions = []
    to: Annotated[dict[str, _Weight], pydantic.BeforeValidator(_odds)] = {}
    locked: bool = False

    @pydantic.model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.when is None) == (self.event is None):
            raise ValueError("a rule needs either 'when' or 'event'; add conditions with 'if'")
        if not self.to and not self.then:
            raise ValueError("a rule needs 'to' (a state, or odds) or 'then' (actions)")
        if self.to and not any(self.to.values()):
            raise ValueError("at least one of the odds must be above 0")
        return self

    @property
    def trigger(self) -> str:
        cause = self.event or f"when {self.when}"
        return cause if self.guard is None else f"{cause} if {self.guard}"


Rules = Annotated[list[Rule], OneOrMany]


class StateBody(Section):
    do: str | None = None
    enter: Actions = []
    exit: Actions = []
    on: Rules = []
    start: str | None = None
    states: dict[str, "StateBody"] = {}


class MachineFile(BrainFile):
    on: Rules = []
    start: str | None = None
    states: Annotated[dict[str, StateBody], pydantic.Field(min_length=1)]
