"""From documents to a file in any of our formats."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import TextIOBase
from pathlib import Path
from typing import TextIO, cast

from tacitly.corpora.treebanks import conll16, disrpt_writer, pdtb3_writer
from tacitly.corpora.treebanks.folders import replacing_folder
from tacitly.corpora.userfiles import jsonl, table
from tacitly.document import Document
from tacitly.errors import TacitlyError, suggest
from tacitly.escaping import printable
from tacitly.files import replacing

WRITERS: dict[str, Callable[[Iterable[Document], TextIO], None]] = {
    "jsonl": jsonl.write,
    "csv": table.write,
    "conll16": conll16.write,
    "disrpt": disrpt_writer.write,
    "pdtb3": pdtb3_writer.write,
}
_NOT_WRITTEN = (
    ".xlsx",
    ".xls",
    ".ods",
    ".tsv",
    ".parquet",
    ".html",
    ".docx",
    ".pdf",
    ".gz",
    ".zip",
)


def write_documents(
    documents: Iterable[Document], output: str | Path | None = None, *, format: str | None = None
) -> None:
    """Write documents as they come, to ``output`` or else to standard output.

    ``output`` appears whole or not at all. For ``pdtb3`` it is a new folder, with ``gold/`` and
    ``raw/``. The default format follows from its name, and is otherwise JSON Lines.
    What a format cannot hold is reported to the logger ``tacitly``.
    """
    format = format or format_for(output)
    if format not in WRITERS:
        raise TacitlyError(f"unknown format {format!r}. {suggest(format, WRITERS)}")
    if output is not None and format == "pdtb3":
        with replacing_folder(_vacant(Path(output))) as folder:
            pdtb3_writer.write_folder(documents, folder)
    else:
        with writing(output) as stream:
            WRITERS[format](documents, stream)


@contextmanager
def writing(output: str | Path | None) -> Iterator[TextIO]:
    """A stream in UTF-8 to a file that appears whole or not at all, or else to standard output."""
    if output is None:
        _use_utf8(sys.stdout)
        yield cast(TextIO, _Terminal()) if sys.stdout.isatty() else sys.stdout
        sys.stdout.flush()  # A full disk must be an error, and at exit it would be ignored.
    else:
        with replacing(Path(output)) as path, path.open("w", encoding="utf-8", newline="") as file:
            yield file


class _Terminal(TextIOBase):
    """CSV has no escapes of its own for what a terminal would obey."""

    def write(self, text: str) -> int:
        return sys.stdout.write(printable(text.replace("\r\n", "\n")))


def format_for(output: str | Path | None) -> str:
    """The format that a file's name promises."""
    suffix = Path(output or "").suffix.lower()
    if suffix in _NOT_WRITTEN:
        raise TacitlyError(
            f"{output}: Tacitly writes no {suffix} files. Name it *.csv, which spreadsheets open, "
            "or *.jsonl."
        )
    return {".csv": "csv", ".rels": "disrpt"}.get(suffix, "jsonl")


def _use_utf8(stream: TextIO) -> None:
    """These formats are UTF-8 with their own line ends, whatever the locale and platform.

    Each line goes out at once, since the next may be slow in coming.
    """
    if reconfigure := getattr(stream, "reconfigure", None):
        reconfigure(encoding="utf-8", newline="", line_buffering=True)


def _vacant(folder: Path) -> Path:
    """A folder of ours looks just like a user's own PDTB, so none is ever replaced."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TacitlyError(
            f"{folder}: this exists already, and the pdtb3 format is a whole folder. "
            "Name a new one, or remove it."
        )
    return folder
