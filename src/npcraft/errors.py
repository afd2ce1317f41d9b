"""The error that bad input raises, and the helpers that word it."""

import difflib
import math
import numbers
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_MOST_LISTED = 20


class InputError(ValueError):
    """Input that npcraft cannot use. The message names the place, the cause and the likely mend."""

    def __init__(self, cause: str, *, file: object = None, line: int | None = None) -> None:
        self.cause = cause
        self.file = None if file is None else str(file)
        self.line = line
        place = ":".join(str(part) for part in (self.file, line) if part is not None)
        super().__init__(f"{place}: {cause}" if place else cause)


@contextmanager
def missing_extra(extra: str) -> Iterator[None]:
    """Name the command that installs what an import lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        cause = f"this needs {error.name}; in npcraft's folder, run: pip install '.[{extra}]'"
        raise InputError(cause) from None


def nearest(name: object, known: Iterable[str]) -> str | None:
    """The known name that `name` is most likely a slip for."""
    choices = {choice.lower(): choice for choice in known}
    close = difflib.get_close_matches(str(name).lower(), choices, n=1)
    return choices[close[0]] if close else None


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is no known `what`, with the nearest match or else the choices."""
    choices = list(known)
    start = f"unknown {what} {name!r:.80}"
    if close := nearest(name, choices):
        return f"{start}; did you mean {close!r}?"
    if not choices:
        return f"{start}; there are none"
    more = ", ..." if len(choices) > _MOST_LISTED else ""
    return f"{start}; choose from {', '.join(choices[:_MOST_LISTED])}{more}"


def whole_number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> int:
    """Check an argument at the door."""
    if not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number{_between(low, high)}, not {value!r}")
    return int(value)


def real_number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """Check an argument at the door."""
    if not isinstance(value, numbers.Real) or not (
        math.isfinite(value) and low <= float(value) <= high
    ):
        raise InputError(f"{name} must be a finite number{_between(low, high)}, not {value!r}")
    return float(value)


def _between(low: float, high: float) -> str:
    if high < math.inf:
        return f" from {low:,} to {high:,}"
    return f" of at least {low:,}" if low > -math.inf else ""
