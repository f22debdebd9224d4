"""Fitting on dev the few numbers that make confidences match accuracy."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_expit, logsumexp

from tacitly.document import Document, Layer
from tacitly.evaluation.spans import place
from tacitly.models.joint import Joint
from tacitly.passages.finding import Structure, log_odds
from tacitly.passages.questions import layer_of
from tacitly.runtimes.pytorch import find
from tacitly.senses import lineage

ENOUGH = 50
"""On fewer relations than this, a score or a fitted number is mostly noise."""


def fit_temperature(
    logits: NDArray[np.float64], labels: Sequence[str], senses: Sequence[Sequence[str]]
) -> float | None:
    """The divisor of the logits that makes the gold ``senses`` likeliest, if there are enough."""
    leaves = [set(lineage(label)) for label in labels]
    right = np.array([[not leaf.isdisjoint(gold) for leaf in leaves] for gold in senses])
    if len(right) < ENOUGH or (known := right.any(axis=1)).sum() < ENOUGH:
        return None

    def loss(temperature: float) -> float:
        scaled = logits[known] / temperature
        return float(np.mean(logsumexp(scaled, 1) - logsumexp(scaled, 1, b=right[known])))

    return round(float(minimize_scalar(loss, bounds=(0.25, 8), method="bounded").x), 3)


def fit_structure(network: Joint, structure: Structure, documents: Sequence[Document]) -> Structure:
    """Platt scaling, for each layer, of the chance that a type and its arguments are right."""
    samples: dict[Layer, list[tuple[float, bool]]] = defaultdict(list)
    for document in filter(lambda each: each.annotated, documents):
        gold = {place(each, document.text, edge_punctuation=False) for each in document.relations}
        for window in find(network, network.cutter.layout(document).windows, structure.types):
            for (relation, _, chance), _ in window:
                if (layer := layer_of(relation.type)) in (document.annotated or ()):
                    right = place(relation, document.text, edge_punctuation=False) in gold
                    samples[layer].append((log_odds(chance), right))
    fitted = {layer: _platt(each) for layer, each in samples.items() if len(each) >= ENOUGH}
    return structure.model_copy(update={"calibration": fitted})


def _platt(samples: Sequence[tuple[float, bool]]) -> tuple[float, float]:
    odds, right = np.array(samples).T

    def loss(line: NDArray[np.float64]) -> float:
        fit = -log_expit((2 * right - 1) * (line[0] * odds + line[1])).sum()
        return float(fit + (line[0] - 1) ** 2 + line[1] ** 2)  # Finite even if all are right.

    slope, intercept = minimize(loss, [1.0, 0.0]).x
    return round(float(slope), 3), round(float(intercept), 3)
