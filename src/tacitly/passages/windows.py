"""What the joint model reads in one pass: a few whole sentences, each behind a masked slot."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tacitly.document import Piece, Span, without
from tacitly.text.subwords import Subwords
from tacitly.text.tokens import tokenize

SLOT, MARK, WORD, FIRST_WORD, LAST_WORD, ONLY_WORD = SHAPES = range(6)


@dataclass(frozen=True)
class Unit:
    """A sentence or an argument, or a part of one that is too long to read at once."""

    whole: Piece
    tokens: list[Piece]
    ids: list[int]
    rows: list[int]
    """For each token, the index in ``ids`` of its first subword."""
    opens_paragraph: bool = False
    continues: bool = False
    """Whether it is a later part."""

    @property
    def extent(self) -> Piece:
        return (self.tokens[0][0], self.tokens[-1][1]) if self.tokens else self.whole


class Speller:
    """Turns spans of a text into units, any two of which fit one window."""

    def __init__(self, subwords: Subwords) -> None:
        assert subwords.mask is not None
        self._subwords = subwords
        self.slot = [subwords.mask, *subwords.attached(",")]
        self.line_end = subwords.attached("\n") or subwords.closing  # BERT has no id for one.
        self.limit = subwords.limit
        self.longest = self.limit // 2 - len(self.slot) - len(self.line_end)

    def size(self, unit: Unit) -> int:
        """The ids that a unit takes up in a window."""
        return len(self.line_end) * unit.opens_paragraph + len(self.slot) + len(unit.ids)

    def units(self, text: str, span: Span, *, opens_paragraph: bool = False) -> Iterator[Unit]:
        """One unit, or several for a long span."""
        tokens = [(at + start, at + end) for at, to in span for start, end in tokenize(text[at:to])]
        spelt, starts = _evened(text, tokens)
        ids, offsets = self._subwords.spell(spelt) if tokens else ([], [])
        ends = [end for _, end in offsets]
        rows = [min(bisect_right(ends, start), len(ids) - 1) for start in starts]
        whole = Unit((span[0][0], span[-1][1]), tokens, ids, rows, opens_paragraph)
        if len(ids) <= self.longest:
            yield whole
            return
        first = 0
        while first < len(tokens):
            top = rows[first] + self.longest
            # A single token that overflows a unit is read as far as it fits.
            last = len(tokens) if top >= len(ids) else max(first + 1, bisect_right(rows, top) - 1)
            yield replace(
                whole,
                tokens=tokens[first:last],
                ids=ids[rows[first] : min([top, *rows[last : last + 1]])],
                rows=[row - rows[first] for row in rows[first:last]],
                opens_paragraph=opens_paragraph and first == 0,
                continues=first > 0,
            )
            first = last


def _evened(text: str, tokens: Sequence[Piece]) -> tuple[str, list[int]]:
    """The tokens with one space for any gap, and where each then starts."""
    parts, starts, length = [], [], 0
    for index, (start, end) in enumerate(tokens):
        gap = " " * (index > 0 and tokens[index - 1][1] < start)
        parts.append(gap + text[start:end])
        starts.append(length + len(gap))
        length += len(parts[-1])
    return "".join(parts), starts


class Cell(NamedTuple):
    """A token, or the slot before a unit, whose piece is empty."""

    piece: Piece
    unit: int
    row: int
    shape: int


class Window:
    """Units side by side. The first ``lead_in`` are context, which another window answers for."""

    def __init__(
        self, text: str, units: Sequence[Unit], speller: Speller, *, lead_in: int = 0
    ) -> None:
        self.text, self.units = text, units
        self.ids: list[int] = []
        self.cells: list[Cell] = []
        self.slots: list[int] = []
        """For each unit, the index of its first cell."""
        for index, unit in enumerate(units):
            self.ids += speller.line_end * (unit.opens_paragraph and index > 0)
            self.slots.append(len(self.cells))
            self.cells.append(Cell((unit.extent[0],) * 2, index, len(self.ids), SLOT))
            self.ids += speller.slot
            shapes = _shapes(text, unit.tokens)
            for piece, row, shape in zip(unit.tokens, unit.rows, shapes, strict=True):
                # Where the encoder drops a whole unit's characters, its slot stands in.
                row = len(self.ids) + min(row, len(unit.ids) - 1)
                self.cells.append(Cell(piece, index, row, shape))
            self.ids += unit.ids
        self.own = range(self.slots[lead_in], len(self.cells))
        pieces, *numbers = zip(*self.cells, strict=True)
        self.owners, self.rows, self.shapes = np.array(numbers, np.int64)
        self.words = self.shapes >= WORD
        self._starts, self._ends = np.array(pieces).T

    def covered(self, span: Span) -> list[int]:
        """The cells of the tokens that overlap a span."""
        inside = np.zeros(len(self.cells), bool)
        for start, end in span:
            inside |= (start < self._ends) & (self._starts < end)
        return list(np.flatnonzero(inside & (self.shapes != SLOT)).tolist())

    def holds(self, span: Span) -> bool:
        """Whether all of a span is read here, white space aside."""
        unread = without(span, [unit.extent for unit in self.units])
        return not any(self.text[start:end].strip() for start, end in unread)

    def cells_of(self, unit: int) -> range:
        """A unit's cells after its slot."""
        return range(self.slots[unit] + 1, self.slots[unit] + 1 + len(self.units[unit].tokens))

    def follows_words(self, cell: int) -> bool:
        """Whether a cell is a slot between two units that both have words."""
        _, unit, _, shape = self.cells[cell]
        sides = (self.words[self.cells_of(each)].any() for each in (unit - 1, unit))
        return shape == SLOT and unit > 0 and all(sides)


def _shapes(text: str, tokens: Sequence[Piece]) -> list[int]:
    shapes = [WORD if any(map(str.isalnum, text[start:end])) else MARK for start, end in tokens]
    if words := [index for index, shape in enumerate(shapes) if shape == WORD]:
        shapes[words[0]] = FIRST_WORD
        shapes[words[-1]] = LAST_WORD if len(words) > 1 else ONLY_WORD
    return shapes
