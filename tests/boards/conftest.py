import functools

import pytest

from npcraft.boards import load_game

NIM = """
from npcraft.boards import GOING_ON
SHAPE = 2
MOVES = 3
def start(board):
    board[0] = 10
def is_legal(board, player, move):
    return move < board[0]
def play(board, player, move):
    board[0] -= move + 1
    board[1] = player
    return 3 - player
def winner(board, move):
    return board[1] if board[0] == 0 else GOING_ON
"""


@pytest.fixture
def nim(tmp_path):
    """The file of a game of taking up to three of ten sticks, with some text replaced."""

    def write(old="", new=""):
        (tmp_path / "nim.py").write_text(NIM.replace(old, new, 1))
        return tmp_path / "nim.py"

    return write


@pytest.fixture(scope="session")
def game_called(root):
    return functools.cache(
        lambda name: load_game(root / "examples/boxes.py" if name == "boxes" else name)
    )


@pytest.fixture(scope="session")
def minimax():
    """A position's value for player 1, by plain recursion."""
    known = {}

    def value(position):
        key = position.game.name, position.state.tobytes()
        if key not in known and position.over:
            known[key] = {1: 1, 2: -1, None: 0}[position.winner]
        elif key not in known:
            best = max if position.player == 1 else min
            known[key] = best(value(position.after(move)) for move in position.legal)
        return known[key]

    return value
