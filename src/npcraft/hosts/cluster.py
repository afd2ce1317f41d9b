"""Shares the battles of any game among Dask workers. A battle's outcome is the same anywhere."""

import functools
import json
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import cloudpickle
import numpy as np

from npcraft.brains.cast import subject_as_data, subject_from_data
from npcraft.brains.games import Batch, Game, Outcomes
from npcraft.errors import InputError, missing_extra
from npcraft.hosts.own_game import OwnGame
from npcraft.hosts.spec import GameSpec, Shipment

Recipe = Callable[[], AbstractContextManager[Game]]  # opens a game for one thread of a worker

_PATIENCE = 30  # seconds to wait for a first worker

# On a worker: the game that each thread has open, with the cluster game that it belongs to.
_open: dict[int, tuple[str, Game, ExitStack]] = {}


class ClusterGame:
    def __init__(self, address: str, recipe: Recipe) -> None:
        with missing_extra("cluster"):
            from distributed import Client
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._token = uuid.uuid4().hex
        # Made by a task, not scattered, so that Dask can make it again when a worker dies.
        self._recipe = self._client.submit(bytes, cloudpickle.dumps(recipe), pure=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._client.run(_close, self._token, on_error="ignore")
        self._client.close()

    @property
    def workers(self) -> int:
        """How many battles it can play at once, just now."""
        with _naming_failure():
            return len(self._threads())

    def play(self, batch: Batch, *, decisions: bool = False) -> Outcomes:
        brains = [json.dumps(subject_as_data(each)) for each in (batch.brain, *batch.opponents)]
        with _naming_failure():
            threads = self._threads()
            shares = np.array_split(np.arange(len(batch.seeds)), len(threads))
            tasks = [
                self._submit(worker, batch, brains, share, decisions)
                for worker, share in zip(threads, shares, strict=True)
                if len(share)
            ]
            parts: list[Outcomes] = self._client.gather(tasks)
        return Outcomes(
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.results for part in parts]),
            {
                name: np.concatenate([part.behaviour_seconds[name] for part in parts])
                for name in parts[0].behaviour_seconds
            },
            [made for part in parts for made in part.decisions or ()] if decisions else None,
            None if batch.record is None else [r for part in parts for r in part.recordings or ()],
        )

    def _threads(self) -> list[str]:
        """Each worker's address, once for each of its threads."""
        while not (workers := self._client.nthreads()):
            try:
                self._client.wait_for_workers(1, timeout=_PATIENCE)
            except TimeoutError:
                raise InputError(f"the scheduler has had no worker for {_PATIENCE} s") from None
        return [address for address, threads in workers.items() for _ in range(threads)]

    def _submit(self, worker: str, batch: Batch, brains: Any, share: Any, decisions: bool) -> Any:
        """The worker is named, or Dask would send every share to the one that holds the recipe."""
        used, candidate = np.unique(batch.candidate[share], return_inverse=True)
        battles = batch.vectors[used], candidate, batch.opponent[share], batch.seeds[share]
        arguments = self._token, self._recipe, brains, battles, decisions, batch.record
        return self._client.submit(
            _play, *arguments, pure=False, workers=[worker], allow_other_workers=True
        )


@contextmanager
def _naming_failure() -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except (OSError, CancelledError, KilledWorker) as error:
        raise InputError(f"the cluster failed: {error!r}") from None


@contextmanager
def shipped_game(spec: GameSpec, files: Shipment) -> Iterator[Game]:
    """A user's game on a machine that has none of its files."""
    with (
        tempfile.TemporaryDirectory(prefix="npcraft-") as folder,
        OwnGame(spec.unpacked(files, Path(folder)), 1) as game,
    ):
        yield game


@functools.lru_cache(maxsize=64)
def _subject(stored: str) -> Any:
    return subject_from_data(json.loads(stored))


def _play(
    token: str, recipe: bytes, brains: Any, battles: Any, decisions: bool, record: str | None
) -> Outcomes:
    thread = threading.get_ident()
    if thread not in _open or _open[thread][0] != token:
        if thread in _open:
            _open.pop(thread)[2].close()
        stack = ExitStack()
        _open[thread] = token, stack.enter_context(cloudpickle.loads(recipe)()), stack
    brain, *opponents = map(_subject, brains)
    vectors, candidate, opponent, seeds = battles
    batch = Batch(brain, vectors, tuple(opponents), candidate, opponent, seeds, record)
    return _open[thread][1].play(batch, decisions=decisions)


def _close(token: str) -> None:
    for thread, (owner, _, stack) in list(_open.items()):
        if owner == token:
            del _open[thread]
            stack.close()
