"""Score coreference edges against GUM's gold chains, and describe GDTB's graphs.

Usage: python benchmarks/coreference.py GUM_FOLDER
"""

import argparse
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

import numpy as np

from tacitly.graph.chains import GivenChainsLinker
from tacitly.graph.coreference import BuiltInLinker
from tacitly.graph.gum import implicit_passages, read_gum, windows
from tacitly.graph.lexical import lexical_links
from tacitly.graph.statistics import graph_statistics
from tacitly.passages.passage import Passage

GOLD = GivenChainsLinker(name="gold")

Links = Callable[[Passage], set[tuple[int, int]]]


def all_pairs(passage: Passage) -> set[tuple[int, int]]:
    return set(combinations(range(len(passage.nodes)), 2))


def last_pairs(passage: Passage) -> set[tuple[int, int]]:
    """Over a document's windows, these hold each pair of sentences once."""
    last = len(passage.nodes) - 1
    return {(index, last) for index in range(last)}


def count_edges(links: Links, scored: Links, passages: list[Passage]) -> list[int]:
    """Right, predicted and gold edges among the ``scored`` pairs."""
    edges = [
        (links(passage) & scored(passage), GOLD.links(passage) & scored(passage))
        for passage in passages
    ]
    return [
        sum(len(predicted & gold) for predicted, gold in edges),
        sum(len(predicted) for predicted, _ in edges),
        sum(len(gold) for _, gold in edges),
    ]


def f1(counts: np.ndarray) -> np.ndarray:
    right, predicted, gold = counts.T
    return np.asarray(2 * right / (predicted + gold))


def print_scores(title: str, by_document: list[list[Passage]], scored: Links) -> None:
    passages = [passage for group in by_document for passage in group]
    print(
        f"\n{title}: {len(by_document)} documents, {len(passages)} passages, "
        f"{sum(len(scored(passage)) for passage in passages)} pairs"
    )
    # Windows overlap, so the bootstrap draws whole documents.
    draws = np.random.default_rng(0).integers(len(by_document), size=(10_000, len(by_document)))
    systems = {"always": all_pairs, "lexical": lexical_links, "built-in": BuiltInLinker().links}
    for name, links in systems.items():
        counts = np.array([count_edges(links, scored, group) for group in by_document])
        right, predicted, gold = total = counts.sum(axis=0)
        low, high = np.percentile(f1(counts[draws].sum(axis=1)), [2.5, 97.5])
        print(
            f"{name:9} right {right}, predicted {predicted}, gold {gold}: "
            f"P {right / predicted:.3f} R {right / gold:.3f} "
            f"F1 {f1(total):.3f} (95% interval {low:.3f} to {high:.3f})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gum", type=Path, help="a checkout of GUM")
    documents = read_gum(parser.parse_args().gum, "dev")
    implicit = [list(implicit_passages(document)) for document in documents]
    sentences = [list(windows(document)) for document in documents]
    print_scores("Dev windows, each pair once", sentences, last_pairs)
    print_scores("Dev windows, all pairs of each", sentences, all_pairs)
    print_scores("Dev, implicit relations", implicit, all_pairs)
    print(f"\n{graph_statistics(passage for group in implicit for passage in group)}")


if __name__ == "__main__":
    main()
