"""Word vectors as they are published: GloVe, word2vec and spaCy."""

import gzip
import io
import zlib
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tacitly.errors import TacitlyError
from tacitly.extras import require

Entry = tuple[str, NDArray[np.float32]]

_LONGEST_LINE = 1 << 20


def find_vectors(name: str) -> Path:
    """The file of that name, or the ``vectors`` file of a spaCy folder or installed package."""
    path = Path(name).expanduser()
    if not path.exists() and name.isidentifier() and (package := find_spec(name)):
        path = Path(next(iter(package.submodule_search_locations or [name])))
    if path.is_dir():
        patterns = ("vectors", "vocab/vectors", "*/vocab/vectors", "*/*/vocab/vectors")
        path = next((found for each in patterns for found in sorted(path.glob(each))), path)
    if not path.is_file():
        raise TacitlyError(
            f"{name}: no word vectors here. Set the embedder's `path` to a GloVe or word2vec file "
            "or a spaCy package: in the recipe, or in config.json if the model is trained already."
        )
    return path.resolve()


def read_vectors(path: Path) -> Iterator[Entry]:
    """Yield each word with its vector. The format is told from the content."""
    with path.open("rb") as file:
        start = file.peek(6)
        if start.startswith(b"\x93NUMPY"):
            yield from _read_spacy(path)
        elif start.startswith(b"PK\x03\x04"):
            raise TacitlyError(f"{path}: this is a zip archive. Unpack it, and name one file.")
        elif start.startswith(b"\x1f\x8b"):
            try:
                yield from _read_stream(io.BufferedReader(gzip.GzipFile(fileobj=file)), path)
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise TacitlyError(f"{path}: damaged ({error}). Download it again.") from None
        else:
            yield from _read_stream(file, path)


def _read_stream(file: io.BufferedReader, path: Path) -> Iterator[Entry]:
    first = file.readline(_LONGEST_LINE).removeprefix(b"\xef\xbb\xbf")
    fields = first.split()
    if not (len(fields) == 2 and all(field.isdigit() for field in fields)):
        yield from _read_text(chain([first], file), path, width=len(fields) - 1, first_line=1)
        return
    promised, width = map(int, fields)  # word2vec's header
    if _numbers(file.peek().partition(b"\n")[0].split()[1:3]) is None:
        entries = _read_binary(file, path, width)
    else:
        entries = _read_text(file, path, width=width, first_line=2)
    found = 0
    for entry in entries:
        found += 1
        yield entry
    if found != promised:
        raise TacitlyError(
            f"{path}: its first line promises {promised:,} words, but it has {found:,}. "
            "Download it again, or correct that line."
        )


def _read_text(
    lines: Iterator[bytes], path: Path, *, width: int, first_line: int
) -> Iterator[Entry]:
    for number, line in enumerate(lines, first_line):
        if line.strip():
            word, *values = line.rsplit(maxsplit=width)  # A few GloVe words hold spaces.
            vector = _numbers(values)
            if vector is None or len(vector) != width:
                raise TacitlyError(
                    f"{path}:{number}: expected a word and {width} numbers. Name a whole GloVe or "
                    "word2vec file."
                )
            yield word.decode(errors="replace"), vector


def _numbers(fields: list[bytes]) -> NDArray[np.float32] | None:
    try:
        vector = np.array(fields, dtype=np.float32)
    except ValueError:
        return None
    return vector if fields and np.isfinite(vector).all() else None


def _read_binary(file: io.BufferedReader, path: Path, width: int) -> Iterator[Entry]:
    while word := b"".join(iter(lambda: file.read(1).strip(b" "), b"")).lstrip(b"\n"):
        data = file.read(4 * width)
        if len(data) < 4 * width:
            raise TacitlyError(f"{path}: it ends in the middle of a vector. Download it again.")
        yield word.decode(errors="replace"), np.frombuffer(data, dtype="<f4")


def _read_spacy(path: Path) -> Iterator[Entry]:
    spacy = require("spacy", extra="spacy", purpose="Reading a spaCy package's vectors")
    vocabulary = spacy.vocab.Vocab().from_disk(path.parent, exclude=["lookups"])
    for key, row in vocabulary.vectors.key2row.items():
        yield vocabulary.strings[key], vocabulary.vectors.data[row]
