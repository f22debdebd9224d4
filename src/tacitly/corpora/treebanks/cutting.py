"""Sentences for a text in which the source marks some of the boundaries."""

from collections.abc import Iterable
from itertools import pairwise

from tacitly.document import Piece
from tacitly.text.sentences import split_sentences


def sentences_between(text: str, cuts: Iterable[int]) -> list[Piece]:
    """Cut ``text`` at each of ``cuts``, and what lies between them into sentences."""
    sentences: list[Piece] = []
    for start, end in pairwise(sorted({0, *cuts, len(text)})):
        for index, (first, last) in enumerate(split_sentences(text[start:end])):
            if index and not any(map(str.isalnum, text[start + first : start + last])):
                sentences[-1] = (sentences[-1][0], start + last)  # A stray quotation mark.
            else:
                sentences.append((start + first, start + last))
    return sentences
