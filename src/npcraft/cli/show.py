from pathlib import Path
from typing import Annotated

from typer import Option

import npcraft
from npcraft.cli.common import BrainName, Force, Json, answer


def show(
    brain: BrainName,
    out: Annotated[Path | None, Option(help="Draw it in this .svg or .html file.")] = None,
    source: Annotated[
        bool, Option("--source", help="Print the file itself, to copy a stock brain.")
    ] = False,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Draw a brain's states, rules and odds."""
    loaded = npcraft.load_brain(brain)
    text = npcraft.show(loaded, out, overwrite=force)
    answer(as_json, loaded.diagram(), loaded.text.rstrip("\n") if source else text)
