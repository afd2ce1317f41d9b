from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import npcraft
from npcraft.cli import venue as at
from npcraft.cli.common import (
    Force,
    Json,
    Seed,
    Variety,
    Workers,
    answer,
    free_folder,
    progress,
    variety_share,
)


def calibrate(
    brains: Annotated[
        list[str],
        Argument(
            metavar="BRAIN...",
            help="A file or stock name. In your own game, several that share one score.",
        ),
    ],
    levels: Annotated[
        str, Option(help="How often each level is to win.")
    ] = "easy=0.2,normal=0.5,hard=0.8",
    against: at.Against = None,
    scenario: at.Scenario = None,
    game: at.Game = None,
    command: at.Command = None,
    battles: Annotated[
        int | None,
        Option(help="A cap on all work. [default: 50000 a level; your game 2000 for 3]"),
    ] = None,
    reaction_time: at.ReactionTime = 1.5,
    variety: Variety = None,
    out: Annotated[
        Path | None, Option(help="The folder to write to. [default: runs/NAME-levels-N]")
    ] = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: at.Scheduler = None,
    timeout: at.Timeout = None,
    ship: at.Ship = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Make difficulty levels that win at set rates."""
    from npcraft.api.balancing import version_path

    folder = out or free_folder("+".join(brains), "-levels")
    with progress("Calibrating") as update:
        result = npcraft.calibrate(
            brains,
            at.play(game, command),
            levels=levels,
            against=against or None,
            scenario=scenario,
            battles=battles,
            reaction_time=reaction_time,
            variety=variety_share(variety),
            seed=seed,
            out=folder,
            overwrite=force,
            workers=workers,
            scheduler=scheduler,
            timeout=timeout,
            ship=ship,
            on_progress=lambda done, cap: update(done, cap, "battles"),
        )
        update(result.battles, result.battles, "battles")
    lines = [f"Played {result.battles:,} battles with seed {result.seed}."]
    found: dict[str, dict[str, object]] = {}
    for name, level in result.levels.items():
        file = version_path(folder, name, level.brain)
        found[name] = {"target": level.target, "status": level.status, "file": file}
        found[name] |= {"within": level.within, "shares": level.shares, "unkept": level.unkept}
        found[name] |= level.tally.as_dict()
        lines.append(f"  {file}: target {level.target:.0%}, wins {level.tally}: {level.verdict}")
    report = folder / "report.html"
    data: dict[str, object] = {
        "levels": found,
        "reachable": result.reachable,
        "numbers_matter": result.numbers_matter,
        "battles": result.battles,
    }
    data |= {"seed": result.seed, "report": report}
    answer(as_json, data, "\n".join([*lines, *result.notes, f"Report: {report}"]))
