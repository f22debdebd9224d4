"""A relation's two arguments and the sentences before them: what a model reads."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from tacitly.document import Document, Piece, Relation, Span, without
from tacitly.text.tokens import tokenize

LONGEST_NODE = 8000
"""Tokens read of one sentence or argument. It bounds memory when a text has no full stops."""


@dataclass(frozen=True)
class Node:
    """A sentence or an argument. ``text`` is the text of ``span`` with white space evened out."""

    text: str
    span: tuple[Piece, ...]
    cut: bool = False
    """Whether ``text`` is only the start of the span."""

    @classmethod
    def of(cls, document: Document, span: Span, *, longest: int = LONGEST_NODE) -> "Node":
        """Take at most ``longest`` tokens, of twenty characters on average."""
        whole = cls(" ".join(document.text_of(span).split()), tuple(span))
        end = min(whole.tokens[:longest][-1][1], 20 * longest)
        return whole if end == len(whole.text) else cls(whole.text[:end].strip(), whole.span, True)

    @cached_property
    def tokens(self) -> list[Piece]:
        """Offsets into ``text``. A node without text has one empty token, so it has an average."""
        return tokenize(self.text) or [(0, 0)]

    @cached_property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.tokens]


@dataclass(frozen=True, eq=False)
class Passage:
    """Context sentences in text order, then Arg1, then Arg2."""

    nodes: tuple[Node, ...]
    document: Document = field(repr=False)

    @classmethod
    def of(
        cls, document: Document, relation: Relation, *, context: int, longest: int = LONGEST_NODE
    ) -> "Passage":
        """Take a relation's arguments, after up to ``context`` sentences that precede it.

        An argument is one node, be it a clause or several sentences. The context ends before the
        sentence in which the relation starts, so no node holds the relation's connective.
        """
        hidden = relation.connective.spans if relation.type == "Explicit" else []
        start = min(piece[0] for piece in (*relation.arg1, *relation.arg2, *hidden))
        end = bisect_right(document.sentences, start, key=lambda sentence: sentence[1])
        spans = [[sentence] for sentence in document.sentences[max(0, end - context) : end]]
        spans += [without(relation.arg1, hidden), without(relation.arg2, hidden)]
        return cls(tuple(Node.of(document, span, longest=longest) for span in spans), document)


def count_tokens(nodes: Iterable[Node]) -> int:
    return sum(len(node.tokens) for node in nodes)
