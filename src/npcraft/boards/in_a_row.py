"""The stock games, which differ only in the board, the length of a row, and whether stones drop."""

import itertools
import math
from typing import Any

import numpy as np

from npcraft.boards.geometry import segments
from npcraft.boards.rules import DRAW, GOING_ON
from npcraft.jit import Array

STOCK = {
    "tictactoe": ((3, 3), 3, False),
    "threewins": ((4, 4), 3, True),
    "connect4": ((6, 7), 4, True),
    "sogo": ((4, 4, 4), 4, True),
}


def in_a_row(shape: tuple[int, ...], length: int, drops: bool) -> dict[str, Any]:
    """The names that a game's file would define. Stones drop along the first axis."""
    cells = math.prod(shape)
    moves = cells // shape[0] if drops else cells
    rows = segments(shape, length).tolist()
    through = [
        [[c for c in row if c != cell] for row in rows if cell in row] for cell in range(cells)
    ]
    ends = np.cumsum([0, *map(len, through)]).astype(np.uint32)
    others = np.array(list(itertools.chain(*through)), np.uint16)

    def is_legal(board: Array, player: int, move: int) -> bool:
        return bool(board.flat[move] == 0)

    def play(board: Array, player: int, move: int) -> int:
        cell = move
        for below in range(moves, cells, moves):
            cell += moves * (board.flat[move + below] == 0)
        board.flat[cell] = player
        return 3 - player

    def winner(board: Array, move: int) -> int:
        cell, won = move, 0
        for above in range(0, cells - moves, moves):
            cell += moves * (board.flat[move + above] == 0)
        for row in range(ends[cell], ends[cell + 1]):
            same = board.flat[cell]  # 1 and 2 share no bit
            for place in range(length - 1):
                same &= board.flat[others[row, place]]
            won |= same
        if won or cell >= moves:
            return int(won)
        for top in range(moves):
            if board.flat[top] == 0:
                return GOING_ON
        return DRAW

    def symmetries(board: Array) -> list[Array]:
        can_turn = len(shape) - drops == 2 and shape[-1] == shape[-2]
        return [np.flip(board, -1), *([np.swapaxes(board, -1, -2)] if can_turn else [])]

    def draw(board: Array) -> str:
        if not drops:
            cells = [" XO"[v] if v else str(n + 1) for n, v in enumerate(board.flat)]
            return "\n".join(" ".join(row) for row in np.reshape(cells, shape))
        marks, keys = np.array(list(".XO"))[board], np.arange(1, moves + 1).reshape(shape[1:])
        if len(shape) == 2:
            return "\n".join(" ".join(map(str, row)) for row in [*marks, keys])
        heads = "   ".join(f"level {n + 1}".ljust(2 * shape[2] - 1) for n in range(shape[0]))
        lines = [
            "   ".join(
                [*(" ".join(level[y]) for level in marks[::-1]), " ".join(f"{k:2}" for k in row)]
            )
            for y, row in enumerate(keys)
        ]
        return "\n".join([f"{heads}   pegs", *lines])

    functions = (is_legal, play, winner, symmetries, draw)
    return {"SHAPE": shape, "MOVES": moves, **{each.__name__: each for each in functions}}
