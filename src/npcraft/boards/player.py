"""What every player of board games offers."""

import random
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from npcraft.boards.game import Game, Moves, Position
from npcraft.boards.mcts import Tree
from npcraft.errors import InputError, real_number, unknown
from npcraft.jit import Array
from npcraft.threads import deferred_interrupt


class Level(NamedTuple):
    care: float  # the share of moves on which it uses what it has learnt
    watchfulness: float  # of the others, the share on which it sees that it is about to lose
    playouts: int  # for each legal move, which give it a feel for the position


LEVELS = {"easy": Level(0, 0.6, 2), "normal": Level(0.5, 1, 6), "hard": Level(1, 1, 0)}


class Player(ABC):
    """Anything that chooses moves in a game."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._lock = threading.RLock()

    def move(
        self,
        moves: Moves = (),
        *,
        seconds: float = 0.1,
        level: str = "hard",
        seed: int | None = None,
    ) -> int:
        """Its move, after the moves so far. With `seconds=0` it does not search."""
        position, rng = self._unfinished(moves), random.Random(seed)
        if level not in LEVELS:
            raise InputError(unknown("level", level, LEVELS))
        if rng.random() >= LEVELS[level].care:
            return _by_instinct(position, LEVELS[level], rng)
        judged = self._judged(position, seconds if level == "hard" else 0, rng)
        best = max(judged.values())
        return rng.choice([move for move, rank in judged.items() if rank == best])

    def opinions(self, moves: Moves = (), *, seconds: float = 0.1) -> dict[int, float]:
        """What each legal move is worth to the player who makes it, from -1 to 1."""
        judged = self._judged(self._unfinished(moves), seconds, random.Random(0))
        return {move: float(rank[-1]) for move, rank in judged.items()}

    @abstractmethod
    def _judge(self, position: Position, seconds: float) -> dict[int, tuple[Any, ...]]:
        """For each move a rank, the higher the better, whose last item is its worth."""

    def _judged(
        self, position: Position, seconds: float, rng: random.Random
    ) -> dict[int, tuple[Any, ...]]:
        with self._lock:
            self._seed = rng.getrandbits(60)
            judged = self._judge(position, real_number("seconds", seconds, 0, 3_600))
            self.game.raise_faults()
        return judged

    def _unfinished(self, moves: Moves) -> Position:
        position = self.game.position(moves)
        if position.over:
            end = f"player {position.winner} has won" if position.winner else "it is a draw"
            raise InputError(f"the game is over, so there is no move to make: {end}")
        return position


@contextmanager
def time_limit(seconds: float) -> Iterator[Array]:
    """A flag for a kernel to watch, which is set when the time is up, or by Ctrl-C."""
    flag = np.zeros(1, np.bool_)
    timer = threading.Timer(seconds, flag.fill, [True])
    timer.start()
    try:
        with deferred_interrupt(lambda: flag.fill(True)):
            yield flag
    finally:
        timer.cancel()


def _by_instinct(position: Position, level: Level, rng: random.Random) -> int:
    """As a beginner plays: it takes a win, mostly blocks one, and else does what looks good."""
    me, after = position.player, {move: position.after(move) for move in position.legal}
    if wins := [move for move, then in after.items() if then.winner == me]:
        return rng.choice(wins)
    safe = list(after)
    if rng.random() < level.watchfulness:
        safe = [move for move, then in after.items() if not _is_lost(then, me)] or safe
    tree = Tree(position.game, level.playouts * len(after) * len(after))
    feel = tree.search(
        position, level.playouts * len(after), rng.getrandbits(60), np.zeros(1, np.bool_)
    )
    return max(safe, key=lambda move: (feel[move][-1], rng.random()))


def _is_lost(position: Position, player: int) -> bool:
    replies = map(position.after, position.legal if position.player != player else [])
    return any(each.winner == 3 - player for each in (position, *replies))
