"""Tests a game by random play."""

import random
from dataclasses import dataclass

import numpy as np

from npcraft.boards.game import Game, GameLike, Position, load_game
from npcraft.boards.rules import LONGEST_GAME
from npcraft.errors import InputError, whole_number
from npcraft.jit import Array


@dataclass(frozen=True)
class Checked:
    games: int
    wins: tuple[int, int]  # of each player
    draws: int
    longest: int
    moves_twice: bool
    warnings: list[str]


def check_game(game: GameLike, *, games: int = 200, seed: int = 0) -> Checked:
    """Raises InputError for a fault, with the moves that lead to it."""
    game, rng, ends, twice = load_game(game), random.Random(seed), [], False
    for _ in range(whole_number("games", games, 1)):
        position = game.position()
        while not position.over:
            board, after = position.board, position.after(rng.choice(position.legal))
            if not np.array_equal(board, position.board):
                raise _fault(position, "is_legal changed the board")
            _check_python(game, position, after)
            if len(game.rules.symmetries):
                _check_symmetry(game, position, rng.randrange(len(game.rules.symmetries)))
            twice, position = twice or (after.player == position.player and not after.over), after
        str(position)
        ends.append(position)
    winners, longest = [end.winner for end in ends], max(len(end.moves) for end in ends)
    warnings = [f"it runs as Python, which is far slower; Numba says: {game.why_python}"] * bool(
        game.why_python
    )
    warnings += [f"some games reach {LONGEST_GAME:,} moves, and count as draws"] * (
        longest == LONGEST_GAME
    )
    warnings += ["nobody won any game"] * (not any(winners))
    return Checked(
        games, (winners.count(1), winners.count(2)), winners.count(None), longest, twice, warnings
    )


def _check_python(game: Game, position: Position, after: Position) -> None:
    again = np.zeros_like(after.state)
    try:
        game.plain.make_move(position.state, again, after.moves[-1])
    except Exception as error:
        raise _fault(after, f"as Python, the move raises {error!r:.200}") from error
    if not np.array_equal(again, after.state):
        raise _fault(after, "the move has two results; a game must depend on its board alone")


def _check_symmetry(game: Game, position: Position, number: int) -> None:
    def turned(state: Array) -> Array:
        return np.concatenate([state[game.rules.symmetries[number]], state[game.cells :]])

    image = Position(game, turned(position.state), position.moves)
    expected = {turned(position.after(move).state).tobytes() for move in position.legal}
    try:
        found = {image.after(move).state.tobytes() for move in image.legal}
    except InputError:  # the image is no position of this game
        found = set()
    if found != expected:
        raise _fault(position, "one of its symmetries changes the moves or their results")


def _fault(position: Position, cause: str) -> InputError:
    return InputError(
        f"{cause}, after the moves {list(position.moves)!s:.300}", file=position.game.file
    )
