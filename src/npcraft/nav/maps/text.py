"""Reads maps that are drawn in text or saved in the Moving AI format."""

import re
import string

import numpy as np

from npcraft.errors import InputError
from npcraft.files import MEGABYTE
from npcraft.jit import Array
from npcraft.nav.cells import check_size
from npcraft.nav.grid import Grid

MOST_CHARACTERS = 80 * MEGABYTE

_MOVING_AI_HEADER = re.compile(r"^[ \t]*(type[ \t]+octile|height[ \t]+\d+)", re.I | re.M)
_MARKS = string.ascii_letters + string.digits


def parse_map(text: str, *, file: str | None = None, first_line: int = 1) -> Grid:
    """A drawing or a Moving AI map, in text that starts on `first_line` of `file`."""
    lines = [
        (number, line.rstrip())
        for number, line in enumerate(text.splitlines(), first_line)
        if line.strip()
    ]
    try:
        return _moving_ai(lines) if _MOVING_AI_HEADER.search(text, 0, 1_000) else _drawing(lines)
    except InputError as error:
        raise InputError(error.cause, file=file, line=error.line or first_line) from None


def _moving_ai(lines: list[tuple[int, str]]) -> Grid:
    size: dict[str, int] = {}
    for index, (_, line) in enumerate(lines):
        if found := re.fullmatch(r"\s*(height|width)\s+(\d{1,9})", line.lower()):
            size[found[1]] = int(found[2])
        elif line.strip().lower() == "map" and len(size) == 2:
            rows = [(number, row.strip().upper()) for number, row in lines[index + 1 :]]
            break
    else:
        raise InputError("a Moving AI map starts with the lines 'height N', 'width N' and 'map'")
    check_size(size["width"], size["height"])
    if len(rows) != size["height"]:
        raise InputError(f"the header says {size['height']} rows, and {len(rows)} follow")
    cells = _cells(rows, size["width"], ".GS@OTW", "floor is . G S, and walls are @ O T W")
    return Grid(np.where(np.isin(cells, list(b".GS")), 1.0, np.inf))


def _drawing(rows: list[tuple[int, str]]) -> Grid:
    if not rows:
        raise InputError("the map is empty")
    indent = min(len(row) - len(row.lstrip()) for _, row in rows)
    rows = [(number, row[indent:]) for number, row in rows]
    # Beside dots a space is more likely a separator or a slip than another kind of floor.
    floor = "." if any("." in row for _, row in rows) else " "
    check_size(len(rows[0][1]), len(rows))
    legend = "draw walls with #, floor with . and spawn places with letters"
    cells = _cells(rows, len(rows[0][1]), f"#{floor}{_MARKS}", legend)
    marks = {
        chr(code): np.argwhere(cells == code)[:, ::-1]
        for code in np.flatnonzero(np.bincount(cells.ravel()))
        if chr(code) in _MARKS
    }
    return Grid(np.where(cells == ord("#"), np.inf, 1.0), marks=marks)


def _cells(rows: list[tuple[int, str]], width: int, allowed: str, legend: str) -> Array:
    stranger = re.compile(f"[^{re.escape(allowed)}]")
    for number, row in rows:
        if found := stranger.search(row):
            cause = f"unknown cell {found[0]!r} in column {found.start() + 1}; {legend}"
            raise InputError(cause, line=number)
        if len(row) != width:
            cause = f"this row has {len(row)} cells, not {width}; a map holds only equal rows"
            raise InputError(cause, line=number)
    return np.frombuffer("".join(row for _, row in rows).encode(), np.uint8).reshape(-1, width)
