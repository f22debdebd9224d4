"""The ``.pdtb`` files in which the LDC publishes PDTB 2.0: a block of lines for each relation."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from tacitly.corpora.corpus import MALFORMED, SkipRow
from tacitly.corpora.treebanks.annotation import Label, parse_span
from tacitly.corpora.treebanks.canvas import Quote
from tacitly.corpora.treebanks.folders import read_lines
from tacitly.corpora.treebanks.quoted import NOTHING, QuotedRow
from tacitly.senses import CLASSES

_RULE = re.compile(r"_{40,}\s*")
_PART = re.compile(r"^____(\w+?)____[ \t]*$", re.MULTILINE)
_SELECTION = re.compile(
    r"^(?P<span>.*)\n.*\n#### Text ####[ \t]*\n(?P<text>(?s:.*?))\n?^#{14}[ \t]*$", re.MULTILINE
)
_FEATURES = re.compile(r"#### Features ####[ \t]*\n.*")
_CLASS = re.compile(rf"(?:{'|'.join(CLASSES)})\b", re.IGNORECASE)


def read_blocks(path: Path) -> Iterator[tuple[str, str]]:
    """The place and text of each relation."""
    numbered = enumerate(read_lines(path), 1)
    for is_rule, group in groupby(numbered, lambda line: bool(_RULE.fullmatch(line[1]))):
        numbers, lines = zip(*group, strict=True)
        if not is_rule and any(line.strip() for line in lines):
            yield f"{path}:{numbers[0]}", "\n".join(lines)


def parse_block(place: str, block: str) -> QuotedRow:
    """Read one relation, raising :class:`SkipRow`."""
    _, *found = _PART.split(block)
    parts = dict(zip(found[::2], found[1::2], strict=True))
    quotes = {name: _quotes(body) for name, body in parts.items()}
    if not quotes.get("Arg1") or not quotes.get("Arg2"):
        raise SkipRow(MALFORMED, "it lacks the text of ____Arg1____ or ____Arg2____")
    kind, body = found[:2]
    signal = quotes[kind].pop(0) if kind in ("Explicit", "AltLex") and quotes[kind] else NOTHING
    arg1, arg2 = quotes["Arg1"].pop(0), quotes["Arg2"].pop(0)
    _, *after_features = _FEATURES.split(_SELECTION.sub("", body))
    lines = [line for line in "".join(after_features).split("\n") if line.strip()]
    labels = [label for line in lines for label in _labels(line, has_connective=kind != "AltLex")]
    context = [quote for rest in quotes.values() for quote in rest]
    connective = labels[0][0] if labels else ""
    return QuotedRow(place, kind, arg1, arg2, signal, connective, labels, context)


def _quotes(body: str) -> list[Quote]:
    return [Quote(parse_span(found["span"]), found["text"]) for found in _SELECTION.finditer(body)]


def _labels(line: str, *, has_connective: bool) -> list[Label]:
    """Read ``connective, sense[, sense]``. A connective may hold a comma itself."""
    items = [item.strip() for item in line.split(",")]
    senses = (index for index, item in enumerate(items) if index and _CLASS.match(item))
    first = next(senses, 1) if has_connective else 0
    return [(", ".join(items[:first]), sense) for sense in items[first:] or [""]]
