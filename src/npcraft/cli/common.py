"""Options and output that the commands share."""

import itertools
import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that exist.")]
Seed = Annotated[int | None, typer.Option(help="Repeat a result. [default: a new one]")]
Workers = Annotated[int | None, typer.Option(help="How many work at once. [default: one a core]")]
BrainName = Annotated[str, typer.Argument(help="A file or stock name.")]
BrainNames = Annotated[list[str], typer.Argument(metavar="BRAIN...", help="Files or stock names.")]
ScenarioName = Annotated[str, typer.Option(help="A file or stock name.")]
Battles = Annotated[int, typer.Option(help="How many to play.")]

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


def free_folder(brain: str, suffix: str = "") -> Path:
    name = re.sub(r"\W+", "_", Path(brain).stem) + suffix
    return next(path for n in itertools.count(1) if not (path := RUNS / f"{name}-{n}").exists())


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def answer(as_json: bool, data: dict[str, Any], text: str) -> None:
    print(json.dumps(data, default=str) if as_json else text)


@contextmanager
def progress(what: str) -> Iterator[Callable[[int, int | None, str], None]]:
    """Yield `update(done, total, detail)`, which draws a bar on stderr."""
    from rich import progress as bars
    from rich.console import Console

    from npcraft.jit import on_compile

    console = Console(stderr=True)
    columns = (
        bars.TextColumn(what),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
    )
    display = bars.Progress(*columns, console=console, refresh_per_second=5, redirect_stdout=False)
    task = display.add_task("", total=None)

    def update(done: int, total: int | None, detail: str) -> None:
        display.update(task, completed=done, total=total, description=detail)
        display.start()

    try:
        with on_compile(lambda: note("Compiling for this machine. This happens once.")):
            yield update
    finally:
        if display.live.is_started:
            display.stop()
