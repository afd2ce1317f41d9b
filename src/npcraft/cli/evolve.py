import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

import npcraft
from npcraft.cli import venue as at
from npcraft.cli.common import RUNS, Json, Seed, Workers, answer, free_folder, note, progress
from npcraft.errors import InputError


def evolve(
    brain: Annotated[
        str | None, typer.Argument(help="A file or stock name. [default: recruit, from random]")
    ] = None,
    against: at.Against = None,
    scenario: at.Scenario = None,
    game: at.Game = None,
    command: at.Command = None,
    method: Annotated[
        str | None, Option(metavar="cma|ga|random|es", help="[default: cma; es for a network]")
    ] = None,
    battles: Annotated[
        int | None, Option(help="The budget. [default: 50000; your game 2000]")
    ] = None,
    test_battles: Annotated[
        int | None, Option(help="At the end, for each opponent. [default: 4000; your game a fifth]")
    ] = None,
    from_random: Annotated[
        bool, Option("--from-random", help="Ignore the written odds and tunable values.")
    ] = False,
    out: Annotated[Path | None, Option(help="The run's folder. [default: runs/NAME-N]")] = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on with the run in --out, or the latest in runs/.")
    ] = False,
    population: Annotated[int | None, Option(help="[default: 12 for cma, else 40]")] = None,
    battles_each: Annotated[
        int | None, Option(help="For a candidate. [default: cma 2 and up, ga 1, random 8]")
    ] = None,
    selection: Annotated[
        str | None, Option(metavar="tournament|roulette", help="ga. [default: tournament]")
    ] = None,
    tournament: Annotated[int | None, Option(help="ga: its size. [default: 5]")] = None,
    elite: Annotated[float | None, Option(help="ga: share copied on. [default: 0.1]")] = None,
    crossover: Annotated[float | None, Option(help="ga: chance a child. [default: 1]")] = None,
    mutation: Annotated[float | None, Option(help="ga: chance a gene. [default: 0.005]")] = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: at.Scheduler = None,
    timeout: at.Timeout = None,
    ship: at.Ship = None,
    as_json: Json = False,
) -> None:
    """Tune a brain by playing it, and write a report."""
    options: dict[str, Any] = {
        "population": population,
        "battles_each": battles_each,
        "selection": selection,
        "tournament": tournament,
        "elite": elite,
        "crossover": crossover,
        "mutation": mutation,
    }
    run_and_report(
        npcraft.evolve,
        brain,
        (game, command),
        out,
        resume=resume,
        as_json=as_json,
        against=against or None,
        scenario=scenario,
        method=method,
        battles=battles,
        test_battles=test_battles,
        from_random=from_random or None,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        timeout=timeout,
        ship=ship,
        **{name: value for name, value in options.items() if value is not None},
    )


def run_and_report(
    train: Callable[..., "npcraft.Evolution"],
    brain: str | None,
    game: tuple[str | None, str | None],
    out: Path | None,
    *,
    resume: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """`game` is what --game and --command were given."""
    unnamed = "recruit" if train.__name__ == "evolve" else "network"
    folder = out or (_latest_run() if resume else free_folder(brain or unnamed))
    try:
        with progress("Evolving") as update:
            result = train(
                brain,
                at.play(*game),
                out=folder,
                resume=resume,
                on_progress=lambda now: update(
                    now.battles, now.budget, f"score {now.mean_score:+.3g}"
                ),
                **settings,
            )
            update(result.battles, result.battles, "battles")
    except KeyboardInterrupt:
        if folder.is_dir():
            again = {"--out": folder, "--game": game[0], "--command": game[1]}
            words = [str(word) for pair in again.items() if pair[1] for word in pair]
            note(f"Stopped. Go on with: npcraft {train.__name__} --resume {shlex.join(words)}")
        raise typer.Exit(130) from None
    _report(result, folder, as_json)


def _report(result: "npcraft.Evolution", folder: Path, as_json: bool) -> None:
    files = {"best": folder / "best.yaml", "report": folder / "report.html"}
    data = {
        **result.tally.as_dict(),
        "battles": result.battles,
        "test_battles": result.tally.battles,
        "generations": result.generations,
        "start_win_rate": result.start_tally.win_rate,
        "against": [{"brain": name, **tally.as_dict()} for name, tally in result.by_opponent],
        "seed": result.seed,
        "out": folder,
        **files,
    }
    lines = [
        f"Trained for {result.battles:,} battles with seed {result.seed}. "
        f"Win rate in {result.tally.battles:,} fresh ones:",
        f"  before  {result.start_tally}",
        f"  after   {result.tally}",
        *(
            f"    against {name}: {t}"
            for name, t in result.by_opponent
            if len(result.by_opponent) > 1
        ),
        f"Brain:  {files['best']}",
        f"Report: {files['report']}",
    ]
    answer(as_json, data, "\n".join(lines))


def _latest_run() -> Path:
    stores = list(RUNS.glob("*/run.sqlite"))
    if not stores:
        raise InputError("holds no run to resume; give the run's folder with --out", file=RUNS)
    return max(stores, key=lambda store: store.stat().st_mtime).parent
