"""From the cells of a published corpus's row to a relation, the same way for every format."""

import re
from collections.abc import Iterable, Sequence

from tacitly.corpora.corpus import BAD_OFFSETS, MALFORMED, UNKNOWN_SENSE, UNKNOWN_TYPE, SkipRow
from tacitly.document import RELATION_TYPES, SENSELESS_TYPES, Connective, Relation, Span, span_fault
from tacitly.errors import TacitlyError, suggest
from tacitly.senses import canonical

Label = tuple[str, str]
"""A connective, and a sense that was given with it."""

_TYPES = {name.lower(): name for name in RELATION_TYPES}
# Formats without a place for these types give them as senses.
_TYPE_AS_SENSE = {name.lower(): name for name in SENSELESS_TYPES} | {"q/a": _TYPES["hypophora"]}
_BLANKS = ("", "_", "na")
_PIECE = re.compile(r"\s*(\d{1,12})\.\.(\d{1,12})\s*")


def cells(line: str, count: int) -> list[str]:
    """Cut a pipe row into ``count`` trimmed cells. Empty ones after those are harmless."""
    found = [cell.strip() for cell in line.split("|")]
    if len(found) < count or any(found[count:]):
        raise SkipRow(MALFORMED, f"it has {len(found)} columns, not {count}")
    return found[:count]


def count_cells(start: str) -> int:
    """How many cells the first line of a file has, or 0 if it is no relation's pipe row."""
    first = start.partition("\n")[0].split("|")
    return len(first) if first[0].strip().lower() in _TYPES else 0


def parse_span(cell: str) -> Span:
    """Read a PDTB span list, such as ``9..28;58..88``, in the order given."""
    pieces = [_PIECE.fullmatch(part) for part in cell.split(";") if part.strip()]
    if not all(pieces):
        raise SkipRow(BAD_OFFSETS, f"{cell!r:.60} is not a span list such as 9..28;58..88")
    return [(int(piece[1]), int(piece[2])) for piece in pieces if piece]


def is_withheld(text: str) -> bool:
    """Whether a publisher replaced the words with underscores, for want of a licence."""
    return "_" in text and not text.replace("<*>", "").strip("_ \n")


def make_relation(
    type_name: str,
    arg1: Span,
    arg2: Span,
    *,
    connective: str,
    connective_span: Span,
    labels: Iterable[Label],
    length: int,
) -> Relation:
    """Check one row against a text of ``length`` characters, raising :class:`SkipRow`."""
    relation_type = _TYPES.get(type_name.strip().lower())
    if relation_type is None:
        raise SkipRow(UNKNOWN_TYPE, f"{type_name!r:.60}. {suggest(type_name, RELATION_TYPES)}")
    if not arg1 or not arg2:
        raise SkipRow("empty argument")
    given = [(words, name.strip()) for words, name in labels if name.strip().lower() not in _BLANKS]
    senses = _senses([label for label in given if label[1].lower() not in _TYPE_AS_SENSE])
    if given and not senses and relation_type not in SENSELESS_TYPES:
        relation_type = _TYPE_AS_SENSE[given[0][1].lower()]
    if relation_type in SENSELESS_TYPES:
        senses, connective = {}, connective if connective_span else ""
    others = {sense: words for sense, words in senses.items() if words and words != connective}
    return Relation(
        type=relation_type,
        arg1=_checked(arg1, length),
        arg2=_checked(arg2, length),
        connective=Connective(text=connective, spans=_checked(connective_span, length)),
        senses=list(senses),
        sense_connectives=others or None,
    )


def _senses(labels: Sequence[Label]) -> dict[str, str]:
    senses: dict[str, str] = {}
    for connective, name in labels:
        try:
            senses.setdefault(canonical(name), connective)
        except TacitlyError as error:
            raise SkipRow(UNKNOWN_SENSE, str(error).removeprefix("unknown sense ")) from None
    return senses


def _checked(span: Span, length: int) -> Span:
    """The span in text order, with overlapping pieces joined."""
    pieces: Span = []
    for start, end in sorted(span):
        if fault := span_fault([(start, end)], length):
            raise SkipRow(BAD_OFFSETS, fault)
        if pieces and start < pieces[-1][1]:
            pieces[-1] = (pieces[-1][0], max(end, pieces[-1][1]))
        else:
            pieces.append((start, end))
    return pieces
