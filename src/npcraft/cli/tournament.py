from pathlib import Path
from typing import Annotated

from typer import Option

import npcraft
from npcraft.cli import venue as at
from npcraft.cli.common import (
    BrainNames,
    Force,
    Json,
    Seed,
    Workers,
    answer,
    free_folder,
    progress,
)


def tournament(
    brains: BrainNames,
    scenario: at.Scenario = None,
    game: at.Game = None,
    command: at.Command = None,
    pairs: Annotated[
        bool | None,
        Option(
            "--pairs/--alone",
            help="In your game: meet, or play the same seeds. [default: pairs if it has opponents]",
            show_default=False,
        ),
    ] = None,
    against: Annotated[
        list[str] | None,
        Option(metavar="BRAIN...", help="In your game: opponents for all, in place of each other."),
    ] = None,
    battles: Annotated[int, Option(help="For each pair, or each brain that plays alone.")] = 1_000,
    out: Annotated[
        Path | None, Option(help="A folder, or an .html file. [default: runs/tournament-N]")
    ] = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: at.OwnScheduler = None,
    timeout: at.Timeout = None,
    ship: at.Ship = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Play every brain against every other, and rate them."""
    from npcraft.results.ratings import how_played, verdicts

    report = out or free_folder("tournament")
    report = report if report.suffix.lower() == ".html" else report / "report.html"
    with progress("Playing") as update:
        result = npcraft.tournament(
            *brains,
            play=at.play(game, command),
            scenario=scenario,
            pairs=pairs,
            against=against or None,
            battles=battles,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            timeout=timeout,
            ship=ship,
            out=report,
            overwrite=force,
            on_progress=lambda done, total: update(done, total, "battles"),
        )
    wide, rows = (
        max(map(len, result.names)),
        zip(result.names, result.ratings, result.intervals, result.table, strict=True),
    )
    lines = [
        f"{result.scenario}, seed {result.seed}",
        f"{'':<{wide + 3}}rating  95% interval   wins against",
    ]
    lines.append(
        " " * (wide + 23) + "".join(f"{place:>7}" for place in range(1, len(result.names) + 1))
    )
    for place, (name, rating, (low, high), row) in enumerate(rows, 1):
        rates = "".join(f"{tally.win_rate:>7.1%}" if tally else " " * 7 for tally in row)
        lines.append(
            f"{place:>2} {name:<{wide}}{rating:>+6.0f} {low:>+5.0f} to {high:<+4.0f}{rates}"
        )
    if result.alone:
        lines.append(f"{how_played(result)} In the game:")
        lines += [
            f"   {name:<{wide}}  mean score {tally.mean_score:+.4g}, win rate {tally}"
            for name, tally in zip(result.names, result.alone, strict=True)
        ]
    data = {
        name: getattr(result, name)
        for name in ("names", "ratings", "intervals", "too_close", "seed")
    }
    data |= {
        "table": [[tally and tally.as_dict() for tally in row] for row in result.table],
        "report": report,
    }
    answer(as_json, data, "\n".join([*lines, *verdicts(result), f"Report: {report}"]))
