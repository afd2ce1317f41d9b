from pathlib import Path
from typing import Annotated

from typer import Argument

import npcraft
from npcraft.cli.common import Force, Json, answer


def new(
    kind: Annotated[
        str,
        Argument(
            help="machine, tree, planner, script, utility, profile, decision, network or team."
        ),
    ],
    file: Annotated[Path, Argument(help="The brain to write.")],
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a commented brain to start from."""
    npcraft.new_brain(kind, file, overwrite=force)
    answer(as_json, {"file": file}, f"Wrote {file}. Try: npcraft battle {file} veteran")
