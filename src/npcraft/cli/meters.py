"""Shows how far a job is and the time left, as a bar or as lines in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Update = Callable[[int, int | None, str], None]  # done, the total if known, and a unit or detail
Clock = Callable[[], float]

_FIRST_LINE, _LONGEST_GAP = 10.0, 60.0  # seconds


class Pace:
    """Counts from the first report, so that starting up and resumed work do not skew it."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._first: tuple[float, int] | None = None

    def time_left(self, done: int, total: int | None) -> str:
        """Empty while it cannot be told."""
        now = self._clock()
        self._first = began, at_first = self._first or (now, done)
        if total is None or not at_first < done < total:
            return ""
        return f"about {_duration((now - began) * (total - done) / (done - at_first))} left"


def log_lines(what: str, write: Callable[[str], None], clock: Clock = time.monotonic) -> Update:
    pace, gap, due = Pace(clock), _FIRST_LINE, clock() + _FIRST_LINE

    def update(done: int, total: int | None, detail: str) -> None:
        nonlocal gap, due
        left = pace.time_left(done, total)
        if clock() >= due:
            gap = min(2 * gap, _LONGEST_GAP)
            due = clock() + gap
            count = f"{done:,}" if total is None else f"{done:,} of {total:,}"
            write(", ".join(filter(None, [f"{what}: {count} {detail}".rstrip(), left])))

    return update


@contextmanager
def bar(what: str) -> Iterator[Update]:
    """Drawn on stderr, from the first update on."""
    from rich import progress as bars
    from rich.console import Console

    display = bars.Progress(
        bars.TextColumn(what),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        refresh_per_second=5,
        redirect_stdout=False,
    )
    task, pace = display.add_task("", total=None), Pace(time.monotonic)

    def update(done: int, total: int | None, detail: str) -> None:
        text = ", ".join(filter(None, [detail, pace.time_left(done, total)]))
        display.update(task, completed=done, total=total, description=text)
        display.start()

    try:
        yield update
    finally:
        if display.live.is_started:
            display.stop()


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
