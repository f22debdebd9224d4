"""Score relations found in raw text, as the CoNLL 2016 shared task does."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from tacitly.document import SENSELESS_TYPES, Document, Relation
from tacitly.evaluation.counts import Array, Measure, precision, quotient, recall
from tacitly.evaluation.labels import LABEL_SETS
from tacitly.evaluation.protocol import Protocol
from tacitly.evaluation.spans import LIKENESSES, Placement, place
from tacitly.senses import lineage
from tacitly.text.tokens import tokenize

Counts = tuple[int, int, int]
"""Hits, predictions and gold items."""

SUBSETS: dict[str, Callable[[str], bool]] = {
    "all": lambda _: True,
    "explicit": lambda kind: kind == "Explicit",
    "non-explicit": lambda kind: kind != "Explicit",
}


def _f1(totals: Array) -> Array:
    """The shared task's F1, in which an empty denominator gives a precision or recall of 1."""
    precise, complete = precision(totals, empty=1), recall(totals, empty=1)
    return quotient(2 * precise * complete, precise + complete, empty=0)


@dataclass(frozen=True, eq=False)
class _Item:
    """A relation as this scorer sees it. ``words`` are the connective's, by their offset."""

    placement: Placement
    labels: list[str]
    in_label_set: bool
    words: dict[int, str]
    head: set[str]


class EndToEnd:
    """The gold and predicted relations of some documents, ready to count."""

    def __init__(
        self,
        gold: Sequence[Document],
        predicted: Sequence[Sequence[Relation]],
        protocol: Protocol,
        *,
        edge_punctuation: bool,
    ) -> None:
        self._open = protocol.labels == "full"
        self._first_only = protocol.gold == "first"
        self._edge_punctuation = edge_punctuation
        self._labels = LABEL_SETS[protocol.labels].fitted(
            relation for document in gold for relation in document.relations
        )
        self._documents: list[tuple[list[_Item], list[_Item]]] = []
        self.unjudged = 0
        """Predictions that are not counted, because the gold might just have left them out."""
        for document, relations in zip(gold, predicted, strict=True):
            wanted = self._items(document.relations, document.text)
            offered = self._items(relations, document.text)
            judged = _judgeable(offered, wanted, document)
            self.unjudged += len(offered) - len(judged)
            self._documents.append((wanted, judged))

    def outside_label_set(self) -> Counter[str]:
        """How many gold relations of each type the overall scores skip."""
        skipped = (item for gold, _ in self._documents for item in gold if not item.in_label_set)
        return Counter(item.placement.type for item in skipped)

    def measures(self, subset: str) -> dict[str, Measure]:
        """The F1 of each component, on the relations of one of :data:`SUBSETS`."""
        documents = [
            [[item for item in side if SUBSETS[subset](item.placement.type)] for side in sides]
            for sides in self._documents
        ]
        seen = {item.labels[0] for gold, _ in documents for item in gold if item.in_label_set}
        rows: dict[str, list[Counts]] = defaultdict(list)
        for gold, predicted in documents:
            if subset != "non-explicit":
                rows["connective"].append(_connectives(gold, predicted))
            for name, field in (("arg1", "arg1"), ("arg2", "arg2"), ("arguments", "pair")):
                rows[name].append(_spans(gold, predicted, field))
            links = _link(gold, predicted)
            rows["overall"].append(self._overall(links, predicted, seen))
            rows["strict"].append(self._strict(links, predicted))
        return {name: Measure(np.array(row, dtype=np.float64), _f1) for name, row in rows.items()}

    def _overall(
        self, links: dict[_Item, _Item | None], predicted: list[_Item], seen: set[str]
    ) -> Counts:
        scored = [(gold, answer) for gold, answer in links.items() if gold.in_label_set]
        hits = sum(self._right(gold, answer) for gold, answer in scored)
        answered = sum(answer is not None for _, answer in scored)
        pairs = {gold.placement.pair for gold in links}
        unlinked = [item for item in predicted if item.placement.pair not in pairs]
        # The shared task's scorer files a sense that it has not seen under "no relation", which is
        # also the gold label of an unlinked prediction.
        free = sum(
            item.in_label_set and seen.isdisjoint(self._satisfied_by(item)) for item in unlinked
        )
        return hits + free, answered + len(unlinked) - free, len(scored)

    def _strict(self, links: dict[_Item, _Item | None], predicted: list[_Item]) -> Counts:
        """The overall counts without quirks: each prediction counts once, and none is free."""
        scored = {gold: answer for gold, answer in links.items() if gold.in_label_set}
        hits = {answer for gold, answer in scored.items() if self._right(gold, answer)}
        excused = set(links.values()) - set(scored.values()) - {None}
        return len(hits), len(predicted) - len(excused), len(scored)

    def _right(self, gold: _Item, answer: _Item | None) -> bool:
        acceptable = set(gold.labels[:1] if self._first_only else gold.labels)
        return answer is not None and not acceptable.isdisjoint(self._satisfied_by(answer))

    def _satisfied_by(self, answer: _Item) -> Sequence[str]:
        """Without a fixed label set, a gold sense may stop above the predicted one."""
        return lineage(answer.labels[0]) if self._open and answer.labels else answer.labels[:1]

    def _items(self, relations: Sequence[Relation], text: str) -> list[_Item]:
        return [self._item(relation, text) for relation in relations if relation.type != "NoRel"]

    def _item(self, relation: Relation, text: str) -> _Item:
        labels = [self._labels.project(sense) for sense in self._labels.senses_of(relation)]
        if relation.type in SENSELESS_TYPES and not labels:
            labels = [relation.type]
        inside = bool(labels) and (self._open or labels[0] in {*self._labels.members, "EntRel"})
        placement = place(relation, text, edge_punctuation=self._edge_punctuation)
        words = {
            offset + start: word
            for offset, end in placement.connective
            for start, word in _words(text[offset:end])
        }
        head = {word for _, word in _words(relation.connective.text)} & set(words.values())
        return _Item(placement, labels, inside, words, head or set(words.values()))


