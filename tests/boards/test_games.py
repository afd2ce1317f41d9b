import itertools
import random

import numpy as np
import pytest

from npcraft import InputError
from npcraft.boards import Mcts, RandomPlayer, Solver, check_game, load_game, match, train
from npcraft.boards.solver import Census


def test_the_known_answers():
    assert Solver("tictactoe").census() == Census(5_478, 765, 255_168, 0)
    census = Solver("threewins").census()
    assert (census.positions, census.up_to_symmetry, census.value) == (41_750, 20_890, 1)


@pytest.mark.parametrize(
    ("name", "length", "symmetries"),
    [("tictactoe", 3, 8), ("threewins", 3, 2), ("connect4", 4, 2), ("sogo", 4, 8)],
)
def test_stock_games_end_when_and_only_when_a_row_is_made(name, length, symmetries):
    game, rng = load_game(name), random.Random(1)
    steps = [np.array(s) for s in itertools.product((-1, 0, 1), repeat=len(game.shape)) if any(s)]
    for _ in range(15):
        position = game.position()
        while not position.over:
            before, position = position, position.after(rng.choice(position.legal))
            [cell] = np.argwhere(before.board != position.board)
            own = {tuple(place) for place in np.argwhere(position.board == before.player)}
            won = any(
                all(tuple(cell + (n - back) * step) in own for n in range(length))
                for step in steps
                for back in range(length)
            )
            assert position.winner == (before.player if won else None)
            assert position.over == (won or position.board.all())
            assert name == "tictactoe" or position.board[(slice(cell[0], None), *cell[1:])].all()
    assert len(game.rules.symmetries) + 1 == symmetries
    assert check_game(game, games=20).warnings == []


def test_random_games_of_tictactoe_end_as_often_as_they_should():
    shares = np.divide(load_game("tictactoe").random_games(100_000, seed=1), 100_000)
    assert shares == pytest.approx([737 / 1260, 121 / 420, 8 / 63], abs=0.006)


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ([4, 4], "after 1 moves, 4 is not legal"),
        ([9], "9 is not legal"),
        ([-1], "-1 is not legal"),
        ([1.5], "whole number"),
        ("44", "list of numbers"),
        ([0, 3, 1, 4, 2], "player 1 has won"),
        ([0, 3, 1, 4, 2, 5], "the game is over"),
    ],
)
def test_illegal_moves_and_finished_positions_are_refused(moves, cause):
    with pytest.raises(InputError, match=cause):
        RandomPlayer("tictactoe").move(moves)


def test_a_game_that_numba_refuses_runs_as_python_with_the_same_result(nim, cli):
    compiled = train(nim(), seed=1)
    path = nim("    return move <", "    import fractions\n    return fractions.Fraction(move) <")
    plain = train(path, seed=1)
    assert compiled.game.why_python is None
    assert (plain.games, plain.known) == (compiled.games, compiled.known)
    assert plain.opinions() == compiled.opinions() == {0: -1, 1: 1, 2: -1}
    assert "runs as Python" in cli("board", "train", path).stderr


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("board[1] = player", "board[1 + (move == 2)] = player", r"nim.py:11: IndexError.*move 2"),
        ("return 3 - player", "return 1 - player", "must return the next player"),
        ("return 3 - player", "pass", "must return the next player"),
        ("board[0] == 0 else", "board[0] < 0 else", "no move is legal"),
        ("MOVES = 3", "", "lacks MOVES"),
        ("MOVES = 3", "MOVES = ", "nim.py:4: SyntaxError"),
        ("SHAPE = 2", "SHAPE = (99, 99)", "number of cells"),
        ("    return move <", "    board[1] += 1\n    return move <", "is_legal changed the board"),
        ("MOVES = 3", "MOVES = 3\nsymmetries = lambda b: [b[::-1]]", "symmetries"),
        ("MOVES = 3", "MOVES = 3\nsymmetries = lambda b: [b * 0]", "cells rearranged"),
        ("board[1] = player", "board[1] = __import__('random').randint(1, 2)", "two results"),
    ],
)
def test_the_checker_names_the_fault(nim, old, new, cause):
    with pytest.raises(InputError, match=cause):
        check_game(nim(old, new))


def test_a_fault_in_the_middle_of_a_search_is_reported(nim):
    player = Mcts(nim("board[1] = player", "board[1 + (board[0] == 1)] = player"), 500)
    with pytest.raises(InputError, match="IndexError"):
        player.move()


def test_a_game_that_can_go_on_for_ever_is_a_draw(nim):
    game = load_game(nim("board[0] -= move + 1", "board[0] -= move"))
    solver, player = Solver(game), train(game, games=300, seed=1)
    assert (solver.census().games, solver.value()) == (None, 0)
    assert match(player, solver, 2, seed=1).draws == 2


def test_the_solver_is_exact_and_mcts_nearly(game_called, minimax):
    game = game_called("boxes")
    assert check_game(game, games=10).moves_twice
    assert Solver(game).value([0, 1, 2]) == -minimax(game.position([0, 1, 2]))
    assert match(Mcts("tictactoe", 5_000), Solver("tictactoe"), 20, seed=1).draws == 20
    assert match(Mcts(game, 500), RandomPlayer(game), 40, seed=1).losses == 0
    with pytest.raises(InputError, match="one plays"):
        match(Solver("tictactoe"), RandomPlayer(game))
