import time
from pathlib import Path
from typing import Annotated

from typer import Option

import npcraft
from npcraft.cli import venue as at
from npcraft.cli.common import (
    Battles,
    BrainName,
    Force,
    Json,
    Seed,
    Workers,
    answer,
    progress,
)


def record(
    brain: BrainName,
    out: Annotated[Path, Option(help="A .parquet or .csv file.")],
    against: Annotated[
        str | None, Option(help="Its opponent. [default: itself; in the arena both are recorded]")
    ] = None,
    scenario: Annotated[str | None, Option(help="A file or stock name. [default: warband]")] = None,
    game: at.Game = None,
    command: at.Command = None,
    role: Annotated[str | None, Option(help="Which brain of a cast to record.")] = None,
    battles: Battles = 200,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: at.OwnScheduler = None,
    timeout: at.Timeout = None,
    ship: at.Ship = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a brain's decisions, with their facts, as a data set."""
    from npcraft.seeds import run_seed

    seed, write, started = run_seed(seed), npcraft.record, time.perf_counter()
    with progress("Recording") as update:
        rows = write(
            brain,
            out,
            role=role,
            against=against,
            play=at.play(game, command),
            scenario=scenario,
            battles=battles,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            timeout=timeout,
            ship=ship,
            overwrite=force,
            on_progress=lambda done: update(done, battles, "battles"),
        )
    data = {
        "file": out,
        "rows": rows,
        "battles": battles,
        "seed": seed,
        "seconds": time.perf_counter() - started,
    }
    answer(as_json, data, f"Wrote {rows:,} rows from {battles:,} battles to {out}, seed {seed}.")
