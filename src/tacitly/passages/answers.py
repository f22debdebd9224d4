"""What a gold document says about a window: the reverse of ``finding``."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tacitly.document import Layer, Relation, Span
from tacitly.passages.finding import window_links
from tacitly.passages.questions import LINKS, SIGNALLED, SIGNALS, Anchor, Question, layer_of
from tacitly.passages.windows import SLOT, Window

Accepted = NDArray[np.bool_]
"""The answers that count as right, along the last axis. A row without any teaches nothing."""

_SIGNALS_OF: dict[Layer, tuple[str, ...]] = {
    "connectives": ("Explicit", "inside", "first-half", "second-half"),
    "neighbours": ("AltLex", "AltLexC", "inside"),
}


@dataclass(frozen=True)
class Answers:
    signals: Accepted
    """``(n_cells, SIGNALS)``"""
    links: Accepted
    """``(n_cells, LINKS)``"""
    anchors: list[Anchor]
    edges: list[Accepted]
    """For each anchor, ``(EDGES, n_cells)``."""

    @classmethod
    def of(cls, window: Window, relations: Sequence[Relation], layers: Collection[Layer]) -> Self:
        """Only the ``layers`` that are annotated in full can say that nothing stands at a cell."""
        signals, links = (np.zeros((len(window.cells), len(n)), bool) for n in (SIGNALS, LINKS))
        anchors, edges = [], []
        for relation in relations:
            anchor = Question.of(window, relation).anchor
            taught = layer_of(relation.type) in layers or "sentences" in layers
            if not taught or relation.type == "NoRel":
                continue
            if relation.type not in SIGNALLED:
                links[anchor.cells[0], LINKS.index(relation.type)] = True
            elif relation.connective.spans:
                for cell, tag in zip(anchor.cells, _tags(window, anchor), strict=True):
                    signals[cell, SIGNALS.index(tag)] = True
            else:
                continue
            anchors.append(anchor)
            wanted = np.vstack([_edges(window, relation.arg1), _edges(window, relation.arg2)])
            edges.append(wanted & anchor.allowed(window))
        # AltLex is rare inside a sentence, so the layer of sentences may speak for all of it.
        said = {"neighbours" if each == "sentences" else each for each in layers}
        unsaid = {tag for each in _SIGNALS_OF.keys() - said for tag in _SIGNALS_OF[each]}
        no_signal = [tag == "none" or tag in unsaid for tag in SIGNALS]
        for cell in window.own if layers else ():
            at_slot = window.cells[cell].shape == SLOT
            if not at_slot and not signals[cell].any():
                signals[cell] = no_signal
            known = "neighbours" in (said if at_slot else layers)
            sought = window_links(window, cell) if known else ()
            if sought and not links[cell].any():
                # Corpora do not say whether Implicit or EntRel joins two paragraphs.
                links[cell] = [each == "none" or (at_slot and each not in sought) for each in LINKS]
        return cls(signals, links, anchors, edges)


def _tags(window: Window, anchor: Anchor) -> list[str]:
    starts = [cell for cell in anchor.cells if cell - 1 not in anchor.cells]
    first = "first-half" if len(starts) > 1 else anchor.type
    tags = dict.fromkeys(starts, "second-half") | {starts[0]: first}
    return [tags.get(cell, "inside") for cell in anchor.cells]


def _edges(window: Window, argument: Span) -> Accepted:
    """An argument's first and last word, each unless it lies beyond the window."""
    edges = np.zeros((2, len(window.cells)), bool)
    if words := [cell for cell in window.covered(argument) if window.words[cell]]:
        start, end = window.units[0].extent[0], window.units[-1].extent[1]
        edges[0, words[0]] = not window.text[argument[0][0] : start].strip()
        edges[1, words[-1]] = not window.text[end : argument[-1][1]].strip()
    return edges
