"""The keys that brain files of every kind share."""

from typing import Annotated, Any, Literal, Self

import pydantic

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
    weights = written.values()
    if any(map(_is_percentage, weights)) and any(
        isinstance(weight, int | float) and weight >= 1 for weight in weights
    ):
        raise ValueError("only some of these odds have a % sign; give it to all or to none")
    return written


_OrPercentage = Shorthand(_weight, lambda _: [{"type": "string", "pattern": "%$"}])
Weight = Annotated[float, pydantic.Field(ge=0, le=1e15), _OrPercentage]
Odds = Annotated[dict[str, Weight], Shorthand(_odds, json_types("string", "number"))]


def _at_most_one(chance: float) -> float:
    if chance > 1:
        raise ValueError(f"a chance is from 0 to 1, or a percentage such as {chance:g}%")
    return chance


Chance = Annotated[Weight, pydantic.AfterValidator(_at_most_one)]


class Param(Section):
    short_forms = "number", "boolean", "string"

    value: Plain
    """A number, a flag or a text."""
    range: tuple[float, float] | None = None
    """`[lowest, highest]`, which makes it tunable."""
    handicap: bool = False
    """`calibrate` moves it, and `evolve` never does."""

    @classmethod
    def expand(cls, written: Any) -> Any:
        return written if isinstance(written, dict) else {"value": written}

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


def _amount(written: Any) -> Any:
    if isinstance(written, list):
        raise ValueError("expected a number, an expression, or {value, range}")
    try:
        return Param.model_validate(written) if isinstance(written, dict) else str(_weight(written))
    except pydantic.ValidationError as error:
        raise ValueError(f"in {{value, range}}: {error.errors()[0]['msg']}") from None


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
