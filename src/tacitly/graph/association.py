"""The edges between the sentence nodes of CT-Net's paragraph association graph (section 2.1)."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations, pairwise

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
        "coreference": partial(_coreferent, linker or BuiltInLinker()),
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


def _coreferent(linker: Linker, passage: Passage) -> set[tuple[int, int]]:
    links, n_nodes = set(linker.links(passage)), len(passage.nodes)
    if strays := links.difference(combinations(range(n_nodes), 2)):
        raise TacitlyError(
            f"linker {linker.name!r} gave the edge {strays.pop()!r} for a passage of {n_nodes} "
            f"nodes. Give pairs (i, j) with 0 <= i < j < {n_nodes}."
        )
    return links
