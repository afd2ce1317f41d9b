"""The command line. A command imports its work only when it runs, which keeps --help quick."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

import npcraft
from npcraft.cli import (
    battle,
    board,
    calibrate,
    check,
    evolve,
    export,
    extract,
    imitate,
    new,
    path,
    personalities,
    plan,
    record,
    reinforce,
    schema,
    show,
    studio,
    tournament,
    watch,
)
from npcraft.cli.common import note, spread_lists
from npcraft.errors import InputError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    evolve.evolve,
    battle.battle,
    calibrate.calibrate,
    personalities.personalities,
    tournament.tournament,
    record.record,
    imitate.imitate,
    reinforce.reinforce,
    export.export,
    plan.plan,
    new.new,
    check.check,
    show.show,
    schema.schema,
    extract.extract,
    watch.watch,
    studio.studio,
):
    app.command()(command)
app.command(context_settings={"ignore_unknown_options": True})(path.path)  # for -3,4
app.add_typer(board.app, name="board")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"npcraft {npcraft.__version__}")
        raise typer.Exit


@app.callback()
def _npcraft(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Readable game AI, tuned by simulation. Start with: npcraft evolve"""


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:  # the process is ours, and sweeping Numba's objects would cost 0.2 s
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(spread_lists(sys.argv[1:] if arguments is None else arguments), prog_name="npcraft")
    except InputError as error:
        note(f"error: {error}")
        sys.exit(2)
