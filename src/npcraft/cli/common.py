"""Options and output that the commands share."""

import itertools
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from npcraft.cli.meters import Update, bar, log_lines
from npcraft.errors import InputError

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that exist.")]
Seed = Annotated[int | None, typer.Option(help="Repeat a result. [default: a new one]")]
Workers = Annotated[int | None, typer.Option(help="How many work at once. [default: one a core]")]
BrainName = Annotated[str, typer.Argument(help="A file or stock name.")]
BrainNames = Annotated[list[str], typer.Argument(metavar="BRAIN...", help="Files or stock names.")]
ScenarioName = Annotated[str, typer.Option(help="A file or stock name.")]
Battles = Annotated[int, typer.Option(help="How many to play.")]
Variety = Annotated[
    str | None,
    typer.Option(
        metavar="SHARE",
        help="Each choice keeps this share of its written odds; 0 lifts that. [default: 1/3]",
    ),
]

_LIST_OPTIONS = ("--against", "--ship")
RUNS = Path("runs")


def spread_lists(arguments: list[str]) -> list[str]:
    """Let `--against a b` mean `--against a --against b`."""
    spread: list[str] = []
    option = None
    for argument in arguments:
        if argument.startswith("-"):
            option = argument if argument in _LIST_OPTIONS else None
        elif option and spread[-1] != option:
            spread.append(option)
        spread.append(argument)
    return spread


def variety_share(written: str | None) -> float:
    """What `--variety` says: 0.25, 25% or 1/4."""
    from npcraft.brains.layout import VARIETY

    if written is None:
        return VARIETY
    found = re.fullmatch(r"(\d*\.?\d+) *(?:(%)|/ *([1-9]\d*))?", written.strip())
    if not found or (share := float(found[1]) / (100 if found[2] else float(found[3] or 1))) > 1:
        raise InputError(f"--variety is a share from 0 to 1, such as 0.25 or 25%, not {written!r}")
    return share


def free_folder(brain: str, suffix: str = "") -> Path:
    stems = "_".join(Path(part).stem for part in brain.split("+"))
    name = re.sub(r"\W+", "_", stems) + suffix
    return next(path for n in itertools.count(1) if not (path := RUNS / f"{name}-{n}").exists())


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def answer(as_json: bool, data: dict[str, Any], text: str) -> None:
    print(json.dumps(data, default=str) if as_json else text)


@contextmanager
def progress(what: str) -> Iterator[Update]:
    """Yield `update(done, total, detail)`, which shows progress and the time left on stderr.

    A terminal gets a bar. A log gets a line now and then, and none from a quick job.
    """
    from npcraft.jit import on_compile

    with (
        on_compile(lambda: note("Compiling for this machine. This happens once.")),
        bar(what) if sys.stderr.isatty() else nullcontext(log_lines(what, note)) as update,
    ):
        yield update
