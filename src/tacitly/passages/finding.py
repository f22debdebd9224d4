"""From the joint model's scores for a window to the relations that stand there."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy.special import expit, log_softmax, logit, softmax

from tacitly.document import Connective, Layer, Relation, RelationType, Span
from tacitly.passages.decoding import Logits
from tacitly.passages.questions import LINKS, SIGNALLED, SIGNALS, Anchor, Question, layer_of
from tacitly.passages.windows import Window
from tacitly.settings import Settings

_SPANS_TRIED = 8
_OPENERS, _CLOSERS = "([{“‘\"'$£€#@", ")]}”’\"'%"


class Structure(Settings):
    """What a model has learnt to find in raw text."""

    layers: tuple[Layer, ...] = Field(min_length=1)
    types: tuple[RelationType, ...]
    calibration: Mapping[Layer, tuple[float, float]] = Field(default_factory=dict)
    """A slope and an intercept for the log-odds that a type and its arguments are right."""

    def calibrated(self, kind: RelationType, chance: float) -> float:
        slope, intercept = self.calibration.get(layer_of(kind), (1, 0))
        return float(expit(slope * log_odds(chance) + intercept))


class Candidate(NamedTuple):
    anchor: Anchor
    chance: float


class Found(NamedTuple):
    """A relation without its sense, and the chance that its type and arguments are right."""

    relation: Relation
    question: Question
    chance: float


def log_odds(chance: float) -> float:
    return float(logit(np.clip(chance, 1e-4, 1 - 1e-4)))


def candidates(
    window: Window, signals: Logits, links: Logits, types: Collection[RelationType]
) -> list[Candidate]:
    """The signals and links of a window's own cells that are likelier than not."""
    return [*_signals(window, signals, types), *_links(window, links, types)]


def _signals(window: Window, logits: Logits, types: Collection[RelationType]) -> list[Candidate]:
    halves = ("first-half", "second-half") if "Explicit" in types else ()
    shares = _shares(logits, SIGNALS, {*types, *halves, "inside"})
    inside = shares.argmax(axis=1) == SIGNALS.index("inside")
    starts = [index for index, tag in enumerate(SIGNALS) if tag not in ("none", "inside")]
    found: list[Candidate] = []
    waiting: list[int] = []
    for cell in window.own:
        chance = float(shares[cell, starts].sum())
        if chance <= 0.5 or not window.words[cell]:
            continue
        cells, unit = [cell], window.cells_of(window.cells[cell].unit)
        while cells[-1] + 1 in unit and inside[cells[-1] + 1]:
            cells.append(cells[-1] + 1)
        tag = SIGNALS[max(starts, key=shares[cell].__getitem__)]
        if tag == "second-half" and waiting:
            found[waiting.pop()].anchor.cells.extend(cells)
            continue
        if tag == "first-half":
            waiting.append(len(found))
        kind = SIGNALLED[SIGNALLED.index(tag) if tag in SIGNALLED else 0]
        found.append(Candidate(Anchor(kind, cells), chance))
    return found


def _links(window: Window, logits: Logits, types: Collection[RelationType]) -> Iterator[Candidate]:
    for cell, shares in zip(window.own, _shares(logits, LINKS, types)[window.own], strict=True):
        kinds = [each for each in window_links(window, cell) if each in types]
        chances = {kind: float(shares[LINKS.index(kind)]) for kind in kinds}
        if sum(chances.values()) > 0.5:
            kind = max(kinds, key=chances.__getitem__)
            yield Candidate(Anchor(kind, [cell]), chances[kind])


def window_links(window: Window, cell: int) -> tuple[RelationType, ...]:
    """The types of link that are sought at a cell."""
    if window.words[cell]:
        return ("Implicit", "Hypophora")
    if not window.follows_words(cell) or window.units[window.cells[cell].unit].continues:
        return ()
    if window.units[window.cells[cell].unit].opens_paragraph:
        return ("Hypophora",)
    return ("Implicit", "EntRel", "Hypophora")


