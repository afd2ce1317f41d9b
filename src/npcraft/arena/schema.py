"""The keys of a scenario file."""

from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import Field

from npcraft.documents import AnyCase, Format, OneOrMany, Section
from npcraft.motion.bodies import MOST_RADIUS

MOST_CHARACTERS = 10_000
MOST_ZONES = 32

_Amount = Annotated[float, Field(ge=0, le=1e6)]
_Positive = Annotated[float, Field(gt=0, le=1e6)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Coordinate = Annotated[int, Field(ge=0, le=1_000_000)]


class Melee(Section):
    damage: _Amount = 14
    """Of a hit."""
    range: _Amount = 1.6
    """In cells, from centre to centre."""
    cooldown: _Amount = 0.6
    """Seconds between attacks."""
    accuracy: _Share = 0.9
    """The chance of a hit."""


class Ranged(Section):
    damage: _Amount = 5
    """Of a hit."""
    range: _Amount = 9
    """In cells, from centre to centre."""
    cooldown: _Amount = 0.5
    """Seconds between attacks."""
    accuracy: _Share = 0.85
    """The chance of a hit."""


class Heal(Section):
    rate: _Positive = 25
    """Health a second."""
    delay: _Amount = 2
    """Seconds before it can heal again, after a hit has interrupted it."""
    stun: _Amount = 2
    """Seconds for which that hit stuns it."""


class Grenade(Section):
    count: Annotated[int, Field(ge=0, le=1_000_000)] = 0
    """How many it carries."""
    damage: _Amount = 30
    """To each enemy in the blast."""
    range: _Amount = 8
    """Of a throw, in cells."""
    blast: _Amount = 2.5
    """Its radius, in cells."""
    fuse: _Amount = 0.5
    """Seconds until it bursts."""


class View(Section):
    radius: _Amount = 0
    """Within this it senses all round."""
    cosine: Annotated[float, Field(ge=-1, le=1)] = -1
    """Beyond that, it sees only within this cosine of the way that it last moved."""


class Weapon(Section):
    type: Annotated[Literal["slash", "pierce", "blunt"], AnyCase]
    """Which share of an armour stops it."""
    damage: _Amount
    """Of a hit."""
    range: _Amount = 1.6
    """In cells, from centre to centre."""
    cooldown: _Amount = 1
    """Seconds between attacks."""
    accuracy: _Share = 0.9
    """The chance of a hit."""
    pace: _Share = 1
    """Multiplies its bearer's speed."""


class Armour(Section):
    slash: _Share = 0
    """The share of such damage that it stops."""
    pierce: _Share = 0
    """The share of such damage that it stops."""
    blunt: _Share = 0
    """The share of such damage that it stops."""
    pace: _Share = 1
    """Multiplies its wearer's speed."""


class Stats(Section):
    health: _Positive = 100
    """At the start, and at most."""
    speed: Annotated[float, Field(ge=0, le=1_000)] = 3.5
    """In cells a second."""
    radius: Annotated[float, Field(ge=0.05, le=MOST_RADIUS)] = 0.4
    """Of its body, in cells."""
    sight: _Positive = 12
    """How far it sees, in cells."""
    backing_pace: _Share = 0.5
    """The share of its speed while a kiter backs away."""
    evading_pace: _Share = 0.5
    """The share of its speed while it evades."""
    wandering_pace: _Share = 0.5
    """The share of its speed while it wanders."""
    cover_range: Annotated[float, Field(ge=0, le=100)] = 6
    """The longest walk to cover, in cells."""
    melee: Melee = Melee()
    """Its close attack."""
    ranged: Ranged = Ranged()
    """Its far attack."""
    heal: Heal = Heal()
    """How it heals."""
    grenade: Grenade = Grenade()
    """What it can throw."""
    view: View = View()
    """Its view cone."""
    weapon: Annotated[list[str], OneOrMany] = []
    """A name, several to draw from, or `random`. It takes the place of both attacks."""
    armour: Annotated[list[str], OneOrMany] = []
    """A name, several to draw from, or `random`."""

    def flat(self, *, written_only: bool) -> dict[str, Any]:
        """By the names of a fighter's fields."""
        flat: dict[str, Any] = {}
        for name, value in self.model_dump(exclude_unset=written_only).items():
            inner = value if isinstance(value, dict) else {"": value}
            flat |= {f"{name}_{key}".rstrip("_"): number for key, number in inner.items()}
        return flat


class Spawn(Section):
    short_forms = "array", "string", "integer"

    mark: str | None = None
    """A letter on a drawn map, or the name of Tiled objects."""
    cells: list[tuple[_Coordinate, _Coordinate]] | None = None
    """A list of `[x, y]`."""
    area: tuple[_Coordinate, _Coordinate, _Coordinate, _Coordinate] | None = None
    """`[left, top, right, bottom]`."""
    near: tuple[_Coordinate, _Coordinate] | None = None
    """The cells closest to `[x, y]`."""

    @classmethod
    def expand(cls, written: Any) -> Any:
        if isinstance(written, list):
            return {"cells": written if written and isinstance(written[0], list) else [written]}
        return written if isinstance(written, dict) else {"mark": written}

    @pydantic.model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError("a spawn is a letter, a list of [x, y], or one of 'area' and 'near'")
        return self


class Members(Section):
    size: Annotated[int, Field(ge=1, le=MOST_CHARACTERS)] = 1
    """How many characters."""
    spawn: Spawn | None = None
    """Where they start. By default, anywhere in the largest open region."""
    route: Annotated[list[tuple[_Coordinate, _Coordinate]], Field(max_length=1_000)] = []
    """The `[x, y]` cells that they patrol."""
    stats: Stats = Stats()
    """What differs for them."""


class Start(Section):
    size: Annotated[int, Field(ge=1)] | None = None
    """How many of the team take part."""
    spawn: Spawn | None = None
    """Where they start."""


class Team(Members):
    name: str | None = None
    """For reports and replays."""
    members: list[Members] = []
    """Groups that differ, in place of `size`."""
    side: Annotated[Literal["first", "second"], AnyCase] | None = None
    """Which of two brains leads it. By default, the first leads only the first team."""

    @pydantic.model_validator(mode="after")
    def _has_one_size(self) -> Self:
        if self.members and "size" in self.model_fields_set:
            raise ValueError("a team has either 'size' or 'members'; each member may have a size")
        return self


def _listed_teams(written: Any) -> Any:
    if isinstance(written, dict):
        raise ValueError("'teams' is a list; start each with '- name: ...'")
    return written


class Map(Section):
    short_forms = "array", "string"

    file: str
    """A map beside this file, or the drawing itself."""
    walls: Annotated[list[str], OneOrMany] | None = None
    """The layers, properties or colours that are walls."""
    floor: Annotated[list[str], OneOrMany] | None = None
    """Those that are floor; all else is wall."""
    detail: int = 1
    """Cells along each side of a Tiled tile."""

    @classmethod
    def expand(cls, written: Any) -> Any:
        if isinstance(written, list):
            written = "".join(f"{row}\n" for row in written)
        return written if isinstance(written, dict) else {"file": written}


class ScenarioFile(Section):
    format: Format = 1
    """The version of the file's format."""
    name: str | None = None
    """The file's name, if left out."""
    map: Map
    """A drawing, or a file."""
    steps_per_second: Annotated[float, Field(ge=1, le=1_000)] = 10
    """Of game time."""
    time_limit: Annotated[float, Field(gt=0, le=36_000)] | None = None
    """Seconds until a draw. By default, 60 and the time to cross the map twice."""
    stats: Stats = Stats()
    """For everyone."""
    weapons: Annotated[dict[str, Weapon], Field(max_length=60)] = {}
    """By name, in place of the usual ones."""
    armours: Annotated[dict[str, Armour], Field(max_length=60)] = {}
    """By name, in place of the usual ones."""
    presets: Annotated[dict[str, list[Start]], Field(max_length=100)] = {}
    """Other ways to start, by name, with an entry for each team."""
    preset: Annotated[list[str], OneOrMany] = []
    """The one to use, several to draw from, or `random`."""
    zones: Annotated[dict[str, Spawn], Field(max_length=MOST_ZONES)] = {}
    """Places by name, each of which gives brains the fact `inside_NAME`."""
    teams: Annotated[list[Team], Field(min_length=2), pydantic.BeforeValidator(_listed_teams)]
    """Two or more."""
