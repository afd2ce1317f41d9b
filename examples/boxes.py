"""Dots and boxes. Whoever draws the fourth side of a box owns it, and moves again.

npcraft board train examples/boxes.py
npcraft board play examples/boxes.py
"""

import numpy as np

from npcraft.boards import DRAW, GOING_ON

BOXES = 2  # along each side
SIDE = 2 * BOXES + 1

# The board starts as zeros. Dots, lines and boxes alternate, so every second cell is a line.
SHAPE = (SIDE, SIDE)
MOVES = SIDE * SIDE // 2


def line_of(move):
    return divmod(2 * move + 1, SIDE)


def is_legal(board, player, move):
    return board[line_of(move)] == 0


def play(board, player, move):
    """Change the board, and return who moves next: 1 or 2."""
    board[line_of(move)] = 1
    closed = False
    for y in range(1, SIDE, 2):
        for x in range(1, SIDE, 2):
            sides = board[y - 1, x] + board[y + 1, x] + board[y, x - 1] + board[y, x + 1]
            if sides == 4 and board[y, x] == 0:
                board[y, x], closed = player, True
    return player if closed else 3 - player


def winner(board, move):
    """After a move: GOING_ON, 1, 2 or DRAW."""
    lead = 0
    for y in range(1, SIDE, 2):
        for x in range(1, SIDE, 2):
            if board[y, x] == 0:
                return GOING_ON
            lead += 1 if board[y, x] == 1 else -1
    return 1 if lead > 0 else 2 if lead < 0 else DRAW


def symmetries(board):
    """Optional. Their combinations are found for you."""
    return [np.fliplr(board), board.T]


def draw(board):
    """Optional."""

    def mark(y, x):
        if (y + x) % 2:
            return ("|" if y % 2 else "---") if board[y, x] else str((y * SIDE + x + 1) // 2)
        return ["", "(1)", "(2)"][board[y, x]] if y % 2 else "+"

    return "\n".join("".join(f"{mark(y, x):^3}" for x in range(SIDE)) for y in range(SIDE))
