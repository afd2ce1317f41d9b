"""The keys that brain files of every kind share."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic_core import PydanticCustomError

from npcraft.brains.layout import SLACK, Bounds, percent
from npcraft.brains.vocabulary import Declared
from npcraft.documents import AnyCase, Format, OneOrMany, Section, Shorthand, json_types
from npcraft.errors import unknown

_TYPE_NAMES = {
    **dict.fromkeys(("number", "float", "int"), "number"),
    **dict.fromkeys(("flag", "bool", "boolean"), "flag"),
}


def _source(written: Any) -> Any:
    return str(written) if isinstance(written, bool) else written


def _named(written: Any) -> Any:
    """A list of names is a mapping with nothing said about each."""
    if isinstance(written, str):
        written = [written]
    if not isinstance(written, list):
        return written
    named: dict[Any, Any] = {}
    for item in written:
        named |= item if isinstance(item, dict) else {str(item): None}
    return named


def _declared(written: Any) -> Declared:
    if isinstance(written, list) and written:
        return tuple(map(str, written))
    name = "number" if written is None else str(written).lower()
    if name not in _TYPE_NAMES:
        raise ValueError(f"{unknown('type', written, ['number', 'flag'])} (or list its choices)")
    return _TYPE_NAMES[name]


def _plain(written: Any) -> float | bool | str:
    if isinstance(written, bool | str):
        return written
    if isinstance(written, int | float) and abs(written) <= 1e300:
        return float(written)
    raise ValueError(f"expected a finite number, true, false or text, not {written!r:.40}")


Source = Annotated[str, Shorthand(_source, json_types("boolean"))]  # an expression or an action
Actions = Annotated[list[Source], OneOrMany]
Plain = Annotated[float | bool | str, pydantic.PlainValidator(_plain, float | bool | str)]
Named = Shorthand(_named, json_types("array", "string"))


def _is_percentage(written: Any) -> bool:
    return isinstance(written, str) and written.endswith("%")


def _weight(written: Any) -> Any:
    try:
        return float(written[:-1]) / 100 if _is_percentage(written) else written
    except ValueError:
        return written


def _odds(written: Any) -> Any:
    if isinstance(written, list):
        raise ValueError("expected one name, or odds such as {chase: 0.75, flee: 0.25}")
    if not isinstance(written, dict):
        return {str(written): 1}
    weights = [each.get("value") if isinstance(each, dict) else each for each in written.values()]
    if any(map(_is_percentage, weights)) and any(
        isinstance(weight, int | float) and weight >= 1 for weight in weights
    ):
        raise ValueError("only some of these odds have a % sign; give it to all or to none")
    return written


_PERCENTAGE = {"type": "string", "pattern": "%$"}
_OrPercentage = Shorthand(_weight, lambda _: [_PERCENTAGE])
Weight = Annotated[float, pydantic.Field(ge=0, le=1e15), _OrPercentage]


def _at_most_one(share: float) -> float:
    if share > 1:
        raise ValueError(f"a chance or share is from 0 to 1, or a percentage such as {share:g}%")
    return share


_Share = Annotated[Weight, pydantic.AfterValidator(_at_most_one)]


def _pair(written: Any) -> Any:
    if not isinstance(written, list) or len(written) != 2:
        raise ValueError("write a range as [lowest, highest], such as [10%, 50%]")
    return written


def _rising(bounds: Bounds) -> Bounds:
    if bounds[0] >= bounds[1]:
        raise ValueError("write a range as [lowest, highest], with the lowest below the highest")
    return bounds


_Range = Annotated[
    tuple[_Share, _Share], pydantic.BeforeValidator(_pair), pydantic.AfterValidator(_rising)
]


class Choice(Section):
    value: Weight
    """Its odds, or its chance."""
    range: _Range | None = None
    """`[lowest, highest]`: the share of the whole within which tuning keeps it."""


def range_fault(odds: Mapping[str, Choice]) -> tuple[str, str] | None:
    """A choice whose range cannot hold, and why."""
    total = sum(choice.value for choice in odds.values())
    ranges = {name: choice.range for name, choice in odds.items() if choice.range}
    if not ranges or not total:
        return None
    first = next(iter(ranges))
    least = sum(low for low, _ in ranges.values())
    most = sum(high for _, high in ranges.values()) + len(odds) - len(ranges)
    if least > 1 + SLACK:
        return first, f"odds sum to 100%, but these ranges need at least {percent(least)}"
    if most < 1 - SLACK:
        return first, f"odds sum to 100%, but these ranges allow at most {percent(most)}"
    for name, bounds in ranges.items():
        if cause := _outside(odds[name].value / total, bounds):
            return name, f"the share of {name!r}, {cause}"
    return None


def _outside(share: float, bounds: Bounds) -> str | None:
    low, high = bounds
    if low - SLACK <= share <= high + SLACK:
        return None
    return f"{percent(share)}, is not in its range [{percent(low)}, {percent(high)}]"


def _ranges_hold(odds: dict[str, Choice]) -> dict[str, Choice]:
    if fault := range_fault(odds):
        raise PydanticCustomError("key", "{cause}", {"key": fault[0], "cause": fault[1]})
    return odds


def _is_chance(chance: Choice) -> Choice:
    _at_most_one(chance.value)
    if chance.range and (cause := _outside(chance.value, chance.range)):
        raise ValueError(f"the chance, {cause}")
    return chance


def _valued(written: Any) -> Any:
    return written if isinstance(written, dict) else {"value": written}


OneChoice = Annotated[
    Choice, Shorthand(_valued, lambda _: [{"type": "number", "minimum": 0}, _PERCENTAGE])
]
Chance = Annotated[OneChoice, pydantic.AfterValidator(_is_chance)]
Odds = Annotated[
    dict[str, OneChoice],
    pydantic.AfterValidator(_ranges_hold),
    Shorthand(_odds, json_types("string", "number")),
]


def shares(odds: Mapping[str, Choice]) -> dict[str, float]:
    """Scaled to sum to 1. Empty if none is above 0."""
    total = sum(choice.value for choice in odds.values())
    return {name: choice.value / total for name, choice in odds.items() if total}


def _at_least(written: Any) -> Any:
    return written if isinstance(written, list) else [written, 1]


def _time_range(bounds: Bounds) -> Bounds:
    return bounds if bounds == (1, 1) else _rising(bounds)


_TimeShare = Annotated[
    tuple[_Share, _Share],
    pydantic.BeforeValidator(_pair),
    pydantic.AfterValidator(_time_range),
    Shorthand(_at_least, lambda full: full["prefixItems"][:1]),
]


class Param(Section):
    short_forms = "number", "boolean", "string"

    value: Plain
    """A number, a flag or a text."""
    range: tuple[float, float] | None = None
    """`[lowest, highest]`, which makes it tunable."""
    handicap: bool = False
    """`calibrate` moves it, and `evolve` never does."""
    whole: bool = False
    """It is always a whole number."""

    @classmethod
    def expand(cls, written: Any) -> Any:
        return _valued(written)

    @pydantic.model_validator(mode="after")
    def _value_is_in_range(self) -> Self:
        if self.range is not None:
            low, high = self.range
            if not -1e15 <= low < high <= 1e15:
                raise ValueError("write a range as [lowest, highest], within ±1e15")
            if not isinstance(self.value, float) or not low <= self.value <= high:
                raise ValueError(
                    f"the value {self.value!r} is not in its range [{low:g}, {high:g}]"
                )
        return self

    @pydantic.model_validator(mode="after")
    def _is_whole(self) -> Self:
        for number in (self.value, *(self.range or ())) if self.whole else ():
            if not isinstance(number, float) or not number.is_integer():
                raise ValueError(
                    f"with 'whole: true' the value and range are whole numbers, not {number!r}"
                )
        return self


def _amount(written: Any) -> Any:
    if isinstance(written, list):
        raise ValueError("expected a number, an expression, or {value, range}")
    try:
        return Param.model_validate(written) if isinstance(written, dict) else str(_weight(written))
    except pydantic.ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise ValueError(f"in {{value, range}}: {cause}") from None


# A number, an expression, or a param without a name of its own.
Amount = Annotated[str | Param, pydantic.PlainValidator(_amount, str | Param)]


def amount_text(amount: Amount) -> str:
    return amount if isinstance(amount, str) else f"{amount.value:g}"


def is_constant(amount: Amount) -> bool:
    return not isinstance(amount, str) or amount.replace(".", "", 1).isdigit()


def _seconds(param: Param) -> Param:
    if not isinstance(param.value, float) or min(param.range or [param.value]) < 0:
        raise ValueError("a reaction time is a number of seconds, 0 or more")
    return param


_Type = Annotated[Declared, pydantic.PlainValidator(_declared, str | list[str] | None)]


class BrainFile(Section):
    format: Format = 1
    """The version of the file's format."""
    name: str | None = None
    """The file's name, if left out."""
    kind: Annotated[str, AnyCase] = "machine"
    """If left out, it is told from the other keys."""
    game: Annotated[str, AnyCase] | None = None
    """`arena` or `team`, in place of `facts` and `behaviours`."""
    odds: Annotated[Literal["written", "random"], AnyCase] = "written"
    """`random` draws all unlocked odds afresh for each character or battle."""
    facts: Annotated[dict[str, _Type], Named] = {}
    """What the game tells the brain: names, each perhaps with `number`, `flag` or its choices."""
    behaviours: Annotated[list[str], OneOrMany] = []
    """What the game can do."""
    reaction_time: Annotated[Param, pydantic.AfterValidator(_seconds)] | None = None
    """The seconds by which facts and events come late."""
    time_shares: dict[str, _TimeShare] = {}
    """Behaviours, each with the least share of its time that tuning leaves, or `[least, most]`."""
    zones: Annotated[list[str], OneOrMany] = []
    """Names, each of which adds the fact `inside_NAME`."""
    members: dict[str, Any] | None = None
    """The brain of those who take this one's orders."""
    params: dict[str, Param] = {}
    """Constants, by name."""
    variables: dict[str, Plain] = {}
    """Each character's own values, by name, as they begin."""
    events: Annotated[dict[str, Source | None], Named] = {}
    """Names that the game sends, or `name: condition` for one that the brain raises."""


class RoutineFile(BrainFile):
    """The file of a kind that is one `Routine`."""

    idle: str | None = None
    """The behaviour for when it has nothing to do."""
