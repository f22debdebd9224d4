"""Gold relations, each beside what a system said about it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from tacitly.document import Document, Relation, Span
from tacitly.evaluation.labels import LabelSet
from tacitly.text.segmentation import segment


@dataclass(frozen=True)
class Case:
    """One gold relation that has a sense. ``document`` numbers the unit that gets resampled."""

    document: int
    gold: Relation
    predicted: Relation | None
    between_sentences: bool
    genre: str | None

    def answered(self, labels: LabelSet) -> bool:
        """Whether the system gave it a sense."""
        return self.predicted is not None and bool(labels.senses_of(self.predicted))


def cases_of(
    gold: Iterable[Document], answers: Iterable[Sequence[Relation | None]]
) -> Iterator[Case]:
    """Pair gold relations with the answers that run parallel to them."""
    for index, (document, row) in enumerate(zip(gold, answers, strict=True)):
        sentences = document.sentences or segment(document).sentences
        starts, ends = [start for start, _ in sentences], [end for _, end in sentences]
        genre = document.genre if isinstance(document.genre, str) else None
        for relation, answer in zip(document.relations, row, strict=True):
            if relation.senses:
                first = _sentences_of(relation.arg1, starts, ends)
                between = first.isdisjoint(_sentences_of(relation.arg2, starts, ends))
                yield Case(index, relation, answer, between, genre)


def implicit_subsets(cases: Iterable[Case]) -> dict[str, list[Case]]:
    """All implicit relations, and those whose arguments share no sentence."""
    implicit = [case for case in cases if case.gold.type == "Implicit"]
    return {"implicit": implicit, "between": [case for case in implicit if case.between_sentences]}


def _sentences_of(span: Span, starts: list[int], ends: list[int]) -> set[int]:
    return {
        index
        for start, end in span
        for index in range(bisect_right(ends, start), bisect_left(starts, end))
    }
