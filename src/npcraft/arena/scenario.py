"""A scenario: the map, the teams and their stats."""

import copyreg
import json
import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from npcraft.arena.armoury import Armoury
from npcraft.arena.behaviours import BEHAVIOURS, NO_BEHAVIOUR
from npcraft.arena.rules import compiled_step
from npcraft.arena.schema import MOST_CHARACTERS, Map, Members, ScenarioFile, Spawn, Start
from npcraft.arena.situation import NEARBY_FACTS
from npcraft.arena.spawns import rivals_for_room, spawn_cells
from npcraft.arena.world import (
    ABSENT,
    FIGHTER,
    ROUTE_POINTS,
    SPAWN,
    STATUS,
    TEAM,
    THREATS,
    Minds,
    World,
)
from npcraft.documents import MOST_CHARACTERS as MOST_TEXT
from npcraft.documents import Document, Where
from npcraft.errors import InputError, unknown
from npcraft.files import PathLike, read_text
from npcraft.jit import Array, entry_address
from npcraft.motion.bodies import MOST_STRIDE, new_crowd
from npcraft.nav import Grid, maps, parse_map
from npcraft.nav.frontier import new_frontier
from npcraft.nav.maps import packed
from npcraft.nav.terrain import unpadded

_LOOK_INTERVAL = 0.3  # seconds
_FIGHTING_TIME = 60  # seconds, on top of the walk, where no time limit is written


class _Group(NamedTuple):
    team: int
    size: int
    spawn: Spawn | None
    stats: dict[str, float]
    route: list[int]
    where: Where


