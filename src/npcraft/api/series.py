"""A series of battles in a user's game: what `battle`, `tournament` and `record` share."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from npcraft.api.venues import SubjectLike, Venue, keeping_evidence, load_subject
from npcraft.arena.game import team_brain
from npcraft.brains import Brain, Cast, Subject
from npcraft.brains.games import Batch, Outcomes
from npcraft.errors import InputError
from npcraft.hosts import GameError, GameSpec, OwnGame
from npcraft.hosts.cluster import ClusterGame
from npcraft.jit import Array

MOST_IN_A_SERIES = 10_000_000

# Battles a worker in one batch. More would waste less at its end, but recordings wait in memory.
_MEASURED_AT_ONCE, _RECORDED_AT_ONCE = 32, 4


@dataclass
class Series:
    """Counts the battles of all its calls for `on_progress`."""

    game: OwnGame | ClusterGame
    on_progress: Callable[[int], None] | None
    played: int = 0
    seconds: float = 0.0  # spent on playing

    def play(
        self,
        subject: Subject,
        opponents: tuple[Brain, ...],
        seeds: Array,
        *,
        record: str | None = None,
    ) -> Iterator[tuple[int, Outcomes]]:
        """Each seed against each opponent in turn. Yields batches, after their first's number."""
        turns, first = max(1, len(opponents)), 0
        while left := len(seeds) * turns - first:
            workers = self.game.workers
            most = workers * (_MEASURED_AT_ONCE if record is None else _RECORDED_AT_ONCE)
            # Small batches at first, so that a cluster soon tells how long it will take.
            battles = first + np.arange(min(max(first, workers), most, left))
            batch = Batch(
                brain=subject,
                vectors=subject.vector[None],
                opponents=opponents,
                candidate=np.zeros_like(battles),
                opponent=battles % turns,
                seeds=seeds[battles // turns],
                record=record,
                on_progress=self._report,
            )
            started = time.perf_counter()
            outcomes = self.game.play(batch)
            self.seconds += time.perf_counter() - started
            self._report(len(battles))
            self.played += len(battles)
            yield first, outcomes
            first += len(battles)

    def _report(self, in_batch: int) -> None:
        if self.on_progress:
            self.on_progress(self.played + in_batch)


@contextmanager
def open_series(
    venue: Venue, subject: Subject, on_progress: Callable[[int], None] | None
) -> Iterator[Series]:
    with keeping_evidence(None), venue.open(subject) as game:
        yield Series(cast(OwnGame | ClusterGame, game), on_progress)


def takes_opponent(venue: Venue, subject: Subject, seed: int, *, if_optional: bool) -> bool:
    """A function's signature tells. A command does if it fails at a battle without one."""
    spec = cast(GameSpec, venue.place)
    with OwnGame(spec, 1) as game:
        if spec.function:
            return bool(game.abilities["opposed"] and (if_optional or not game.abilities["alone"]))
        try:
            next(Series(game, None).play(subject, (), np.array([seed])))
        except GameError:
            return True
    return False


def arena_brain(source: SubjectLike) -> Brain:
    return team_brain(load_subject(source))


def opponent_brain(source: SubjectLike) -> Brain:
    opponent = load_subject(source)
    if isinstance(opponent, Cast):
        raise InputError(
            f"an opponent is one brain, so the cast {opponent.name} cannot be one; "
            "measure casts --against a brain, or in a game without opponents"
        )
    return opponent


def refuse_in_own_game(**options: Any) -> None:
    for name in (name for name, value in options.items() if value is not None):
        raise InputError(f"--{name} belongs to the arena, and cannot be used with your own game")


def refuse_in_arena(**options: Any) -> None:
    for name in (name for name, value in options.items() if value is not None):
        raise InputError(f"here --{name} is for your own game; name one with --game or --command")