def _words(text: str) -> list[tuple[int, str]]:
    return [(start, text[start:end].lower()) for start, end in tokenize(text)]


def _judgeable(predicted: list[_Item], gold: list[_Item], document: Document) -> list[_Item]:
    """Where a layer is not annotated in full, only predictions of gold items can be judged."""
    pairs = {item.placement.pair for item in gold}
    signalled = {offset for item in gold for offset in item.words}
    return [
        item
        for item in predicted
        if ("connectives" if item.placement.type == "Explicit" else "neighbours")
        in (document.annotated or [])
        or item.placement.pair in pairs
        or not signalled.isdisjoint(item.words)
    ]


def _spans(gold: list[_Item], predicted: list[_Item], field: str) -> Counts:
    wanted, offered = (
        Counter(getattr(item.placement, field) for item in side) for side in (gold, predicted)
    )
    return (wanted & offered).total(), len(predicted), len(gold)


def _connectives(gold: list[_Item], predicted: list[_Item]) -> Counts:
    """A predicted connective is right if it lies within a gold one and covers its head."""
    wanted, offered = (
        [item for item in side if item.placement.type == "Explicit" and item.words]
        for side in (gold, predicted)
    )
    by_start = defaultdict(list)
    for item in offered:
        by_start[min(item.words)].append(item)
    used: set[_Item] = set()
    for target in wanted:
        fitting = [
            item
            for start in target.words
            for item in by_start[start]
            if item not in used
            and item.words.keys() <= target.words.keys()
            and target.head <= set(item.words.values())
        ]
        if fitting:
            used.add(max(fitting, key=lambda item: len(item.words)))
    return len(used), len(offered), len(wanted)


def _link(gold: list[_Item], predicted: list[_Item]) -> dict[_Item, _Item | None]:
    """Give each gold relation the last prediction over its arguments.

    PDTB 3 lets relations share their arguments, which the shared task did not foresee: each of
    those takes the last prediction that is most like it.
    """
    last: dict[Hashable, _Item] = {
        item.placement[:likeness]: item for item in predicted for likeness in LIKENESSES
    }
    sharing = Counter(item.placement.pair for item in gold)
    links = {}
    for item in gold:
        likenesses = LIKENESSES if sharing[item.placement.pair] > 1 else LIKENESSES[-1:]
        keys = (item.placement[:likeness] for likeness in likenesses)
        links[item] = next((last[key] for key in keys if key in last), None)
    return links
