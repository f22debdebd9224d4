"""The records of a Parquet file."""

import base64
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tacitly.corpora.userfiles.records import Record
from tacitly.errors import TacitlyError
from tacitly.extras import require
from tacitly.text.decoding import Source

_ROWS_PER_BATCH = 64


def is_parquet(source: Source) -> bool:
    """A pipe will not do, since the index is at the end."""
    return source.first_bytes.startswith(b"PAR1\x15") and Path(source.name).is_file()


def count_rows(path: str) -> int:
    with _opened(path) as file:
        return int(file.metadata.num_rows)


def read_rows(path: str, name: str, wanted: range | None = None) -> Iterator[Record]:
    """Stream all rows, or those of a range. Places count rows from 1."""
    with _opened(path) as file:
        wanted, end = range(file.metadata.num_rows) if wanted is None else wanted, 0
        for group in range(file.num_row_groups):
            start, end = end, end + file.metadata.row_group(group).num_rows
            if start < wanted.stop and wanted.start < end:
                for batch in file.iter_batches(_ROWS_PER_BATCH, [group], use_threads=False):
                    first, start = start, start + len(batch)
                    if first >= wanted.stop:
                        return
                    rows = batch.to_pylist() if start > wanted.start else ()
                    for index, row in enumerate(rows, first):
                        if index in wanted:
                            yield Record(f"{name}:{index + 1}", _plain(row))


@contextmanager
def _opened(path: str) -> Iterator[Any]:
    arrow = require("pyarrow", extra="parquet", purpose=f"{path}: reading Parquet")
    parquet = require("pyarrow.parquet", extra="parquet", purpose=f"{path}: reading Parquet")
    try:
        with parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            yield file
    except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise TacitlyError(
            f"{path}: cannot read this Parquet file ({str(error).strip():.200}). Write it again, "
            "to a file."
        ) from None


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    match value:
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case list() | tuple():
            return list(map(_plain, value))
        case float():
            return value if math.isfinite(value) else None
        case bytes():
            return base64.b64encode(value).decode()
    return value if value is None or isinstance(value, str | int) else str(value)
