"""A player that learns, and its file."""

import json
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np

from npcraft.boards.game import Game, Moves, Position
from npcraft.boards.player import Player
from npcraft.errors import InputError
from npcraft.files import PathLike, drafting
from npcraft.jit import Array

FORMAT = 1


class Checkpoint(NamedTuple):
    games: int
    known: int
    results: dict[str, tuple[int, int, int]]  # wins, draws and losses against each yardstick


class Learner(Player):
    """A player that learns: what `train` and `load_player` return."""

    name: ClassVar[str]
    knows: ClassVar[str] = "positions"  # what `known` counts
    default_games: ClassVar[int]
    batch: ClassVar[int] = 1  # games are played in multiples of this

    def __init__(self, game: Game, seed: int, stored: Mapping[str, Array] | None = None) -> None:
        """Raises ValueError or KeyError for `stored` arrays that it cannot safely use."""
        super().__init__(game)
        self.seed = seed
        self.games = 0  # against itself
        self.games_seen = 0  # that it was told of
        self.history: list[Checkpoint] = []
        self.stopped: str | None = None  # why more games would teach it nothing

    def __repr__(self) -> str:
        return f"<{self.name} player of {self.game.name}, after {self.games:,} games>"

    @property
    @abstractmethod
    def known(self) -> int: ...

    @abstractmethod
    def practise(self, games: int, workers: int) -> None:
        """Play up to so many games against itself. The result does not depend on the portions."""

    def learn_from(self, moves: Moves) -> None:
        """Take in a finished game, whoever played it."""
        positions = [self.game.position()]
        for move in self.game.position(moves).moves:
            positions.append(positions[-1].after(move))
        if not positions[-1].over:
            raise InputError("only a finished game can be learnt from")
        with self._lock:
            self._learn(positions)
            self.game.raise_faults()
            self.games_seen += 1

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        with self._lock, drafting(path, overwrite=overwrite) as draft, draft.open("wb") as file:
            about = {
                "format": FORMAT,
                "game": self.game.name,
                "is_stock": self.game.file is None,
                "rules": self.game.fingerprint,
                "learner": self.name,
                **{key: getattr(self, key) for key in ("seed", "games", "games_seen", "history")},
            }
            text = np.frombuffer(json.dumps(about).encode(), np.uint8)
            np.savez_compressed(file, about=text, allow_pickle=False, **self._arrays())
        return Path(path)

    @abstractmethod
    def _learn(self, positions: list[Position]) -> None: ...

    @abstractmethod
    def _arrays(self) -> dict[str, Array]: ...
