"""A run on disk: what was asked for, and every generation."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from npcraft.brains import Brain, Subject
from npcraft.brains.cast import subject_from_data
from npcraft.errors import InputError, whole_number
from npcraft.files import PathLike, drafting
from npcraft.jit import Array

FILE_NAME = "run.sqlite"
FORMAT = 2

# Format 1 has the same tables. It lacks these settings, and was played as they say.
_AS_IN_FORMAT_1 = {"variety": 0.0, "league": False, "first_draw": "even"}

_DAMAGE = ValueError, TypeError, KeyError, FloatingPointError  # what a damaged row raises

_SCHEMA = f"""
PRAGMA user_version = {FORMAT};
CREATE TABLE notes (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE generations (
    number INTEGER PRIMARY KEY,
    battles INTEGER NOT NULL,
    candidates INTEGER NOT NULL,
    vectors BLOB NOT NULL,
    scores BLOB NOT NULL,
    results BLOB NOT NULL,
    favourite BLOB NOT NULL
);
"""


class Generation(NamedTuple):
    """What was tried, and how each candidate did in each battle."""

    number: int  # from 0
    battles: int  # played so far, these included
    vectors: Array  # a row for each candidate
    scores: Array  # a row for each candidate, a column for each battle
    results: Array  # likewise: 1 for a win, 0 for a draw, -1 for a loss
    favourite: Array  # the method's answer after this generation


class Run:
    """Open one with `open_run`. Each generation is one transaction, so it is whole or absent."""

    def __init__(self, connection: sqlite3.Connection, folder: Path | None) -> None:
        self.folder = folder
        self._connection = connection

    @classmethod
    def create(cls, folder: Path | None, settings: dict[str, Any]) -> "Run":
        """Start a run in a folder, or in memory."""
        if folder is None:
            return cls(_started(":memory:", settings), None)
        with drafting(folder / FILE_NAME) as draft, _as_input_errors(folder):
            _started(draft, settings).close()
        return open_run(folder, writing=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def __len__(self) -> int:
        return int(self._query("SELECT count(*) FROM generations")[0])

    def __iter__(self) -> Iterator[Generation]:
        return map(self.generation, range(len(self)))

    @property
    def settings(self) -> dict[str, Any]:
        """All that the run was started with."""
        with _as_input_errors(self.folder):
            return _AS_IN_FORMAT_1 | dict(self.note("settings"))

    def generation(self, number: int) -> Generation:
        """One generation, counted from 0, or from the end if negative."""
        wanted = whole_number("generation", number, -(1 << 62), 1 << 62)
        wanted += len(self) if wanted < 0 else 0
        row = self._query("SELECT * FROM generations WHERE number = ?", wanted)
        if row is None:
            cause = f"has {len(self)} generations, counted from 0, so no generation {number}"
            raise InputError(cause, file=self.folder)
        number, battles, candidates, vectors, scores, results, favourite = row
        with _as_input_errors(self.folder), np.errstate(invalid="raise"):
            precision = "<f2" if len(vectors) < candidates * len(favourite) else "<f8"
            return Generation(
                number,
                battles,
                np.frombuffer(vectors, precision).astype(float).reshape(candidates, -1),
                np.frombuffer(scores, "<f8").reshape(candidates, -1),
                np.frombuffer(results, "i1").reshape(candidates, -1),
                np.frombuffer(favourite, "<f8"),
            )

    def battles_by_generation(self) -> list[int]:
        """How many had been played by the end of each."""
        ordered = "SELECT battles FROM generations ORDER BY number"
        return list(
            json.loads(self._query(f"SELECT json_group_array(battles) FROM ({ordered})")[0])
        )

    def brain(self, generation: int = -1, candidate: int | None = None) -> Subject:
        """A candidate exactly as it played or, without one, the generation's favourite."""
        stored = self.generation(generation)
        if candidate is None:
            return self.original.with_vector(stored.favourite)
        row = whole_number("candidate", candidate, 0, len(stored.vectors) - 1)
        return self.original.with_vector(stored.vectors[row], rounded=False)

    @cached_property
    def original(self) -> Subject:
        """The brain or cast as its author wrote it. A brain is given the name that its file had."""
        with _as_input_errors(self.folder):
            subject = subject_from_data(self.settings["brain"])
        is_nameless = isinstance(subject, Brain) and not subject.document.get("name")
        return subject.renamed(subject.name) if is_nameless and subject.file[:1] != "<" else subject

    def copy_to(self, folder: Path) -> None:
        with drafting(folder / FILE_NAME) as draft, closing(sqlite3.connect(draft)) as copy:
            self._connection.backup(copy)

    def add(self, generation: Generation) -> None:
        self._query(
            "INSERT INTO generations VALUES (?, ?, ?, ?, ?, ?, ?)",
            generation.number,
            generation.battles,
            len(generation.vectors),
            _narrowest(generation.vectors).tobytes(),
            generation.scores.astype("<f8").tobytes(),
            generation.results.astype("i1").tobytes(),
            generation.favourite.astype("<f8").tobytes(),
        )

    def note(self, name: str) -> Any:
        row = self._query("SELECT json FROM notes WHERE name = ?", name)
        with _as_input_errors(self.folder):
            return json.loads(row[0]) if row else None

    def set_note(self, name: str, value: Any) -> None:
        self._query("INSERT OR REPLACE INTO notes VALUES (?, ?)", name, json.dumps(value))

    def _query(self, sql: str, *values: object) -> Any:
        with _as_input_errors(self.folder), closing(self._connection.execute(sql, values)) as rows:
            return rows.fetchone()


def open_run(folder: PathLike, *, writing: bool = False) -> Run:
    """Open the run in a folder, finished or not."""
    folder = Path(folder).parent if Path(folder).name == FILE_NAME else Path(folder)
    if not (folder / FILE_NAME).is_file():
        raise InputError(f"holds no {FILE_NAME}; give the folder of a run", file=folder)
    with _as_input_errors(folder):
        connection = sqlite3.connect(folder / FILE_NAME, isolation_level=None)
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version not in (1, FORMAT):
            connection.close()
            raise InputError(
                f"this npcraft reads runs up to format {FORMAT}, not {version}", file=folder
            )
        if writing:
            # A commit then survives a killed process without waiting for the disk.
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
    return Run(connection, folder)


def _narrowest(vectors: Array) -> Array:
    """Half precision where that loses nothing, as for the candidates of a network."""
    halved = vectors.clip(-6e4, 6e4).astype("<f2")
    return halved if np.array_equal(halved, vectors) else vectors.astype("<f8")


def _started(path: PathLike, settings: dict[str, Any]) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None)
    connection.executescript(_SCHEMA)
    Run(connection, None).set_note("settings", settings)
    return connection


@contextmanager
def _as_input_errors(folder: Path | None) -> Iterator[None]:
    file = folder / FILE_NAME if folder else None
    try:
        yield
    except sqlite3.IntegrityError:
        raise InputError("another process is writing this run; let it finish", file=file) from None
    except InputError:
        raise
    except (sqlite3.Error, *_DAMAGE) as error:
        raise InputError(f"the run cannot be used: {error}", file=file) from None
