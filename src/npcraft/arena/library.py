"""Finds brains and scenarios by path or by stock name."""

import os
import re
from pathlib import Path
from typing import TypeAlias

from npcraft.arena.scenario import Scenario
from npcraft.brains import Brain
from npcraft.errors import InputError, nearest
from npcraft.files import PathLike

BrainLike: TypeAlias = Brain | PathLike
ScenarioLike: TypeAlias = Scenario | PathLike

_STOCK = Path(__file__).parent / "stock"


def load_brain(source: BrainLike) -> Brain:
    """Read a brain file, or a stock brain such as "veteran"."""
    return source if isinstance(source, Brain) else Brain.read(locate(source, "brain"))


def load_scenario(source: ScenarioLike) -> Scenario:
    """Read a scenario file, or a stock scenario such as "skirmish". Presets follow a colon."""
    if isinstance(source, Scenario):
        return source
    found = re.fullmatch(r"(..+):([\w, -]+)", str(source))
    if found and not os.path.exists(source):
        return load_scenario(found[1]).with_presets([name.strip() for name in found[2].split(",")])
    return Scenario.read(locate(source, "scenario"))


def stock(*kinds: str) -> dict[str, Path]:
    """The files of each stock "brain" or "scenario"."""
    return {path.stem: path for kind in kinds for path in sorted(_STOCK.glob(f"{kind}s/*.yaml"))}


def locate(source: PathLike, *kinds: str) -> Path:
    what, known = " or ".join(kinds), stock(*kinds)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a {what} is given by its path or stock name, not by {source!r:.60}")
    path, name = Path(source), os.fspath(source).lower()
    if name in known and not os.path.isfile(path):
        return known[name]
    if os.path.exists(path):
        return path
    beside = [str(file) for file in path.parent.glob("*.y*ml")]
    close = nearest(source, [*known, *beside])
    mend = f"did you mean {close!r}?" if close else f"the stock ones are {', '.join(known)}"
    raise InputError(f"no such file or stock {what}; {mend}", file=source)
