from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import npcraft
from npcraft.cli.common import Force, Json, answer


def watch(
    replay: Annotated[Path, Argument(help="A replay saved as JSON.")],
    out: Annotated[
        Path | None, Option(help="The page to write. [default: beside it, as .html]")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Turn a saved replay into a page that plays it."""
    loaded = npcraft.load_replay(replay)
    page = npcraft.save_replay(loaded, out or replay.with_suffix(".html"), overwrite=force)
    answer(as_json, {"file": page}, f"Open {page} in a browser.")
