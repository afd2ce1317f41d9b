from pathlib import Path
from typing import Annotated

from typer import Option

import npcraft
from npcraft.cli import venue as at
from npcraft.cli.common import (
    BrainName,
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


def personalities(
    brain: BrainName,
    count: Annotated[int, Option(help="How many to find.")] = 4,
    win_rate: Annotated[float | None, Option(help="From 0 to 1. [default: the brain's]")] = None,
    against: at.Against = None,
    scenario: at.Scenario = None,
    game: at.Game = None,
    command: at.Command = None,
    battles: Annotated[
        int | None, Option(help="A cap on all work. [default: 80000 each; your game 10000]")
    ] = None,
    reaction_time: at.ReactionTime = 1.5,
    variety: Variety = None,
    out: Annotated[
        Path | None, Option(help="The folder to write to. [default: runs/NAME-personalities-N]")
    ] = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: at.Scheduler = None,
    timeout: at.Timeout = None,
    ship: at.Ship = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Find equally strong brains that play differently."""
    folder = out or free_folder(brain, "-personalities")
    with progress("Searching") as update:
        result = npcraft.personalities(
            brain,
            at.play(game, command),
            count=count,
            win_rate=win_rate,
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
    lines = [
        f"Played {result.battles:,} battles with seed {result.seed}. Target: {result.target:.1%}."
    ]
    found = []
    for each in result.found:
        file = folder / f"{each.name}.yaml"
        found.append(
            {"file": file, "reached": each.reached, "shares": each.shares, "unkept": each.unkept}
            | each.tally.as_dict()
        )
        lines.append(f"  {file}: wins {each.tally}{'' if each.reached else ', OFF TARGET'}")
        lines.append("    " + ", ".join(f"{name} {s:.0%}" for name, s in each.shares.items()))
        lines += [f"    {text}" for text in each.unkept]
    report = folder / "report.html"
    data = {name: getattr(result, name) for name in ("target", "difference", "battles", "seed")}
    data |= {"personalities": found, "report": report}
    answer(as_json, data, "\n".join([*lines, f"Report: {report}"]))
