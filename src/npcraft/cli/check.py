from typing import Annotated

from typer import Argument

import npcraft
from npcraft.cli.common import Json, answer, progress


def check(
    file: Annotated[str, Argument(help="A brain or a scenario.")], as_json: Json = False
) -> None:
    """Find the faults in a brain or scenario file."""
    with progress("Checking"):
        found = npcraft.check(file)
    if isinstance(found, npcraft.Brain):
        kind, details = found.kind, f"{len(found.layout)} tunable numbers"
    else:
        sides = "v".join(map(str, found.sizes))
        kind, details = "scenario", f"{sides} on a {found.grid.width}x{found.grid.height} map"
    lines = [*(f"warning: {text}" for text in found.warnings), f"{file}: a sound {kind}, {details}"]
    data = {"ok": True, "name": found.name, "kind": kind, "warnings": found.warnings}
    answer(as_json, data, "\n".join(lines))
