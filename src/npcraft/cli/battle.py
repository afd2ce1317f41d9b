from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import npcraft
from npcraft.cli.common import Battles, Force, Json, ScenarioName, Seed, Workers, answer, progress


def battle(
    brains: Annotated[
        list[str], Argument(metavar="A B", help="Two files or stock names, or one for each team.")
    ],
    scenario: ScenarioName = "skirmish",
    battles: Battles = 1_000,
    csv: Annotated[Path | None, Option(help="Write a row for each team and battle.")] = None,
    replay: Annotated[Path | None, Option(help="Write the first battle: .json or .html.")] = None,
    report: Annotated[Path | None, Option(help="Chart what profiles learn in it: .html.")] = None,
    seed: Seed = None,
    workers: Workers = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Measure how often brain A beats brain B."""
    with progress("Playing") as update:
        match = npcraft.battle(
            *brains,
            scenario=scenario,
            battles=battles,
            seed=seed,
            workers=workers,
            csv=csv,
            replay=replay,
            report=report,
            overwrite=force,
            on_progress=lambda done: update(done, battles, "battles"),
        )
    extras = ("battles", "agent_steps", "seconds", "seed", "brains", "scenario")
    first, *others = match.brains
    against = ", ".join(dict.fromkeys(others))
    text = (
        f"{first} against {against} in {match.scenario}, seed {match.seed}\n"
        f"  {match.wins:,} wins, {match.draws:,} draws, {match.losses:,} losses\n"
        f"  win rate {match}\n"
        f"  {match.battles / match.seconds:,.0f} battles/s, "
        f"{match.agent_steps / match.seconds / 1e6:.1f}M agent-steps/s"
    )
    answer(as_json, match.as_dict() | {name: getattr(match, name) for name in extras}, text)
