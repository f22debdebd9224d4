"""Score the senses that a system gives to relations whose arguments are known."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tacitly.document import Document
from tacitly.evaluation.cases import Case, cases_of, implicit_subsets
from tacitly.evaluation.counts import Array, Measure, f1, macro_f1, mean
from tacitly.evaluation.labels import LABEL_SETS, LabelSet
from tacitly.evaluation.protocol import Protocol
from tacitly.senses import CLASSES, depth

NO_LABEL = "(none)"
"""Stands for a prediction that is missing, too coarse for the level or outside the label set."""


@dataclass(frozen=True)
class Verdict:
    """A case at one level of the hierarchy. ``acceptable`` lists its gold labels in order."""

    case: Case
    acceptable: list[str]
    predicted: str

    @property
    def gold(self) -> str:
        """A prediction that matches any gold label is a hit for it, or else misses the first."""
        return self.predicted if self.right else self.acceptable[0]

    @property
    def right(self) -> bool:
        return self.predicted in self.acceptable


class Tally:
    """The verdicts on some cases at one level, and the measures that follow from them."""

    def __init__(self, cases: Sequence[Case], labels: LabelSet, level: int) -> None:
        self.label_set = labels
        self.level = level
        self.verdicts = list(self._judge(cases))
        documents = sorted({verdict.case.document for verdict in self.verdicts})
        self._rows = {document: row for row, document in enumerate(documents)}
        decisions = [(verdict, *self._decide(verdict)) for verdict in self.verdicts]
        self.labels = sorted({label for _, gold, said in decisions for label in gold | said})
        # Hits, predictions and gold items, for each document and label.
        self._by_label = np.zeros((len(documents), len(self.labels), 3))
        for verdict, gold, said in decisions:
            row = self._by_label[self._rows[verdict.case.document]]
            for column, counted in enumerate((gold & said, said, gold)):
                for label in counted:
                    row[self.labels.index(label), column] += 1

    @property
    def documents(self) -> int:
        return len(self._rows)

    @property
    def defined(self) -> bool:
        """Whether any gold label reaches down to this level."""
        return any(depth(label) == self.level for v in self.verdicts for label in v.acceptable)

    def add_up(self, counts: Sequence[Sequence[float]] | Array) -> Array:
        """Turn a row of counts for each verdict into a row for each document."""
        by_verdict = np.asarray(counts, dtype=np.float64)
        totals = np.zeros((len(self._rows), by_verdict.shape[1]))
        np.add.at(totals, [self._rows[each.case.document] for each in self.verdicts], by_verdict)
        return totals

    def accuracy(self) -> Measure:
        return Measure(self.add_up([(verdict.right, 1) for verdict in self.verdicts]), mean)

    def macro_f1(self) -> Measure:
        return Measure(self._by_label.reshape(len(self._rows), -1), macro_f1)

    def f1(self, label: str) -> Measure:
        return Measure(self._by_label[:, self.labels.index(label)], f1)

    def confusion(self) -> dict[str, dict[str, int]]:
        """How often each gold label met each predicted one."""
        cells = Counter((verdict.gold, verdict.predicted) for verdict in self.verdicts)
        table: dict[str, dict[str, int]] = {}
        for (gold, predicted), count in sorted(cells.items()):
            table.setdefault(gold, {})[predicted] = count
        return table

    def _judge(self, cases: Sequence[Case]) -> Iterator[Verdict]:
        for case in cases:
            if acceptable := self._labels_of(case.gold.senses):
                said = self.label_set.senses_of(case.predicted) if case.predicted else []
                yield Verdict(case, acceptable, next(iter(self._labels_of(said[:1])), NO_LABEL))

    def _labels_of(self, senses: Sequence[str]) -> list[str]:
        return [label for sense in senses if (label := self.label_set.label(sense, self.level))]

    def _decide(self, verdict: Verdict) -> tuple[set[str], set[str]]:
        """The labels for which a case is a positive, and those that the system said yes to."""
        said = {verdict.predicted} - {NO_LABEL}
        if not self.label_set.one_versus_rest:
            return {verdict.gold}, said
        if verdict.case.predicted and (binary := verdict.case.predicted.binary):
            said = {name for name in CLASSES if binary.get(name, float(name in said)) >= 0.5}
        return set(verdict.acceptable), said


def quick_scores(
    gold: Sequence[Document], predicted: Sequence[Document], protocol: Protocol
) -> dict[str, float]:
    """Top-level macro-F1 and level-2 accuracy on implicit relations, without intervals.

    ``gold`` comes from :meth:`Protocol.select`; ``predicted`` runs parallel to it, relations too.
    The keys are ``macro_f1``, ``accuracy_2``, ``between_macro_f1`` and ``between_accuracy_2``,
    each only where it is defined.
    """
    cases = list(cases_of(gold, (document.relations for document in predicted)))
    labels = LABEL_SETS[protocol.labels].fitted(case.gold for case in cases)
    scores = {}
    for name, subset in implicit_subsets(cases).items():
        prefix = "between_" if name == "between" else ""
        if (top := Tally(subset, labels, 1)).defined:
            scores[f"{prefix}macro_f1"] = top.macro_f1().value
        if (second := Tally(subset, labels, 2)).defined:
            scores[f"{prefix}accuracy_2"] = second.accuracy().value
    return scores
