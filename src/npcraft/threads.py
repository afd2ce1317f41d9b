"""Sharing work among the cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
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
