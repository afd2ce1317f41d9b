"""Sharing work among the cores."""

import functools
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

from npcraft.errors import whole_number

_Result = TypeVar("_Result")

_PARTS_A_WORKER = 4
_PART_SIZES = 16, 256  # fewer rows do not repay a thread, and more would keep Ctrl-C waiting


def worker_count(workers: int | None) -> int:
    """Check a user's number, or count the cores that this process may use."""
    if workers is not None:
        return whole_number("workers", workers, 1, 1024)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def serial_algebra() -> AbstractContextManager[object]:
    """Small matrices are quicker on one thread, and then add up alike on any number of cores."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@functools.cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def deferred_interrupt(on_interrupt: Callable[[], None]) -> Iterator[None]:
    """Ctrl-C calls `on_interrupt`, and takes its usual course when the block has ended."""
    usual, heard = signal.getsignal(signal.SIGINT), []
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield
        return

    def hear(*details: Any) -> None:
        heard.append(details)
        on_interrupt()

    signal.signal(signal.SIGINT, hear)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if heard:
        usual(*heard[0])


def in_parts(work: Callable[[Any], list[_Result]], rows: Any, workers: int | None) -> list[_Result]:
    """`work(rows)`, on threads. A first row goes ahead alone, so that what is lazy is done once."""
    count = worker_count(workers)
    size = min(max(len(rows) // (count * _PARTS_A_WORKER), _PART_SIZES[0]), _PART_SIZES[1])
    if count == 1 or len(rows) <= 2 * size:
        return work(rows)
    first, pool = work(rows[:1]), ThreadPoolExecutor(count, "npcraft")
    try:
        parts = pool.map(work, [rows[at : at + size] for at in range(1, len(rows), size)])
        return first + [result for part in parts for result in part]
    finally:
        pool.shutdown(cancel_futures=True)
