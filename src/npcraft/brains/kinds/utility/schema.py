"""The keys of a utility brain."""

from typing import Annotated, Any, Literal, Self

import pydantic

from npcraft.brains.schema import Actions, Amount, RoutineFile, Source
from npcraft.documents import AnyCase, OneOrMany, Section

Shape = Literal["linear", "slow", "fast", "smooth", "logistic", "bell", "step"]


class Curve(Section):
    short_forms = "string", "number", "boolean"

    of: Source
    """An expression."""
    zero_at: Amount = pydantic.Field("0", alias="from")
    """The value that scores 0."""
    one_at: Amount = pydantic.Field("1", alias="to")
    """The value that scores 1."""
    curve: Annotated[Shape, AnyCase] = "linear"
    """Its shape between those."""
    floor: Amount = "0"
    """The least that it scores."""
    points: Annotated[list[tuple[float, float]], pydantic.Field(min_length=2)] | None = None
    """`[value, score]` pairs, in place of `from`, `to` and `curve`."""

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
    """Its behaviour. By default, its name."""
    weight: Amount = "1"
    """Multiplies its score."""
    score: Annotated[list[Curve], OneOrMany] = []
    """Curves, which are multiplied."""
    guard: Source | None = pydantic.Field(None, alias="if")
    """It scores 0 unless this holds."""
    cooldown: Amount | None = None
    """It scores 0 for so many seconds after it has stopped."""
    enter: Actions = []
    """Actions for when it starts."""


class UtilityBody(Section):
    options: Annotated[dict[str, Option], pydantic.Field(min_length=1)]
    """What it chooses between, by name."""
    inertia: Amount = "0.15"
    """The option in hand counts for this share more."""
    commit: Amount = "0"
    """Seconds for which an option is kept, whatever the others score."""


class UtilityFile(RoutineFile, UtilityBody):
    pass
