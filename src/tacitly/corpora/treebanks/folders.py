"""A corpus's folder: finding its files, reading them however they were saved, replacing it."""

import codecs
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tacitly.errors import TacitlyError

_LINE_END = re.compile(r"\r\n|\r|\n")
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SPLIT_IN_NAME = re.compile(r"(?<![a-z])(blind|train|dev|test)(?![a-z])")


def walk(path: Path) -> list[Path]:
    """The files at or below ``path``, in order, without hidden ones or editors' backups."""
    if not path.is_dir():
        return [path]
    files, seen = [], set()
    for folder, subfolders, names in os.walk(path, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:  # A link that leads back.
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(name for name in subfolders if _visible(name))
        files += [Path(folder, name) for name in names if _visible(name)]
    return sorted(file for file in files if file.is_file())


def _visible(name: str) -> bool:
    clutter = ("__MACOSX", "Thumbs.db", "desktop.ini")
    return not (name.startswith((".", "~$")) or name.endswith(("~", ".bak")) or name in clutter)


def upwards(path: Path, levels: int) -> list[Path]:
    """``path`` and the folders that hold it, nearest first."""
    path = Path(os.path.normpath(path.absolute()))
    return [path, *path.parents][: levels + 1]


def by_document(files: Iterable[Path], name: Callable[[Path], str]) -> dict[str, Path]:
    """Files by the document that they annotate, refusing two copies of one."""
    named: dict[str, Path] = {}
    for file in files:
        if (first := named.setdefault(name(file), file)) != file:
            raise TacitlyError(
                f"{file}: this document is also in {first}, so its rows would count twice. "
                "Name a folder that holds one copy of the corpus."
            )
    return named


def split_in(name: str) -> str | None:
    """The split that a file or folder is named after. CoNLL's blind test set is ``test2``."""
    found = _SPLIT_IN_NAME.findall(name.lower())
    return "test2" if "blind" in found else found[-1] if found else None


def decode(data: bytes) -> str:
    """Corpora are published in UTF-8 or Latin-1; editors add a byte order mark or use UTF-16."""
    if data.startswith(_UTF16_MARKS):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("latin-1")


def head(path: Path) -> str:
    """How a file begins, which tells its format."""
    with path.open("rb") as stream:
        return decode(stream.read(4096) + stream.readline(4096)).lstrip("\ufeffï»¿ \t\r\n")


def read_lines(path: Path) -> list[str]:
    """Every line of a file. Unlike ``str.splitlines``, only line ends end one."""
    text = decode(path.read_bytes())
    return _LINE_END.split(text) if "\r" in text else text.split("\n")


def read_rows(path: Path) -> Iterator[tuple[str, str]]:
    """The place and text of each line that is not blank."""
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            yield f"{path}:{number}", line


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder that takes the place of ``path`` if the block succeeds."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".tacitly-", suffix=".part") as name:
        scratch = Path(name, "new")
        scratch.mkdir()
        yield scratch
        if path.exists():
            path.rename(Path(name, "old"))
        scratch.rename(path)
