"""GDTB (Liu et al. 2024): PDTB 3 relations over the GUM corpus, and over GENTLE."""

import re
from pathlib import Path

from tacitly.corpora.corpus import MALFORMED, WITHHELD, Corpus, SkipRow
from tacitly.corpora.treebanks.annotation import cells, is_withheld, make_relation
from tacitly.corpora.treebanks.conllu import TokenizedText, read_conllu
from tacitly.corpora.treebanks.folders import (
    by_document,
    decode,
    head,
    read_lines,
    read_rows,
    upwards,
    walk,
)
from tacitly.corpora.treebanks.tokens import Tokens, parse_ranges
from tacitly.document import SENSELESS_TYPES, Document, Relation
from tacitly.errors import TacitlyError

_LEVELS = ("rst", "gdtb", "pdtb", "gold")
GOLD = "/".join(_LEVELS)


def read(path: Path) -> Corpus:
    """Read a GUM checkout. The text comes from ``dep/``, since GDTB's own copy is tokenised."""
    files = by_document(_annotation_files(path), lambda file: file.name)
    if not files:
        raise TacitlyError(
            f"{path}: found no GDTB annotation, which GUM keeps in rst/gdtb/pdtb/gold. "
            "Name a GUM checkout, or run `tacitly corpus get gdtb`."
        )
    corpus = Corpus("gdtb")
    splits = read_splits(next(iter(files.values())))
    for name, file in files.items():
        _read_document(corpus, file, splits.get(name, "test2" if name[:7] == "GENTLE_" else None))
    if tokenised := sum(not document.sentences for document in corpus.documents):
        corpus.notes.append(
            f"{tokenised:,} documents have no file in GUM's dep/ folder, so their text is "
            "tokenised and has no sentences or paragraphs. Read a whole GUM checkout instead."
        )
    if unsplit := sum(document.split is None for document in corpus.documents):
        corpus.notes.append(f"{unsplit:,} documents have no split: no splits.md lists them.")
    return corpus


def find_in_checkout(file: Path, name: str) -> Path | None:
    """A file such as ``splits.md``, in the GUM checkout that ``file`` lies in."""
    places = (folder / name for folder in upwards(file.parent, len(_LEVELS) + 1))
    return next((place for place in places if place.is_file()), None)


def read_splits(file: Path) -> dict[str, str]:
    """Each document's split, from ``splits.md`` in the GUM checkout that ``file`` lies in."""
    splits, split = {}, ""
    path = find_in_checkout(file, "splits.md")
    for line in map(str.strip, read_lines(path) if path else []):
        if line.startswith("## "):
            split = line[3:].strip().lower()
        elif split and line.startswith(("* ", "- ")):
            splits[line[2:].strip()] = split
    return splits


def genre_of(name: str) -> str | None:
    """The genre in a name such as ``GUM_news_ferry``."""
    match = re.match(r"(?:GUM|GENTLE)_([a-z]+)_", name)
    return match[1] if match else None


def is_annotation(file: Path) -> bool:
    """Whether a file has GDTB's rows, which add token numbers to those of PDTB 3."""
    return "|GDTB::" in head(file)


def gold_folder(path: Path) -> Path | None:
    """The annotation's folder, from any folder above it in a checkout, or just above that."""
    tails = ["/".join(_LEVELS[level:]) for level in range(len(_LEVELS))]
    for pattern in (*tails, f"*/{tails[0]}"):
        for folder in sorted(path.glob(pattern)):
            if any(file.is_file() and is_annotation(file) for file in folder.glob("*/G*_*")):
                return folder
    return None


def _annotation_files(path: Path) -> list[Path]:
    if upwards(path, 0)[0].name in ("raw", "dep"):
        path = upwards(path, 1)[1]
    files = walk(gold_folder(path) or path)
    return [
        file
        for file in files
        if file == path
        or (genre_of(file.name) and not file.suffix and "raw" not in file.parts[-3:])
    ]


def _read_document(corpus: Corpus, file: Path, split: str | None) -> None:
    source = _read_text(file)
    tokens, withheld = Tokens(source.tokens), is_withheld(source.text)
    relations, before = [], len(corpus.skipped)
    for place, line in read_rows(file):
        with corpus.row(place):
            if withheld:
                raise SkipRow(WITHHELD)
            relations.append(_relation(cells(line, 34), tokens, len(source.text)))
    if withheld:
        return
    complete = source.paragraphs and not any(row.is_damage for row in corpus.skipped[before:])
    corpus.add(
        Document(
            id=file.name,
            text=source.text,
            paragraphs=source.paragraphs,
            sentences=source.sentences,
            relations=relations,
            annotated=["connectives", "neighbours"] if complete else None,
            split=split,
            genre=genre_of(file.name),
        ).model_copy(update={"token_offsets": source.tokens})
    )


def _read_text(file: Path) -> TokenizedText:
    if parsed := find_in_checkout(file, f"dep/{file.name}.conllu"):
        if len(texts := read_conllu(parsed)) != 1:
            raise TacitlyError(
                f"{parsed}: expected one document, found {len(texts)}. Restore the file from GUM."
            )
        return texts[0]
    if raw := find_in_checkout(file, f"raw/{file.absolute().parent.name}/{file.name}"):
        text = decode(raw.read_bytes()).rstrip()
        return TokenizedText(text=text, tokens=[word.span() for word in re.finditer("[^ ]+", text)])
    raise TacitlyError(
        f"{file}: found no text for it, in dep/{file.name}.conllu or in raw/ beside gold/. "
        "Name a whole GUM checkout, or run `tacitly corpus get gdtb`."
    )


def _relation(columns: list[str], tokens: Tokens, length: int) -> Relation:
    if columns[0] not in SENSELESS_TYPES and columns[8] == "NoRel":
        raise SkipRow("sense is NoRel")
    ranges = columns[32].split(";")[1:]
    if len(ranges) != 3:
        raise SkipRow(MALFORMED, "its last columns lack GDTB::doc:anchor;connective;arg1;arg2")
    connective, arg1, arg2 = (tokens.span(parse_ranges(cell)) for cell in ranges)
    return make_relation(
        columns[0],
        arg1,
        arg2,
        connective=columns[7],
        connective_span=connective,
        labels=[(columns[7], columns[8])],
        length=length,
    )
