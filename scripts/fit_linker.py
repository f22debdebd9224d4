"""Fit the built-in linker's trees on GUM's training split. Needs scikit-learn.

Usage: python scripts/fit_linker.py GUM_FOLDER
"""

import argparse
from math import floor, log
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier

from tacitly.document import Document
from tacitly.graph import coreference
from tacitly.graph.chains import GivenChainsLinker
from tacitly.graph.cues import pair_cues
from tacitly.graph.gum import implicit_passages, read_gum, windows
from tacitly.graph.shipped import write_shipped

DEPTH = 6
LEAST_PROBABILITY = 0.4
"""Calibrated probabilities give the best F1 when cut at half of that F1, which is near 0.8."""
SCALE = 10_000
"""Scores are log-odds, multiplied by this and rounded."""


def read_examples(documents: list[Document]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The names of the cues, their values for each pair of nodes, and whether it corefers."""
    gold = GivenChainsLinker()
    rows, labels = [], []
    for document in documents:
        for passage in (*windows(document), *implicit_passages(document)):
            linked = gold.links(passage)
            for pair, cues in pair_cues(passage).items():
                rows.append(np.array(list(cues.values()), dtype=np.float32))
                labels.append(pair in linked)
    return list(cues), np.array(rows), np.array(labels)


def fit(values: np.ndarray, labels: np.ndarray) -> GradientBoostingClassifier:
    return GradientBoostingClassifier(
        n_estimators=400,
        learning_rate=0.04,
        max_depth=DEPTH,
        min_samples_leaf=50,
        max_features=0.1,
        subsample=0.25,
        init="zero",
        random_state=0,
    ).fit(values, labels)


def flatten(tree: Any, rate: float) -> tuple[list[int], list[int], list[int]]:
    """Lay a tree out in heap order. A leaf above the last level becomes both its own children."""
    tests, limits, level = [], [], [0]
    for _ in range(DEPTH):
        tests += [max(0, int(tree.feature[node])) for node in level]
        limits += [max(0, floor(tree.threshold[node])) for node in level]
        level = [
            node if children[node] < 0 else children[node]
            for node in level
            for children in (tree.children_left, tree.children_right)
        ]
    return tests, limits, [round(SCALE * rate * tree.value[node].item()) for node in level]


def export(fitted: GradientBoostingClassifier, cues: list[str]) -> dict[str, Any]:
    """Turn the trees into what ``BoostedTrees`` reads."""
    trees = [flatten(tree.tree_, fitted.learning_rate) for [tree] in fitted.estimators_]
    tests, limits, leaves = zip(*trees, strict=True)
    threshold = round(SCALE * log(LEAST_PROBABILITY / (1 - LEAST_PROBABILITY)))
    return {
        "cues": cues,
        "tests": tests,
        "limits": limits,
        "leaves": leaves,
        "threshold": threshold,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gum", type=Path, help="a checkout of GUM")
    parser.add_argument("--output", type=Path, default=coreference.WEIGHTS)
    arguments = parser.parse_args()
    cues, values, labels = read_examples(read_gum(arguments.gum, "train"))
    model = export(fit(values, labels), cues)
    write_shipped(arguments.output, model, version=coreference.WEIGHTS_VERSION)
    print(f"Fitted on {len(labels)} pairs, of which {labels.sum()} corefer.")


if __name__ == "__main__":
    main()
