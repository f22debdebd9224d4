"""Natural text, sentences and paragraphs, rebuilt from a CoNLL-U file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tacitly.corpora.folders import read_lines
from tacitly.document import Piece
from tacitly.errors import TacitlyError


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
    documents = [_read_document(path, name, lines) for name, lines in _documents(path)]
    return [document for document in documents if document.tokens]


def _documents(path: Path) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    name = ""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(read_lines(path), 1):
        if line.startswith("# newdoc"):
            yield name, lines
            name, lines = line.partition("=")[2].strip(), []
        else:
            lines.append((number, line))
    yield name, lines


def _read_document(path: Path, name: str, lines: list[tuple[int, str]]) -> TokenizedText:
    document = TokenizedText(id=name)
    parts: list[str] = []
    gap, new_sentence, new_paragraph = "", True, True
    end, word_end, word_gap = 0, 0, " "
    for number, line in lines:
        if not line.strip():
            new_sentence, word_end = True, 0
        elif line.startswith("#"):
            new_paragraph |= line.split()[1:2] == ["newpar"]
        else:
            index, last, form, misc = _columns(line, path, number)
            after = "" if "SpaceAfter=No" in misc else " "
            if last:  # "don't" heads "do" and "n't", and holds their spacing.
                word_end, word_gap = last, after
            elif index:
                gap = "" if not parts else "\n\n" if new_paragraph else " " if new_sentence else gap
                token = (end + len(gap), end := end + len(gap) + len(form))
                parts += (gap, form)
                document.tokens.append(token)
                document.misc.append(misc)
                _extend(document.sentences, token, new=new_sentence or new_paragraph)
                _extend(document.paragraphs, token, new=new_paragraph)
                new_sentence = new_paragraph = False
                gap = "" if index < word_end else word_gap if index == word_end else after
    document.text = "".join(parts)
    return document


def _columns(line: str, path: Path, number: int) -> tuple[int, int, str, str]:
    """A line's token number (0 for an empty node), end of range (or 0), form and last column."""
    columns = line.split("\t")
    first, _, last = columns[0].partition("-")
    try:
        if len(columns) == 10 and columns[1]:
            return 0 if "." in first else int(first), int(last or 0), columns[1], columns[9]
    except ValueError:
        pass
    raise TacitlyError(
        f"{path}:{number}: not a CoNLL-U token line, which has a number and nine more "
        "tab-separated columns. Restore the file from its publisher."
    )


def _extend(pieces: list[Piece], token: Piece, *, new: bool) -> None:
    if new:
        pieces.append(token)
    else:
        pieces[-1] = (pieces[-1][0], token[1])
