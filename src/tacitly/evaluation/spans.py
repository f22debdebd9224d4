"""Decide when two spans are the same words."""

import unicodedata
from typing import NamedTuple

from tacitly.document import Piece, Relation, Span

Extent = tuple[Piece, ...]
"""A span in a form that is equal for spans that cover the same words."""


class Placement(NamedTuple):
    """Where a relation stands in its text."""

    arg1: Extent
    arg2: Extent
    type: str
    connective: Extent

    @property
    def pair(self) -> tuple[Extent, Extent]:
        return self.arg1, self.arg2


LIKENESSES = (4, 3, 2)
"""How many fields of two placements must agree, from the best match to the weakest."""


def place(relation: Relation, text: str, *, edge_punctuation: bool) -> Placement:
    """Locate a relation, with or without the punctuation at the edges of its pieces."""
    arg1, arg2, connective = (
        _extent(span, text, edge_punctuation)
        for span in (relation.arg1, relation.arg2, relation.connective.spans)
    )
    return Placement(arg1, arg2, relation.type, connective)


def _extent(span: Span, text: str, edge_punctuation: bool) -> Extent:
    joined: list[Piece] = []
    for start, end in span:
        if joined and not text[joined[-1][1] : start].strip():
            start = joined.pop()[0]
        joined.append((start, end))
    trimmed = (_trim(piece, text, edge_punctuation) for piece in joined)
    return tuple(piece for piece in trimmed if piece[0] < piece[1]) or tuple(joined)


def _trim(piece: Piece, text: str, keep_punctuation: bool) -> Piece:
    def ignored(character: str) -> bool:
        # The Penn Treebank opens quotations with backticks, which Unicode calls symbols.
        mark = character == "`" or unicodedata.category(character).startswith("P")
        return character.isspace() or (mark and not keep_punctuation)

    start, end = piece
    while start < end and ignored(text[start]):
        start += 1
    while start < end and ignored(text[end - 1]):
        end -= 1
    return start, end
