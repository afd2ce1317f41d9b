from pathlib import Path
from typing import Annotated

from typer import Option

import npcraft
from npcraft.cli import venue as at
from npcraft.cli.common import BrainName, Force, Json, Seed, Workers, answer, free_folder, progress


def calibrate(
    brain: BrainName,
    levels: Annotated[
        str, Option(help="How often each level is to win.")
    ] = "easy=0.2,normal=0.5,hard=0.8",
    against: at.Against = None,
    scenario: at.Scenario = None,
    game: at.Game = None,
    command: at.Command = None,
    battles: Annotated[
        int | None, Option(help="A cap on all work. [default: 50000 a level; your game 12000]")
    ] = None,
    reaction_time: at.ReactionTime = 1.5,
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
    folder = out or free_folder(brain, "-levels")
    with progress("Calibrating") as update:
        result = npcraft.calibrate(
            brain,
            at.play(game, command),
            levels=levels,
            against=against or None,
            scenario=scenario,
            battles=battles,
            reaction_time=reaction_time,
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
    lines, found = [f"Played {result.battles:,} battles with seed {result.seed}."], {}
    for name, level in result.levels.items():
        file = folder / f"{name}.yaml"
        found[name] = {"target": level.target, "status": level.status, "file": file}
        found[name] |= level.tally.as_dict()
        lines.append(f"  {file}: target {level.target:.0%}, wins {level.tally}: {level.status}")
    if result.reachable:
        lines.append("Within reach are win rates from {:.1%} to {:.1%}.".format(*result.reachable))
    if any(level.status == "unsure" for level in result.levels.values()):
        lines.append("More --battles would narrow the intervals.")
    report = folder / "report.html"
    data: dict[str, object] = {
        "levels": found,
        "reachable": result.reachable,
        "battles": result.battles,
    }
    data |= {"seed": result.seed, "report": report}
    answer(as_json, data, "\n".join([*lines, f"Report: {report}"]))
