"""What ``parse`` and ``classify`` read: files, folders and standard input, as documents."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NoReturn

from tacitly.corpora.columns import ARGUMENTS
from tacitly.corpora.delimited import split_lines
from tacitly.corpora.placing import place_rows
from tacitly.corpora.records import Record, holds_json, passing_through, read_records
from tacitly.corpora.rows import is_pair, record_row, sheet_rows
from tacitly.corpora.sheets import NoHeaderError, fold, is_header
from tacitly.corpora.table import read_sheet
from tacitly.corpora.workbooks import is_workbook
from tacitly.document import Document
from tacitly.errors import TacitlyError
from tacitly.text.decoding import NotTextError, Source, open_source, unreadable

logger = logging.getLogger("tacitly")

_JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv")
_FOLDER_SUFFIXES = (".txt", ".text", ".md", ".markdown", *_JSON_LINES_SUFFIXES)
_MARKUP = re.compile(r"\s*<(!doctype|html|\?xml)", re.IGNORECASE)
_TIGHT_DELIMITER = re.compile(r"[,;](?=\S)|\t")  # Prose has a space after its commas.
_NAMES_SHOWN = 5


def read_texts(inputs: Sequence[str], *, encoding: str | None = None) -> Iterator[Document]:
    """Read text files, folders, JSON Lines or tables with ``text``, and ``-`` for standard input.

    Every path is checked at once. The files are then read as the documents are asked for.
    """
    files = [file for name in inputs for file in _find_files(name)]
    return (
        document
        for name, in_folder in files
        for document in _read_file(name, encoding, in_folder=in_folder)
    )


def read_arguments(input: str, *, encoding: str | None = None) -> Iterator[Document]:
    """Read documents with relations, or pairs of arguments from JSON Lines or a table, in order."""
    _check_exists(input)
    return _read_relations(input, encoding)


def _read_relations(name: str, encoding: str | None) -> Iterator[Document]:
    any_relations = False
    with open_source(name, encoding=encoding) as source:
        for document in _json_relations(source) if _is_json(source) else _table_relations(source):
            any_relations |= bool(document.relations)
            yield document
    if not any_relations:
        logger.warning(
            f"{source.name}: no arguments to label. To find relations in text, use `tacitly parse`."
        )


def _json_relations(source: Source) -> Iterator[Document]:
    for record in read_records(source):
        yield record_row(record).document() if is_pair(record) else record.document()


def _table_relations(source: Source) -> list[Document]:
    """All at once, so that a bad last row is reported before any work is done."""
    sheet = read_sheet(source, ARGUMENTS)
    documents = [document for document, _ in place_rows(sheet_rows(sheet), sheet.notes)]
    _report(sheet.notes)
    return documents


def _read_file(name: str, encoding: str | None, *, in_folder: bool) -> Iterator[Document]:
    try:
        with open_source(name, encoding=encoding) as source:
            yield from _read_source(source)
    except NotTextError as error:
        if not in_folder:
            raise
        logger.warning(f"Left out {error}")


def _read_source(source: Source) -> Iterator[Document]:
    if _is_json(source):
        for record in read_records(source):
            yield record.document(record.place)
    elif _is_table(source):
        yield from _table_texts(source)
    else:
        text, warnings = source.read()
        if _MARKUP.match(text):
            warnings.append(f"{source.name}: HTML or XML tags were read as text. Strip them first.")
        yield Document(id=source.name, text=text, warnings=warnings)


def _table_texts(source: Source) -> Iterator[Document]:
    try:
        sheet = read_sheet(source, ["text"])
    except NoHeaderError as error:
        raise TacitlyError(f"{error} For a table of arguments, use `tacitly classify`.") from None
    _report(sheet.notes)
    ours = {name: fold(name) for name in sheet.columns if fold(name) in ("id", "text")}
    if len(set(ours.values())) < len(ours):
        raise TacitlyError(f"{sheet.header_place}: {', '.join(ours)}: keep one id and one text.")
    for row in sheet.records:
        others = {name: cell for name, cell in row.fields.items() if name not in ours}
        fields = passing_through(others) | {role: row.fields[name] for name, role in ours.items()}
        yield Record(row.place, fields, row.warnings).document(row.place)


def _is_json(source: Source) -> bool:
    if is_workbook(source):
        return False
    return holds_json(source) or source.suffix in (".json", *_JSON_LINES_SUFFIXES)


def _is_table(source: Source) -> bool:
    if is_workbook(source) or source.suffix in _TABLE_SUFFIXES:
        return True
    for line in split_lines(source.head.lstrip())[:1]:
        cells = _TIGHT_DELIMITER.split(line.strip())
        return len(cells) > 1 and (is_header(cells, ["text"]) or is_header(cells, ARGUMENTS))
    return False


def _find_files(name: str) -> list[tuple[str, bool]]:
    """The files that an input stands for, and whether each was found in a folder."""
    _check_exists(name)
    if name == "-" or not Path(name).is_dir():
        return [(name, False)]
    files, left_out = [], []
    for path in sorted(_walk(name)):
        # Corpora such as the Penn Treebank keep their text in files without an extension.
        wanted = path.suffix.lower() in ("", *_FOLDER_SUFFIXES) and path.is_file()
        (files if wanted else left_out).append(path)
    if left_out:
        names = ", ".join(str(path.relative_to(name)) for path in left_out[:_NAMES_SHOWN])
        more = f" and {len(left_out) - _NAMES_SHOWN} more" if left_out[_NAMES_SHOWN:] else ""
        logger.warning(f"{name}: left out {names}{more}. To read such a file, name it as an input.")
    if not files:
        raise TacitlyError(
            f"{name}: this folder holds no {', '.join(_FOLDER_SUFFIXES)} files. Name the files."
        )
    return [(str(path), True) for path in files]


def _walk(folder: str) -> Iterator[Path]:
    """All that is not hidden below a folder. A link to a folder is listed but not followed."""
    for parent, folders, files in os.walk(folder, onerror=_refuse_folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name) for name in files if not name.startswith("."))
        yield from (path for name in folders if (path := Path(parent, name)).is_symlink())


def _refuse_folder(error: OSError) -> NoReturn:
    raise unreadable(error.filename, error)


def _check_exists(name: str) -> None:
    if not name:
        raise TacitlyError("the input's name is empty. Name a file, or - for standard input.")
    try:
        if name != "-":
            Path(name).stat()
    except OSError as error:
        raise unreadable(name, error) from None


def _report(notes: Iterable[str]) -> None:
    for note in notes:
        logger.warning(note)
