"""How well a parse finds the causes that a text leaves unsaid, and how true its confidence is.

Usage: python benchmarks/causes.py CORPUS PREDICTIONS [--part dev]
PREDICTIONS come from `tacitly evaluate --end-to-end --save-predictions`.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

import tacitly
from tacitly import Document, Relation
from tacitly.document import Span
from tacitly.evaluation.spans import place
from tacitly.senses import cause_of, lineage

Pairs = list[tuple[Document, Document]]


def causal_senses(relation: Relation) -> list[str]:
    senses = relation.senses if relation.type == "Implicit" else []
    return [sense for sense in senses if sense.startswith("Contingency.Cause")]


def overlap(one: Span, other: Span) -> bool:
    return any(a < d and c < b for a, b in one for c, d in other)


def matched(pairs: Pairs, threshold: float) -> Iterator[tuple[Relation, Relation | None]]:
    """Each predicted cause, with a gold one of its own whose arguments overlap its arguments."""
    for gold, parsed in pairs:
        free = list(filter(causal_senses, gold.relations))
        for found in filter(causal_senses, parsed.relations):
            if (found.confidence or 0) >= threshold:
                near = (
                    g for g in free if overlap(g.arg1, found.arg1) and overlap(g.arg2, found.arg2)
                )
                if match := next(near, None):
                    free.remove(match)
                yield found, match


def share(hits: int, total: int) -> str:
    if not total:
        return "none"
    low, high = binomtest(hits, total).proportion_ci(method="wilson")
    return f"{100 * hits / total:.0f} [{100 * low:.0f}, {100 * high:.0f}]"


def print_causes(pairs: Pairs) -> None:
    total = sum(bool(causal_senses(each)) for gold, _ in pairs for each in gold.relations)
    print(f"| Least confidence | Found | Precision | Recall of {total} | Direction | Connective |")
    print("|---|---|---|---|---|---|")
    for threshold in (0, 0.2, 0.3, 0.4, 0.5):
        found = list(matched(pairs, threshold))
        hits = [(each, gold, causal_senses(gold)) for each, gold in found if gold]
        directed = sum(each.cause_arg in map(cause_of, senses) for each, _, senses in hits)
        worded = sum(each.connective.text in map(g.connective_for, s) for each, g, s in hits)
        counts = (
            (len(hits), len(found)),
            (len(hits), total),
            (directed, len(hits)),
            (worded, len(hits)),
        )
        print(f"| {threshold} | {len(found)} | {' | '.join(share(*each) for each in counts)} |")


def print_reliability(pairs: Pairs) -> None:
    """A relation is wholly right if its type, connective, arguments and sense all are."""
    rows = []
    for gold, parsed in pairs:
        senses = {place(r, gold.text, edge_punctuation=False): r.senses for r in gold.relations}
        for found in parsed.relations:
            wanted = senses.get(place(found, gold.text, edge_punctuation=False))
            right = wanted is not None and (
                not found.sense or bool({*wanted} & {*lineage(found.sense)})
            )
            rows.append((found.confidence or 0, right))
    confidence, right = np.array(rows).T
    print("\n| Confidence | Relations | Mean confidence | Wholly right |\n|---|---|---|---|")
    for fifth in range(5):
        if count := int((inside := np.minimum(confidence * 5 // 1, 4) == fifth).sum()):
            said, done = 100 * confidence[inside].mean(), share(int(right[inside].sum()), count)
            print(f"| {fifth / 5} to {(fifth + 1) / 5} | {count} | {said:.0f} | {done} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("predictions", type=Path)
    parser.add_argument("--part", default="test")
    arguments = parser.parse_args()
    with arguments.predictions.open(encoding="utf-8") as lines:
        parsed = {each.id: each for each in map(Document.model_validate_json, lines)}
    gold = tacitly.Protocol().select(tacitly.read_corpus(arguments.corpus), arguments.part)
    pairs = [(each, parsed[each.id]) for each in gold]
    print_causes(pairs)
    print_reliability(pairs)


if __name__ == "__main__":
    main()
