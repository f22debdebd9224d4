"""The documents that a run trains and chooses on."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from tacitly.corpora import Corpus
from tacitly.document import Document
from tacitly.errors import TacitlyError
from tacitly.evaluation.mapping import Hierarchy, hierarchy_of, translate
from tacitly.evaluation.protocol import Protocol
from tacitly.files import digest
from tacitly.passages.neighbours import neighbouring_pairs
from tacitly.passages.passage import Node
from tacitly.text.segmentation import segment


@dataclass(frozen=True)
class TrainingData:
    kinds: list[str]
    train: list[Document]
    dev: list[Document]

    @classmethod
    def select(cls, corpora: Sequence[Corpus], protocol: Protocol) -> Self:
        """Pool the train parts of some corpora, and their dev parts."""
        kinds = [corpus.kind for corpus in corpora]
        parts = {}
        for part in ("train", "dev"):
            chosen = (document for corpus in corpora for document in protocol.select(corpus, part))
            parts[part] = [segment(document) for document in chosen]
            if not count_implicit(parts[part]):
                raise TacitlyError(
                    f"{', '.join(kinds)}: the {part} part has no implicit relation with a sense of "
                    f"the label set {protocol.labels!r}. See what the corpus holds with "
                    "`tacitly corpus check`, and add labelled relations or change their split."
                )
        if len(corpora) > 1 and protocol.labels == "full":
            relations = (each for document in parts["train"] for each in document.relations)
            hierarchy = hierarchy_of(sense for each in relations for sense in each.senses)
            parts = {part: [_spelled(d, hierarchy) for d in each] for part, each in parts.items()}
        return cls(kinds, **parts)

    def sentences(self) -> Iterator[list[str]]:
        """The words of each sentence of the training text."""
        for document in self.train:
            yield from (Node.of(document, [sentence]).words for sentence in document.sentences)

    def implicit_share(self) -> float | None:
        """Of the pairs that ``parse`` would label, the share that the corpus calls Implicit."""
        hits = total = 0
        for document in self.train:
            if "neighbours" in (document.annotated or ()):
                starts = [start for start, _ in document.sentences]
                joined = {
                    (bisect_right(starts, r.arg1[-1][1] - 1), bisect_right(starts, r.arg2[0][0]))
                    for r in document.relations
                    if r.type == "Implicit"
                }
                for pair in neighbouring_pairs(document):
                    first = bisect_right(starts, pair.arg1[0][0])
                    hits += (first, first + 1) in joined
                    total += 1
        return round(hits / total, 3) if hits else None


def count_implicit(documents: Sequence[Document]) -> int:
    return sum(each.type == "Implicit" for document in documents for each in document.relations)


def digest_of(documents: Iterable[Document]) -> str:
    """Changes with anything that training reads. Ids may hold a path, so they do not count."""
    relation = {"type", "arg1", "arg2", "connective", "senses", "sense_connectives"}
    read: dict[str, Any] = dict.fromkeys(("text", "paragraphs", "sentences", "chains"), True)
    read["relations"] = {"__all__": relation}
    return digest("".join(digest(ascii(each.model_dump(include=read))) for each in documents))


def _spelled(document: Document, hierarchy: Hierarchy) -> Document:
    """In one hierarchy, so that PDTB 2's Synchrony does not rival PDTB 3's Synchronous."""
    relations = []
    for relation in document.relations:
        words = {translate(s, hierarchy): relation.connective_for(s) for s in relation.senses}
        changes = {"senses": list(words), "sense_connectives": words}
        relations.append(relation.model_copy(update=changes))
    return document.model_copy(update={"relations": relations})
