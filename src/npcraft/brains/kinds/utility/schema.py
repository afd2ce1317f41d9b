"""The keys of a utility brain."""

from typing import Annotated, Any, Literal, Self

import pydantic

from npcraft.brains.schema import Actions, Amount, BrainFile, Source
from npcraft.documents import AnyCase, OneOrMany, Section

Shape = Literal["linear", "slow", "fast", "smooth", "logistic", "bell", "step"]


class Curve(Section):
    of: Source
    zero_at: Amount = pydantic.Field("0", alias="from")
    one_at: Amount = pydantic.Field("1", alias="to")
    curve: Annotated[Shape, AnyCase] = "linear"
    floor: Amount = "0"
    points: Annotated[list[tuple[float, float]], pydantic.Field(min_length=2)] | None = None

    @classmethod
    def expand(cls, written: Any) -> Any:
        return written if isinstance(written, dict) else {"of": written}

    @pydantic.model_validator(mode="after")
    def _is_one_curve(self) -> Self:
        if self.points and self.model_fields_set & {"zero_at", "one_at", "curve"}:
            raise ValueError("'points' take the place of 'from', 'to' and 'curve'")
        places = [x for x, _ in self.points or ()]
        if places != sorted(set(places)):
            raise ValueError("each of the points is [value, score], from the lowest value up")
        if self.zero_at == self.one_at:
            raise ValueError("'from' and 'to' must differ")
        return self


class Option(Section):
    do: str | None = None
    weight: Amount = "1"
    score: Annotated[list[Curve], OneOrMany] = []
    guard: Source | None = pydantic.Field(None, alias="if")
    cooldown: Amount | None = None
    enter: Actions = []


class UtilityBody(Section):
    options: Annotated[dict[str, Option], pydantic.Field(min_length=1)]
    inertia: Amount = "0.15"
    commit: Amount = "0"


class UtilityFile(BrainFile, UtilityBody):
    idle: str | None = None
