"""The learner for games that are too big for a table."""

import itertools
import math
import random
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from npcraft.boards.game import Game, Moves, Position
from npcraft.boards.geometry import patches
from npcraft.boards.learner import Learner
from npcraft.boards.player import time_limit
from npcraft.boards.search import Temper, search, table_for
from npcraft.boards.self_play import STEP, Habits, Journal, learn, play_games, review_game
from npcraft.boards.table import Table
from npcraft.boards.tuples import Network, new_network, new_view
from npcraft.errors import real_number
from npcraft.jit import Array

_MOST_FILLINGS, _MOST_VALUES = 20_000, 19
_HABITS = Habits(opening=0, whims=30, trace=0.7, caution=2.0)
_TEMPER = Temper(exploration=1.0, sharpness=1.5, greed=0.2)
_OPENING_SHARE = 0.9  # of the mean length of a random game


class Tuples(Learner):
    """An n-tuple network that is trained by temporal differences, with a search on top."""

    name, knows, default_games, batch = "tuples", "patterns", 10_240_000, 512

    def __init__(self, game: Game, seed: int, stored: Mapping[str, Array] | None = None) -> None:
        super().__init__(game, seed)
        ends = [_random_game(game, random.Random(number)) for number in range(50)]
        lengths = [len(positions) - 1 for positions in ends]
        self._habits = _HABITS._replace(opening=int(_OPENING_SHARE * np.mean(lengths)))
        self._longest = min(3 * max(lengths), 300)  # moves of a game that it learns from
        if stored:
            self._network, self._seen = _checked(game, stored), stored["seen"]
        else:
            self._network = _blank(game, np.array([p.board for p in itertools.chain(*ends)]), seed)
            self._seen = np.zeros_like(self._network.weights)
        self._view, self._room = new_view(self._network, game.rules), game.scratch()
        self._table: Table | None = None
        self._search(game.position(), 0)  # so that the first move does not wait for compiling

    @property
    def known(self) -> int:
        return int(np.count_nonzero(self._seen))

    def practise(self, games: int, workers: int) -> None:
        rules, network, journal = (
            self.game.rules,
            self._network,
            self._journal(self.batch, self._longest),
        )
        desks = [(new_view(network, rules), self.game.scratch()) for _ in range(workers)]

        def play(worker: int) -> None:
            share = (self.batch * n // workers for n in (worker, worker + 1))
            play_games(
                rules,
                network,
                *desks[worker],
                journal,
                self._habits,
                self.seed % 2**63,
                self.games,
                *share,
            )

        with ThreadPoolExecutor(workers) as pool:
            for _ in range(math.ceil(games / self.batch)):
                list(pool.map(play, range(workers)))
                self.game.raise_faults()
                self._take_in(journal, pool, workers)
                self.games += self.batch

    def opinions(self, moves: Moves = (), *, seconds: float = 0.1) -> dict[int, float]:
        """Each move gets a search of its own, since the search for the best neglects the others."""
        position, worths = self._unfinished(moves), super().opinions(moves, seconds=0)
        share = real_number("seconds", seconds, 0, 3_600) / len(worths)
        with self._lock:
            for move in worths:
                if share and not (after := position.after(move)).over:
                    value = float(self._search(after, share).nodes[0]["value"])
                    worths[move] = value if position.player == 1 else -value
            self.game.raise_faults()
        return worths

    def _journal(self, games: int, moves: int) -> Journal:
        digits = np.zeros((games, moves, self.game.cells + 1), np.uint8)
        return Journal(digits, np.zeros((games, moves), STEP), np.zeros(games, np.int64))

    def _take_in(self, journal: Journal, pool: ThreadPoolExecutor, workers: int) -> None:
        used, network = np.arange(journal.steps.shape[1]) < journal.lengths[:, None], self._network
        digits, errors = np.ascontiguousarray(journal.digits[used].T), journal.steps["error"][used]
        count = len(network.patches)

        def work(worker: int) -> None:
            places = np.empty(len(errors), np.uint32)
            sums = np.zeros((network.weights.size // count, 2), np.float32)
            share = (count * n // workers for n in (worker, worker + 1))
            learn(network, self._seen, digits, errors, self._habits.caution, places, sums, *share)

        list(pool.map(work, range(workers)))

    def _learn(self, positions: list[Position]) -> None:
        moves, states = np.array(positions[-1].moves), np.array([each.state for each in positions])
        journal, rules = self._journal(1, len(moves)), self.game.rules
        review_game(
            rules, self._network, self._view, self._room, journal, self._habits, states, moves
        )
        with ThreadPoolExecutor(1) as pool:
            self._take_in(journal, pool, 1)

    def _search(self, position: Position, seconds: float) -> Table:
        rules = self.game.rules

        def run(visits: int, stop: Array) -> Table:
            self._table = table = table_for(rules, self.game.move_count, seconds, self._table)
            search(
                rules,
                self._network,
                self._view,
                self._room,
                table,
                _TEMPER,
                position.state,
                visits,
                stop,
            )
            return table

        if not seconds:
            return run(1, np.zeros(1, np.bool_))
        with time_limit(seconds) as stop:
            return run(2**24, stop)

    def _judge(self, position: Position, seconds: float) -> dict[int, tuple[Any, ...]]:
        table, judged = self._search(position, seconds * (len(position.legal) > 1)), {}
        root = table.nodes[0]
        side, is_proven = int(root["side"]), root["low"] == root["high"]
        edges = table.edges[: root["count"]]
        for edge, child in zip(edges, table.nodes[edges["child"]], strict=True):
            low, high = sorted(side * int(child[end]) for end in ("low", "high"))
            value, haste = side * float(child["value"]), -low * int(child["distance"])
            # A move that was hardly looked at can seem better than it is.
            trust = value - 1 / math.sqrt(1 + edge["visits"]) * (
                low < high and edges["visits"].any()
            )
            judged[int(edge["move"])] = low if is_proven else high > -1, haste, trust, value
        return judged

    def _arrays(self) -> dict[str, Array]:
        network = self._network
        span = np.array([network.lowest, network.values])
        return {
            "weights": network.weights,
            "seen": self._seen,
            "patches": network.patches,
            "span": span,
        }


def _random_game(game: Game, rng: random.Random) -> list[Position]:
    positions = [game.position()]
    while not positions[-1].over:
        positions.append(positions[-1].after(rng.choice(positions[-1].legal)))
    return positions


def _blank(game: Game, boards: Array, seed: int) -> Network:
    """Random games show which values a cell takes. Those beyond the range count as its ends."""
    lowest = max(int(boards.min()), int(np.median(boards)) - _MOST_VALUES // 2)
    values = max(2, min(int(boards.max()) - lowest + 1, _MOST_VALUES))
    size = min(int(math.log(_MOST_FILLINGS, values)), game.cells)
    cells = patches(game.shape, game.rules.symmetries, size, np.random.default_rng(seed))
    return new_network(cells, game.cells, lowest, values)


def _checked(game: Game, stored: Mapping[str, Array]) -> Network:
    cells, weights, (lowest, values) = stored["patches"], stored["weights"], stored["span"].tolist()
    if not (
        cells.ndim == 3
        and cells.dtype == stored["span"].dtype == np.int64
        and 0 <= cells.min() <= cells.max() < game.cells
        and 2 <= values <= 256
        and abs(lowest) < 2**15
        and all(
            each.shape == (2, len(cells) * values ** min(cells.shape[2], 64))
            and each.dtype == np.float32
            and each.flags.c_contiguous
            and np.isfinite(each).all()
            for each in (weights, stored["seen"])
        )
    ):
        raise ValueError("its network does not hang together")
    return new_network(cells, game.cells, lowest, values, weights)
