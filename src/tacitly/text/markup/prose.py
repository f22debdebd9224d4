"""What a model reads of a marked-up text, and the way back to that text's own offsets."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple

from tacitly.document import Piece, Skipped, Span
from tacitly.text.lines import trim

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_BLOCK = re.compile(r"(?:[^\n]++|\n(?!\n))++")


class _Chunk(NamedTuple):
    at: int
    """Where it starts in the prose."""
    start: int
    end: int
    text: str


class Prose:
    """Built from left to right: each stretch of ``source`` is kept, replaced or left out."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.lines: list[Piece] = [match.span(1) for match in _LINE.finditer(source)]
        self.skipped: list[Skipped] = []
        self._chunks: list[_Chunk] = []
        self._length = 0

    def keep(self, start: int, end: int) -> None:
        self.replace(start, end, self.source[start:end])

    def replace(self, start: int, end: int, text: str) -> None:
        if text:
            self._chunks.append(_Chunk(self._length, start, end, text))
            self._length += len(text)

    def separate(self, gap: str = "\n\n") -> None:
        """Add white space that stands for nothing. By default it ends the paragraph."""
        if self._chunks:
            self.replace(self._chunks[-1].end, self._chunks[-1].end, gap)

    def skip(self, kind: str, start: int, end: int) -> None:
        """List a stretch as left out, together with the last one if only white space parts them."""
        for piece in trim(self.source, [(start, end)]):
            last = self.skipped[-1] if self.skipped else None
            if last and last.kind == kind and not self.source[last.span[1] : piece[0]].strip():
                last.span = (last.span[0], piece[1])
            else:
                self.skipped.append(Skipped(kind=kind, span=piece))

    @cached_property
    def text(self) -> str:
        return "".join(chunk.text for chunk in self._chunks)

    def outward(self, span: Span) -> Span:
        """From the prose to the source. Markup inside a piece stays inside it."""
        return _tidy([(self._source_of(a)[0], self._source_of(b - 1)[1]) for a, b in span])

    def argument(self, span: Span) -> Span:
        """Outward, with a gap between blocks, and with the other half of any mark that it holds."""
        parts = [part.span() for piece in span for part in _BLOCK.finditer(self.text, *piece)]
        return _tidy(list(map(self._balanced, self.outward(trim(self.text, parts)))))

    def _balanced(self, piece: Piece) -> Piece:
        (start, end), words = piece, self.source[slice(*piece)]
        bold, opened = words.count("**") % 2, words.count("[") - words.count("]")
        if bold and self.source.endswith("**", 0, start):
            return start - 2, end
        if bold and self.source.startswith("**", end):
            return start, end + 2
        start -= opened < 0 and self.source.endswith("[", 0, start)
        return start, end + (opened > 0 and self.source.startswith("]", end))

    def inward(self, span: Span) -> Span:
        """From the source to the prose. A piece that holds no prose is dropped."""
        return trim(self.text, _tidy([(self._place_of(a), self._place_of(b)) for a, b in span]))

    def _source_of(self, offset: int) -> Piece:
        chunk = self._chunks[bisect_right(self._chunks, offset, key=lambda each: each.at) - 1]
        if chunk.end - chunk.start != len(chunk.text):
            return chunk.start, chunk.end
        return (start := chunk.start + offset - chunk.at), start + 1

    def _place_of(self, offset: int) -> int:
        if not (index := bisect_left(self._chunks, offset, key=lambda each: each.start)):
            return 0
        chunk = self._chunks[index - 1]
        verbatim = chunk.end - chunk.start == len(chunk.text) and offset < chunk.end
        return chunk.at + (offset - chunk.start if verbatim else len(chunk.text))


def _tidy(span: Span) -> Span:
    """Two pieces may have touched the same replaced stretch."""
    tidy: Span = []
    for start, end in span:
        if (start := max(start, tidy[-1][1]) if tidy else start) < end:
            tidy.append((start, end))
    return tidy
