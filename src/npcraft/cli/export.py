from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import npcraft
from npcraft.cli.common import Force, Json, answer


def export(
    brains: Annotated[list[str], Argument(metavar="BRAIN...", help="Files or stock names.")],
    to: Annotated[str, Option(metavar="python|javascript|lua")],
    out: Annotated[Path, Option(help="The folder to write to.")],
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write brains and their interpreter for your game."""
    files = npcraft.export(*brains, to=to, out=out, overwrite=force)
    answer(as_json, {"files": files}, "\n".join(map(str, files)))
