"""What `evolve` and `reinforce` share."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import npcraft
from npcraft.cli import venue as at
from npcraft.cli.common import RUNS, answer, free_folder, note, progress
from npcraft.errors import InputError

Folder = Annotated[Path | None, typer.Option(help="The run's folder. [default: runs/NAME-N]")]
Resume = Annotated[
    bool, typer.Option("--resume", help="Go on with the run in --out, or the latest in runs/.")
]
TestBattles = Annotated[
    int | None,
    typer.Option(
        help="At the end, for each opponent. [default: 4000; a league 1000; your game a fifth]"
    ),
]


def run_and_report(
    train: Callable[..., "npcraft.Evolution"],
    brains: list[str],
    game: tuple[str | None, str | None],
    out: Path | None,
    *,
    resume: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """`game` is what --game and --command were given."""
    unnamed = "recruit" if train.__name__ == "evolve" else "network"
    folder = out or (_latest_run() if resume else free_folder("+".join(brains) or unnamed))
    try:
        with progress("Evolving") as update:
            result = train(
                brains if len(brains) > 1 else next(iter(brains), None),
                at.play(*game),
                out=folder,
                resume=resume,
                on_battles=lambda done, total: update(done, total, "battles"),
                **{name: value for name, value in settings.items() if value is not None},
            )
    except KeyboardInterrupt:
        if folder.is_dir():
            again = {"--out": folder, "--game": game[0], "--command": game[1]}
            words = [str(word) for pair in again.items() if pair[1] for word in pair]
            note(f"Stopped. Go on with: npcraft {train.__name__} --resume {shlex.join(words)}")
        raise typer.Exit(130) from None
    _report(result, folder, as_json)


def _report(result: "npcraft.Evolution", folder: Path, as_json: bool) -> None:
    from npcraft.training.outputs import REPORT, best_path

    files = {"best": best_path(folder, result.best), "report": folder / REPORT}
    worst_first = sorted(result.by_opponent, key=lambda each: each[1].win_rate)
    data = {
        **result.tally.as_dict(),
        "battles": result.battles,
        "test_battles": result.tally.battles,
        "generations": result.generations,
        "start_win_rate": result.start_tally.win_rate,
        "against": [{"brain": name, **tally.as_dict()} for name, tally in result.by_opponent],
        "kept_start": result.kept_start,
        "variety_cost": result.variety_cost,
        "shares": result.shares,
        "start_shares": result.start_shares,
        "mattered": [change.name for change in result.changes if change.mattered],
        "unkept": result.unkept,
        "seed": result.seed,
        "out": folder,
        **files,
    }
    lines = [
        f"Trained for {result.battles:,} battles with seed {result.seed}. "
        f"Win rate in {result.tally.battles:,} fresh ones:",
        f"  before  {result.start_tally}",
        f"  after   {result.tally}",
        *(f"    against {name}: {t}" for name, t in worst_first if len(worst_first) > 1),
        *result.notes,
        f"Brain:  {files['best']}",
        f"Report: {files['report']}",
    ]
    answer(as_json, data, "\n".join(lines))


def _latest_run() -> Path:
    stores = list(RUNS.glob("*/run.sqlite"))
    if not stores:
        raise InputError("holds no run to resume; give the run's folder with --out", file=RUNS)
    return max(stores, key=lambda store: store.stat().st_mtime).parent
