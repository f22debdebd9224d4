"""Rebuilding a text from the stretches that an annotation quotes, each at its own offsets."""

from dataclasses import dataclass

import regex

from tacitly.document import Span

# Where a line end may have been lost: PDTB's converter joins lines without a space.
_SEAM = regex.compile(
    r"""(?<=(?<!\b\p{Lu})[.!?:;]["')\]]*) *+(?=["'(`]*\p{Lu})|(?<=\.\p{Lu}\.)(?=\p{Lu}\p{Ll})"""
)
_BLANK = "\0"
_JOINT = -1
"""The offset of the space with which a quote joins two pieces."""


@dataclass(frozen=True)
class Quote:
    """A span and the words that the annotation says it holds."""

    span: Span
    text: str

    @property
    def length(self) -> int:
        return sum(end - start for start, end in self.span)

    def fits(self, text: str) -> bool:
        """Whether ``text`` has these words at these offsets, whatever the spacing and encoding."""
        found = "".join(text[start:end] for start, end in self.span)
        if len(found) != self.length:
            return False
        return found == self.text or not self.text or _bare(found) == _bare(self.text)


def _bare(text: str) -> bytes:
    return b"".join(text.encode("ascii", "ignore").split()).replace(b"\0", b"")


class Canvas:
    """A text that is blank until quotes are painted on it. Paint is never painted over."""

    def __init__(self, length: int) -> None:
        self._characters = [_BLANK] * length

    def paint(self, quote: Quote) -> bool:
        """Put a quote in its place, unless it is too long for it or contradicts what is there."""
        if all(_BLANK not in self._characters[start:end] for start, end in quote.span):
            found = "".join("".join(self._characters[start:end]) for start, end in quote.span)
            return _bare(found) == _bare(quote.text)
        offsets = [offset for start, end in quote.span for offset in (_JOINT, *range(start, end))]
        for slots in (offsets[1:], [offset for offset in offsets if offset != _JOINT]):
            if (laid := self._lay_out(quote.text, slots)) is not None:
                for offset, character in zip(slots, laid, strict=True):
                    if offset != _JOINT and self._characters[offset] == _BLANK:
                        self._characters[offset] = character
                return True
        return False

    def stretches(self) -> Span:
        """The parts that have been painted."""
        return [found.span() for found in regex.finditer("[^\0]+", "".join(self._characters))]

    def text(self) -> str:
        """What has been painted, with spaces for the rest."""
        return "".join(self._characters).replace(_BLANK, " ")

    def _lay_out(self, text: str, slots: list[int]) -> str | None:
        """The text with its lost line ends put back as spaces, so that it fills the slots."""
        slack = len(slots) - len(text)
        if slack < 0:
            return None
        first, *rest = _SEAM.split(text) if slack else [text]
        laid = first
        for index, chunk in enumerate(rest):
            room = len(slots) - len(laid) - sum(map(len, rest[index:]))
            gaps = [room] if index == len(rest) - 1 else [*range(1, min(room, 8) + 1), 0]
            fitting = (gap for gap in gaps if self._agrees(chunk, slots[len(laid) + gap :]))
            laid += " " * next(fitting, 0) + chunk
        laid = laid.ljust(len(slots))
        return laid if self._agrees(laid, slots) else None

    def _agrees(self, text: str, slots: list[int]) -> bool:
        for character, offset in zip(text, slots, strict=False):
            there = " " if offset == _JOINT else self._characters[offset]
            if there not in (_BLANK, character) and not (there + character).isspace():
                return False
        return True
