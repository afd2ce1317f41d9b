"""How soon players of board games learn, and how well they then play."""

import csv
import functools
import sys
import tempfile
import time
import timeit
from collections import Counter
from pathlib import Path

from common import DATA, NPCRAFT, ROOT, run, show

from npcraft import boards


def main() -> None:
    game = boards.load_game("connect4")
    peer = run(sys.executable, ROOT / "benchmarks/pgx_playouts.py", cores=1).answer
    rate = 500_000 / min(timeit.repeat(lambda: game.random_games(500_000), number=1, repeat=4))
    figure = f"{rate:,.0f} a second, {rate / peer:.1f}× pgx's {peer:,.0f}"
    show("random games of Connect Four", figure, "10×", rate >= 10 * peer)
    with tempfile.TemporaryDirectory() as name:
        _small(Path(name))
        _connect_four(Path(name))
        _sogo(Path(name))


def _trained(game: str, folder: Path, *options: object):
    done = run(
        *NPCRAFT,
        "board",
        "train",
        game,
        "--seed",
        7,
        "--out",
        folder / f"{game}.npz",
        "--json",
        *options,
        cores=2,
    )
    figure = f"{done.answer['games']:,} games in {done.seconds:.1f} s, {done.megabytes:.0f} MB"
    show(
        f"board train {game}, whole command",
        figure,
        "10 min, 1 GB",
        done.seconds < 600 and done.megabytes < 1000,
    )
    return boards.load_player(done.answer["file"])


def _slips(player: boards.Player) -> int:
    """The positions, of all there are, in which a move that it might make gives value away."""
    solver, seen, waiting, slips = boards.Solver(player.game), set(), [player.game.position()], 0
    while waiting:
        position = waiting.pop()
        if not position.over and position.state.tobytes() not in seen:
            seen.add(position.state.tobytes())
            truth = solver.opinions(position)
            slips += truth[player.move(position, seconds=0)] < max(truth.values())
            waiting += map(position.after, position.legal)
    return slips


def _small(folder: Path) -> None:
    for name, most in (("tictactoe", 500), ("threewins", 50_000)):
        boards.train(name)
        started, games = time.perf_counter(), [boards.train(name, seed=n).games for n in range(10)]
        seconds, slips = (time.perf_counter() - started) / 10, _slips(_trained(name, folder))
        figure = f"{min(games):,} to {max(games):,} games, {seconds:.2f} s, {slips} slips"
        show(
            f"{name}, 10 seeds",
            figure,
            f"{most:,} games, 2 s",
            max(games) <= most and seconds < 2 and not slips,
        )
    slips = _slips(boards.train("tictactoe", learner="counts", games=20_000, seed=1))
    show("tictactoe with counts, 20,000 games", f"{slips} slips")


def _connect_four(folder: Path) -> None:
    player = _trained("connect4", folder)
    blank = boards.train("connect4", games=0, seed=7)
    for path in DATA.glob("connect4/best_moves.csv"):
        rows = list(csv.DictReader(path.read_text().splitlines()))
        for name, who, seconds in (
            ("trained", player, 0.1),
            ("untrained", blank, 0.1),
            ("no search", player, 0),
        ):
            wrong, slowest = Counter(dict.fromkeys((row["set"] for row in rows), 0)), 0.0
            for row in rows:
                started = time.perf_counter()
                move = who.move([int(c) - 1 for c in row["moves"]], seconds=seconds, seed=1)
                slowest = max(slowest, time.perf_counter() - started)
                wrong[row["set"]] += str(move + 1) not in row["best_columns"]
            figure, judged = (
                f"{wrong.total()} {dict(wrong)}, slowest {slowest:.3f} s",
                name == "trained",
            )
            show(
                f"mistakes in 1,200, {name}",
                figure,
                "25" * judged,
                wrong.total() <= 25 or not judged,
            )
    for levels in (("normal", "easy"), ("hard", "normal")):
        show(
            " against ".join(levels),
            str(boards.match(player, player, 60, levels=levels, seconds=0.02, seed=1)),
        )
    show(
        "easy against random moves",
        str(boards.match(player, boards.RandomPlayer("connect4"), levels=("easy", "hard"), seed=1)),
    )


def _sogo(folder: Path) -> None:
    play = functools.partial(boards.match, _trained("sogo", folder), boards.Mcts("sogo"), seed=1)
    tally = play(100, seconds=0.1)
    show("sogo against MCTS, 0.1 s each", str(tally), "90%", tally.win_rate >= 0.9)