class Scenario:
    """Never changes once made. `map_text` stands in for the map file that the text names."""

    def __init__(self, text: str, *, file: str = "<scenario>", map_text: str | None = None) -> None:
        self.text = text
        self.file = file
        self.map_text = map_text
        self._document = Document(text, file)
        written = self._document.read(ScenarioFile)
        self.name = written.name or Path(file).stem
        self.steps_per_second = written.steps_per_second
        self.teams = tuple(team.name or f"team {n + 1}" for n, team in enumerate(written.teams))
        self.presets = tuple(written.presets)
        self.grid = self._read_map(written.map)
        self.grid.locked = True
        self.armoury = Armoury(written.weapons, written.armours)
        groups = self._groups(written)
        self.roster = _roster(groups)
        self._spawns: list[Array] = []
        self._presets = np.array(
            [self._start(groups, written, name) for name in self._chosen(written)]
        )
        self._patrols = np.array([cell for group in groups for cell in group.route], np.int64)
        self.zones = {name: self._zone(name, zone) for name, zone in written.zones.items()}
        # Which of two brains leads each team.
        self.sides = [
            int(t.side == "second" if t.side else n > 0) for n, t in enumerate(written.teams)
        ]
        if self.sides[0] or not any(self.sides):
            cause = "the first team has the first brain, and some team must have the second"
            raise self._document.error(("teams",), cause)
        self.time_limit = written.time_limit or _FIGHTING_TIME + self._walking_time()
        self.warnings = tuple(self._advice(groups, written))

    @classmethod
    def read(cls, path: PathLike) -> "Scenario":
        return cls(read_text(path, limit=MOST_TEXT), file=str(path))

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}: {'v'.join(map(str, self.sizes))} on {self.grid}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.text, self.file, self.map_text)

    @property
    def sizes(self) -> list[int]:
        """The number of characters in each team."""
        return [int(size) for size in np.bincount(self.roster["team"])]

    def new_world(self, minds: Minds) -> World:
        """Room for one battle at a time, for one thread."""
        terrain, count = self.grid.terrain, len(self.roster)
        fighters = self.roster.copy()
        teams, spawns = np.zeros(len(self.teams), TEAM), np.zeros(len(self._spawns), SPAWN)
        for runs, lengths in (
            (teams, self.sizes),
            (spawns, [len(spawn) for spawn in self._spawns]),
        ):
            runs["end"] = np.cumsum(lengths)
            runs["first"] = runs["end"] - lengths
        status = np.zeros(1, STATUS)
        status["dt"] = dt = 1 / self.steps_per_second
        status["step_limit"] = max(1, math.ceil(self.time_limit / dt - 1e-6))
        status["look_interval"] = max(1, round(_LOOK_INTERVAL / dt))
        status["substeps"] = max(1, math.ceil(fighters["speed"].max() * dt / MOST_STRIDE))
        status["widest"] = fighters["radius"].max()
        return _ready_world(
            terrain=terrain,
            frontier=new_frontier(len(terrain.walls)),
            crowd=new_crowd(fighters),
            minds=minds,
            status=status,
            fighters=fighters,
            teams=teams,
            spawns=spawns,
            spawn_cells=np.concatenate(self._spawns),
            taken=np.zeros(len(terrain.walls), bool),
            memories=np.zeros((count + len(teams), minds.templates.shape[1])),
            dice=np.zeros((count + 1, 2)),
            routes=np.zeros((count, ROUTE_POINTS), np.int32),
            threats=np.zeros((THREATS, 2)),
            behaviour_steps=np.zeros((len(teams), len(BEHAVIOURS)), np.int64),
            areas=self._areas,
            patrols=self._patrols,
            presets=self._presets,
            weapons=self.armoury.weapons,
            armours=self.armoury.armours,
            nearby=np.zeros(len(NEARBY_FACTS)),
        )

    def with_presets(self, names: Sequence[str]) -> "Scenario":
        """The same, with each battle starting as one of these."""
        if self._document.has(("preset",)):
            raise self._document.error(
                ("preset",), "the preset is chosen here; remove this to name one"
            )
        text = self._document.with_key("preset", json.dumps(list(names)))
        return Scenario(text, file=self.file, map_text=self.map_text)

    def _chosen(self, written: ScenarioFile) -> Sequence[str | None]:
        names = (
            list(written.presets)
            if written.preset == ["random"] and written.presets
            else written.preset
        )
        for name in (name for name in names if name not in written.presets):
            raise InputError(unknown("preset", name, written.presets), file=self.file)
        self.name += f":{','.join(written.preset)}" * bool(names)
        return names or [None]

    def _start(self, groups: list[_Group], written: ScenarioFile, preset: str | None) -> Array:
        """Each fighter's spawn. Where a preset has fewer, the last of a team stay away."""
        starts = written.presets[preset] if preset else [Start()] * len(self.teams)
        where, present = ("presets", str(preset)), []
        if len(starts) != len(self.teams) or any(
            (s.size or 0) > n for s, n in zip(starts, self.sizes, strict=True)
        ):
            raise self._document.error(
                where, "a preset has an entry for each team, with at most its size"
            )
        room = [start.size or size for start, size in zip(starts, self.sizes, strict=True)]
        for group in groups:
            size, spawn = min(group.size, room[group.team]), starts[group.team].spawn
            room[group.team] -= size
            moved = group._replace(spawn=spawn, where=(*where, group.team)) if spawn else group
            present.append(moved._replace(size=size))
        spawns, spawn_of = self._place([group for group in present if group.size])
        numbers, first = iter(spawn_of), len(self._spawns)
        self._spawns += spawns
        return np.concatenate(
            [
                [first + next(numbers) if now.size else ABSENT] * now.size
                + [ABSENT] * (whole.size - now.size)
                for whole, now in zip(groups, present, strict=True)
            ]
        )

    @cached_property
    def _areas(self) -> Array:
        terrain = self.grid.terrain
        areas = np.zeros(len(terrain.walls), np.uint32)
        for bit, cells in enumerate(self.zones.values()):
            unpadded(terrain, areas)[cells[:, 1], cells[:, 0]] |= np.uint32(1 << bit)
        return areas

    def _zone(self, name: str, written: Spawn) -> Array:
        try:
            return spawn_cells(self.grid, written, 1)
        except InputError as fault:
            raise self._document.error(("zones", name), fault.cause) from None

    def _route(self, points: list[tuple[int, int]], where: Where) -> list[int]:
        try:
            for point in points:
                spawn_cells(self.grid, Spawn(cells=[point]), 1)
        except InputError as fault:
            raise self._document.error(where, fault.cause.partition(";")[0]) from None
        return [self.grid.cells.number(point) for point in points]

    def _read_map(self, written: Map) -> Grid:
        if "\n" in written.file or not written.file.strip("#."):
            line = self._document.line(("map",)) + 1
            return parse_map(written.file, file=self.file, first_line=line)
        path, options = Path(self.file).parent / written.file, written.model_dump(exclude={"file"})
        is_text = maps.is_text_map(path) and written.model_fields_set == {"file"}
        if self.map_text is None:
            if not path.is_file():
                cause = f"there is no map file {str(path)!r:.200}; to draw one, start with 'map: |'"
                raise self._document.error(("map",), cause)
            if is_text:
                self.map_text = read_text(path, limit=maps.MOST_CHARACTERS)
            else:
                self.map_text = packed.pack(maps.load_map(path, **options))
        return parse_map(self.map_text, file=str(path)) if is_text else packed.unpack(self.map_text)

    def _groups(self, written: ScenarioFile) -> list[_Group]:
        groups, common = [], written.stats.flat(written_only=False)
        for number, team in enumerate(written.teams):
            where: Where = ("teams", number)
            members: list[Members] = team.members or [team]
            for index, member in enumerate(members):
                stats = common | team.stats.flat(written_only=True)
                stats |= member.stats.flat(written_only=True)
                for kind in self.armoury.names:
                    try:
                        stats[f"{kind}_choices"] = self.armoury.choices(kind, stats.pop(kind))
                    except InputError as fault:
                        raise self._document.error((*where, "stats"), fault.cause) from None
                at = (*where, "members", index) if team.members and member.spawn else where
                spawn = member.spawn or team.spawn
                own = (*where, "members", index) if team.members and member.route else where
                route = self._route(member.route or team.route, (*own, "route"))
                groups.append(_Group(number, member.size, spawn, stats, route, (*at, "spawn")))
        if sum(group.size for group in groups) > MOST_CHARACTERS:
            cause = f"a battle holds at most {MOST_CHARACTERS:,} characters"
            raise self._document.error(("teams",), cause)
        return groups

    def _place(self, groups: list[_Group]) -> tuple[list[Array], list[int]]:
        """The cells of each distinct spawn, and which of them each group uses."""
        error, terrain = self._document.error, self.grid.terrain
        numbers: dict[str, int] = {}
        spawn_of = [numbers.setdefault(repr(group.spawn), len(numbers)) for group in groups]
        sizes = Counter(np.repeat(spawn_of, [group.size for group in groups]).tolist())
        owners = dict(zip(spawn_of, groups, strict=True))
        spawns = []
        for spawn, group in sorted(owners.items()):
            try:
                cells = spawn_cells(self.grid, group.spawn, sizes[spawn])
            except InputError as fault:
                raise error(group.where, fault.cause) from None
            if not len(cells):
                raise error(group.where, "this spawn holds no floor")
            spawns.append(((cells[:, 1] + 1) * terrain.stride + cells[:, 0] + 1).astype(np.int64))
        for spawn, rivals in enumerate(rivals_for_room(spawns, sizes, len(terrain.walls))):
            if rivals > len(spawns[spawn]):
                cause = (
                    f"{rivals} characters may start in this spawn's {len(spawns[spawn])} cell(s)"
                )
                raise error(owners[spawn].where, f"{cause}; each needs its own, or use 'near'")
        return spawns, spawn_of

    def _walking_time(self) -> float:
        """Time for the slowest character that moves to cross the map twice."""
        speeds = self.roster["speed"][self.roster["speed"] > 0]
        slowest = max(float(speeds.min()), 0.1) if len(speeds) else math.inf
        return math.ceil(2 * int(max(self.grid.width, self.grid.height)) / slowest)

    def _advice(self, groups: list[_Group], written: ScenarioFile) -> list[str]:
        error, warnings = self._document.error, []
        regions = self.grid.terrain.regions[np.concatenate(self._spawns)]
        if regions.min() != regions.max():
            warnings.append(error(("teams",), "walls cut some spawn cells off from the others"))
        letters = set(self.grid.marks) if maps.is_text_map(written.map.file) else set()
        letters -= {zone.mark for zone in written.zones.values()}
        for mark in sorted(letters - {group.spawn.mark for group in groups if group.spawn}):
            warnings.append(error(("map",), f"nobody spawns at {mark!r}, so it is plain floor"))
        return list(map(str, warnings))


def _roster(groups: list[_Group]) -> Array:
    """Every fighter as it enters a battle."""
    kinds = np.zeros(len(groups), FIGHTER)
    for kind, group in zip(kinds, groups, strict=True):
        for name, value in {**group.stats, "team": group.team}.items():
            kind[name] = value
    kinds["max_health"], kinds["bare_speed"] = kinds["health"], kinds["speed"]
    kinds["hit_at"] = -1e6
    kinds["has_cone"] = kinds["view_cosine"] > -1
    kinds["patrol_end"] = np.cumsum(lengths := [len(group.route) for group in groups])
    kinds["patrol_first"] = kinds["patrol_next"] = kinds["patrol_end"] - lengths
    kinds["behaviour"] = kinds["shown_behaviour"] = NO_BEHAVIOUR
    return np.repeat(kinds, [group.size for group in groups])


def _ready_world(*parts: Any, **named: Any) -> World:
    world = World(*parts, **named)
    return world._replace(step_address=entry_address(compiled_step, world))


# An address that came from another process would crash this one.
copyreg.pickle(World, lambda world: (_ready_world, tuple(world)))


def _restore(text: str, file: str, map_text: str | None) -> Scenario:
    return Scenario(text, file=file, map_text=map_text)
