"""A table as what a model learns from: inputs, choices, and which rows belong together."""

import keyword
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from npcraft.errors import InputError, unknown
from npcraft.imitation.recorder import RESERVED
from npcraft.jit import Array

MOST_TEXTS = 100  # in a column; more are names or notes, and not kinds

_CHOICE_COLUMNS = ("behaviour", "behavior", "choice", "action", "label")
_GROUP_COLUMNS = ("battle", "round", "episode", "match", "game", "session")
_TEST_SHARE, _BLOCKS = 0.2, 20


@dataclass(frozen=True)
class Examples:
    inputs: list[str]  # expressions, as a brain has them
    facts: dict[str, Any]  # as a brain declares them
    choices: list[str]
    values: Array
    chosen: Array
    previous: Array  # places in `choices`, or -1
    groups: Array
    grouping: str  # in words

    def rows(self, kept: Array) -> "Examples":
        return replace(self, **{name: getattr(self, name)[kept] for name in _BY_ROW})

    def joined(self, other: "Examples") -> "Examples":
        both: dict[str, Any] = {
            name: np.concatenate([getattr(self, name), getattr(other, name)]) for name in _BY_ROW
        }
        return replace(self, **both)

    def split(self, rng: np.random.Generator) -> tuple["Examples", "Examples"]:
        groups = rng.permutation(np.unique(self.groups))
        if len(groups) < 2:
            raise InputError(
                f"there must be at least two {self.grouping}, so that one can be the test"
            )
        held_out = np.isin(self.groups, groups[: max(1, round(_TEST_SHARE * len(groups)))])
        return self.rows(~held_out), self.rows(held_out)


_BY_ROW = ("values", "chosen", "previous", "groups")


def examples_of(
    table: Mapping[str, Any],
    *,
    choice: str | None,
    group: str | None,
    ignore: Collection[str],
    choices: Sequence[str] = (),
) -> Examples:
    """`table` has numbers, or (codes, texts), for each column. `choices` come before its own."""
    # A recording has the game's own names, by which the game will give the new brain its facts.
    is_recording = tuple(table)[: len(RESERVED)] == RESERVED
    keys = {name: name if is_recording and _is_name(name) else _identifier(name) for name in table}
    columns = {keys[name]: column for name, column in table.items()}
    if len(columns) < len(table):
        raise InputError("two columns have names that differ only in letter case or punctuation")

    def take(name: str | None, usual: Collection[str]) -> Any:
        if name is None:
            found = [each for each in usual if each in columns]
        elif name in columns:
            found = [name]
        elif not (found := [each for each in columns if _identifier(each) == _identifier(name)]):
            raise InputError(unknown("column", name, table))
        return columns.pop(found[0]) if found else None

    for name in ignore:
        take(name, ())
    labels, battles = take(choice, _CHOICE_COLUMNS), take(group, _GROUP_COLUMNS)
    before, _ = take(None, ["previous"]), take(None, ["character"])
    if not isinstance(labels, tuple):
        raise InputError(f"name a column of words as --choice; there are {', '.join(table)}")
    given = set(map(_folded, choices))
    choices = [*choices, *(text for text in _spellings(labels) if _folded(text) not in given)]
    chosen, count = _places(labels, choices), len(labels[0])
    for row in np.flatnonzero(chosen < 0)[:1]:
        raise InputError(f"row {row + 1} of the data has no choice")
    facts: dict[str, Any] = {
        name: _spellings(c) if isinstance(c, tuple) else "number" for name, c in columns.items()
    }
    for name, texts in ({"the choice": choices} | facts).items():
        if len(texts) > MOST_TEXTS or not texts:
            raise InputError(
                f"{name!r} has {len(texts):,} different texts; leave it out with --ignore"
            )
    inputs = {name: columns[name] for name, kind in facts.items() if kind == "number"}
    for name, texts in ((name, kind) for name, kind in facts.items() if kind != "number"):
        places = _places(columns[name], texts)
        for row in np.flatnonzero(places < 0)[:1]:
            raise InputError(f"in row {row + 1} of the data, {name!r} is empty")
        inputs |= {f"{name} == {text!r}": places == n for n, text in enumerate(texts)}
    previous = _places(before, choices) if isinstance(before, tuple) else np.full(count, -1)
    if before is not None:
        inputs |= {f"previous == {text!r}": previous == n for n, text in enumerate(choices)}
    if not inputs:
        raise InputError("there are no columns of facts to learn from")
    if battles is not None:
        groups, grouping = battles[0] if isinstance(battles, tuple) else battles, "battles"
    elif before is not None:
        groups, grouping = np.arange(count) * _BLOCKS // count, "stretches of rows"
    else:
        groups, grouping = np.arange(count), "rows, taken as unrelated"
    values = np.empty((count, len(inputs)), np.float32, order="F")
    for number, column in enumerate(inputs.values()):
        values[:, number] = column
    return Examples(
        list(inputs), facts, choices, values, chosen, previous, np.asarray(groups, float), grouping
    )


def _identifier(name: str) -> str:
    plain = re.sub(r"\W+", "_", name.strip().lower()).strip("_")
    return plain if _is_name(plain) else f"_{plain}"


def _is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _spellings(column: tuple[Array, list[str]]) -> list[str]:
    """The texts that are used. Those that differ only in letter case go by their commonest form."""
    counts, forms = np.bincount(column[0], minlength=len(column[1])), dict[str, str]()
    for code in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]:
        forms.setdefault(_folded(column[1][code]), column[1][code])
    return [forms[key] for key in sorted(forms) if key]


def _places(column: tuple[Array, list[str]], texts: list[str]) -> Array:
    numbers = {_folded(text): number for number, text in enumerate(texts)}
    return np.asarray(np.array([numbers.get(_folded(text), -1) for text in column[1]])[column[0]])
