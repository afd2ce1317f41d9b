from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import npcraft
from npcraft.cli.common import Force, Json, answer


def extract(
    run: Annotated[Path, Argument(help="A run's folder.")],
    out: Annotated[Path, Option(help="The brain file to write.")],
    generation: Annotated[int, Option(help="From 0; -1 is the last.")] = -1,
    candidate: Annotated[int | None, Option(help="From 0. [default: the favourite]")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write any candidate of a run as a brain."""
    with npcraft.open_run(run) as stored:
        number = stored.generation(generation).number
        stored.brain(number, candidate).save(out, overwrite=force)
    data = {"file": out, "generation": number, "candidate": candidate}
    answer(as_json, data, f"Wrote {out} from generation {number}.")
