"""Scoring a network on dev while it trains."""

from collections.abc import Sequence

import numpy as np
from torch import nn

from tacitly.document import Document, RelationType
from tacitly.evaluation.cases import cases_of
from tacitly.evaluation.senses import quick_scores
from tacitly.models.config import ModelConfig
from tacitly.models.network import Network
from tacitly.passages.decoding import Logits
from tacitly.passages.passage import Passage
from tacitly.runtimes.pytorch import score
from tacitly.training.calibration import ENOUGH, fit_temperature

Scored = Sequence[dict[str, Logits]]


class Validation:
    """The relations of dev that have one type and a sense, or the first ``limit`` of them."""

    def __init__(
        self,
        documents: Sequence[Document],
        config: ModelConfig,
        network: Network,
        *,
        kind: RelationType = "Implicit",
        limit: int | None = None,
    ) -> None:
        self.config, self._task = config, kind.lower()
        self.documents = []
        self.passages: list[Passage] = []
        for document in documents:
            relations = [each for each in document.relations if each.type == kind and each.senses]
            if relations := relations[: limit and limit - len(self.passages)]:
                self.documents.append(document.model_copy(update={"relations": relations}))
                self.passages += network.passages(document, relations, config.protocol.context)
        cases = list(cases_of(self.documents, (each.relations for each in self.documents)))
        self.senses = [case.gold.senses for case in cases]
        self.between = np.array([case.between_sentences for case in cases], dtype=bool)

    def run(self, model: nn.Module) -> Scored:
        return list(score(model, self.passages))

    def scores(self, scored: Scored) -> dict[str, float]:
        """Top-level macro-F1 and level-2 accuracy of a whole model."""
        decoder, logits = self.config.decoder(), iter(scored)
        predicted = [
            document.model_copy(
                update={"relations": [decoder.label(r, next(logits)) for r in document.relations]}
            )
            for document in self.documents
        ]
        return quick_scores(self.documents, predicted, self.config.protocol)

    def binary_scores(self, scored: Scored, positive: str) -> dict[str, float]:
        """The F1 of one network of a one-versus-rest model."""
        said = np.array([each[self._task].argmax() == 1 for each in scored])
        gold = np.array([positive in senses for senses in self.senses])
        subsets = {"f1": np.ones_like(gold), "between_f1": self.between}
        return {
            name: float(2 * (said & gold)[rows].sum() / max(1, said[rows].sum() + gold[rows].sum()))
            for name, rows in subsets.items()
        }

    def criterion(self, scores: dict[str, float]) -> float:
        """What picks the best epoch: the mean score between sentences, where dev has enough."""
        between = self.between.sum() >= ENOUGH
        chosen = [value for name, value in scores.items() if name.startswith("between") == between]
        return float(np.mean(chosen))

    def temperature(self, scored: Scored) -> float:
        decoder = self.config.decoder()
        relations = (each for document in self.documents for each in document.relations)
        logits = np.array(list(map(decoder.scores, relations, scored)))
        fitted = fit_temperature(logits, self.config.labels.tasks()[self._task], self.senses)
        return fitted or decoder.temperatures[self._task]
