"""Coreference edges: nodes that mention the same thing."""

from typing import Protocol

from tacitly.graph.cues import pair_cues
from tacitly.passages.passage import Passage


class Linker(Protocol):
    """Finds the coreference edges of a passage."""

    name: str
    """What results call this linker."""

    def links(self, passage: Passage) -> set[tuple[int, int]]:
        """The pairs ``(i, j)`` of nodes, ``i < j``, that mention the same thing."""
        ...


class BuiltInLinker:
    """Links nodes that share a noun or a pronoun."""

    name = "built-in"

    def links(self, passage: Passage) -> set[tuple[int, int]]:
        return {
            pair
            for pair, cues in pair_cues(passage).items()
            if cues["shared heads"] or any(cues[name] for name in cues if name.startswith("both"))
        }
