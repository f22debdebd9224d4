"""What the joint model's heads are asked about a window, and what they can answer."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tacitly.document import Layer, Relation, RelationType
from tacitly.passages.passage import Passage
from tacitly.passages.windows import SLOT, Window

SIGNALLED: tuple[RelationType, ...] = ("Explicit", "AltLex", "AltLexC")
"""The types of relation that words of the text signal."""
SIGNALS = ("none", *SIGNALLED, "inside", "first-half", "second-half")
"""A token starts a signal of some type, goes on with one, or starts a half of "either ... or"."""
LINKS = ("none", "Implicit", "EntRel", "Hypophora")
"""How an Arg2 that starts at some cell can relate to its neighbour without a signal."""
EDGES = 4
"""The first and last word of Arg1, then those of Arg2."""


def layer_of(kind: RelationType) -> Layer:
    """The layer of annotation that holds the relations of a type."""
    return "connectives" if kind == "Explicit" else "neighbours"


class Anchor(NamedTuple):
    """Where a relation is seen from: its signal, or else the slot or word that starts Arg2."""

    type: RelationType
    cells: list[int]

    def allowed(self, window: Window) -> NDArray[np.bool_]:
        """Which cells can be each edge of the arguments, as ``(EDGES, n_cells)``."""
        allowed: NDArray[np.bool_] = window.words[None].repeat(EDGES, axis=0)
        at = self.cells[0]
        if self.type not in SIGNALLED:
            allowed[2:, :at] = False
            if window.cells[at].shape == SLOT:
                allowed[:2, at:] = False
            else:
                allowed[2, at + 1 :] = False
        return allowed


class Question(NamedTuple):
    """A relation whose sense is wanted, in cells of its window."""

    anchor: Anchor
    arg1: list[int]
    arg2: list[int]

    @classmethod
    def of(cls, window: Window, relation: Relation) -> Self:
        # An argument without tokens has only a slot.
        arg1 = window.covered(relation.arg1) or window.slots[:1]
        arg2 = window.covered(relation.arg2) or window.slots[-1:]
        if relation.type in SIGNALLED and (signal := window.covered(relation.connective.spans)):
            return cls(Anchor(relation.type, signal), arg1, arg2)
        start = next((cell for cell in arg2 if window.words[cell]), arg2[0])
        slot = window.slots[window.cells[start].unit]
        between = arg1[-1] < slot and relation.type not in SIGNALLED
        return cls(Anchor(relation.type, [slot if between else start]), arg1, arg2)


@dataclass(frozen=True, eq=False)
class WindowPassage(Passage):
    """A relation's arguments, and the window that they are read in."""

    window: Window
    question: Question
