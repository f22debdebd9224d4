"""Natural text, sentences and paragraphs, rebuilt from a CoNLL-U file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from tacitly.corpora.treebanks.folders import read_lines
from tacitly.document import Piece
from tacitly.errors import TacitlyError

_PARAGRAPH = "\n\n"
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+-(?P<last>\d+)|\d+\.\d+")


@dataclass
class TokenizedText:
    """One document of a CoNLL-U file. ``misc`` holds each token's last column."""

    id: str = ""
    text: str = ""
    tokens: list[Piece] = field(default_factory=list)
    misc: list[str] = field(default_factory=list)
    sentences: list[Piece] = field(default_factory=list)
    paragraphs: list[Piece] = field(default_factory=list)


def read_conllu(path: Path) -> list[TokenizedText]:
    """Read every document of a file. Paragraphs are joined by a blank line."""
    lines = read_lines(path)
    starts = [index for index, line in enumerate(lines) if line.startswith("# newdoc")]
    bounds = pairwise([0, *starts, len(lines)])
    documents = (_read_document(lines[start:end], path, start + 1) for start, end in bounds)
    return [document for document in documents if document.tokens]


def _read_document(lines: list[str], path: Path, first_number: int) -> TokenizedText:
    document = TokenizedText()
    parts: list[str] = []
    breaks: dict[int, str] = {0: _PARAGRAPH}  # What comes before a token that starts a sentence.
    gap, end, word_end, word_gap = "", 0, 0, " "
    for number, line in enumerate(lines, first_number):
        columns = line.split("\t")
        if len(columns) == 10 and columns[1] and columns[0].isdecimal():
            form, misc, index = columns[1], columns[9], int(columns[0])
            gap = breaks.get(len(parts), gap) if parts else ""
            parts.append(gap + form)
            document.tokens.append((end + len(gap), end := end + len(parts[-1])))
            document.misc.append(misc)
            gap = "" if index < word_end else word_gap if index == word_end else _gap_after(misc)
        elif not line.strip():
            breaks.setdefault(len(parts), " ")
            word_end = 0
        elif line.startswith("#"):
            if line.split(maxsplit=2)[1:2] == ["newpar"]:
                breaks[len(parts)] = _PARAGRAPH
            elif line.startswith("# newdoc"):
                document.id = line.partition("=")[2].strip()
        elif len(columns) != 10 or not (special := _RANGE_OR_EMPTY_NODE.fullmatch(columns[0])):
            raise TacitlyError(
                f"{path}:{number}: not a CoNLL-U token line, which has a number and nine more "
                "tab-separated columns. Restore the file from its publisher."
            )
        elif special["last"]:  # "don't" heads "do" and "n't", and holds their spacing.
            word_end, word_gap = int(special["last"]), _gap_after(columns[9])
    document.text = "".join(parts)
    document.sentences = _pieces(document.tokens, breaks)
    document.paragraphs = _pieces(document.tokens, (i for i in breaks if breaks[i] == _PARAGRAPH))
    return document


def _gap_after(misc: str) -> str:
    return "" if "SpaceAfter=No" in misc else " "


def _pieces(tokens: list[Piece], firsts: Iterable[int]) -> list[Piece]:
    bounds = pairwise([*firsts, len(tokens)])
    return [(tokens[first][0], tokens[stop - 1][1]) for first, stop in bounds if first < stop]
