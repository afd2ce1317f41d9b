"""A player that lives in a file, and goes on learning from the people that it meets."""

from collections.abc import Callable
from pathlib import Path

from npcraft.boards.game import Game, Position
from npcraft.boards.learner import Learner
from npcraft.boards.storage import load_player
from npcraft.boards.training import train

_MINUTES = 0.25  # for which a first player practises, while someone waits


def kept_player(
    game: Game,
    path: Path,
    seed: int | None = None,
    on_progress: Callable[[Learner, int], None] | None = None,
) -> Learner:
    if not path.exists():
        train(game, minutes=_MINUTES, seed=seed, on_progress=on_progress).save(path)
    return load_player(path, game)


def learn_into(path: Path, finished: Position) -> Learner:
    """The file is read again first, since it may have been trained further in the meantime."""
    player = load_player(path, finished.game)
    player.learn_from(finished)
    player.save(path, overwrite=True)
    return player
