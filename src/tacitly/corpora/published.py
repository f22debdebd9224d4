"""The counts that others have published for PDTB, beside those of a user's copy."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from tacitly.corpora.corpus import Corpus
from tacitly.corpora.treebanks.raw import WSJ_ID
from tacitly.document import Relation
from tacitly.senses import CLASSES, lineage

_ALL_SECTIONS = range(25)
_TEST = (21, 22)
_JI = {"train": range(2, 21), "dev": (0, 1), "test": _TEST}

_PDTB2_TYPES = {"Explicit": 18459, "Implicit": 16053, "AltLex": 624, "EntRel": 5210, "NoRel": 254}
_PDTB2_TEST_ROWS = (1046, 1039)  # Implicit, sections 21-22: all, and in the 11-way set.
_PDTB2_SENSES = {  # Implicit, sections 2-21, by a third party's recount. These are the 11-way set.
    "Contingency.Cause": 3426,
    "Expansion.Conjunction": 2974,
    "Expansion.Restatement": 2570,
    "Comparison.Contrast": 1656,
    "Expansion.Instantiation": 1176,
    "Temporal.Asynchronous": 583,
    "Expansion.List": 345,
    "Temporal.Synchrony": 213,
    "Comparison.Concession": 196,
    "Expansion.Alternative": 159,
    "Contingency.Pragmatic cause": 69,
}
_PDTB2_JI_CLASSES = {
    "train": (1894, 3281, 6792, 665),
    "dev": (191, 287, 651, 54),
    "test": (146, 276, 556, 68),
}
_PDTB3_TYPES = {
    "Explicit": 24240,
    "Implicit": 21782,
    "AltLex": 1498,
    "AltLexC": 140,
    "EntRel": 5538,
    "Hypophora": 146,
    "NoRel": 287,
}
_PDTB3_TEST_CLASSES = (154, 529, 643, 148)


@dataclass(frozen=True)
class Comparison:
    """One published count and ours. An unverified one may itself be wrong, or differ by edition."""

    name: str
    published: int
    found: int
    verified: bool


_Rows = Sequence[tuple[int, Relation]]


def compare_with_published(corpus: Corpus) -> tuple[list[Comparison], bool]:
    """The comparisons that apply to a corpus, and whether it is meant as a whole copy of PDTB."""
    sections = {each.id: WSJ_ID.fullmatch(str(each.id)) for each in corpus.documents}
    rows = [
        (int(found[1]), row)
        for document in corpus.documents
        if (found := sections[document.id])
        for row in corpus.rows_of(document)
    ]
    if not rows or corpus.kind not in ("pdtb2", "pdtb3"):
        return [], False
    compare, types = (_pdtb2, _PDTB2_TYPES) if corpus.kind == "pdtb2" else (_pdtb3, _PDTB3_TYPES)
    every_section = {section for section, _ in rows} == set(_ALL_SECTIONS)
    return list(compare(rows)), every_section and 2 * len(rows) > sum(types.values())


def _pdtb2(rows: _Rows) -> Iterator[Comparison]:
    yield from _types(rows, _PDTB2_TYPES, verified=True)
    test = _implicit_rows(rows, _TEST)
    yield Comparison("Implicit, sections 21-22", _PDTB2_TEST_ROWS[0], len(test), True)
    eleven = sum(any(_has(row.senses, sense) for sense in _PDTB2_SENSES) for row in test)
    yield Comparison("Implicit, sections 21-22, 11-way", _PDTB2_TEST_ROWS[1], eleven, True)
    for sense, count in _PDTB2_SENSES.items():
        found = sum(_has(row.senses, sense) for row in _implicit_rows(rows, range(2, 22)))
        yield Comparison(f"Implicit, sections 2-21, {sense}", count, found, False)
    for part, counts in _PDTB2_JI_CLASSES.items():
        yield from _classes(rows, f"Ji {part}", _JI[part], counts)


def _pdtb3(rows: _Rows) -> Iterator[Comparison]:
    yield from _types(rows, _PDTB3_TYPES, verified=False)
    # Counted from DISRPT's conversion, whose edition of PDTB 3 may not be the user's.
    yield Comparison("Implicit, sections 21-22", 1474, len(_implicit_rows(rows, _TEST)), False)
    yield from _classes(rows, "sections 21-22", _TEST, _PDTB3_TEST_CLASSES)


def _types(rows: _Rows, counts: dict[str, int], *, verified: bool) -> Iterator[Comparison]:
    for name, count in counts.items():
        yield Comparison(name, count, sum(row.type == name for _, row in rows), verified)


def _classes(
    rows: _Rows, name: str, sections: Container[int], counts: Sequence[int]
) -> Iterator[Comparison]:
    implicit = _implicit_rows(rows, sections)
    for top, count in zip(CLASSES, counts, strict=True):
        found = sum(_has(row.senses[:1], top) for row in implicit)
        yield Comparison(f"Implicit, {name}, first sense {top}", count, found, False)


def _implicit_rows(rows: _Rows, sections: Container[int]) -> list[Relation]:
    return [row for section, row in rows if section in sections and row.type == "Implicit"]


def _has(senses: Sequence[str], ancestor: str) -> bool:
    return any(ancestor in lineage(sense) for sense in senses)
