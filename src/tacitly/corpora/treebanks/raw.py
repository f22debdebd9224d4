"""The raw text that PDTB's offsets point into: finding it, and decoding it so that they fit."""

import codecs
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path

from tacitly.corpora.treebanks.annotation import count_cells
from tacitly.corpora.treebanks.folders import decode, head, upwards, walk
from tacitly.document import Document, Piece, Relation, Span
from tacitly.errors import TacitlyError
from tacitly.text.lines import trim

WSJ_ID = re.compile(r"wsj_(\d\d)\d\d")
_HEADER = re.compile(r"\s*\.START\s*")
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n")
_INNER_FOLDER = re.compile(r"\d\d|data|gold|pdtb|pipes?|wsj", re.IGNORECASE)
_TREEBANK = re.compile(r"raw|wsj|ptb.*|.*treebank.*|ldc95t7.*", re.IGNORECASE)


def find_raw(path: Path, raw: Path | None) -> dict[str, Path]:
    """Raw WSJ files by id: those in ``raw`` if it is given, else those in or beside ``path``."""
    for folder in [raw] if raw else _likely_folders(path):
        named = {file.name.lower(): file for file in walk(folder) if _is_raw(file)}
        if named:
            return named
    if raw:
        raise TacitlyError(
            f"{raw}: found no raw text here. Name a folder with files such as wsj_0001 below it."
        )
    return {}


def _is_raw(file: Path) -> bool:
    return bool(WSJ_ID.fullmatch(file.name.lower())) and (
        "gold" not in file.parts[-3:] and not count_cells(head(file))
    )


def _likely_folders(path: Path) -> Iterable[Path]:
    folders = upwards(path if path.is_dir() else path.parent, 4)
    for folder in folders:
        if folder == folders[0] and path.is_dir():
            yield folder
        yield from _treebanks_in(folder)
        if not _INNER_FOLDER.fullmatch(folder.name):  # The top of the corpus.
            yield from _treebanks_in(folder.parent)
            return


def _treebanks_in(folder: Path) -> list[Path]:
    try:
        return sorted(
            child
            for child in folder.iterdir()
            if _TREEBANK.fullmatch(child.name) and child.is_dir()
        )
    except PermissionError:
        return []


def readings(path: Path) -> list[str]:
    """A raw file's text as its offsets count it, then as they would have before a re-saving.

    WSJ offsets count bytes. Others count characters, a byte order mark among them.
    """
    data = path.read_bytes()
    text = decode(data)
    marked = "\ufeff" + text
    if data.startswith(b".START"):
        found = [data.decode("latin-1"), text]
    else:
        found = [marked, text] if data.startswith(codecs.BOM_UTF8) else [text, marked]
    unix = [reading.replace("\r\n", "\n") for reading in found]
    return list(dict.fromkeys([*found, *unix, *(each.replace("\n", "\r\n") for each in unix)]))


def best_reading(path: Path, misfits: Callable[[str], int]) -> str:
    """The reading of a raw file that the annotation fits: the plain one, unless clearly not."""
    plain, *others = readings(path)
    if not (faults := misfits(plain)):
        return plain
    best = min(others, key=misfits, default=plain)
    return best if 4 * misfits(best) < faults else plain


def ragged_edges(text: str, span: Span) -> int:
    """How many ends of a span's pieces lie outside the text, inside a word, or on a space."""
    ragged = 0
    for start, end in span:
        if not 0 <= start < end <= len(text):
            ragged += 2
        else:
            ragged += text[start].isspace() or (start > 0 and text[start - 1 : start + 1].isalpha())
            ragged += text[end - 1].isspace() or (
                end < len(text) and text[end - 1 : end + 1].isalpha()
            )
    return ragged


def body_start(text: str) -> int:
    """Where the text proper starts, after the ``.START`` line of a WSJ file."""
    header = _HEADER.match(text)
    return header.end() if header else 0


def raw_document(name: str, text: str, relations: Sequence[Relation], *, whole: bool) -> Document:
    """A document over raw text. ``whole`` says that every relation in it is annotated."""
    document = Document(id=name, text=text, relations=list(relations))
    if start := body_start(text):
        breaks = (found.start() for found in _PARAGRAPH_BREAK.finditer(text, start))
        blocks: Iterable[Piece] = pairwise([start, *breaks, len(text)])
        document.paragraphs = trim(text, blocks)
    if whole:
        document.annotated = ["connectives", "neighbours"]
    return document
