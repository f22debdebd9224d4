"""JSON Lines: one document a line, or one pair of arguments a line."""

from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from tacitly.corpora.corpus import Corpus, Skipped
from tacitly.corpora.userfiles.admitting import admit, note_odd_splits
from tacitly.corpora.userfiles.records import read_records
from tacitly.corpora.userfiles.rows import is_pair, record_row
from tacitly.document import Document
from tacitly.text.decoding import open_source


def read(path: str | Path) -> Corpus:
    """Read gold documents or predictions. A row is a relation, whichever line it is on."""
    corpus = Corpus("jsonl")
    warnings: dict[str, None] = {}
    with open_source(path) as source:
        for record in read_records(source):
            warnings |= dict.fromkeys(record.warnings)
            if not is_pair(record):
                document = record.document()
            elif (row := record_row(record)).fault:
                corpus.skipped.append(Skipped(row.place, row.fault))
                continue
            else:
                document = row.document()
            admit(
                corpus,
                document,
                [record.place] * len(document.relations),
                placed=not is_pair(record),
            )
    corpus.notes += warnings
    note_odd_splits(corpus, source.name)
    return corpus


def write(documents: Iterable[Document], stream: TextIO) -> None:
    """Write each document as it comes."""
    for document in documents:
        stream.write(f"{document.to_json()}\n")
