from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import npcraft
from npcraft.cli import venue as at
from npcraft.cli.common import Battles, Force, Json, Seed, Workers, answer, progress


def battle(
    brains: Annotated[
        list[str],
        Argument(
            metavar="A B",
            help="Two files or stock names, or one for each team. In your own game, B is optional.",
        ),
    ],
    scenario: at.Scenario = None,
    game: at.Game = None,
    command: at.Command = None,
    battles: Battles = 1_000,
    csv: Annotated[Path | None, Option(help="Write a row for each team and battle.")] = None,
    replay: Annotated[Path | None, Option(help="Write the first battle: .json or .html.")] = None,
    report: Annotated[Path | None, Option(help="Chart what profiles learn in it: .html.")] = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: at.OwnScheduler = None,
    timeout: at.Timeout = None,
    ship: at.Ship = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Measure how often brain A beats brain B, or wins your own game."""
    with progress("Playing") as update:
        match = npcraft.battle(
            *brains,
            play=at.play(game, command),
            scenario=scenario,
            battles=battles,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            timeout=timeout,
            ship=ship,
            csv=csv,
            replay=replay,
            report=report,
            overwrite=force,
            on_progress=lambda done: update(done, battles, "battles"),
        )
    extras = ("battles", "agent_steps", "seconds", "seed", "brains", "scenario")
    data = match.as_dict() | {name: getattr(match, name) for name in extras}
    answer(as_json, data, _text(match))


def _text(match: "npcraft.Match") -> str:
    first, *others = match.brains
    against = f" against {', '.join(dict.fromkeys(others))}" if others else ""
    lines = [
        f"{first}{against} in {match.scenario}, seed {match.seed}",
        f"{match.wins:,} wins, {match.draws:,} draws, {match.losses:,} losses",
        f"win rate {match}",
    ]
    if match.agent_steps is None:
        lines.append(f"mean score {match.mean_score:+.4g}")
        if match.shares:
            lines.append("share of its time in each behaviour:")
            lines += [f"{share:>8.1%}  {name}" for name, share in match.shares.items()]
    else:
        lines.append(
            f"{match.battles / match.seconds:,.0f} battles/s, "
            f"{match.agent_steps / match.seconds / 1e6:.1f}M agent-steps/s"
        )
    return "\n  ".join(lines)
