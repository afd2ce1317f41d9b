"""Writes the decisions of a brain in a user's game as a data set."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from npcraft.api.series import Series, open_series, takes_opponent
from npcraft.api.venues import Venue
from npcraft.brains import Brain, Cast, Subject, brains_by_role
from npcraft.errors import InputError, unknown
from npcraft.imitation.recorder import refuse_reserved
from npcraft.imitation.tables import TableWriter
from npcraft.jit import Array

_MOST_SILENT = 20  # first battles without a decision, before a game is taken to send none
_ROWS_AT_ONCE = 20_000  # Parquet is large and slow in small pieces


def record_own_game(
    table: TableWriter,
    venue: Venue,
    subject: Subject,
    role: str | None,
    facts: Sequence[str] | None,
    seeds: Array,
    on_progress: Callable[[int], None] | None,
) -> None:
    role = _chosen_role(subject, role)
    leader = brains_by_role(subject)[role]
    brain = leader.members or leader
    names = list(facts or brain.program.facts)
    for name in (name for name in names if name not in brain.program.facts):
        raise InputError(unknown("fact", name, brain.program.facts))
    refuse_reserved(names)
    may_play_itself = isinstance(subject, Brain) and not venue.opponents
    if may_play_itself and takes_opponent(venue, subject, seeds[0], if_optional=False):
        venue.opponents = (leader,)
    with open_series(venue, subject, on_progress) as series:
        for rows in _chunks(series, subject, venue.opponents, seeds, role):
            table.add(_columns(table, brain, names, rows))
    if not table.rows:
        silent = min(len(seeds), _MOST_SILENT)
        raise InputError(
            f"the game {venue.place.name} sent no decisions of {role} in {silent} battles.\n"
            "A Python game must call decide on characters spawned from the brain that it gets.\n"
            'When a request has "record", a command must print lines like '
            '{"decisions": [{"facts": {...}, "behaviour": "..."}]} before its answer'
        )


def _chosen_role(subject: Subject, role: str | None) -> str:
    roles = brains_by_role(subject)
    if role is None and len(roles) > 1:
        raise InputError(f"a data set is of one brain; choose --role from {', '.join(roles)}")
    if role is not None and not isinstance(subject, Cast):
        raise InputError(f"--role chooses a brain of a cast, and {subject.name} is one brain")
    if role is not None and role not in roles:
        raise InputError(unknown("role", role, roles))
    return next(iter(roles)) if role is None else role


def _chunks(
    series: Series, subject: Subject, opponents: tuple[Brain, ...], seeds: Array, role: str
) -> Iterator[Array]:
    """The rows of `Outcomes.recordings`, each after the number of its battle."""
    waiting: list[Array] = []
    count, silent = 0, True
    for first, outcomes in series.play(subject, opponents, seeds, record=role):
        for battle, rows in enumerate(outcomes.recordings or (), first):
            silent = silent and not len(rows)
            if silent and battle + 1 == _MOST_SILENT:
                return
            waiting.append(np.insert(rows, 0, battle, axis=1))
            count += len(rows)
            if count >= _ROWS_AT_ONCE:
                yield np.concatenate(waiting)
                waiting, count = [], 0
    if count:
        yield np.concatenate(waiting)


def _columns(table: TableWriter, brain: Brain, names: Sequence[str], rows: Array) -> dict[str, Any]:
    battle, character, previous, behaviour, *values = rows.T
    facts = {
        name: table.texts(column, list(fact.choices)) if fact.choices else column
        for (name, fact), column in zip(brain.program.facts.items(), values, strict=True)
    }
    return {
        "battle": battle.astype(np.int32),
        "character": character.astype(np.int32),
        "previous": table.texts(previous + 1, ["none", *brain.behaviours]),
        "behaviour": table.texts(behaviour, list(brain.behaviours)),
        **{name: facts[name] for name in names},
    }
