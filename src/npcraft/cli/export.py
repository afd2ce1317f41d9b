from pathlib import Path
from typing import Annotated

from typer import Option

import npcraft
from npcraft.cli.common import BrainNames, Force, Json, answer


def export(
    brains: BrainNames,
    to: Annotated[str, Option(metavar="python|javascript|lua", help="The language.")],
    out: Annotated[Path, Option(help="The folder to write to.")],
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write brains and their interpreter for your game."""
    files = npcraft.export(*brains, to=to, out=out, overwrite=force)
    answer(as_json, {"files": files}, "\n".join(map(str, files)))
