"""The files that a browser may reach: npcraft's own kinds, under one folder."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from npcraft.arena import Scenario, load_replay, load_scenario, stock
from npcraft.arena.replay import Replay
from npcraft.brains.kinds import TELLTALES
from npcraft.documents import MOST_CHARACTERS
from npcraft.errors import InputError
from npcraft.files import PathLike, confined_to, read_text
from npcraft.nav import Grid, load_map
from npcraft.training.store import FILE_NAME

KINDS = ("brain", "scenario", "map", "run", "replay")

_MOST_ENTRIES = 20_000  # that a listing looks at, nearest first
_UNWANTED = ("node_modules", "__pycache__", "site-packages")
_BODIES = "|".join(["kind", "options", "on", "start", "forest", *TELLTALES])


class Workspace:
    """A name is a stock name, or a path from the folder."""

    def __init__(self, folder: PathLike) -> None:
        self.root = Path(folder).resolve()
        if not self.root.is_dir():
            raise InputError("is not a folder", file=folder)

    def listing(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {kind: [] for kind in KINDS}
        for path in itertools.islice(self._walk(), _MOST_ENTRIES):
            if kind := _kind_of(path):
                found[kind].append(
                    (path.parent if kind == "run" else path).relative_to(self.root).as_posix()
                )
        for kind in ("brain", "scenario"):
            found[f"stock_{kind}"] = list(stock(kind))
        return found

    def place(self, name: str) -> Path:
        """Where a name leads, whether or not anything is there."""
        try:
            path = Path(os.path.realpath(self.root / name))
            parts = path.relative_to(self.root).parts
        except ValueError:
            raise InputError(
                "is outside the folder that the studio was started in", file=name
            ) from None
        if any(part.startswith(".") for part in parts):
            raise InputError("is hidden, and so out of the studio's reach", file=name)
        return path

    def find(self, name: str, kind: str) -> Path:
        if name in stock(kind):
            return stock(kind)[name]
        path = self.place(f"{name}/{FILE_NAME}" if kind == "run" else name)
        if _kind_of(path) != kind:
            raise InputError(f"there is no such {kind} in the studio's folder", file=name)
        return path.parent if kind == "run" else path

    def free_name(self, stem: str, suffix: str = "") -> str:
        names = (f"{stem}-{number}{suffix}" for number in itertools.count(1))
        return next(name for name in names if not os.path.lexists(self.root / name))

    def brain_text(self, name: str) -> str:
        return read_text(self.find(name, "brain"), limit=MOST_CHARACTERS)

    def scenario(self, name: str, preset: str = "") -> Scenario:
        path = self.find(name, "scenario")
        if name in stock("scenario"):
            scenario = load_scenario(path)
        else:
            with confined_to(self.root):
                scenario = load_scenario(path)
        return scenario.with_presets([preset]) if preset else scenario

    def map(self, name: str, walls: str) -> Grid:
        """Also that of a scenario."""
        if name in stock("scenario") or _kind_of(self.place(name)) == "scenario":
            return self.scenario(name).grid.copy()
        with confined_to(self.root):
            return load_map(self.find(name, "map"), walls=walls or None)

    def replay(self, name: str) -> Replay:
        return load_replay(self.find(name, "replay"))

    def _walk(self) -> Iterator[Path]:
        folders = [self.root]
        for folder in folders:
            for _, inner, files in itertools.islice(os.walk(folder), 1):
                for name in sorted([*inner, *files]):
                    path = folder / name
                    if not (name.startswith(".") or name in _UNWANTED or path.is_symlink()):
                        folders += [path] * (name in inner)
                        yield path


def _kind_of(path: Path) -> str | None:
    """By its content too, since a folder has other YAML and JSON, which may hold secrets."""
    suffix = path.suffix.lower()
    if not os.path.isfile(path):
        return None
    if path.name == FILE_NAME or suffix in (".tmx", ".tmj", ".png"):
        return "run" if path.name == FILE_NAME else "map"
    if suffix not in (".yaml", ".yml", ".json", ".map", ".txt"):
        return None
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MOST_CHARACTERS)
    except OSError:
        return None

    def has(keys: str) -> bool:
        return bool(re.search(rf"""(^|[{{,]) *["']?({keys})["']? *:""", text, re.I | re.M))

    if suffix in (".map", ".txt"):
        return (
            "map"
            if re.match(r"\s*(type octile|height \d|[#.][#.\w]*\n[#.\w]+\n)", text, re.I)
            else None
        )
    if suffix == ".json":
        return (
            "replay"
            if has("steps_per_second") and has("seed")
            else "map"
            if has("tilewidth")
            else None
        )
    if has("teams") and has("map"):
        return "scenario"
    return "brain" if has("game|behaviours") and has(_BODIES) else None
