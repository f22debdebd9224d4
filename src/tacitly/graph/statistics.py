"""The figures by which section 3.2 of the CT-Net paper describes its graphs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from tacitly.errors import TacitlyError
from tacitly.graph.association import EDGE_TYPES, associate
from tacitly.graph.coreference import Linker
from tacitly.graph.lexical import word_pairs
from tacitly.passages.passage import Passage


@dataclass(frozen=True)
class GraphStatistics:
    """Averages over the graphs of ``n_passages`` passages."""

    n_passages: int
    synonym_share: float
    """The share of passages in which WordNet synonyms, of different lemmas, join two nodes."""
    mean_edges: float
    """A pair of nodes counts once for each type of edge that joins it."""
    mean_edges_by_type: dict[str, float]
    mean_linked_pairs: float
    """A pair of nodes counts once, however many types of edge join it."""


def graph_statistics(
    passages: Iterable[Passage], *, linker: Linker | None = None
) -> GraphStatistics:
    """Build the graph of each passage, and count what the graphs hold."""
    edge_counts: Counter[str] = Counter()
    n_passages = n_with_synonyms = n_linked_pairs = 0
    for passage in passages:
        edges = associate(passage, linker=linker)
        edge_counts.update({name: len(pairs) for name, pairs in edges.items()})
        n_passages += 1
        n_linked_pairs += len(set().union(*edges.values()))
        n_with_synonyms += any(
            pair.kind == "synonym"
            for i, j in edges["lexical"]
            for pair in word_pairs(passage.nodes[i], passage.nodes[j])
        )
    if not n_passages:
        raise TacitlyError("there are no passages to describe. Give at least one.")
    return GraphStatistics(
        n_passages=n_passages,
        synonym_share=n_with_synonyms / n_passages,
        mean_edges=edge_counts.total() / n_passages,
        mean_edges_by_type={name: edge_counts[name] / n_passages for name in EDGE_TYPES},
        mean_linked_pairs=n_linked_pairs / n_passages,
    )
