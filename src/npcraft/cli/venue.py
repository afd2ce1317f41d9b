"""The options that say where battles are played."""

import os
import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from npcraft.errors import InputError

Against = Annotated[
    list[str] | None, Option(metavar="BRAIN...", help="Opponents. [default: in the arena, veteran]")
]
Scenario = Annotated[str | None, Option(help="A file or stock name. [default: skirmish]")]
Game = Annotated[
    str | None, Option(metavar="FILE.py:FUNC", help="Your own game: play(brain, seed) -> score.")
]
Command = Annotated[str | None, Option(help="Your own game, as a program that speaks JSON lines.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")]
OwnScheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play your own game on this Dask cluster.")
]
Timeout = Annotated[float | None, Option(help="Seconds for a battle of your game. [default: 60]")]
Ship = Annotated[
    list[Path] | None, Option(metavar="PATH...", help="More of your game's files, for a cluster.")
]
ReactionTime = Annotated[float, Option(help="The most seconds that may be added; 0 for none.")]


def play(game: str | None, command: str | None) -> str | list[str] | None:
    if command is None:
        return game
    if game is not None:
        raise InputError("give --game or --command, not both")
    try:
        return shlex.split(command, posix=os.name != "nt")
    except ValueError as error:
        raise InputError(f"cannot read --command: {error}") from None
