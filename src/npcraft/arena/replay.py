"""A battle as it looked. It holds positions, not rules, so it plays the same in any release."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
import pydantic

from npcraft.arena.scenario import Scenario
from npcraft.arena.world import Attack
from npcraft.brains import Brain
from npcraft.documents import Format
from npcraft.errors import InputError
from npcraft.files import MEGABYTE, PathLike, read_text, write_text
from npcraft.jit import Array

MOST_CHARACTERS = 500 * MEGABYTE

_Index = Annotated[int, pydantic.Field(ge=0)]
_Radius = Annotated[float, pydantic.Field(ge=0, allow_inf_nan=False)]
_Positive = Annotated[float, pydantic.Field(gt=0, allow_inf_nan=False)]


class Side(pydantic.BaseModel):
    name: str
    brain: str


class Actor(pydantic.BaseModel):
    team: _Index
    radius: _Positive
    max_health: _Positive


class Frame(pydantic.BaseModel):
    """Each list has an entry for each character. An attack is (who, whom, weapon, landed)."""

    x: list[pydantic.FiniteFloat]
    y: list[pydantic.FiniteFloat]
    health: list[pydantic.FiniteFloat]
    state: list[_Index]
    attacks: list[tuple[_Index, _Index, Literal["melee", "ranged", "grenade"], bool]]
    speech: list[tuple[_Index, str]] = []
    blasts: list[tuple[pydantic.FiniteFloat, pydantic.FiniteFloat, _Radius]] = []  # x, y, radius


class Replay(pydantic.BaseModel):
    """A battle, frame by frame."""

    format: Format
    scenario: str
    seed: int
    steps_per_second: _Positive
    map: Annotated[list[str], pydantic.Field(min_length=1)]
    teams: list[Side]
    characters: list[Actor]
    states: list[str]
    zones: dict[str, list[tuple[_Index, _Index]]] = {}
    winner: _Index | None
    frames: Annotated[list[Frame], pydantic.Field(min_length=1)]

    @pydantic.model_validator(mode="after")
    def _refers_to_what_exists(self) -> Self:
        count = len(self.characters)
        if max([self.winner or 0, *(actor.team for actor in self.characters)]) >= len(self.teams):
            raise ValueError("it names a team that it does not list")
        for frame in self.frames:
            if (
                {len(frame.x), len(frame.y), len(frame.health), len(frame.state)} != {count}
                or max(frame.state, default=0) >= len(self.states)
                or any(max(attack[:2]) >= count for attack in frame.attacks)
                or any(who >= count for who, _ in frame.speech)
            ):
                raise ValueError("a frame does not match its characters and states")
        return self

    def __repr__(self) -> str:
        return f"<Replay of {self.scenario!r}: {len(self.frames)} frames>"

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        return write_text(path, self.model_dump_json(), overwrite=overwrite)


def load_replay(path: PathLike) -> Replay:
    """Read a replay that was saved as JSON."""
    try:
        return Replay.model_validate_json(read_text(path, limit=MOST_CHARACTERS))
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{part}: " for part in first["loc"])
        raise InputError(f"not a usable replay: {where}{first['msg']}", file=path) from None


class Recorder:
    def __init__(self, scenario: Scenario, brains: Sequence[Brain], seed: int) -> None:
        self._scenario = scenario
        self._brains = brains
        self._seed = seed
        self.states: list[str] = []
        self.frames: list[Frame] = []
        self._numbers: dict[str, int] = {}
        self._were_alive = np.ones(len(scenario.roster), bool)
        self._flying = ~self._were_alive

    def add(self, fighters: Array, states: Sequence[str], speech: list[tuple[int, str]]) -> None:
        thrown = fighters["attack"] == Attack.GRENADE
        burst = (self._flying | (thrown & self._were_alive)) & ~fighters["grenade_flying"]
        self._flying = fighters["grenade_flying"].copy()
        attackers = np.flatnonzero(self._were_alive & (fighters["attack"] != Attack.NONE))
        self._were_alive = fighters["health"] > 0
        attacks = fighters[["victim", "attack", "landed"]][attackers].tolist()
        frame = Frame.model_construct(
            x=fighters["x"].round(3).tolist(),
            y=fighters["y"].round(3).tolist(),
            health=(np.ceil(fighters["health"] * 100 - 1e-9) / 100 + 0.0).tolist(),
            state=[self._numbers.setdefault(state, len(self._numbers)) for state in states],
            attacks=[
                (who, whom, Attack(weapon).name.lower(), landed)
                for who, (whom, weapon, landed) in zip(attackers.tolist(), attacks, strict=True)
            ],
            speech=speech,
            blasts=fighters[["grenade_x", "grenade_y", "grenade_blast"]][burst].tolist(),
        )
        self.frames.append(frame)
        if len(self._numbers) > len(self.states):
            self.states[:] = self._numbers

    def replay(self, winner: int | None) -> Replay:
        scenario = self._scenario
        actors = scenario.roster[["team", "radius", "max_health"]].tolist()
        return Replay(
            format=1,
            scenario=scenario.name,
            seed=self._seed,
            steps_per_second=scenario.steps_per_second,
            map=scenario.grid.rows(),
            teams=[
                Side(name=name, brain=brain.name)
                for name, brain in zip(scenario.teams, self._brains, strict=True)
            ],
            characters=[Actor(team=t, radius=r, max_health=h) for t, r, h in actors],
            states=list(self.states),
            zones={name: cells.tolist() for name, cells in scenario.zones.items()},
            winner=winner,
            frames=list(self.frames),
        )
