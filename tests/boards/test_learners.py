import csv
import io
import json
import random
import signal
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from npcraft import InputError
from npcraft.boards import Mcts, RandomPlayer, load_player, match, train


@pytest.mark.parametrize(
    ("name", "games"), [("tictactoe", 500), ("threewins", 50_000), ("boxes", 1_000)]
)
def test_the_default_learner_keeps_the_value_wherever_it_is_led(name, games, game_called, minimax):
    player = train(game_called(name), games=games, seed=1)
    assert (player.name, player.stopped) == ("proofs", "it knows the whole game")
    for seat in (1, 2):
        waiting, seen = [player.game.position()], set()
        while waiting:
            position = waiting.pop()
            if position.over or position.state.tobytes() in seen:
                continue
            seen.add(position.state.tobytes())
            if position.player == seat:
                waiting.append(position.after(player.move(position, seconds=0, seed=len(seen))))
                assert minimax(waiting[-1]) == minimax(position)
            else:
                waiting += map(position.after, position.legal)


def test_counts_learns_from_a_person_also_in_the_mirror():
    player = train("tictactoe", learner="counts", games=0)
    assert len({player.move([0, 4, 1], seed=seed) for seed in range(80)}) == 6
    for blunder in (3, 5, 6, 7, 8):
        player.learn_from([0, 4, 1, blunder, 2])
    assert {player.move([0, 4, 1], seed=seed) for seed in range(20)} == {2}
    assert {player.move([8, 4, 5], seed=seed) for seed in range(20)} == {2}
    assert {player.move([0, 4, 3], seed=seed) for seed in range(20)} == {6}
    with pytest.raises(InputError, match="finished"):
        player.learn_from([0, 4])


def test_a_result_is_credited_to_whoever_really_moved(game_called):
    game, rng, twice = game_called("boxes"), random.Random(3), False
    positions = [game.position()]
    while not positions[-1].over:
        positions.append(positions[-1].after(rng.choice(positions[-1].legal)))
    player, end = train(game, learner="counts", games=0), positions[-1]
    player.learn_from(end.moves)
    assert end.winner
    for position, move in zip(positions, end.moves, strict=False):
        assert player.opinions(position)[move] == (1 if position.player == end.winner else -1)
        twice |= position.after(move).player == position.player
    assert twice


def test_counts_gets_stronger_by_self_play():
    player = train("tictactoe", learner="counts", games=5_000, seed=1)
    tally = match(player, RandomPlayer("tictactoe"), 200, seed=1)
    assert tally.losses < 10
    assert tally.wins > 100


@pytest.fixture(scope="module")
def network():
    return train("connect4", games=20_480, seed=1)


def test_a_network_teaches_itself_connect_four(network):
    first, last = (network.history[n].results["MCTS with 200 playouts"][0] for n in (0, -1))
    assert network.name == "tuples"
    assert first + 10 < last
    assert match(network, Mcts("connect4", 300), 10, seconds=0.1, seed=1).wins >= 8
    worths = network.opinions([3, 3, 2, 2])
    assert [move for move, worth in worths.items() if worth == 1] == [1, 4]


def test_its_search_proves_published_endgames(network, data):
    for line in (data("connect4") / "Test_L3_R1").read_text().splitlines()[:150]:
        moves, score = line.split()
        position = network.game.position([int(column) - 1 for column in moves])
        if len(position.legal) > 1:
            worths = network.opinions(position, seconds=5)
            assert worths[network.move(position, seconds=2)] == np.sign(int(score))
    with (data("connect4") / "best_moves.csv").open() as file:
        for row in csv.DictReader(file):
            legal = network.game.position([int(column) - 1 for column in row["moves"]]).legal
            assert {int(column) - 1 for column in row["best_columns"]} <= set(legal)


def test_a_network_learns_a_game_with_double_moves(game_called):
    player = train(game_called("boxes"), learner="tuples", games=8_192, seed=1)
    assert match(player, RandomPlayer(player.game), 100, seconds=0, seed=1).losses <= 3
    assert max(player.opinions(seconds=2).values()) == 1


