"""What ``parse`` and ``classify`` read: files, folders and standard input, as documents."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence

from tacitly.corpora.userfiles.columns import ARGUMENTS
from tacitly.corpora.userfiles.delimited import split_lines
from tacitly.corpora.userfiles.input_files import check_exists, find_files
from tacitly.corpora.userfiles.placing import place_rows
from tacitly.corpora.userfiles.records import Record, holds_json, passing_through, read_records
from tacitly.corpora.userfiles.rows import is_pair, record_row, sheet_rows
from tacitly.corpora.userfiles.sheets import NoHeaderError, Sheet, fold, is_header
from tacitly.corpora.userfiles.table import read_sheet
from tacitly.corpora.userfiles.workbooks import is_workbook
from tacitly.document import Document
from tacitly.errors import TacitlyError
from tacitly.text.decoding import NotTextError, Source, open_source

logger = logging.getLogger("tacitly")

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv")
_MARKUP = re.compile(r"\s*<(!doctype|html|\?xml)", re.IGNORECASE)
_TIGHT_DELIMITER = re.compile(r"[,;](?=\S)|\t")  # Prose has a space after its commas.
_LINES_SNIFFED = 4


def read_texts(inputs: Sequence[str], *, encoding: str | None = None) -> Iterator[Document]:
    """Read text files, folders, JSON Lines or tables with ``text``, and ``-`` for standard input.

    Every path is checked at once. The files are then read as the documents are asked for.
    """
    files = [file for name in inputs for file in find_files(name)]
    return (
        document
        for name, in_folder in files
        for document in _read_file(name, encoding, in_folder=in_folder)
    )


def read_arguments(input: str, *, encoding: str | None = None) -> Iterator[Document]:
    """Read documents with relations, or pairs of arguments from JSON Lines or a table, in order."""
    check_exists(input)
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
        document = record_row(record).document() if is_pair(record) else record.document()
        yield _warned(document, record.warnings)


def _table_relations(source: Source) -> list[Document]:
    """All at once, so that a bad last row is reported before any work is done."""
    sheet = _read_sheet(
        source, ARGUMENTS, "Each row needs both arguments; running text goes to `tacitly parse`."
    )
    placed = place_rows(sheet_rows(sheet), sheet.notes)
    documents = [_warned(document, sheet.warnings) for document, _ in placed]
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
            yield _warned(record.document(record.place), record.warnings)
    elif _is_table(source):
        yield from _table_texts(source)
    else:
        text, warnings = source.read()
        yield Document(id=source.name, text=text, warnings=[*warnings, *_doubts(source)])


def _table_texts(source: Source) -> Iterator[Document]:
    sheet = _read_sheet(source, ["text"], "For a table of arguments, use `tacitly classify`.")
    _report(sheet.notes)
    ours = {name: fold(name) for name in sheet.columns if fold(name) in ("id", "text")}
    if len(set(ours.values())) < len(ours):
        raise TacitlyError(f"{sheet.header_place}: {', '.join(ours)}: keep one id and one text.")
    for row in sheet.records:
        others = {name: cell for name, cell in row.fields.items() if name not in ours}
        fields = passing_through(others) | {role: row.fields[name] for name, role in ours.items()}
        yield _warned(Record(row.place, fields).document(row.place), sheet.warnings)


def _read_sheet(source: Source, required: Sequence[str], other_way: str) -> Sheet:
    try:
        return read_sheet(source, required)
    except NoHeaderError as error:
        raise TacitlyError(f"{error} {other_way}") from None


def _warned(document: Document, warnings: Sequence[str]) -> Document:
    document.warnings = [*document.warnings, *warnings]
    return document


def _is_json(source: Source) -> bool:
    if is_workbook(source):
        return False
    return holds_json(source) or source.suffix in _JSON_SUFFIXES


def _is_table(source: Source) -> bool:
    if is_workbook(source) or source.suffix in _TABLE_SUFFIXES:
        return True
    rows = [_TIGHT_DELIMITER.split(line) for line in _first_lines(source)]
    return any(is_header(cells, ARGUMENTS) for cells in rows) or any(
        len(cells) > 1 and is_header(cells, ["text"]) for cells in rows[:1]
    )


def _doubts(source: Source) -> list[str]:
    """Warn about a text that may be something other than prose."""
    if _MARKUP.match(source.head):
        return [f"{source.name}: HTML or XML tags were read as text. Strip them first."]
    widths = [len(_TIGHT_DELIMITER.split(line)) for line in _first_lines(source)]
    if len(widths) > 2 and len(set(widths)) == 1 and widths[0] > 1:
        return [f"{source.name}: read as prose. If it is a table, name one column 'text'."]
    return []


def _first_lines(source: Source) -> list[str]:
    return [line.strip() for line in split_lines(source.head) if line.strip()][:_LINES_SNIFFED]


def _report(notes: Iterable[str]) -> None:
    for note in notes:
        logger.warning(note)
