"""What ``classify`` reads: documents with relations, or pairs of arguments."""

import logging
from collections.abc import Iterator, Sequence

from tacitly.corpora.userfiles.columns import ARGUMENTS
from tacitly.corpora.userfiles.input_files import check_exists
from tacitly.corpora.userfiles.placing import place_rows
from tacitly.corpora.userfiles.records import Record, read_records
from tacitly.corpora.userfiles.rows import is_pair, record_row, sheet_rows
from tacitly.corpora.userfiles.sheets import NoHeaderError
from tacitly.corpora.userfiles.sniffing import is_json
from tacitly.corpora.userfiles.table import read_sheet
from tacitly.document import Document
from tacitly.errors import OnError, TacitlyError, refuse, surviving
from tacitly.text.decoding import Source, open_source

logger = logging.getLogger("tacitly")


def read_arguments(
    input: str, *, encoding: str | None = None, on_error: OnError = refuse
) -> Iterator[Document]:
    """Read JSON Lines or a table, in order. A bad line of JSON goes to ``on_error``."""
    check_exists(input)
    return _read(input, encoding, on_error)


def asked_by(record: Record) -> Document:
    """The document with the relations that a JSON record asks about."""
    document = record_row(record).document() if is_pair(record) else record.document()
    return _warned(document, record.warnings)


def _read(name: str, encoding: str | None, on_error: OnError) -> Iterator[Document]:
    any_relations = False
    with open_source(name, encoding=encoding) as source:
        records = read_records(source, on_error)
        for document in (
            surviving(asked_by, records, on_error) if is_json(source) else _rows(source)
        ):
            any_relations |= bool(document.relations)
            yield document
    if not any_relations:
        logger.warning(
            f"{source.name}: no arguments to label. To find relations in text, use `tacitly parse`."
        )


def _rows(source: Source) -> list[Document]:
    """All at once, so that a bad last row is reported before any work is done."""
    try:
        sheet = read_sheet(source, ARGUMENTS)
    except NoHeaderError as error:
        raise TacitlyError(
            f"{error} Each row needs both arguments; running text goes to `tacitly parse`."
        ) from None
    placed = place_rows(sheet_rows(sheet), sheet.notes)
    documents = [_warned(document, sheet.warnings) for document, _ in placed]
    for note in sheet.notes:
        logger.warning(note)
    return documents


def _warned(document: Document, warnings: Sequence[str]) -> Document:
    document.warnings = [*document.warnings, *warnings]
    return document