def test_levels_differ_and_an_easy_player_errs_as_a_person_would(network):
    ladder = [
        (network, "hard"),
        (network, "normal"),
        (network, "easy"),
        (RandomPlayer("connect4"), "hard"),
    ]
    for (upper, high), (lower, low) in pairwise(ladder):
        assert match(upper, lower, 24, levels=(high, low), seconds=0.01, seed=1).win_rate > 0.65
    assert {network.move([0, 1, 0, 1, 0, 1], level="easy", seed=n) for n in range(30)} == {0}
    replies = Counter(network.move([0, 3, 0, 3, 0], level="easy", seed=n) for n in range(100))
    assert 55 < replies[0] < 97


@pytest.mark.parametrize(
    ("game", "learner", "games"),
    [("threewins", "counts", 3_000), ("threewins", "proofs", 3_000), ("sogo", "tuples", 1_024)],
)
def test_ctrl_c_keeps_the_player_and_a_resume_ends_as_an_unbroken_run(
    game, learner, games, tmp_path
):
    def interrupt(player, _):
        if player.games >= 512:
            signal.raise_signal(signal.SIGINT)

    options = {"learner": learner, "games": games, "seed": 1}
    train(game, **options, out=tmp_path / "whole.npz", workers=1)
    with pytest.raises(KeyboardInterrupt):
        train(game, **options, out=tmp_path / "parts.npz", on_progress=interrupt, workers=3)
    assert 512 <= load_player(tmp_path / "parts.npz").games < games
    train(game, games=games, out=tmp_path / "parts.npz", resume=True, workers=2)
    with np.load(tmp_path / "whole.npz") as whole, np.load(tmp_path / "parts.npz") as parts:
        assert all(np.array_equal(whole[name], parts[name]) for name in whole if name != "about")


def test_files_of_other_games_and_damaged_ones_are_refused(nim, tmp_path):
    path = train("tictactoe").save(tmp_path / "a.npz")
    with pytest.raises(InputError, match="learnt tictactoe, and not connect4"):
        load_player(path, "connect4")
    with np.load(path) as file:
        stored = dict(file)
    stored["edges"]["child"][5] = 10**6
    np.savez(tmp_path / "edges.npz", **stored)
    (tmp_path / "cut.npz").write_bytes(path.read_bytes()[:900])
    for name in ("edges.npz", "cut.npz"):
        with pytest.raises(InputError, match="damaged"):
            load_player(tmp_path / name)
    own = train(nim()).save(tmp_path / "nim.npz")
    assert load_player(own, nim("MOVES", "# A comment\nMOVES")).move() == 1
    with pytest.raises(InputError, match="give that game"):
        load_player(own)
    with pytest.raises(InputError, match="other rules"):
        load_player(own, nim("10", "11"))


def test_training_replaces_nothing_unasked_and_writes_a_report(cli, in_tmp, page):
    (in_tmp / "tictactoe.html").write_text("my own page")
    assert "already exists" in cli("board", "train", "tictactoe").stderr
    result = json.loads(
        cli("board", "train", "tictactoe", "--out", "a.npz", "--games", 50, "--json").stdout
    )
    assert "--resume" in cli("board", "train", "tictactoe", "--out", "a.npz").stderr
    assert (
        "627 positions" in cli("board", "train", "tictactoe", "--out", "a.npz", "--resume").stdout
    )
    page.goto((in_tmp / result["report"]).as_uri())
    assert page.locator(".chart").count() == 4
    assert page.get_by_text("627 positions").is_visible()


def test_two_people_play_with_names_and_a_running_score(cli, monkeypatch, in_tmp):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n1\nx\n4\n2\n5\n3\n\n1\n4\n2\n5\n3\nn\n"))
    said = cli("board", "play", "tictactoe", "--name", "Ann", "--friend", "Bo").stdout
    assert said.count("is not a legal move") == 2
    assert [line for line in said.splitlines() if line.startswith("Score")] == [
        "Score: Ann 1, Bo 0, drawn 0",
        "Score: Ann 1, Bo 1, drawn 0",
    ]
    assert not list(in_tmp.iterdir())


def test_playing_the_computer_trains_one_and_keeps_it(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join("123456789")))
    score = json.loads(cli("board", "play", "tictactoe", "--level", "hard", "--json").stdout)
    assert score["wins"] == [0, 1]
    assert load_player("tictactoe.npz").games_seen == 1
