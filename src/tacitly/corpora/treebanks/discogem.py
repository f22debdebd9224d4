"""DiscoGeM 1.0 (Scholman et al. 2022): implicit relations with ten crowd labels each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from tacitly.corpora.corpus import MALFORMED, Corpus, SkipRow
from tacitly.corpora.treebanks.annotation import make_relation
from tacitly.corpora.treebanks.cutting import sentences_between
from tacitly.corpora.treebanks.folders import head, walk
from tacitly.corpora.treebanks.named_rows import read_named_rows
from tacitly.corpora.userfiles.sheets import fold
from tacitly.document import Document, Piece, Relation
from tacitly.errors import TacitlyError
from tacitly.senses import canonical

_COLUMNS = {
    "items": ("itemid", "semclass", "arg1rawtext", "arg2rawtext"),
    "wide": ("itemid", "majoritylabelsampled", "arg1", "arg2"),
    "splits": ("itemid", "datasource", "split", "10foldsplit"),
}
_TABLES = (".csv", ".tsv", ".txt")
_NO_SENSE = "differentcon"
_PARAGRAPH_BREAK = re.compile(r" ?PARA_BREAK ?")
_SHORTEST_OVERLAP = 20


@dataclass(frozen=True)
class _Item:
    """A relation between the last sentence of ``before`` and the first one of ``after``."""

    place: str
    cells: dict[str, str]
    before: str
    after: str

    @property
    def text(self) -> str:
        return f"{self.before} {self.after}"


@dataclass
class _Passage:
    """Overlapping items, each with the offset at which it starts."""

    text: str = ""
    items: list[tuple[int, _Item]] = field(default_factory=list)


def read(path: Path) -> Corpus:
    """Read the annotation file or the wide file, with the splits beside it."""
    corpus = Corpus("discogem")
    files = _find_files(path)
    tables = {
        role: list(read_named_rows(file, _COLUMNS[role], corpus)) for role, file in files.items()
    }
    main = "items" if "items" in tables else "wide"
    others = [
        {cells["itemid"]: cells for _, cells in tables[role]} for role in tables if role != main
    ]
    items = []
    for place, own in tables[main]:
        found = (other.get(own["itemid"], {}) for other in others)
        with corpus.row(place):
            items.append(_item(place, {k: v for cells in (*found, own) for k, v in cells.items()}))
    for _, group in groupby(items, lambda item: item.cells.get("datasource")):
        for passage in _join(list(group)):
            corpus.add(_document(corpus, passage))
    if unsplit := sum(not item.cells.get("split") for item in items):
        corpus.notes.append(
            f"{unsplit:,} items have no split. Put DiscoGeMcorpus_datasplits.csv beside them."
        )
    return corpus


def role_of(file: Path) -> str | None:
    """Which of the corpus's tables a file is, by its header."""
    start = head(file) if file.suffix.lower() in _TABLES else ""
    for line in start.splitlines()[:10]:
        names = set(map(fold, re.split("[,;\t|]", line)))
        for role, columns in _COLUMNS.items():
            if names >= set(columns):
                return role
    return None


def _find_files(path: Path) -> dict[str, Path]:
    named = None if path.is_dir() else role_of(path)
    nearby = walk(path) if path.is_dir() else sorted(filter(Path.is_file, path.parent.iterdir()))
    files = {role: file for file in reversed(nearby) if (role := role_of(file))}
    if named:
        files[named] = path
    if named == "wide":
        files.pop("items", None)
    if not files.keys() & {"items", "wide"} or not (named or path.is_dir()):
        raise TacitlyError(
            f"{path}: found no DiscoGeM 1.0 table, with the columns Itemid, SemClass, Arg1_RawText "
            "and Arg2_RawText, or those of the wide file. Run `tacitly corpus get discogem`."
        )
    return files


def _item(place: str, cells: dict[str, str]) -> _Item:
    if "pdtb" in f"{cells.get('genre')} {cells.get('datasource')}".lower():
        raise SkipRow("PDTB item")
    before, after = (_clean(cells.get(f"arg{n}rawtext", cells.get(f"arg{n}", ""))) for n in "12")
    if not before or not after:
        raise SkipRow("empty argument")
    return _Item(place, cells, before, after)