def _shares(logits: Logits, names: tuple[str, ...], known: Collection[str]) -> NDArray[np.float32]:
    """Probabilities among "none" and the answers that training showed."""
    shares: NDArray[np.float32] = softmax(
        np.where([name == "none" or name in known for name in names], logits, -np.inf), axis=1
    )
    return shares


def with_arguments(window: Window, candidate: Candidate, logits: Logits) -> Found | None:
    """The likeliest two arguments that can stand together, if there are any.

    ``logits`` has a row for each edge. One argument may lie inside the other, which then has a gap.
    """
    anchor = candidate.anchor
    allowed = anchor.allowed(window)
    if not allowed.any(axis=1).all():
        return None
    scores = log_softmax(np.where(allowed, logits, -np.inf), axis=1)
    signal = anchor.cells if anchor.type in SIGNALLED else []
    pairs = product(_stretches(*scores[:2]), _stretches(*scores[2:]))
    for (score1, one), (score2, two) in sorted(pairs, key=lambda pair: -pair[0][0] - pair[1][0]):
        if not (one[-1] < two[0] or two[-1] < one[0] or _within(one, two) or _within(two, one)):
            continue
        arg1 = _trimmed(window, one, without={*signal, *(two if _within(two, one) else ())})
        arg2 = _trimmed(window, two, without={*signal, *(one if _within(one, two) else ())})
        if arg1 and arg2:
            spans = _span(window, _runs(signal))
            words = " ".join(" ".join(window.text[start:end] for start, end in spans).split())
            relation = Relation(
                type=anchor.type,
                arg1=_span(window, arg1),
                arg2=_span(window, arg2),
                connective=Connective(text=words, spans=spans),
            )
            question = Question(anchor, *map(window.covered, (relation.arg1, relation.arg2)))
            return Found(relation, question, candidate.chance * float(np.exp(score1 + score2)))
    return None


def _stretches(firsts: Logits, lasts: Logits) -> list[tuple[float, range]]:
    best = (np.argsort(-each, kind="stable")[:_SPANS_TRIED].tolist() for each in (firsts, lasts))
    scored = [(float(firsts[a] + lasts[b]), range(a, b + 1)) for a, b in product(*best) if a <= b]
    return [each for each in scored if np.isfinite(each[0])]


def _within(inner: range, outer: range) -> bool:
    return outer[0] < inner[0] and inner[-1] < outer[-1]


def _runs(cells: list[int]) -> list[range]:
    groups = (list(run) for _, run in groupby(enumerate(cells), lambda each: each[1] - each[0]))
    return [range(run[0][1], run[-1][1] + 1) for run in groups]


def _trimmed(window: Window, stretch: range, *, without: set[int]) -> list[range]:
    """What is left of a stretch, in pieces that start and end with a word and its own marks."""
    pieces = []
    for run in _runs([cell for cell in stretch if cell not in without]):
        if words := [cell for cell in run if window.words[cell]]:
            first = _outermost(window, words[0], -1, _OPENERS, without)
            pieces.append(range(first, _outermost(window, words[-1], 1, _CLOSERS, without) + 1))
    return pieces


def _outermost(window: Window, word: int, step: int, marks: str, taken: set[int]) -> int:
    """From a word to the sentence's edge if no word is left, or else over the marks it touches."""
    unit = window.cells_of(window.cells[word].unit)
    beyond = range(word + step, unit.stop if step > 0 else unit.start - 1, step)
    if not any(window.words[cell] or cell in taken for cell in beyond):
        return beyond[-1] if beyond else word
    for cell in beyond:
        left, right = sorted([window.cells[word].piece, (piece := window.cells[cell].piece)])
        if cell in taken or left[1] < right[0] or window.text[piece[0]] not in marks:
            break
        word = cell
    return word


def _span(window: Window, runs: list[range]) -> Span:
    return [(window.cells[run[0]].piece[0], window.cells[run[-1]].piece[1]) for run in runs]
