"""From a model's scores back to labelled relations."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from tacitly.document import SENSELESS_TYPES, Connective, Relation, Sense
from tacitly.senses import CLASSES, cause_of, depth, lineage, truncate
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
        own = dict(zip(senses, (shares / shares.sum()).tolist(), strict=True))
        probabilities: dict[str, float] = defaultdict(float, dict.fromkeys(CLASSES, 0.0))
        for label, share in own.items():
            for name in lineage(label):
                probabilities[name] += share

        # Choosing level by level makes the answer's class the likeliest class.
        rivals = senses
        for level in (1, 2, 3):
            # A label that stops above this level competes with its own share.
            names = {truncate(each, level) for each in rivals}
            best = max(names, key=lambda n: ((own if depth(n) < level else probabilities)[n], n))
            rivals = tuple(each for each in rivals if truncate(each, level) == best)
        sense = rivals[0]
        listed = {
            name: share
            for name, share in sorted(probabilities.items())
            if share >= _WORTH_LISTING or name in CLASSES or name in lineage(sense)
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


def spelling(connective: str) -> str:
    return " ".join(connective.lower().split())


def _rounded(probabilities: Mapping[str, float]) -> dict[str, float]:
    return {name: round(float(share), 4) for name, share in probabilities.items()}
