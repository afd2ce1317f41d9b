"""Players that have learnt nothing, and games between two players."""

import random
from typing import Any

import numpy as np

from npcraft.boards.game import GameLike, Position, load_game
from npcraft.boards.mcts import Tree
from npcraft.boards.player import Player, time_limit
from npcraft.errors import InputError, whole_number
from npcraft.results import Tally


class RandomPlayer(Player):
    def __init__(self, game: GameLike) -> None:
        super().__init__(load_game(game))

    def _judge(self, position: Position, seconds: float) -> dict[int, tuple[Any, ...]]:
        return dict.fromkeys(position.legal, (0,))


class Mcts(Player):
    """It thinks for the seconds that it is given or, with `playouts`, for that many."""

    def __init__(self, game: GameLike, playouts: int | None = None) -> None:
        super().__init__(load_game(game))
        self._playouts = (
            playouts if playouts is None else whole_number("playouts", playouts, 1, 10**7)
        )
        self._tree = Tree(self.game, (playouts or 10**7) * self.game.move_count)

    def _judge(self, position: Position, seconds: float) -> dict[int, tuple[Any, ...]]:
        if self._playouts:
            return dict(
                self._tree.search(position, self._playouts, self._seed, np.zeros(1, np.bool_))
            )
        with time_limit(seconds) as stop:
            return dict(self._tree.search(position, 2**31 - 2, self._seed, stop))


def match(
    player: Player,
    opponent: Player,
    games: int = 100,
    *,
    seconds: float = 0.1,
    levels: tuple[str, str] = ("hard", "hard"),
    opening: int = 0,
    seed: int | None = None,
) -> Tally:
    """For `player`. Each pair of games has one `opening` of random moves, and seats swapped."""
    if player.game.fingerprint != opponent.game.fingerprint:
        raise InputError(f"one plays {player.game.name}, and the other {opponent.game.name}")
    rng, results = random.Random(seed), []
    for number in range(whole_number("games", games, 1)):
        seat = 1 + number % 2
        if seat == 1:
            start = player.game.position()
            while len(start.moves) < opening and not start.over:
                start = start.after(rng.choice(start.legal))
        position = start
        while not position.over:
            turn = int(position.player != seat)
            own = rng.getrandbits(60)
            move = (player, opponent)[turn].move(
                position, seconds=seconds, level=levels[turn], seed=own
            )
            position = position.after(move)
        results.append(0 if position.winner is None else 1 if position.winner == seat else -1)
    return Tally.of(np.array(results), np.array(results))
