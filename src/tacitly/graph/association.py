"""The edges between the sentence nodes of CT-Net's paragraph association graph (section 2.1)."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from tacitly.errors import TacitlyError, suggest
from tacitly.graph.coreference import BuiltInLinker, Linker
from tacitly.graph.lexical import lexical_links
from tacitly.passages.passage import Passage

EDGE_TYPES = ("adjacency", "coreference", "lexical")


def associate(
    passage: Passage, *, edge_types: Iterable[str] = EDGE_TYPES, linker: Linker | None = None
) -> dict[str, set[tuple[int, int]]]:
    """For each type of edge asked for, the pairs ``(i, j)`` of nodes that it joins, ``i < j``.

    ``linker`` finds the coreference edges; the default is the built-in one.
    """
    finders: dict[str, Callable[[Passage], set[tuple[int, int]]]] = {
        "adjacency": _adjacent,
        "coreference": (linker or BuiltInLinker()).links,
        "lexical": lexical_links,
    }
    edges = {}
    for name in edge_types:
        if name not in finders:
            raise TacitlyError(f"unknown edge type {name!r}. {suggest(name, EDGE_TYPES)}")
        edges[name] = finders[name](passage)
    return edges


def _adjacent(passage: Passage) -> set[tuple[int, int]]:
    return set(pairwise(range(len(passage.nodes))))
