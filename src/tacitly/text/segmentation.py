"""Give a document its paragraphs and sentences."""

from bisect import bisect_right
from typing import get_args

from tacitly.document import Document, Piece
from tacitly.errors import TacitlyError, suggest
from tacitly.text.lines import find_blocks, trim
from tacitly.text.paragraphs import ParagraphMode, find_paragraphs
from tacitly.text.sentences import split_sentences

__all__ = ["ParagraphMode", "segment"]


def segment(document: Document, *, paragraphs: ParagraphMode = "auto") -> Document:
    """Return the document with paragraphs and sentences, keeping those that it came with.

    Args:
        document: It is left unchanged.
        paragraphs: What ends a paragraph: only a ``"blank-line"``, every ``"line"``, or with
            ``"auto"`` a blank line and any line end that wrapping did not put in.
    """
    if paragraphs not in (modes := get_args(ParagraphMode)):
        raise TacitlyError(f"unknown paragraph mode {paragraphs!r}. {suggest(paragraphs, modes)}")
    if document.sentences and document.paragraphs:
        _check_nesting(document)
    text = document.text
    sentences = document.sentences or [
        (offset + start, offset + end)
        for offset, limit in document.paragraphs or _stretches(text, paragraphs)
        for start, end in split_sentences(text[offset:limit])
    ]
    groups = document.paragraphs or find_paragraphs(text, sentences, paragraphs)
    return document.model_copy(update={"paragraphs": groups, "sentences": sentences})


def _stretches(text: str, mode: ParagraphMode) -> list[Piece]:
    """The stretches of text that no sentence may leave."""
    if mode == "line":
        return [(line.start, line.end) for block in find_blocks(text) for line in block]
    return [(0, len(text))]


def _check_nesting(document: Document) -> None:
    for start, end in trim(document.text, document.sentences):
        index = bisect_right(document.paragraphs, start, key=lambda paragraph: paragraph[0])
        if index == 0 or end > document.paragraphs[index - 1][1]:
            raise TacitlyError(
                f"document {document.id!r}: the sentence at [{start}, {end}] is not inside one "
                "paragraph. Correct the offsets, or leave out 'paragraphs' to have them found."
            )
