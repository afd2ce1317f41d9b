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
    range: _Amount = 1.6
    cooldown: _Amount = 0.6
    accuracy: _Share = 0.9


class Ranged(Section):
    damage: _Amount = 5
    range: _Amount = 9
    cooldown: _Amount = 0.5
    accuracy: _Share = 0.85


class Heal(Section):
    rate: _Positive = 25
    delay: _Amount = 2
    stun: _Amount = 2


class Grenade(Section):
    count: Annotated[int, Field(ge=0, le=1_000_000)] = 0
    damage: _Amount = 30
    range: _Amount = 8
    blast: _Amount = 2.5
    fuse: _Amount = 0.5


class View(Section):
    radius: _Amount = 0
    cosine: Annotated[float, Field(ge=-1, le=1)] = -1


class Weapon(Section):
    type: Annotated[Literal["slash", "pierce", "blunt"], AnyCase]
    damage: _Amount
    range: _Amount = 1.6
    cooldown: _Amount = 1
    accuracy: _Share = 0.9
    pace: _Share = 1


class Armour(Section):
    slash: _Share = 0
    pierce: _Share = 0
    blunt: _Share = 0
    pace: _Share = 1


class Stats(Section):
    health: _Positive = 100
    speed: Annotated[float, Field(ge=0, le=1_000)] = 3.5
    radius: Annotated[float, Field(ge=0.05, le=MOST_RADIUS)] = 0.4
    sight: _Positive = 12
    backing_pace: _Share = 0.5
    evading_pace: _Share = 0.5
    wandering_pace: _Share = 0.5
    cover_range: Annotated[float, Field(ge=0, le=100)] = 6
    melee: Melee = Melee()
    ranged: Ranged = Ranged()
    heal: Heal = Heal()
    grenade: Grenade = Grenade()
    view: View = View()
    weapon: Annotated[list[str], OneOrMany] = []
    armour: Annotated[list[str], OneOrMany] = []

    def flat(self, *, written_only: bool) -> dict[str, Any]:
        """By the names of a fighter's fields."""
        flat: dict[str, Any] = {}
        for name, value in self.model_dump(exclude_unset=written_only).items():
            inner = value if isinstance(value, dict) else {"": value}
            flat |= {f"{name}_{key}".rstrip("_"): number for key, number in inner.items()}
        return flat


class Spawn(Section):
    mark: str | None = None
    cells: list[tuple[_Coordinate, _Coordinate]] | None = None
    area: tuple[_Coordinate, _Coordinate, _Coordinate, _Coordinate] | None = None
    near: tuple[_Coordinate, _Coordinate] | None = None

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
    spawn: Spawn | None = None
    route: Annotated[list[tuple[_Coordinate, _Coordinate]], Field(max_length=1_000)] = []
    stats: Stats = Stats()


class Start(Section):
    size: Annotated[int, Field(ge=1)] | None = None
    spawn: Spawn | None = None


class Team(Members):
    name: str | None = None
    members: list[Members] = []
    side: Annotated[Literal["first", "second"], AnyCase] | None = None  # of two brains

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
    file: str  # or the drawing itself
    walls: Annotated[list[str], OneOrMany] | None = None
    floor: Annotated[list[str], OneOrMany] | None = None
    detail: int = 1

    @classmethod
    def expand(cls, written: Any) -> Any:
        if isinstance(written, list):
            written = "".join(f"{row}\n" for row in written)
        return written if isinstance(written, dict) else {"file": written}


class ScenarioFile(Section):
    format: Format = 1
    name: str | None = None
    map: Map
    steps_per_second: Annotated[float, Field(ge=1, le=1_000)] = 10
    time_limit: Annotated[float, Field(gt=0, le=36_000)] | None = None
    stats: Stats = Stats()
    weapons: Annotated[dict[str, Weapon], Field(max_length=60)] = {}
    armours: Annotated[dict[str, Armour], Field(max_length=60)] = {}
    presets: Annotated[dict[str, list[Start]], Field(max_length=100)] = {}
    preset: Annotated[list[str], OneOrMany] = []
    zones: Annotated[dict[str, Spawn], Field(max_length=MOST_ZONES)] = {}
    teams: Annotated[list[Team], Field(min_length=2), pydantic.BeforeValidator(_listed_teams)]
