"""Cutting a document into windows, and finding the one in which to read a relation."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

from tacitly.document import Document, Relation, Span, without
from tacitly.passages.windows import Speller, Unit, Window


class Layout:
    """Windows of about ``size`` subwords, each led in by about ``overlap`` of the one before.

    Every sentence belongs to one window, which also holds the sentence before it. ``first`` is the
    size of the first window, which moves all later cuts.
    """

    def __init__(
        self,
        document: Document,
        speller: Speller,
        *,
        size: int,
        overlap: int,
        first: int | None = None,
    ) -> None:
        self.document, self._speller = document, speller
        self._size, self._overlap = min(size, speller.limit), overlap
        self._first = min(first or size, self._size)

    @cached_property
    def units(self) -> list[Unit]:
        starts = [start for start, _ in self.document.paragraphs]
        units: list[Unit] = []
        paragraph = -1
        for sentence in self.document.sentences:
            before, paragraph = paragraph, bisect_right(starts, sentence[1] - 1)
            opens = paragraph != before
            units += self._speller.units(self.document.text, [sentence], opens_paragraph=opens)
        return units

    @cached_property
    def windows(self) -> list[Window]:
        windows: list[Window] = []
        start = 0
        while start < len(self.units):
            opening, end = self._lead_in(start, self._overlap), start + 1
            room = (self._size if windows else self._first) - self._cost(range(opening, end))
            while end < len(self.units) and (room := room - self._cost([end])) >= 0:
                end += 1
            windows.append(self._window(range(opening, end), lead_in=start - opening))
            start = end
        return windows

    def home(self, relation: Relation) -> Window | None:
        """The window that answers for the start of a relation's signal, or else of its Arg2."""
        seat = (relation.connective.spans or relation.arg2)[0]
        at = bisect_right(self.windows, seat[0], key=_opening) - 1
        return self.windows[at] if at >= 0 and self.windows[at].covered([seat]) else None

    def shared(self, relation: Relation) -> Window:
        """The relation's home if that holds all of it, or else a new window."""
        if (home := self.home(relation)) and home.holds(_pieces(relation)):
            return home
        return self.preceding(relation, room=self._overlap)

    def preceding(self, relation: Relation, *, room: int) -> Window:
        """The sentences of a relation, after about ``room`` subwords of those before them."""
        touched = sorted({index for piece in _pieces(relation) for index in self._touched(*piece)})
        if touched and self._cost(touched) <= self._speller.limit:
            opening = self._lead_in(touched[0], room)
            led_in = [*range(opening, touched[0]), *touched]
            window = self._window(led_in if self._cost(led_in) <= self._speller.limit else touched)
            if window.holds(_pieces(relation)):
                return window
        return self.alone(relation)

    def alone(self, relation: Relation) -> Window:
        """Arg1, then Arg2 with its connective: as much of each as fits, from where they meet."""
        text, connective = self.document.text, relation.connective.spans
        second = sorted([*without(relation.arg2, connective), *connective])
        first, rest = (list(self._speller.units(text, span)) for span in (relation.arg1, second))
        units = [first.pop(), rest.pop(0)]
        room = self._speller.limit - sum(map(self._speller.size, units))
        while rest and (room := room - self._speller.size(rest[0])) >= 0:
            units.append(rest.pop(0))
        while first and (room := room - self._speller.size(first[-1])) >= 0:
            units.insert(0, first.pop())
        return Window(text, units, self._speller)

    def _touched(self, start: int, end: int) -> list[int]:
        def after(offset: int) -> int:
            return bisect_right(self.units, offset, key=lambda unit: unit.extent[1])

        nearby = range(after(start), min(after(end - 1) + 1, len(self.units)))
        return [index for index in nearby if self.units[index].extent[0] < end]

    def _lead_in(self, start: int, room: int) -> int:
        """Where the context of a unit begins: one unit back, and more while they fit."""
        opening = max(0, start - 1)
        room = min(room, self._speller.limit - self._cost([start]))
        while opening > 0 and self._cost(range(opening - 1, start)) <= room:
            opening -= 1
        return opening

    def _cost(self, indices: Sequence[int]) -> int:
        return sum(self._speller.size(self.units[index]) for index in indices)

    def _window(self, indices: Sequence[int], *, lead_in: int = 0) -> Window:
        units = [self.units[index] for index in indices]
        return Window(self.document.text, units, self._speller, lead_in=lead_in)


def _pieces(relation: Relation) -> Span:
    return [*relation.arg1, *relation.arg2, *relation.connective.spans]


def _opening(window: Window) -> int:
    return window.cells[window.own.start].piece[0]