def _clean(text: str) -> str:
    return _PARAGRAPH_BREAK.sub("\n\n", re.sub(r"[ \t\r\n]+", " ", text)).strip()


def _join(items: Sequence[_Item]) -> Iterator[_Passage]:
    passage = _Passage(items[0].text, [(0, items[0])])
    for item in items[1:]:
        if (start := _overlap(passage.text, item.text)) is not None:
            passage.text += item.text[len(passage.text) - start :]
            passage.items.append((start, item))
        elif (shift := _overlap(item.text, passage.text)) is not None:
            passage.text = item.text + passage.text[len(item.text) - shift :]
            passage.items = [*((start + shift, old) for start, old in passage.items), (0, item)]
        else:
            yield passage
            passage = _Passage(item.text, [(0, item)])
    yield passage


def _overlap(first: str, second: str) -> int | None:
    """Where in ``first`` the text ``second`` starts, if the two agree from there on."""
    start = -1
    while (start := first.find(second[:_SHORTEST_OVERLAP], start + 1)) >= 0:
        if second.startswith(first[start : start + len(second)]):
            return start
    return None


def _document(corpus: Corpus, passage: _Passage) -> Document:
    text = passage.text
    paragraphs = [found.span() for found in re.finditer("[^\n]+", text)]
    seams = [start + len(item.before) for start, item in passage.items]
    # An item starts and ends with a sentence, so its neighbours' edges are boundaries too.
    edges = [edge for start, item in passage.items for edge in (start, start + len(item.text))]
    given = [_given_edges(seam, item) for seam, (_, item) in zip(seams, passage.items, strict=True)]
    cuts = [*seams, *edges, *(edge for pair in given for edge in pair if edge is not None)]
    sentences = sentences_between(text, cuts)
    start_of, end_of = {end: start for start, end in sentences}, dict(sentences)
    relations = []
    for seam, (first, last), (_, item) in zip(seams, given, passage.items, strict=True):
        arg1 = (start_of[seam] if first is None else first, seam)
        arg2 = (seam + 1, end_of[seam + 1] if last is None else last)
        with corpus.row(item.place):
            relations.append(_relation(item.cells, arg1, arg2, len(text)))
    cells = passage.items[0][1].cells
    return Document(
        id=cells["itemid"],
        text=text,
        paragraphs=paragraphs,
        sentences=sentences,
        relations=relations,
        genre=cells.get("genre"),
    )


def _given_edges(seam: int, item: _Item) -> tuple[int | None, int | None]:
    """Where Arg1 starts and Arg2 ends, which only the wide file says."""
    first, second = (_clean(item.cells.get(f"arg{n}singlesentence", "")) for n in "12")
    return (
        seam - len(first) if first and item.before.endswith(first) else None,
        seam + 1 + len(second) if second and item.after.startswith(second) else None,
    )


def _relation(cells: dict[str, str], arg1: Piece, arg2: Piece, length: int) -> Relation:
    label = cells.get("semclass", cells.get("majoritylabelsampled", ""))
    labels = [("", name) for name in label.split(";") if name.strip().lower() != _NO_SENSE]
    relation = make_relation(
        "Implicit", [arg1], [arg2], connective="", connective_span=[], labels=labels, length=length
    )
    changes = {
        "split": cells.get("split", "").lower() or None,
        "distribution": _distribution(cells.get("majoritysoftlabel", "")),
        "item": cells["itemid"],
    }
    return relation.model_copy(update=changes)


def _distribution(cell: str) -> dict[str, float] | None:
    """Read ``reason:0.6; contrast:0.4``."""
    shares = {}
    for part in cell.split(";") if cell.lower() not in ("", "na") else []:
        name, _, share = (each.strip().lower() for each in part.partition(":"))
        try:
            if name:
                label = {"norel": "NoRel", _NO_SENSE: _NO_SENSE}.get(name) or canonical(name)
                shares[label] = float(share)
        except ValueError as error:
            raise SkipRow(MALFORMED, f"in the distribution {cell!r:.60}: {error}") from None
    if not all(0 <= share <= 1 for share in shares.values()):
        raise SkipRow(MALFORMED, f"the distribution {cell!r:.60} has a share outside 0 to 1")
    return shares or None
