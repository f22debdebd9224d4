"""A document's measures of coherence, as one row. docs/features.md defines each column."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise, product
from typing import TYPE_CHECKING

from tacitly.senses import CLASSES, truncate

if TYPE_CHECKING:
    from tacitly.document import Document, Relation, Span

_TYPES = ("Explicit", "Implicit", "AltLex", "EntRel", "Hypophora")
_SENSES = (
    *("Concession", "Contrast", "Similarity", "Cause", "Condition", "Purpose", "Conjunction"),
    *("Disjunction", "Equivalence", "Exception", "Instantiation", "Level-of-detail", "Manner"),
    *("Substitution", "Asynchronous", "Synchronous"),
)
# Rare senses and PDTB 2's are counted with their nearest, so that the columns stay the same.
_COUNTED_AS = {
    "AltLexC": "AltLex",
    "Negative-cause": "Cause",
    "Negative-condition": "Condition",
    "Alternative": "Disjunction",
    "Chosen alternative": "Substitution",
    "List": "Conjunction",
    "Restatement": "Level-of-detail",
    "Synchrony": "Synchronous",
}


def measure(document: Document) -> dict[str, float | None]:
    """A measure whose denominator is 0 is None."""
    relations = sorted(
        (each for each in document.relations if each.type != "NoRel"),
        key=lambda each: (each.arg2[0], each.arg1[0]),
    )
    sensed = [each for each in relations if each.sense]
    classes = [truncate(each.senses[0], 1) for each in sensed]
    counts = Counter(_COUNTED_AS.get(each.type, each.type) for each in relations)
    counts.update([*classes, *map(_second_level, sensed)])
    unread = any(each.kind == "language" for each in document.skipped)
    sentences = 0 if unread else len(document.sentences)
    pairs, transitions = _neighbours(document) if sentences else set(), Counter(pairwise(classes))
    return {
        "sentences": len(document.sentences),
        "words": len(document.text_of(document.sentences).split()),
        "sentence_pairs": len(pairs),
        "relations": len(relations),
        **{
            f"{_column(name)}_rate": _share(counts[name], sentences)
            for name in (*_TYPES, *CLASSES, *_SENSES)
        },
        "implicit_share": _implicit_share(sensed),
        "cause_implicit_share": _implicit_share([r for r in sensed if _second_level(r) == "Cause"]),
        "unrelated_share": _share(len(pairs - _joined(document, relations)), len(pairs)),
        **{
            _column("_to_".join(pair)): _share(transitions[pair[0], pair[1]], transitions.total())
            for pair in product(CLASSES, repeat=2)
        },
    }


def _column(name: str) -> str:
    return name.lower().replace("-", "_")


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def _implicit_share(relations: list[Relation]) -> float | None:
    return _share(sum(each.type == "Implicit" for each in relations), len(relations))


def _second_level(relation: Relation) -> str:
    _, second, third, *_ = [*relation.senses[0].split("."), "", ""]
    if third in ("Chosen alternative", "Equivalence"):
        second = third
    second = second.partition("+")[0]
    if second.startswith("Pragmatic "):
        second = second.removeprefix("Pragmatic ").capitalize()
    return _COUNTED_AS.get(second, second)


def _neighbours(document: Document) -> set[int]:
    """The sentences that follow another in their paragraph."""
    starts = [start for start, _ in document.paragraphs]
    homes = [bisect_right(starts, end - 1) for _, end in document.sentences]
    return {index for index in range(1, len(homes)) if homes[index - 1] == homes[index]}


def _joined(document: Document, relations: list[Relation]) -> set[int]:
    """The sentences that hold some of one argument, after one that holds some of the other."""

    def touched(span: Span) -> range:
        first = bisect_right(document.sentences, span[0][0], key=lambda each: each[1])
        return range(first, bisect_left(document.sentences, span[-1][1], key=lambda each: each[0]))

    joined: set[int] = set()
    for relation in relations:
        one, two = touched(relation.arg1), touched(relation.arg2)
        for before, after in ((one, two), (two, one)):
            joined.update(
                range(max(before.start + 1, after.start), min(before.stop + 1, after.stop))
            )
    return joined
