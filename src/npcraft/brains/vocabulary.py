"""What a game offers its brains, so that a file can say `game: NAME` in place of the lists."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import entry_points

from npcraft.errors import InputError, unknown

# "number", "flag", or the texts to choose from.
Declared = str | tuple[str, ...]

# Every brain hears these when the game calls `finish`.
DONE, SUCCEEDED, FAILED = COMPLETIONS = ("done", "succeeded", "failed")


@dataclass(frozen=True)
class Vocabulary:
    facts: Mapping[str, Declared]
    behaviours: Mapping[str, Mapping[str, Declared]]  # each with its arguments
    events: tuple[str, ...] = ()


GAMES: dict[str, Vocabulary] = {}


def register_game(name: str, vocabulary: Vocabulary) -> None:
    GAMES[name] = vocabulary


def find_game(name: str) -> Vocabulary:
    """A registered game, or one that an installed package registers when its entry point loads."""
    if name not in GAMES:
        for game in entry_points(group="npcraft.games"):
            game.load()
    if name not in GAMES:
        raise InputError(unknown("game", name, GAMES))
    return GAMES[name]
