"""Tables with one relation a row: CSV, TSV and xlsx are read, and CSV is written."""

import csv
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from tacitly.corpora.corpus import Corpus, Skipped
from tacitly.corpora.userfiles import columns
from tacitly.corpora.userfiles.admitting import admit, note_odd_splits
from tacitly.corpora.userfiles.delimited import read_delimited
from tacitly.corpora.userfiles.placing import place_rows
from tacitly.corpora.userfiles.rows import Row, sheet_rows
from tacitly.corpora.userfiles.sheets import Sheet
from tacitly.corpora.userfiles.workbooks import is_workbook, read_workbook
from tacitly.document import Document, Relation
from tacitly.text.decoding import Source, open_source

# These describe the whole text, which a table does not hold.
_LAYOUT = {"text", "paragraphs", "sentences", "token_offsets", "annotated", "markup", "skipped"}
_DOCUMENT_OMITS = {"schema_", "id", "relations", *_LAYOUT}
_LABELS = {"type", "senses", "cause_arg", "confidence", "probabilities"}
_RELATION_OMITS = {"arg1", "arg2", "connective", *_LABELS}


def read(path: str | Path) -> Corpus:
    """Read gold relations or predictions from a table with ``arg1``, ``arg2`` and ``sense``."""
    with open_source(path) as source:
        sheet = read_sheet(source, columns.ARGUMENTS)
    corpus = Corpus("table", notes=[*sheet.warnings, *sheet.notes])
    if sheet.records and "sense" not in map(columns.role_of, sheet.columns):
        corpus.notes.append(
            f"{sheet.header_place}: no column is named 'sense'. Name the labels so."
        )
    # Sorting a table scatters the rows of a document, which offsets let us gather again.
    groups: dict[object, list[Row]] = defaultdict(list)
    for row in sheet_rows(sheet):
        if row.fault:
            corpus.skipped.append(Skipped(row.place, row.fault))
        else:
            groups[row.fields["id"] if row.spans else row.place].append(row)
    placed = {row.place for group in groups.values() for row in group if row.spans}
    for document, places in place_rows(chain.from_iterable(groups.values()), corpus.notes):
        admit(corpus, document, places, placed=places[0] in placed)
    if any(not document.sentences for document in corpus.documents):
        corpus.notes.append(
            f"{source.name}: texts were rebuilt from the arguments, so context may have gaps."
        )
    note_odd_splits(corpus, source.name)
    return corpus


def read_sheet(source: Source, required: Collection[str]) -> Sheet:
    """The records of a table of any kind, below the row that names the ``required`` columns."""
    return (read_workbook if is_workbook(source) else read_delimited)(source, required)


def write(documents: Iterable[Document], stream: TextIO) -> None:
    """Write CSV, one row for each relation, as the documents come.

    The first row settles which other fields get a column. Any that turn up later are kept as JSON.
    """
    related = (document for document in documents if document.relations)
    first = next(related, None)
    passed = _passed_columns(first) if first else {}
    header = [*columns.LEADING, *passed, *columns.TRAILING]
    writer = csv.writer(stream)
    writer.writerow(map(columns.escape, header))
    for number, document in enumerate(chain([first], related) if first else (), 1):
        # Only the id tells which rows belong together.
        identity = {"id": f"document-{number}" if document.id == "" else document.id}
        fields = _other_fields(document, _DOCUMENT_OMITS)
        for relation in document.relations:
            own = _other_fields(relation, _RELATION_OMITS)
            cells = identity | _cells(document, relation) | _other_cells(dict(fields), own, passed)
            writer.writerow(columns.escape(columns.spell(cells[name])) for name in header)


def _other_fields(record: Document | Relation, omitted: set[str]) -> dict[str, Any]:
    fields = record.model_dump(mode="json", exclude=omitted)
    if fields.get("warnings") == []:
        del fields["warnings"]
    return fields


def _passed_columns(document: Document) -> dict[str, str]:
    """Name a column for each field that passes through, avoiding the names of ours."""
    names = [*(document.model_extra or {}), *(document.relations[0].model_extra or {})]
    passed: dict[str, str] = {}
    for name in names:
        if name and name == name.strip() and name not in {"gold_senses", *_LAYOUT}:
            passed.setdefault(f"input_{name}" if columns.role_of(name) else name, name)
    return passed


def _cells(document: Document, relation: Relation) -> dict[str, object]:
    probabilities = relation.probabilities or {}
    start = min(piece[0] for piece in (*relation.arg1, *relation.arg2, *relation.connective.spans))
    return {
        "type": relation.type,
        "sense": columns.spell_list(relation.senses),
        "confidence": relation.confidence,
        "connective": relation.connective.text,
        "arg1": document.text_of(relation.arg1),
        "arg2": document.text_of(relation.arg2),
        # Where there are several relations, each one's context is in the rows above it.
        "context": document.text[:start].rstrip() if len(document.relations) == 1 else "",
        "cause_arg": relation.cause_arg,
        "arg1_spans": columns.spell_span(relation.arg1),
        "arg2_spans": columns.spell_span(relation.arg2),
        "connective_spans": columns.spell_span(relation.connective.spans),
        **{column: probabilities.get(name) for column, name in columns.PROBABILITIES.items()},
        columns.VERSION_COLUMN: columns.VERSION,
    }


def _other_cells(
    document_fields: dict[str, Any], relation_fields: dict[str, Any], passed: dict[str, str]
) -> dict[str, object]:
    """Move fields out to their columns, and keep what is left as JSON."""
    cells: dict[str, object] = {
        "gold_senses": columns.spell_list(relation_fields.pop("gold_senses", None))
    }
    for column, name in (passed | {"split": "split", "genre": "genre"}).items():
        holder = relation_fields if name in relation_fields else document_fields
        cells[column] = holder.pop(name, None)
    cells["document_fields"] = document_fields or None
    cells["relation_fields"] = relation_fields or None
    return cells
