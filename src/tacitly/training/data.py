"""The documents that a run trains and chooses on."""

import logging
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from tacitly.corpora import Corpus
from tacitly.document import Document
from tacitly.errors import TacitlyError
from tacitly.evaluation.labels import LABEL_SETS
from tacitly.evaluation.mapping import Hierarchy, hierarchy_of, translate
from tacitly.evaluation.protocol import Protocol
from tacitly.evaluation.splits import divide
from tacitly.files import digest
from tacitly.passages.finding import Structure
from tacitly.passages.neighbours import neighbouring_pairs
from tacitly.passages.passage import Node
from tacitly.passages.questions import LINKS, layer_of
from tacitly.text.segmentation import segment

logger = logging.getLogger("tacitly")


@dataclass(frozen=True)
class TrainingData:
    kinds: list[str]
    by_corpus: list[list[Document]]
    """The train part of each corpus."""
    dev: list[Document]

    @classmethod
    def select(
        cls, corpora: Sequence[Corpus], protocol: Protocol, *, without_genres: Collection[str] = ()
    ) -> Self:
        """The train parts of some corpora, and the dev part of the first."""
        wanted = [*((corpus, "train") for corpus in corpora), (corpora[0], "dev")]
        parts = []
        for corpus, part in wanted:
            taken = divide(corpus, protocol.split).take(part)
            kept = [each for each in taken if str(each.genre) not in without_genres]
            parts.append([segment(_relabelled(each, protocol)) for each in kept])
            if not count_implicit(parts[-1]):
                raise TacitlyError(
                    f"{corpus.kind}: the {part} part has no implicit relation with a sense of "
                    f"the label set {protocol.labels!r}. See what the corpus holds with "
                    "`tacitly corpus check`, and add labelled relations or change their split."
                )
        genres = {str(each.genre) for corpus in corpora for each in corpus.documents}
        if absent := sorted(set(without_genres) - genres):
            logger.warning("training.without_genres: no document is of %s.", ", ".join(absent))
        if len(corpora) > 1 and protocol.labels == "full":
            relations = (r for part in parts[:-1] for each in part for r in each.relations)
            hierarchy = hierarchy_of(sense for each in relations for sense in each.senses)
            parts = [[_spelled(each, hierarchy) for each in part] for part in parts]
        return cls([corpus.kind for corpus in corpora], parts[:-1], parts[-1])

    @cached_property
    def train(self) -> list[Document]:
        return [document for documents in self.by_corpus for document in documents]

    def structure(self) -> Structure | None:
        """What can be learnt about finding relations: the layers that are annotated in full."""
        types = {
            relation.type
            for document in self.train
            for relation in document.relations
            if layer_of(relation.type) in (document.annotated or ())
            and (relation.connective.spans or relation.type in LINKS)
        }
        layers = tuple(sorted(set(map(layer_of, types))))
        return Structure(layers=layers, types=tuple(sorted(types))) if layers else None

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
    relations = (each for document in documents for each in document.relations)
    return sum(each.type == "Implicit" and bool(each.senses) for each in relations)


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


def _relabelled(document: Document, protocol: Protocol) -> Document:
    """A relation that the label set leaves no sense stays, since a gap would mean "none here"."""
    labels, first_only = LABEL_SETS[protocol.labels], protocol.gold == "first"
    relations = [
        labels.relabel(each, first_only=first_only) or each.model_copy(update={"senses": []})
        for each in document.relations
    ]
    return document.model_copy(update={"relations": relations})
