"""Tell the line ends that an author meant from those that wrapping put in."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Self

import regex

from tacitly.document import Piece

LIST_NUMBER = r"\(?(?:\d{1,3}(?:\.\d{1,3}){0,4}|[a-z]|[ivx]{1,4})[.)]\s"
OPENERS = frozenset(
    regex.findall(
        r"\w+",
        """
        After Also Although An And As At Because But For He Her Here His How However If In It Its
        Let My No Now Oh Okay On Our She So That The Their Then There These They This Those We Well
        What When Where While Who Why Yeah Yes Yet You Your
        """,
    )
)
"""Words that seldom have a capital unless they open a sentence."""

# A form feed shares a line end with the newline before it, since a page may end in mid-sentence.
_LINE_END = regex.compile(r"(?:\r{0,2}\n|\r)\f?|[\v\f\x85\u2028\u2029]")
_MARK = regex.compile(
    rf"""
    (?P<item> [•◦▪‣●] | [-*+–·]\s | {LIST_NUMBER} )
    | (?P<turn> (?:\[[\d:\s]+\]\s)? (?: [\w.]+ (?:\s\p{{Lu}}[\w.]*){{0,2}} : | <\w+> ) \s )
    | (?P<markup> \#{{1,6}}\s | \| | [-=*_~\#>`\s]++$ )  # a heading, a table row or a rule
    """,
    regex.VERBOSE,
)
# These two match backwards, from the end of the line.
_FINISHED = regex.compile(r"(?r)[.!?…](?:[\p{Pe}\p{Pf}\"'*_]| ?\[[^\[\]]{1,30}\]){0,9}")
_DANGLING = regex.compile(
    r"(?r)\b(?:an?|the|of|to|at|by|from|with|and|or|but|than|(?:Mrs?|Ms|Dr|Prof)\.)"
)
_SENTENCE_END = regex.compile(r"[.!?]\W?(?:\s|$)")
_WORD = regex.compile(r"\w+")

_NARROWEST, _WIDEST = 25, 200
"""The widths at which text may be wrapped."""
_SHORTEST, _LONGEST = 0.8, 1.4
"""A full line's length over the usual one. Proportional type and wrapping by hand are uneven."""


@dataclass(frozen=True, slots=True)
class Line:
    """A line that is not blank. ``content`` lies between the offsets, after the indent."""

    start: int
    end: int
    indent: int
    content: str
    first_word: str
    mark: str | None
    finished: bool

    @classmethod
    def of(cls, text: str, start: int, end: int) -> Self:
        [(first, last)] = trim(text, [(start, end)])
        content = text[first:last]
        word, mark = _WORD.search(content), _MARK.match(content[:_WIDEST])
        return cls(
            start=first,
            end=last,
            indent=first - start,
            content=content,
            first_word=word[0] if word else "",
            mark=mark.lastgroup if mark else None,
            finished=bool(_FINISHED.match(content)),
        )

    @property
    def width(self) -> int:
        return self.indent + len(self.content)


def trim(text: str, pieces: Iterable[Piece]) -> list[Piece]:
    """Take the white space off both ends of each piece, and leave out those that are blank."""
    trimmed = []
    for start, end in pieces:
        if rest := text[start:end].lstrip():
            first = end - len(rest)
            trimmed.append((first, first + len(rest.rstrip())))
    return trimmed


def find_blocks(text: str) -> list[list[Line]]:
    """The lines of ``text``, in the groups that blank lines divide."""
    blocks: list[list[Line]] = [[]]
    start = 0
    for line_end in _LINE_END.finditer(text + "\n"):
        blank = not text[start : line_end.start()].strip()
        if not blank:
            blocks[-1].append(Line.of(text, start, line_end.start()))
        if blocks[-1] and (blank or line_end[0] == "\u2029"):
            blocks.append([])
        start = line_end.end()
    return [block for block in blocks if block]


def unwrap(text: str) -> list[list[Line]]:
    """The blocks of ``text``, with each run of wrapped lines joined into one."""
    blocks = find_blocks(text)
    return [
        [Line.of(text, run[0].start, run[-1].end) for run in _runs(block, width)]
        for block, width in zip(blocks, _wrap_widths(blocks), strict=True)
    ]


def _wrap_widths(blocks: list[list[Line]]) -> list[float]:
    """A short block may show no sign of wrapping. It takes the width of the rest, if it fits."""
    widths = [_wrap_width(block) for block in blocks]
    known = [width for width in widths if width]
    common = 3 * len(known) >= sum(len(block) > 1 for block in blocks)
    usual = median(known) if known and common else 0
    return [
        width or (usual if all(line.width <= _LONGEST * usual for line in block) else 0)
        for block, width in zip(blocks, widths, strict=True)
    ]


def _wrap_width(lines: list[Line]) -> float:
    """The length shared by the lines that stop in mid-sentence, or 0 if they share none."""
    broken = [
        (line, below)
        for line, below in pairwise(lines)
        if not (line.finished or below.mark or below.first_word.istitle())
    ]
    width = median([line.width for line, _ in broken] or [0])
    full = sum(_is_full(line, below, width) for line, below in broken)
    overlong = sum(line.width > _LONGEST * width for line in lines)
    # Lines of chat can be alike in length too, but they lack full stops.
    punctuated = any(_SENTENCE_END.search(line.content) for line in lines)
    even = 3 * full >= 2 * len(broken) and full > overlong
    return width if even and punctuated and _NARROWEST <= width <= _WIDEST else 0


def _runs(lines: list[Line], width: float) -> list[list[Line]]:
    runs = [[lines[0]]]
    for line in lines[1:]:
        if _continues(runs[-1], line, width):
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def _continues(run: list[Line], below: Line, width: float) -> bool:
    """Whether wrapping alone parted ``below`` from the lines of ``run``."""
    first, last = run[0], run[-1]
    full = _is_full(last, below, width)
    stops = last.finished or last.content.endswith(":")
    if "markup" in (last.mark, below.mark):
        return False
    # Wrapping can bring a dash, a number or "word:" to the start of a line by chance.
    if below.mark and (below.mark == first.mark or stops or not full):
        return False
    # In text without capitals, such as chat, a line may start and stop anywhere.
    cased = not first.first_word.islower()
    if cased and _DANGLING.match(last.content):
        return True
    if stops:
        # A new paragraph may be indented, but so are the later lines of a list item.
        return full and (below.indent <= last.indent or len(run) == 1)
    if below.first_word.islower():
        return full or (cased and " " in last.content and last.width <= _WIDEST)
    return full and not (len(run) == 1 and _is_heading(last, below, width))


def _is_full(line: Line, below: Line, width: float) -> bool:
    """Whether the next word would have taken the line near to the width, or past it."""
    return _SHORTEST * width <= _with_next_word(line, below) and line.width <= _LONGEST * width


def _is_heading(line: Line, below: Line, width: float) -> bool:
    """Whether an unfinished line is a heading, though it is nearly as long as a wrapped one."""
    if _with_next_word(line, below) > width or not line.content[-1].isalnum():
        return False
    in_title_case = not any(word.islower() and len(word) > 4 for word in line.content.split())
    return below.first_word in OPENERS or (in_title_case and below.first_word.istitle())


def _with_next_word(line: Line, below: Line) -> int:
    return line.width + 1 + len(below.content.split(maxsplit=1)[0])
