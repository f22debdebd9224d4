"""Writing each document's features as a row, after the fields that the document brought."""

import csv
import json
from collections.abc import Iterable
from typing import Any, TextIO

from tacitly.corpora.userfiles.columns import escape, spell
from tacitly.document import Document, json_line

_OURS = {"schema_", "text", "paragraphs", "sentences", "relations", "markup", "skipped"}
_LAYOUT = {"id", "warnings", "annotated", "given_relations", "token_offsets", "chains", *_OURS}
_MEASURES = list(Document(text="").features())
_LATER = "document_fields"


def row_of(document: Document) -> dict[str, Any]:
    fields = document.model_dump(mode="json", exclude=_LAYOUT)
    row: dict[str, Any] = {"id": document.id}
    for name, value in fields.items():
        key = name
        while key in (*_MEASURES, _LATER) or (key != name and key in fields):
            key = f"input_{key}"
        row[key] = value
    return row | document.features() | {"warnings": " ".join(document.warnings)}


def write_jsonl(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        stream.write(f"{json_line(row_of(document))}\n")


def write_csv(documents: Iterable[Document], stream: TextIO) -> None:
    """The first document settles which other fields get a column. Later ones are kept as JSON."""
    writer, header = csv.writer(stream), list[str]()
    for row in map(row_of, documents):
        if not header:
            writer.writerow(map(escape, [*(header := list(row)), _LATER]))
        cells = [spell(row.pop(name, None)) for name in header]
        writer.writerow(map(escape, [*cells, json.dumps(row, ensure_ascii=False) if row else ""]))
    if not header:
        writer.writerow([*row_of(Document(text="")), _LATER])
