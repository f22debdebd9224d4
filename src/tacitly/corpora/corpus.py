"""What every reader returns: documents, and an account of every row of the source."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tacitly.document import Document, Relation

MALFORMED = "malformed row"
BAD_OFFSETS = "bad offsets"
UNKNOWN_SENSE = "unknown sense"
UNKNOWN_TYPE = "unknown type"
WITHHELD = "text withheld"


@dataclass(frozen=True)
class Skipped:
    """A row that did not become a relation. ``place`` is ``file:line``; rows share a ``reason``."""

    place: str
    reason: str
    detail: str = ""

    @property
    def is_damage(self) -> bool:
        """Whether this is a fault in the copy. Publishers' own files have the other reasons."""
        return self.reason in (MALFORMED, BAD_OFFSETS, UNKNOWN_SENSE, UNKNOWN_TYPE)

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}" + (f": {self.detail}" if self.detail else "")


class SkipRow(Exception):
    """Raised within :meth:`Corpus.row` to leave the row out, on the record."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason)
        self.reason, self.detail = reason, detail


@dataclass
class Corpus:
    """Gold documents. ``rows_read`` plus ``len(skipped)`` is the number of rows in the source."""

    kind: str
    documents: list[Document] = field(default_factory=list)
    rows_read: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the user should know about this copy, such as context that had to be rebuilt."""
    _unmerged: dict[str | int, list[Relation]] = field(default_factory=dict, repr=False)

    @contextmanager
    def row(self, place: str) -> Iterator[None]:
        """Read one row, or part of one. A :class:`SkipRow` ends the block and is recorded."""
        try:
            yield
        except SkipRow as skip:
            self.skipped.append(Skipped(place, skip.reason, skip.detail))

    def add(self, document: Document) -> None:
        """Add a document that has one relation for each row that was read, and merge them."""
        rows = document.relations
        self.rows_read += len(rows)
        document.relations = merge_rows(rows)
        if len(document.relations) < len(rows):
            self._unmerged[document.id] = rows
        self.documents.append(document)

    def rows_of(self, document: Document) -> list[Relation]:
        """A document's relations as the source lists them, which is what publishers count."""
        return self._unmerged.get(document.id, document.relations)

    def skipped_summary(self) -> str:
        """How many rows were skipped for each reason."""
        reasons = Counter(row.reason for row in self.skipped)
        return "; ".join(f"{reason}: {count:,}" for reason, count in reasons.most_common())


def merge_rows(rows: Iterable[Relation]) -> list[Relation]:
    """Join rows that agree in type, arguments and connective span into one with all senses."""
    merged: dict[object, Relation] = {}
    for index, row in enumerate(rows):
        # Two connectives of which nothing is known cannot be said to agree.
        unknown = row.type == "Explicit" and not (row.connective.spans or row.connective.text)
        connective = index if unknown else tuple(row.connective.spans)
        key = (row.type, tuple(row.arg1), tuple(row.arg2), connective, row.split)
        merged[key] = _with_senses_of(merged[key], row) if key in merged else row
    return list(merged.values())


def _with_senses_of(relation: Relation, row: Relation) -> Relation:
    added = [sense for sense in row.senses if sense not in relation.senses]
    connectives = (relation.sense_connectives or {}) | {
        sense: row.connective_for(sense)
        for sense in added
        if row.connective_for(sense) != relation.connective.text
    }
    changes = {"senses": [*relation.senses, *added], "sense_connectives": connectives or None}
    return relation.model_copy(update=changes)
