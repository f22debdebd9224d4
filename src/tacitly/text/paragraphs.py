"""Group sentences into paragraphs."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from tacitly.document import Piece
from tacitly.text.lines import Line, find_blocks, trim, unwrap

ParagraphMode = Literal["auto", "blank-line", "line"]

_STRAY_LINES = 0.1
"""The share of lines that may hold several sentences in a block that has one sentence a line."""


def find_paragraphs(text: str, sentences: list[Piece], mode: ParagraphMode) -> list[Piece]:
    """Group ``sentences`` by the line ends between them, so that none is ever cut."""
    contents = [_content(text, sentence) for sentence in sentences]
    breaks = list(_paragraph_starts(text, [start for start, _ in contents], mode))
    paragraphs = sentences[:1]
    for ((_, end), (start, _)), sentence in zip(pairwise(contents), sentences[1:], strict=True):
        if bisect_left(breaks, end) < bisect_right(breaks, start) or "\f" in text[end:start]:
            paragraphs.append(sentence)
        else:
            paragraphs[-1] = (paragraphs[-1][0], sentence[1])
    return paragraphs


def _content(text: str, sentence: Piece) -> Piece:
    """A given sentence may include the white space around it, or be nothing else."""
    return (trim(text, [sentence]) or [(sentence[0], sentence[0])])[0]


def _paragraph_starts(text: str, sentence_starts: list[int], mode: ParagraphMode) -> Iterator[int]:
    for lines in unwrap(text) if mode == "auto" else find_blocks(text):
        yield lines[0].start
        if mode == "blank-line":
            continue
        join = mode == "auto" and _has_a_sentence_a_line(lines, sentence_starts)
        for pair in pairwise(lines):
            if not (join and all(line.finished and not line.mark for line in pair)):
                yield pair[1].start


def _has_a_sentence_a_line(lines: list[Line], sentence_starts: list[int]) -> bool:
    """Such lines are not paragraphs: if they were, no sentence would have a neighbour."""
    several = sum(
        bisect_left(sentence_starts, line.end) > bisect_right(sentence_starts, line.start)
        for line in lines
    )
    return several <= _STRAY_LINES * len(lines)
