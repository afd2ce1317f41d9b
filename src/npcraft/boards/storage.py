"""Reads a player's file."""

import json
import tokenize
import zipfile
import zlib

import numpy as np

from npcraft.boards.game import GameLike, load_game
from npcraft.boards.in_a_row import STOCK
from npcraft.boards.learner import FORMAT, Checkpoint, Learner
from npcraft.boards.network_learner import Tuples
from npcraft.boards.table_learners import Counts, Proofs
from npcraft.errors import InputError
from npcraft.files import MEGABYTE, PathLike

LEARNERS: dict[str, type[Learner]] = {each.name: each for each in (Proofs, Counts, Tuples)}
MOST_BYTES = 1_000 * MEGABYTE

_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    EOFError,
    MemoryError,
    zipfile.BadZipFile,
    zlib.error,
    tokenize.TokenError,
    RuntimeError,  # as for an unknown compression, or a password
)


def load_player(path: PathLike, game: GameLike | None = None) -> Learner:
    """A file holds no code and runs none, so a game of your own has to be named again."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > MOST_BYTES:
                raise InputError(
                    f"is larger than the limit of {MOST_BYTES // MEGABYTE:,} MB", file=path
                )
        with np.load(path) as file:
            stored = dict(file)
        about = json.loads(stored["about"].tobytes())
        if about["format"] != FORMAT:
            raise InputError(
                f"this npcraft reads players of format {FORMAT}, not {about['format']}", file=path
            )
        if game is None and not (about["is_stock"] and about["game"] in STOCK):
            raise InputError(
                f"this plays {about['game']!r}; give that game's .py file too", file=path
            )
        game = load_game(about["game"] if game is None else game)
        if game.fingerprint != about["rules"]:
            other = (
                "under other rules or symmetries"
                if about["game"] == game.name
                else f"and not {game.name}"
            )
            raise InputError(
                f"this player learnt {about['game']}, {other}; train a new one", file=path
            )
        player = LEARNERS[about["learner"]](game, int(about["seed"]), stored)
        player.games, player.games_seen = int(about["games"]), int(about["games_seen"])
        player.history = [
            Checkpoint(
                int(games),
                int(known),
                {k: (int(w), int(d), int(x)) for k, (w, d, x) in dict(results).items()},
            )
            for games, known, results in about["history"]
        ]
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", file=path) from None
    except _DAMAGE as error:
        raise InputError(
            f"is not a player's file, or is damaged: {error!s:.200}", file=path
        ) from None
    return player
