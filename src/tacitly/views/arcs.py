"""Each paragraph's association graph, with the words behind its edges, as the page draws it."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from tacitly.document import Document
from tacitly.graph.association import associate
from tacitly.graph.lexical import word_pairs
from tacitly.graph.mentions import likely_links
from tacitly.passages.passage import Node, Passage

_MOST_NODES = 8
_LONGEST = 200


def graphs_of(document: Document, room: int) -> Iterator[dict[str, Any]]:
    """For the first ``room`` sentences. A long paragraph gets several that share a sentence."""
    starts = [start for start, _ in document.paragraphs]
    numbers = range(min(room, len(document.sentences)))
    for _, run in groupby(numbers, lambda at: bisect_right(starts, document.sentences[at][0])):
        paragraph = list(run)
        for start in range(0, len(paragraph) - 1, _MOST_NODES - 1):
            yield _graph(document, paragraph[start : start + _MOST_NODES])


def _graph(document: Document, numbers: list[int]) -> dict[str, Any]:
    nodes = tuple(Node.of(document, [document.sentences[at]], longest=_LONGEST) for at in numbers)
    edges = [
        {"type": kind, "from": i, "to": j, "words": _words(kind, nodes[i], nodes[j])}
        for kind, pairs in associate(Passage(nodes, document)).items()
        for i, j in sorted(pairs)
    ]
    return {"sentences": numbers, "edges": edges}


def _words(kind: str, first: Node, second: Node) -> list[str]:
    if kind == "lexical":
        pairs = word_pairs(first, second)
        return [one if one == other else f"{one} – {other}" for one, other, _ in pairs]
    return likely_links(first, second) if kind == "coreference" else []
