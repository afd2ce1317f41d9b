"""What a game offers its brains, so that a file can say `game: NAME` in place of the lists."""

from collections.abc import Mapping
from dataclasses import dataclass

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
