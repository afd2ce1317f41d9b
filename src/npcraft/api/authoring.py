"""`npcraft.check`, `npcraft.show` and `npcraft.new_brain`."""

import json
from pathlib import Path

from npcraft.arena import Scenario, load_brain
from npcraft.arena.library import BrainLike, locate
from npcraft.brains import Brain
from npcraft.brains.kinds import starter
from npcraft.documents import MOST_CHARACTERS, Document
from npcraft.errors import InputError
from npcraft.files import PathLike, read_text, write_text
from npcraft.results import diagram_svg, diagram_text, page


def check(source: PathLike) -> Brain | Scenario:
    """Load a brain or a scenario, whichever it is. Faults raise; doubts are in its `warnings`."""
    path = locate(source, "brain", "scenario")
    document = Document(read_text(path, limit=MOST_CHARACTERS), str(path))
    is_scenario = document.get("map") is not None or document.get("teams") is not None
    return (Scenario if is_scenario else Brain)(document.text, file=str(path))


def show(brain: BrainLike, out: PathLike | None = None, *, overwrite: bool = False) -> str:
    """A brain's diagram as text. `out` also gets it as a picture, `.svg` or `.html`."""
    diagram = load_brain(brain).diagram()
    if out is not None:
        suffix, picture = Path(out).suffix.lower(), diagram_svg(diagram)
        if suffix not in (".svg", ".html"):
            raise InputError("a diagram's name ends in .svg or .html", file=out)
        text = picture if suffix == ".svg" else page(diagram["name"], picture)
        write_text(out, text, overwrite=overwrite)
    return diagram_text(diagram)


def new_brain(kind: str, path: PathLike, *, overwrite: bool = False) -> Path:
    """Write a commented starter file, named after its path."""
    stem = Path(path).stem
    plain = stem.isidentifier() and stem.lower() not in ("true", "false", "null")
    name = stem if plain else json.dumps(stem)
    return write_text(
        path, starter(kind).replace("name: starter", f"name: {name}"), overwrite=overwrite
    )
