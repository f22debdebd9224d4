"""Coreference edges: nodes that mention the same thing."""

from functools import cache
from itertools import compress
from typing import Protocol

from tacitly.graph.cues import pair_cues
from tacitly.graph.shipped import FOLDER, read_shipped
from tacitly.graph.trees import BoostedTrees
from tacitly.passages.passage import Passage

WEIGHTS = FOLDER / "linker.json.gz"
WEIGHTS_VERSION = 1


class Linker(Protocol):
    """Finds the coreference edges of a passage."""

    name: str
    """What results call this linker."""

    def links(self, passage: Passage) -> set[tuple[int, int]]:
        """The pairs ``(i, j)`` of nodes, ``i < j``, that mention the same thing."""
        ...


class BuiltInLinker:
    """Judges each pair of nodes from surface cues, with trees fitted on GUM. Downloads nothing."""

    name = "built-in"

    def links(self, passage: Passage) -> set[tuple[int, int]]:
        """The pairs ``(i, j)`` of nodes, ``i < j``, that probably mention the same thing."""
        cues = pair_cues(passage)
        return set(compress(cues, _trees().decide(list(cues.values()))))


@cache
def _trees() -> BoostedTrees:
    return BoostedTrees(read_shipped(WEIGHTS, version=WEIGHTS_VERSION))
