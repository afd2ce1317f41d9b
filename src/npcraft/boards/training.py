"""`npcraft.boards.train`."""

import math
import time
from collections.abc import Callable
from pathlib import Path

from npcraft.boards.checking import check_game
from npcraft.boards.game import Game, GameLike, load_game
from npcraft.boards.learner import Checkpoint, Learner
from npcraft.boards.opponents import Mcts, RandomPlayer, match
from npcraft.boards.player import Player
from npcraft.boards.solver import every_position
from npcraft.boards.storage import LEARNERS, load_player
from npcraft.errors import InputError, real_number, unknown, whole_number
from npcraft.files import PathLike, refuse_existing, write_text
from npcraft.results.board_reports import MARK, board_report
from npcraft.seeds import run_seed
from npcraft.threads import deferred_interrupt, worker_count

DEFAULT_MINUTES = 9.5

_SMALL, _SMALL_IN_PYTHON = 400_000, 60_000  # positions, up to symmetry
_SLICE, _BETWEEN_SAVES = 0.3, 60  # seconds
_BRIEF = 200  # moves; a match against MCTS costs the square of a game's length


def train(
    game: GameLike,
    *,
    games: int | None = None,
    minutes: float | None = None,
    learner: str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    on_progress: Callable[[Learner, int], None] | None = None,
) -> Learner:
    """Self-play until there have been `games` in all, or for `minutes`, or until all is known.

    `out` gets the player, also after Ctrl-C; a report goes beside it. With `resume`, it goes on.
    """
    started, game = time.monotonic(), load_game(game)
    games = games if games is None else whole_number("games", games, 0, 2_000_000_000)
    if minutes is not None:
        seconds = 60 * real_number("minutes", minutes, 0)
    else:
        seconds = 60 * DEFAULT_MINUTES if games is None else math.inf
    workers = 1 if game.why_python else worker_count(workers)
    resuming = resume and out is not None and Path(out).exists()
    if resume and out is None:
        raise InputError("to resume, give the player's file as out")
    if out is not None:
        _refuse_foreign_files(Path(out), resuming, overwrite)
    is_brief = not game.file or check_game(game, games=30).longest <= _BRIEF
    player = _resumed(str(out), game, learner, seed) if resuming else _new(game, learner, seed)
    goal = games if games is not None else player.games + player.default_games
    goal = 2_000_000_000 if games is None and minutes is not None else goal
    saved, size, is_ours = started, player.batch, resuming or overwrite

    def keep() -> None:
        nonlocal is_ours, saved
        if out is not None:
            player.save(out, overwrite=is_ours)
            is_ours, saved = True, time.monotonic()

    yardsticks: dict[str, Player] = {"random moves": RandomPlayer(game)}
    if is_brief and not game.why_python:
        yardsticks["MCTS with 200 playouts"] = Mcts(game, 200)
    interrupted: list[bool] = []
    with deferred_interrupt(lambda: interrupted.append(True)):
        while (
            player.games < goal
            and not (player.stopped or interrupted)
            and time.monotonic() - started < seconds
        ):
            mark, before = _next_mark(player), time.monotonic()
            count = min(size, min(mark, goal) - player.games)
            player.practise(count, workers)
            size = max(
                player.batch,
                min(8 * size, int(count * _SLICE / (time.monotonic() - before + 1e-6))),
            )
            if player.games >= mark:
                _measure(player, yardsticks)
            if time.monotonic() - saved > _BETWEEN_SAVES:
                keep()
            if on_progress:
                on_progress(player, goal)
        _measure(player, yardsticks)
        keep()
        if out is not None:
            _refuse_foreign_files(Path(out), True, overwrite)
            page = board_report(game.name, player.name, player.knows, player.seed, player.history)
            write_text(report_path(out), page, overwrite=True)
    return player


def report_path(out: PathLike) -> Path:
    return Path(out).with_suffix(".html")


def _refuse_foreign_files(out: Path, resuming: bool, overwrite: bool) -> None:
    if not out.name or out.suffix.lower() == ".html":
        raise InputError("a player's file has a name such as player.npz", file=out)
    if out.is_file() and not (resuming or overwrite):
        raise InputError(
            "already exists; go on with --resume, or replace it with --force", file=out
        )
    refuse_existing(out, overwrite=True)
    report = report_path(out)
    is_ours = resuming and report.is_file() and MARK.encode() in report.read_bytes()
    refuse_existing(report, overwrite=overwrite or is_ours)


def _new(game: Game, learner: str | None, seed: int | None) -> Learner:
    if learner is None:
        is_small = every_position(game, _SMALL_IN_PYTHON if game.why_python else _SMALL)
        learner = "proofs" if is_small else "tuples"
    if learner.lower() not in LEARNERS:
        raise InputError(unknown("learner", learner, LEARNERS))
    return LEARNERS[learner.lower()](game, run_seed(seed))


def _resumed(out: str, game: Game, learner: str | None, seed: int | None) -> Learner:
    player = load_player(out, game)
    if (learner or player.name).lower() != player.name or seed not in (None, player.seed):
        cause = (
            f"this began with the learner {player.name} and the seed {player.seed}; leave them out"
        )
        raise InputError(cause, file=out)
    return player


def _next_mark(player: Learner) -> int:
    """Checkpoints come at each doubling."""
    return max(8, player.batch, 1 << player.games.bit_length())


def _measure(player: Learner, yardsticks: dict[str, Player]) -> None:
    if not player.history or player.history[-1].games != player.games:
        tallies = {
            name: match(player, each, 40, seconds=0, seed=player.games)
            for name, each in yardsticks.items()
        }
        results = {name: (t.wins, t.draws, t.losses) for name, t in tallies.items()}
        player.history.append(Checkpoint(player.games, player.known, results))
