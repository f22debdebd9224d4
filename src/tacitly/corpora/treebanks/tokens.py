"""Token numbers, by which CoNLL and DISRPT files point into a text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby

from tacitly.corpora.corpus import BAD_OFFSETS, SkipRow
from tacitly.document import Document, Piece, Span
from tacitly.text.tokens import tokenize

_RANGE = re.compile(r"\s*(\d{1,6})(?:-(\d{1,6}))?\s*")


class Tokens:
    """A text's tokens, numbered from 0. One that the source does not show is an empty piece."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self._ends = [end for _, end in pieces]

    @classmethod
    def of(cls, document: Document) -> "Tokens":
        """The corpus's own tokens, which readers keep in ``token_offsets``, or else ours."""
        try:
            own = (document.model_extra or {})["token_offsets"]
            return cls([(int(start), int(end)) for start, end in own])
        except (KeyError, TypeError, ValueError):
            return cls(tokenize(document.text))

    def within(self, span: Span) -> list[int]:
        """The tokens that a span touches."""
        found: dict[int, None] = {}
        for start, end in span:
            index = bisect_right(self._ends, start)
            while index < len(self.pieces) and self.pieces[index][0] < end:
                if self.pieces[index][0] < self.pieces[index][1]:
                    found[index] = None
                index += 1
        return list(found)

    def span(self, ranges: Iterable[range]) -> Span:
        """The offsets of runs of tokens, raising :class:`SkipRow` if the text lacks one."""
        span = []
        for run in ranges:
            known = self.pieces[run.start : run.stop] if run.start >= 0 else []
            if len(known) < len(run) or any(start == end for start, end in (known[0], known[-1])):
                raise SkipRow(BAD_OFFSETS, "it names a token that the text does not have")
            span.append((known[0][0], known[-1][1]))
        return sorted(span)


def runs(indices: Iterable[int]) -> list[range]:
    """Group token numbers into unbroken runs."""
    numbered = enumerate(sorted(set(indices)))
    groups = [list(group) for _, group in groupby(numbered, lambda pair: pair[1] - pair[0])]
    return [range(group[0][1], group[-1][1] + 1) for group in groups]


def parse_ranges(cell: str) -> list[range]:
    """Read 1-based inclusive token ranges, such as ``4-9,12``. ``_`` is none."""
    ranges = []
    for part in cell.split(",") if cell not in ("", "_") else []:
        match = _RANGE.fullmatch(part)
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
            raise SkipRow(BAD_OFFSETS, f"{cell!r:.60} is not a list of tokens such as 4-9,12")
        ranges.append(range(int(match[1]) - 1, int(match[2] or match[1])))
    return ranges


def format_ranges(ranges: Iterable[range]) -> str:
    """The reverse of :func:`parse_ranges`."""
    return ",".join(f"{run.start + 1}-{run.stop}" if run[1:] else str(run.stop) for run in ranges)
