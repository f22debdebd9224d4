"""From a model's scores back to labelled relations."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from tacitly.document import SENSELESS_TYPES, Connective, Relation, Sense
from tacitly.senses import CLASSES, cause_of, lineage, truncate
from tacitly.settings import Settings

Logits = NDArray[np.float32]

_WORTH_LISTING = 0.05
_UNATTESTED = -4.0


class Labels(Settings):
    """What each task chooses from. A task without labels was not trained."""

    implicit: tuple[Sense, ...] = Field(min_length=1)
    explicit: tuple[Sense, ...] = ()
    connective: tuple[str, ...] = ()
    insertable: dict[Sense, tuple[str, ...]] = Field(default_factory=dict)
    """The connectives that the training data inserts for each implicit sense."""
    signalled_by: dict[str, tuple[Sense, ...]] = Field(default_factory=dict)
    """The senses that each explicit connective has in the training data."""

    def tasks(self) -> dict[str, tuple[str, ...]]:
        named = {"implicit": self.implicit, "explicit": self.explicit}
        named["connective"] = self.connective
        return {task: labels for task, labels in named.items() if labels}


@dataclass(frozen=True)
class Decoder:
    labels: Labels
    one_versus_rest: bool = False
    temperatures: Mapping[str, float] = field(default_factory=dict)
    """For each task, what its logits are divided by."""
    adjustments: Mapping[str, float] = field(default_factory=dict)
    """What is added to the implicit logits of each class."""
    signalled: Collection[str] = ("Explicit",)
    """The types that the explicit task answers for."""

    def task_of(self, relation: Relation) -> str:
        signalled = relation.type in self.signalled and self.labels.explicit
        return "explicit" if signalled else "implicit"

    def scores(self, relation: Relation, logits: Mapping[str, Logits]) -> NDArray[np.float64]:
        """The log-probabilities of a relation's task before the temperature, but for a constant."""
        task = self.task_of(relation)
        senses = self.labels.tasks()[task]
        scores: NDArray[np.float64] = logits[task].astype(float)
        if task == "implicit":
            scores += [self.adjustments.get(truncate(sense, 1), 0) for sense in senses]
        elif relation.type == "Explicit":
            attested = self.labels.signalled_by.get(spelling(relation.connective.text), senses)
            scores += [0 if sense in attested else _UNATTESTED for sense in senses]
        return -np.logaddexp(0, -scores) if self.one_versus_rest else scores

    def label(
        self, relation: Relation, logits: Mapping[str, Logits], *, exists: float = 1.0
    ) -> Relation:
        """Give a relation its likeliest sense. ``exists`` is the chance that its type is right."""
        if relation.type in SENSELESS_TYPES:
            return relation.model_copy(update={"confidence": round(exists, 4)})
        task = self.task_of(relation)
        senses = self.labels.tasks()[task]
        scores, binary = self.scores(relation, logits), None
        if self.one_versus_rest:
            binary = _rounded(dict(zip(senses, np.exp(scores), strict=True)))
        shares = np.exp((scores - scores.max()) / self.temperatures.get(task, 1))
        sense, probabilities = _tree(senses).choose(shares / shares.sum())
        above = lineage(sense)
        listed = {
            name: share
            for name, share in probabilities.items()
            if share >= _WORTH_LISTING or name in CLASSES or name in above
        }
        connective = relation.connective
        if relation.type == "Implicit":
            connective = Connective(text=self._insertable(sense, logits))
        return relation.model_copy(
            update={
                "senses": [sense],
                "connective": connective,
                "sense_connectives": None,
                "confidence": round(float(exists * probabilities[sense]), 4),
                "probabilities": _rounded(listed),
                "binary": binary,
                "cause_arg": cause_of(sense),
            }
        )

    def _insertable(self, sense: str, logits: Mapping[str, Logits]) -> str:
        """The best-scoring connective among those that can carry the sense."""
        listed = logits["connective"].tolist() if "connective" in logits else ()
        scores = dict(zip(self.labels.connective, listed, strict=True))
        choices = self.labels.insertable.get(sense, ())
        return max(choices, key=lambda text: scores.get(text, -np.inf), default="")


class _Tree:
    """A task's labels, and all the senses above them."""

    def __init__(self, labels: tuple[str, ...]) -> None:
        self._labels = labels
        self._names = sorted({*CLASSES, *(name for each in labels for name in lineage(each))})
        self._under = np.array(
            [[name in lineage(s) for s in labels] for name in self._names], float
        )
        self._children: dict[str, set[str]] = defaultdict(set)
        for label in labels:
            for parent, child in pairwise(("", *lineage(label))):
                self._children[parent].add(child)

    def choose(self, shares: NDArray[np.float64]) -> tuple[str, dict[str, float]]:
        """A label and every sense's probability. Going level by level keeps the likeliest class."""
        probabilities = dict(zip(self._names, (self._under @ shares).tolist(), strict=True))
        sense = ""
        while sense in self._children:
            best = max((probabilities[name], name) for name in self._children[sense])
            # A label that has others below it competes with its own share.
            if sense in self._labels and shares[self._labels.index(sense)] > best[0]:
                break
            sense = best[1]
        return sense, probabilities


_tree = lru_cache(maxsize=32)(_Tree)


def spelling(connective: str) -> str:
    return " ".join(connective.lower().split())


def _rounded(probabilities: Mapping[str, float]) -> dict[str, float]:
    return {name: round(float(share), 4) for name, share in probabilities.items()}
