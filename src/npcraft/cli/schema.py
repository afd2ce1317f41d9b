import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import npcraft
from npcraft.cli.common import Force, Json, answer
from npcraft.files import write_text


def schema(
    of: Annotated[str, Argument(metavar="[brain|scenario]", help="Which kind of file.")] = "brain",
    out: Annotated[Path | None, Option(help="Write it to this file.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Print the JSON Schema with which an editor completes and checks a file."""
    found = npcraft.json_schema(of)
    text = json.dumps(found, indent=1)
    if out is None:
        answer(as_json, found, text)
    else:
        write_text(out, text + "\n", overwrite=force)
        hint = f"Begin a {of.lower()} with: # yaml-language-server: $schema={out}"
        answer(as_json, {"file": out}, f"Wrote {out}. {hint}")
