"""Scoring a network on dev while it trains."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_expit, logsumexp
from torch import nn

from tacitly.document import Document
from tacitly.evaluation.cases import cases_of
from tacitly.evaluation.senses import quick_scores
from tacitly.models.config import ModelConfig
from tacitly.models.network import Network
from tacitly.passages.decoding import Decoder
from tacitly.passages.passage import Passage
from tacitly.runtimes.pytorch import score
from tacitly.senses import lineage

# On fewer relations than this, a subset's score or a fitted temperature is mostly noise.
_ENOUGH = 50


class Validation:
    """The implicit relations of dev, or the first ``limit`` of them."""

    def __init__(
        self,
        documents: Sequence[Document],
        config: ModelConfig,
        network: Network,
        *,
        context: int,
        limit: int | None = None,
    ) -> None:
        self.config = config
        self.documents = []
        self.passages: list[Passage] = []
        for document in documents:
            relations = [each for each in document.relations if each.type == "Implicit"]
            if relations := relations[: limit and limit - len(self.passages)]:
                self.documents.append(document.model_copy(update={"relations": relations}))
                self.passages += [
                    Passage.of(document, each, context=context, longest=network.longest_node)
                    for each in relations
                ]
        cases = list(cases_of(self.documents, (each.relations for each in self.documents)))
        self.senses = [case.gold.senses for case in cases]
        self.between = np.array([case.between_sentences for case in cases], dtype=bool)

    def scores(self, model: nn.Module) -> dict[str, float]:
        """Top-level macro-F1 and level-2 accuracy of a whole model."""
        decoder = Decoder(self.config.labels, self.config.one_versus_rest)
        logits = score(model, self.passages)
        predicted = [
            document.model_copy(
                update={"relations": [decoder.label(r, next(logits)) for r in document.relations]}
            )
            for document in self.documents
        ]
        return quick_scores(self.documents, predicted, self.config.protocol)

    def binary_scores(self, network: nn.Module, positive: str) -> dict[str, float]:
        """The F1 of one network of a one-versus-rest model."""
        said = self._logits(network).argmax(axis=1) == 1
        gold = np.array([positive in senses for senses in self.senses])
        subsets = {"f1": np.ones_like(gold), "between_f1": self.between}
        return {
            name: float(2 * (said & gold)[rows].sum() / max(1, said[rows].sum() + gold[rows].sum()))
            for name, rows in subsets.items()
        }

    def criterion(self, scores: dict[str, float]) -> float:
        """What picks the best epoch: the mean score between sentences, where dev has enough."""
        between = self.between.sum() >= _ENOUGH
        chosen = [value for name, value in scores.items() if name.startswith("between") == between]
        return float(np.mean(chosen))

    def temperature(self, model: nn.Module) -> float:
        """The divisor of the logits that makes dev's gold senses likeliest."""
        leaves = [set(lineage(leaf)) for leaf in self.config.labels.implicit]
        right = np.array([[not leaf.isdisjoint(gold) for leaf in leaves] for gold in self.senses])
        known = right.any(axis=1)
        if known.sum() < _ENOUGH:
            return 1.0
        logits = self._logits(model)[known]
        logits = log_expit(logits) if self.config.one_versus_rest else logits

        def loss(temperature: float) -> float:
            scaled = logits / temperature
            return float(np.mean(logsumexp(scaled, 1) - logsumexp(scaled, 1, b=right[known])))

        return round(float(minimize_scalar(loss, bounds=(0.25, 8), method="bounded").x), 3)

    def _logits(self, model: nn.Module) -> np.ndarray:
        return np.stack([each["implicit"] for each in score(model, self.passages)]).astype(float)
