"""Data sets on disk, as Parquet or CSV."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from npcraft.errors import InputError, missing_extra
from npcraft.files import MEGABYTE, PathLike, drafting, read_text
from npcraft.results.tables import as_text_cell

with missing_extra("learn"):
    import pyarrow as pa
    from pyarrow import compute, parquet
    from pyarrow import csv as arrow_csv

MOST_CHARACTERS = 2_000 * MEGABYTE

_TRUTHS = {"true": "1", "false": "0", "yes": "1", "no": "0"}


class TableWriter:
    """Takes columns a chunk at a time. The first chunk settles their names and types."""

    def __init__(self, path: Path, is_parquet: bool) -> None:
        self._path, self._is_parquet, self.rows = path, is_parquet, 0
        self._writer: Any = None

    def add(self, columns: Mapping[str, Any]) -> None:
        table = pa.table(dict(columns))
        if not self._is_parquet:
            table = table.rename_columns(list(map(as_text_cell, table.column_names)))
        if self._writer is None and self._is_parquet:
            schema = table.schema.with_metadata({"npcraft format": "1"})
            coded = [field.name for field in schema if not pa.types.is_floating(field.type)]
            options = {"compression": "lz4", "use_dictionary": coded, "write_statistics": False}
            self._writer = parquet.ParquetWriter(self._path, schema, **options)
        elif self._writer is None:
            self._writer = arrow_csv.CSVWriter(str(self._path), table.schema)
        self._writer.write_table(table)
        self.rows += len(table)

    def texts(self, codes: Any, names: list[str]) -> Any:
        names = names if self._is_parquet else list(map(as_text_cell, names))
        return pa.DictionaryArray.from_arrays(
            np.asarray(codes, np.int32), pa.array(names, pa.string())
        )

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()


@contextmanager
def writing_table(path: PathLike, *, overwrite: bool) -> Iterator[TableWriter]:
    if (suffix := Path(path).suffix.lower()) not in (".csv", ".parquet"):
        raise InputError("a data set's name ends in .csv or .parquet", file=path)
    with drafting(path, overwrite=overwrite) as draft:
        writer = TableWriter(draft, suffix == ".parquet")
        try:
            yield writer
        finally:
            writer.close()
        if not writer.rows:
            raise InputError("nothing was recorded", file=path)


def read_table(path: PathLike) -> dict[str, Any]:
    """Each column as numbers, or as (codes, texts)."""
    try:
        if Path(path).suffix.lower() == ".parquet":
            file, comma = parquet.ParquetFile(path), False
            written = file.schema_arrow.names
            columns = (file.read([name]).column(0) for name in written)  # one in memory at a time
        else:
            table, comma = _read_csv(path)
            written, columns = table.column_names, table.columns
        names = [name.strip() for name in written]
        for name in (name for name in names if name and names.count(name) > 1):
            raise InputError(f"there are two columns called {name!r}")
        pairs = zip(names, columns, strict=True)
        return {name: _column(name, column, comma) for name, column in pairs if name}
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"cannot be read as a table: {error!s:.200}", file=path) from None
    except InputError as error:
        raise InputError(error.cause, file=path) from None


def _read_csv(path: PathLike) -> tuple[Any, bool]:
    """All as text, and whether a comma can be a decimal point."""
    text = read_text(path, limit=MOST_CHARACTERS)
    lines = text[:MEGABYTE].splitlines()[:200]
    separator = max(
        ",;\t|",
        key=lambda mark: sorted(len(row) for row in csv.reader(lines or [""], delimiter=mark))[
            len(lines) * 3 // 4
        ],
    )
    rows = list(csv.reader(lines, delimiter=separator))
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if max(filled, default=0) < 2:
        raise InputError("expected a row of column names, and rows of facts and choices", file=path)
    top = next(
        number for number, count in enumerate(filled) if 2 * count > max(filled) and count > 1
    )
    body = text.split("\n", top + 1)[-1] if text.count("\n") > top else ""
    if not re.search(r"\w", body):
        raise InputError("has no rows under its column names", file=path)
    keys = [str(number) for number in range(len(rows[top]))]
    table = arrow_csv.read_csv(
        io.BytesIO(body.encode()),
        arrow_csv.ReadOptions(column_names=keys),
        arrow_csv.ParseOptions(
            delimiter=separator,
            invalid_row_handler=lambda row: (
                "error" if row.text.strip(f' \t"{separator}') else "skip"
            ),
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
    )
    table = pa.table([compute.utf8_trim_whitespace(column) for column in table.columns], rows[top])
    used = np.any([compute.not_equal(column, "").to_numpy() for column in table.columns], axis=0)
    return table.filter(used), separator != ","


def _column(name: str, column: Any, comma: bool) -> Any:
    if (
        pa.types.is_integer(column.type)
        or pa.types.is_floating(column.type)
        or pa.types.is_boolean(column.type)
    ):
        kind = column.type if column.type == pa.float32() else pa.float64()
        return _finite(name, np.asarray(column.cast(kind, safe=False).to_numpy()))
    coded = column.cast(pa.string()).fill_null("").combine_chunks().dictionary_encode()
    codes, texts = coded.indices.to_numpy(), coded.dictionary.to_pylist()
    numbers = [_number(text, comma) for text in texts]
    if 2 * sum(number is not None for number in numbers) <= len(numbers) - ("" in texts):
        return codes, texts
    for code in (code for code, number in enumerate(numbers) if number is None):
        row = 1 + int(np.argmax(codes == code))
        raise InputError(
            f"in row {row} of the data, {name!r} is {texts[code]!r:.40} where a number is due"
        )
    return _finite(name, np.array(numbers, np.float64)[codes])


def _number(text: str, comma: bool) -> float | None:
    text = _TRUTHS.get(text.lower(), text.replace(",", ".") if comma else text)
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return None


def _finite(name: str, values: Any) -> Any:
    for row in np.flatnonzero(~(np.abs(values) < 1e38))[:1]:
        raise InputError(f"in row {1 + row} of the data, {name!r} is empty or not finite")
    return values
