"""What every reader returns: documents, and an account of every row of the source."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tacitly.document import Document, Relation


@dataclass(frozen=True)
class Skipped:
    """A row that did not become a relation. ``place`` is ``file:line``; rows share a ``reason``."""

    place: str
    reason: str


@dataclass
class Corpus:
    """Gold documents. ``rows_read`` plus ``len(skipped)`` is the number of rows in the source."""

    kind: str
    documents: list[Document] = field(default_factory=list)
    rows_read: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the user should know about this copy, such as context that had to be rebuilt."""


def merge_rows(rows: Iterable[Relation]) -> list[Relation]:
    """Join rows that agree in type, arguments and connective span into one with all their senses."""
    merged: dict[object, Relation] = {}
    for row in rows:
        key = (row.type, tuple(row.arg1), tuple(row.arg2), tuple(row.connective.spans), row.split)
        relation = merged.setdefault(key, row)
        for sense in row.senses:
            if sense not in relation.senses:
                relation.senses.append(sense)
                if (connective := row.connective_for(sense)) != relation.connective.text:
                    relation.sense_connectives = {
                        **(relation.sense_connectives or {}),
                        sense: connective,
                    }
    return list(merged.values())
