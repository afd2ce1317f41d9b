"""`npcraft board`: train, play and check."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from npcraft.cli.common import Force, Json, Seed, Workers, answer, note, progress

if TYPE_CHECKING:
    from npcraft.boards import Game, Learner

GameName = Annotated[str, Argument(help="tictactoe, threewins, connect4, sogo, or your .py file.")]

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Board games that teach themselves."
)


@app.command()
def train(
    game: GameName,
    games: Annotated[int | None, Option(help="In all. [default: by the learner]")] = None,
    minutes: Annotated[
        float | None, Option(help="A time limit. [default: 9.5, unless --games is given]")
    ] = None,
    learner: Annotated[
        str | None,
        Option(metavar="proofs|counts|tuples", help="How it learns. [default: by the game's size]"),
    ] = None,
    out: Annotated[Path | None, Option(help="The player's file. [default: GAME.npz]")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the player in --out.")] = False,
    seed: Seed = None,
    workers: Workers = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Teach a player by self-play, and write it and a report."""
    from npcraft.boards.training import report_path

    rules, started = _opened(game), time.perf_counter()
    out = out or Path(f"{rules.name}.npz")
    options = {
        "games": games,
        "minutes": minutes,
        "learner": learner,
        "seed": seed,
        "workers": workers,
    }
    player = _trained(rules, out, resume=resume, overwrite=force, **options)
    results = player.history[-1].results
    data = {key: getattr(player, key) for key in ("games", "known", "seed", "stopped")}
    data |= {"game": rules.name, "learner": player.name, "compiled": not rules.why_python}
    data |= {
        "results": results,
        "file": out,
        "report": report_path(out),
        "seconds": time.perf_counter() - started,
    }
    lines = [
        f"After {player.games:,} games with the learner {player.name} and seed {player.seed}, "
        f"it knows {player.known:,} {player.knows}.",
        *([f"It stopped because {player.stopped}."] if player.stopped else []),
        *(
            f"  against {name}: {w} wins, {d} draws, {x} losses"
            for name, (w, d, x) in results.items()
        ),
        f"Player: {out}",
        f"Report: {report_path(out)}",
    ]
    answer(as_json, data, "\n".join(lines))


@app.command()
def play(
    game: GameName,
    player: Annotated[
        Path | None,
        Option(help="The computer's file. [default: GAME.npz, trained if it is missing]"),
    ] = None,
    level: Annotated[str, Option(metavar="easy|normal|hard", help="How well it plays.")] = "normal",
    name: Annotated[str, Option(help="Yours.")] = "You",
    friend: Annotated[str | None, Option(metavar="NAME", help="Play this person instead.")] = None,
    second: Annotated[bool, Option("--second", help="Let the other begin the first game.")] = False,
    seconds: Annotated[float, Option(help="That a hard player may think.")] = 1.0,
    learn: Annotated[
        bool | None,
        Option(help="Keep what it learns from you. [default: yes, but not in a --player]"),
    ] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Play in the terminal. Moves count from 1 here."""
    from npcraft.boards import LEVELS
    from npcraft.boards.keeping import kept_player
    from npcraft.cli.board_table import Seat, play_series
    from npcraft.errors import InputError, unknown

    if level.lower() not in LEVELS:
        raise InputError(unknown("level", level, LEVELS))
    rules, computer = _opened(game), None
    file = player or Path(f"{rules.name}.npz")
    if friend is None:
        if not file.exists():
            note(
                f"There is no {file} yet, so it learns first. "
                f"`board train --resume` teaches it more."
            )
        with progress("Learning") as update:
            computer = kept_player(
                rules, file, seed, lambda now, _: update(now.games, None, "games")
            )
    seats = [
        Seat(name),
        Seat(friend or f"Computer ({level.lower()})", computer, level.lower(), seconds),
    ]
    keep = file if (player is None if learn is None else learn) else None
    draws = play_series(rules, seats, int(second), keep, seed, note if as_json else print)
    if as_json:
        answer(
            True,
            {"names": [s.name for s in seats], "wins": [s.wins for s in seats], "draws": draws},
            "",
        )


@app.command()
def check(
    game: GameName,
    games: Annotated[int, Option(help="To play at random.")] = 200,
    solve: Annotated[bool, Option("--solve", help="Also count and solve a small game.")] = False,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Test a game's rules by random play."""
    from npcraft.boards import Solver, check_game, load_game

    rules = load_game(game)
    found = check_game(rules, games=games, seed=seed or 0)
    data = asdict(found) | {"ok": True, "compiled": not rules.why_python}
    lines = [
        f"{rules.name} is sound in {games:,} random games "
        f"of up to {found.longest} moves: the first "
        f"player won {found.wins[0]:,}, the second "
        f"{found.wins[1]:,}, and {found.draws:,} were drawn.",
        *(f"warning: {warning}" for warning in found.warnings),
    ]
    if solve:
        data["census"] = asdict(census := Solver(rules).census())
        lines += [
            f"It has {census.positions:,} positions, {census.up_to_symmetry:,} up to symmetry, and "
            + (f"{census.games:,} games." if census.games else "endless games."),
            ["It is a draw.", "The first player wins.", "The second player wins."][census.value],
        ]
    answer(as_json, data, "\n".join(lines))


def _opened(name: str) -> "Game":
    from npcraft.boards import load_game

    game = load_game(name)
    if game.why_python:
        note(f"{game.name} runs as Python, which is far slower. Numba says: {game.why_python}")
    return game


def _trained(game: "Game", out: Path, **options: Any) -> "Learner":
    from npcraft import boards

    def show(now: "Learner", goal: int) -> None:
        update(now.games, None if options.get("minutes") else goal, "games")

    try:
        with progress("Learning") as update:
            player = boards.train(game, out=out, on_progress=show, **options)
            update(player.games, player.games, "games")
    except KeyboardInterrupt:
        if out.exists():
            note(f"Stopped. To go on, give --resume --out {out}")
        raise typer.Exit(130) from None
    return player
