"""Cutting JSON Lines and Parquet files into shards that any machine can read by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tacitly import limits
from tacitly.corpora.userfiles import parquet
from tacitly.corpora.userfiles.input_files import check_exists, walk
from tacitly.corpora.userfiles.records import Record, holds_json, read_lines
from tacitly.errors import OnError, TacitlyError
from tacitly.text.decoding import Source, open_source

_SUFFIXES = (".jsonl", ".ndjson", ".json", ".parquet")
# A small input still keeps every worker busy, and a lost shard costs a few minutes at most.
_FEWEST_SHARDS, _LEAST_BYTES, _MOST_BYTES = 64, 1000, 1_000_000


@dataclass(frozen=True)
class Shard:
    name: str
    """As the user wrote it, for ids and messages."""
    path: str
    start: int
    stop: int
    first_line: int | None = None
    """With it, ``start`` and ``stop`` count bytes. Without, they count Parquet's rows."""

    def records(self, on_error: OnError) -> Iterator[Record]:
        if self.first_line is None:
            return parquet.read_rows(self.path, self.name, range(self.start, self.stop))
        with Path(self.path).open("rb") as file:
            file.seek(self.start)
            source = Source.of(file.read(self.stop - self.start), self.name)
        lines = source.lines(on_error, self.first_line)
        return read_lines(lines, self.name, self.first_line, on_error)


def find_inputs(inputs: Sequence[str]) -> list[Path]:
    files = []
    for name in inputs:
        check_exists(name)
        within = sorted(walk(name)) if Path(name).is_dir() else []
        found = [path for path in within if path.suffix in _SUFFIXES] or [Path(name)]
        if not found[0].is_file():
            raise TacitlyError(f"{name}: no JSON Lines or Parquet file is here. Name one.")
        files += found
    return files


def cut(files: Sequence[Path]) -> Iterator[Shard]:
    total = sum(path.stat().st_size for path in files)
    size = min(max(total // _FEWEST_SHARDS, _LEAST_BYTES), _MOST_BYTES)
    for path in files:
        with open_source(path) as source:
            is_parquet = parquet.is_parquet(source)
            if not is_parquet and source.head.strip() and not _is_json_lines(source):
                raise TacitlyError(
                    f"{path}: this is neither JSON Lines in UTF-8 nor Parquet. Convert it, or use "
                    "`tacitly parse`."
                )
        yield from (_cut_rows if is_parquet else _cut_lines)(path, size)


def _is_json_lines(source: Source) -> bool:
    named = holds_json(source) or source.suffix in _SUFFIXES
    return named and b"\0" not in source.first_bytes[:4] and source.head.lstrip()[0] != "["


def _cut_rows(path: Path, size: int) -> Iterator[Shard]:
    rows = parquet.count_rows(str(path))
    step = max(1, rows * size // path.stat().st_size)
    for start in range(0, rows, step):
        yield Shard(str(path), str(path.resolve()), start, min(start + step, rows))


def _cut_lines(path: Path, size: int) -> Iterator[Shard]:
    start, line = 0, 1
    with path.open("rb") as file:
        while data := file.read(size) + file.readline(limits.LINE):
            if not data.endswith(b"\n") and file.peek(1):
                raise TacitlyError(
                    f"{path}: a line from {line} on is longer than the limit of {limits.LINE:,} "
                    "characters. Split it."
                )
            yield Shard(str(path), str(path.resolve()), start, start + len(data), line)
            start, line = start + len(data), line + data.count(b"\n")
