"""CSV files as spreadsheets and people write them."""

import csv
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from npcraft.errors import InputError, missing_extra
from npcraft.files import MEGABYTE, PathLike, reading

with missing_extra("learn"):
    import pyarrow as pa
    from pyarrow import compute
    from pyarrow import csv as arrow_csv

MOST_BYTES = 8_000 * MEGABYTE

_TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_IN_DOUBT = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'\s])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_FRACTION = re.compile(r"[-+]?[\d.,'\s]*([.,])\d+([eE][-+]?\d+)?\s*%?")


class Spreadsheet:
    """Its first rows show the separator, where the names are, and the decimal mark."""

    def __init__(self, path: PathLike) -> None:
        with reading(path, limit=MOST_BYTES) as file:
            lines = file.read(MEGABYTE).split("\n")[:2_000]
        self._path, self._separator = path, max(",;\t|", key=lambda mark: _width(lines, mark))
        rows = [[cell.strip() for cell in row] for row in _rows(lines, self._separator)]
        filled = [sum(map(bool, row)) for row in rows]
        if max(filled) < 2:
            raise InputError("expected a row of column names, and rows of facts and choices")
        self._top = next(n for n, count in enumerate(filled) if 2 * count > max(*filled, 2))
        if not any(filled[self._top + 1 :]):
            raise InputError("has no rows under its column names")
        self.names = rows[self._top]
        marks = {_decimal_mark(cell) for row in rows[self._top + 1 :] for cell in row} - {None}
        usual = "." if self._separator == "," and not marks else None
        self._mark = marks.pop() if len(marks) == 1 else usual
        self._grouper = None if usual else {".": ",", ",": "."}.get(str(self._mark))

    def columns(self) -> Iterator[Any]:
        """As Arrow's numbers where all are plain ones, and else as texts."""
        chunks: list[list[Any]] = [[] for _ in self.names]
        for batch in self._batches():
            cells = [compute.utf8_trim_whitespace(column) for column in batch.columns]
            used = np.any([compute.binary_length(each).to_numpy() for each in cells], axis=0)
            for own, each in zip(chunks, cells, strict=True):
                own.append(self._compact(each.filter(used)))
        while chunks:
            own = chunks.pop(0)
            kinds = {each.type for each in own}
            if len(kinds) > 1:
                own = [self._as_text(each) for each in own]
            yield pa.chunked_array(own)

    def number(self, text: str) -> float | None:
        return number_in_text(text, self._mark, self._grouper)

    def _batches(self) -> Any:
        keys, blank = list(map(str, range(len(self.names)))), f' \t"{self._separator}'
        return arrow_csv.open_csv(
            self._path,
            arrow_csv.ReadOptions(column_names=keys, skip_rows=self._top + 1),
            arrow_csv.ParseOptions(
                delimiter=self._separator,
                newlines_in_values=True,
                invalid_row_handler=lambda row: "error" if row.text.strip(blank) else "skip",
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
        )

    def _compact(self, cells: Any) -> Any:
        plain = cells
        if self._mark != ".":  # any point is then left to `number`
            plain = compute.replace_substring(cells, ".", "?")
            plain = compute.replace_substring(plain, ",", ".") if self._mark else plain
        try:
            return plain.cast(pa.float64())
        except pa.ArrowInvalid:
            return cells

    def _as_text(self, cells: Any) -> Any:
        if cells.type == pa.string():
            return cells
        return compute.replace_substring(cells.cast(pa.string()), ".", self._mark or ".")


def number_in_text(text: str, mark: str | None = ".", grouper: str | None = None) -> float | None:
    """`mark` and `grouper` are what comes before decimals and between thousands, where known."""
    digits = text.replace("\N{MINUS SIGN}", "-").removesuffix("%").rstrip()
    if (doubt := _IN_DOUBT.fullmatch(digits)) and doubt[1] not in (mark, grouper):
        whole = digits.replace(doubt[1], "")
        raise InputError(
            f"{text!r} could be {whole} or {float(whole) / 1000:g}; "
            "save numbers without thousands separators, or with another count of decimals"
        )
    if (grouped := _GROUPED.fullmatch(digits)) and not (doubt and doubt[1] == mark):
        digits = digits.replace(grouped[1], "")
    try:
        return float(digits.replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return _TRUTHS.get(text.lower())


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    """Line by line, so that an open quote in a title swallows nothing."""
    try:
        return [next(csv.reader([line], delimiter=separator), []) for line in lines]
    except csv.Error as error:
        raise InputError(f"cannot be read as a table: {error}") from None


def _width(lines: list[str], separator: str) -> tuple[int, int]:
    """How many rows agree on a number of columns above 1, and that number."""
    widths = [len(row) for row in _rows(lines[:200], separator)]
    return max(((widths.count(width), width) for width in widths if width > 1), default=(0, 0))


def _decimal_mark(cell: str) -> str | None:
    """The one that a number shows beyond doubt."""
    digits = cell.removesuffix("%").rstrip()
    grouped, fraction = _GROUPED.fullmatch(digits), _FRACTION.fullmatch(digits)
    if grouped:
        return grouped[3] and grouped[3][0]
    return fraction[1] if fraction and digits.count(fraction[1]) == 1 else None
