"""Data sets on disk, as Parquet or CSV."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from npcraft.errors import InputError, missing_extra
from npcraft.files import PathLike, drafting
from npcraft.imitation.spreadsheets import Spreadsheet, number_in_text
from npcraft.results.tables import as_text_cell
from npcraft.threads import worker_count

with missing_extra("learn"):
    import pyarrow as pa
    from pyarrow import csv as arrow_csv
    from pyarrow import parquet

MOST_VALUES = 1_000_000_000
_CSV_BATCH = 4096


class TableWriter:
    """Takes columns a chunk at a time. The first chunk settles their names and types."""

    def __init__(self, path: Path, is_parquet: bool, workers: int) -> None:
        self._path, self._is_parquet, self._workers, self.rows = path, is_parquet, workers, 0
        self._writer: Any = None

    def add(self, columns: Mapping[str, Any]) -> None:
        table = pa.table(dict(columns))
        (self._add_parquet if self._is_parquet else self._add_csv)(table)
        self.rows += len(table)

    def _add_parquet(self, table: Any) -> None:
        if self._writer is None:
            schema = table.schema.with_metadata({"npcraft format": "1"})
            coded = [field.name for field in schema if not pa.types.is_floating(field.type)]
            options = {"compression": "lz4", "use_dictionary": coded, "write_statistics": False}
            self._writer = parquet.ParquetWriter(self._path, schema, **options)
        self._writer.write_table(table)

    def _add_csv(self, table: Any) -> None:
        """Turning numbers into text costs more than the battles, so the workers share it."""
        if self._writer is None:
            self._writer = self._path.open("wb")
            names = list(map(as_text_cell, table.column_names))
            self._writer.write(_csv(table[:0].rename_columns(names), header=True))
        with ThreadPoolExecutor(self._workers) as pool:
            self._writer.writelines(pool.map(_csv, table.to_batches(_CSV_BATCH)))

    def texts(self, codes: Any, names: list[str]) -> Any:
        names = names if self._is_parquet else list(map(as_text_cell, names))
        return pa.DictionaryArray.from_arrays(
            np.asarray(codes, np.int32), pa.array(names, pa.string())
        )

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()


def _csv(rows: Any, header: bool = False) -> Any:
    text = pa.BufferOutputStream()
    arrow_csv.write_csv(rows, text, arrow_csv.WriteOptions(include_header=header))
    return text.getvalue()


@contextmanager
def writing_table(
    path: PathLike, *, overwrite: bool, workers: int | None = 1
) -> Iterator[TableWriter]:
    if (suffix := Path(path).suffix.lower()) not in (".csv", ".parquet"):
        raise InputError("a data set's name ends in .csv or .parquet", file=path)
    with drafting(path, overwrite=overwrite) as draft:
        writer = TableWriter(draft, suffix == ".parquet", worker_count(workers))
        try:
            yield writer
        finally:
            writer.close()
        if not writer.rows:
            raise InputError("nothing was recorded", file=path)


def read_table(path: PathLike) -> dict[str, Any]:
    """Each column as numbers, or as (codes, texts)."""
    number: Callable[[str], float | None]
    try:
        if Path(path).suffix.lower() == ".parquet":
            file, number = parquet.ParquetFile(path), number_in_text
            written = file.schema_arrow.names
            if file.metadata.num_rows * len(written) > MOST_VALUES:
                raise InputError(f"holds more than {MOST_VALUES:,} values")
            columns: Iterator[Any] = (file.read([name]).column(0) for name in written)
        else:
            sheet = Spreadsheet(path)
            written, columns, number = sheet.names, sheet.columns(), sheet.number
        names = [name.strip() for name in written]
        for name in (name for name, count in Counter(names).items() if name and count > 1):
            raise InputError(f"there are two columns called {name!r}")
        pairs = zip(names, columns, strict=True)
        table = {name: _column(name, column, number) for name, column in pairs if name}
        if len({len(c[0] if isinstance(c, tuple) else c) for c in table.values()}) > 1:
            raise InputError("is damaged: its columns differ in length")
        return table
    except (OSError, UnicodeError, pa.ArrowException) as error:
        raise InputError(f"cannot be read as a table: {error!s:.200}", file=path) from None
    except InputError as error:
        raise InputError(error.cause, file=path) from None
    finally:
        pa.default_memory_pool().release_unused()


def _column(name: str, column: Any, number_in: Callable[[str], float | None]) -> Any:
    if (
        pa.types.is_integer(column.type)
        or pa.types.is_floating(column.type)
        or pa.types.is_boolean(column.type)
    ):
        kind = column.type if column.type == pa.float32() else pa.float64()
        return _finite(name, np.array(column.cast(kind, safe=False).to_numpy()))
    coded = column.cast(pa.string()).fill_null("").combine_chunks().dictionary_encode()
    codes, texts = coded.indices.to_numpy(), coded.dictionary.to_pylist()
    numbers = list(map(number_in, texts))
    if 2 * sum(number is not None for number in numbers) <= len(numbers) - ("" in texts):
        return codes, texts
    for code in (code for code, number in enumerate(numbers) if number is None):
        row = 1 + int(np.argmax(codes == code))
        raise InputError(
            f"in row {row} of the data, {name!r} is {texts[code]!r:.40} where a number is due"
        )
    return _finite(name, np.array(numbers, np.float64)[codes])


def _finite(name: str, values: Any) -> Any:
    for row in np.flatnonzero(~(np.abs(values) < 1e38))[:1]:
        raise InputError(f"in row {1 + row} of the data, {name!r} is empty or not finite")
    return values
