"""Put the rows of a table that has offsets back into the documents that they came from."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from tacitly.corpora.userfiles.records import blaming
from tacitly.corpora.userfiles.rows import Row
from tacitly.document import Document, Relation, Span

Stretch = tuple[int, str]
"""Where some text starts, and the text."""


def place_rows(rows: Iterable[Row], notes: list[str]) -> Iterator[tuple[Document, list[str]]]:
    """Yield documents, each with the places of its relations, and add to ``notes``.

    Neighbouring rows that share an id and have offsets make one document. Any other row is a
    document of its own.
    """
    for _, run in groupby(rows, key=lambda row: row.fields["id"]):
        group = list(run)
        text = _rebuild_text(group)
        if text is not None and len(group) > 1:
            yield _join_rows(group, text), [row.place for row in group]
            continue
        pairs = [(row, row.document()) for row in group]
        moved = (row for row, pair in pairs if row.spans and not _same_offsets(row, pair))
        if (first := next(moved, None)) and text is not None:
            pairs = [(first, _join_rows(group, text))]
        elif first:
            notes.append(
                f"{first.place}: the offsets of {first.fields['id']!r} do not fit its arguments, "
                "so each of its rows became a document with new offsets."
            )
        for row, document in pairs:
            yield document, [row.place]


def _same_offsets(row: Row, pair: Document) -> bool:
    (relation,) = pair.relations
    return row.spans == {"arg1_spans": relation.arg1, "arg2_spans": relation.arg2}


def _rebuild_text(rows: list[Row]) -> str | None:
    """The rows' texts at their offsets, with spaces between; None if they do not fit."""
    stretches: list[Stretch] = []
    connectives: list[Stretch] = []
    for row in rows:
        arg1 = _cut(row.arg1, row.spans.get("arg1_spans", []))
        arg2 = _cut(row.arg2, row.spans.get("arg2_spans", []))
        if row.fault or not (arg1 and arg2 and isinstance(row.context, str)):
            return None
        stretches += [(0, row.context), *arg1, *arg2]
        # A connective may be given by its head alone, or in lower case, so it only fills gaps.
        span = row.spans.get("connective_spans", [])
        connectives += _cut(row.labels["connective"]["text"], span) or [
            (end - 1, " ") for _, end in span
        ]
    layers = [*connectives, *stretches]
    characters = [" "] * max(start + len(words) for start, words in layers)
    for start, words in layers:
        characters[start : start + len(words)] = words
    text = "".join(characters)
    return text if all(text.startswith(words, start) for start, words in stretches) else None


def _cut(words: str, span: Span) -> list[Stretch]:
    """Undo ``Document.text_of``, or give nothing if the words are not as long as the span."""
    stretches, position = [], 0
    for start, end in span:
        stretches.append((start, words[position : position + end - start]))
        position += end - start + 1
    return stretches if position == len(words) + 1 else []


def _join_rows(rows: list[Row], text: str) -> Document:
    shared = {
        name: value
        for name, value in rows[0].fields.items()
        if all(row.fields.get(name) == value for row in rows)
    }
    relations = [_relation(row, shared) for row in rows]
    with blaming(rows[0].place):
        return Document.from_dict(shared | {"text": text, "relations": relations})


def _relation(row: Row, shared: dict[str, Any]) -> dict[str, Any]:
    """A row's relation, with those of its other cells that differ within the document."""
    own = {
        f"input_{name}" if name in Relation.model_fields and name != "split" else name: value
        for name, value in row.fields.items()
        if name not in shared
    }
    offsets = {
        "arg1": row.spans["arg1_spans"],
        "arg2": row.spans["arg2_spans"],
        "connective": row.labels["connective"] | {"spans": row.spans.get("connective_spans", [])},
    }
    return own | row.labels | offsets
