"""From the joint model's scores for a window to the relations that stand there."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import compress, pairwise, product, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from tacitly.document import Connective, Layer, Relation, RelationType, Span
from tacitly.passages.decoding import Logits
from tacitly.passages.questions import LINKS, SIGNALLED, SIGNALS, Anchor, Question, layer_of
from tacitly.passages.windows import Window
from tacitly.settings import Settings

_EDGES_TRIED = 8
_OPENERS, _CLOSERS = "([{“‘\"'$£€#@", ")]}”’\"'%"


class Structure(Settings):
    """What a model has learnt to find in raw text."""

    layers: tuple[Layer, ...] = Field(min_length=1)
    types: tuple[RelationType, ...]
    calibration: Mapping[Layer, tuple[float, float]] = Field(default_factory=dict)
    """A slope and an intercept for the log-odds that a type and its arguments are right."""

    def calibrated(self, kind: RelationType, chance: float) -> float:
        slope, intercept = self.calibration.get(layer_of(kind), (1, 0))
        return 0.5 + math.tanh((slope * log_odds(chance) + intercept) / 2) / 2


class Candidate(NamedTuple):
    anchor: Anchor
    chance: float


class Found(NamedTuple):
    """A relation without its sense, and the chance that its type and arguments are right."""

    relation: Relation
    question: Question
    chance: float


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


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
    chances = shares[:, starts].sum(axis=1)
    for cell in _own(window, (chances > 0.5) & window.words):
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
        found.append(Candidate(Anchor(kind, cells), float(chances[cell])))
    return found


def _links(window: Window, logits: Logits, types: Collection[RelationType]) -> Iterator[Candidate]:
    shares = _shares(logits, LINKS, types)
    for cell in _own(window, shares[:, LINKS.index("none")] < 0.5):
        kinds = [each for each in window_links(window, cell) if each in types]
        chances = {kind: float(shares[cell, LINKS.index(kind)]) for kind in kinds}
        if sum(chances.values()) > 0.5:
            kind = max(kinds, key=chances.__getitem__)
            yield Candidate(Anchor(kind, [cell]), chances[kind])


def _own(window: Window, chosen: NDArray[np.bool_]) -> list[int]:
    return [cell for cell in np.flatnonzero(chosen).tolist() if cell in window.own]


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
    return np.exp(_log_shares(logits, np.array([name in ("none", *known) for name in names])))


def _log_shares(logits: Logits, allowed: NDArray[np.bool_]) -> Logits:
    """Each row's log-softmax over what is allowed. SciPy's would slow every start."""
    kept = np.where(allowed, logits, -np.inf)
    kept -= kept.max(axis=-1, keepdims=True)
    return np.asarray(kept - np.log(np.exp(kept).sum(axis=-1, keepdims=True)))


def with_arguments(window: Window, likely: Sequence[Candidate], logits: Logits) -> list[Found]:
    """Those candidates that can have arguments. ``logits`` is ``(n_likely, EDGES, n_cells)``."""
    allowed = np.array([each.anchor.allowed(window) for each in likely])
    possible = np.asarray(allowed.any(axis=-1).all(axis=-1))
    scores = _log_shares(logits[possible], allowed[possible])
    placed = map(_placed, repeat(window), compress(likely, possible), scores)
    found = [each for each in placed if each]
    # An AltLex says how two sentences relate, so nothing is left unsaid between them.
    said = {_slot_crossed(window, each) for each in found if each.relation.type == "AltLex"}
    return [each for each in found if each.question.anchor.cells[0] not in said]


def _slot_crossed(window: Window, found: Found) -> int | None:
    """The slot of a signal's sentence, if Arg1 ends in the sentence before."""
    anchor, arg1, _ = found.question
    unit = window.cells[anchor.cells[0]].unit
    return window.slots[unit] if window.cells[arg1[-1]].unit == unit - 1 else None


def _placed(window: Window, candidate: Candidate, scores: Logits) -> Found | None:
    """The likeliest two arguments that can stand together, if there are any.

    One argument may lie inside the other, which then has a gap.
    """
    anchor = candidate.anchor
    signal = anchor.cells if anchor.type in SIGNALLED else []
    for score, one, two in _pairs(scores):
        if not (one[-1] < two[0] or two[-1] < one[0] or _within(one, two) or _within(two, one)):
            continue
        arg1 = _trimmed(window, one, without={*signal, *(two if _within(two, one) else ())})
        arg2 = _trimmed(window, two, without={*signal, *(one if _within(one, two) else ())})
        if arg1 and arg2:
            whole = range(signal[0], signal[-1] + 1) if signal else range(0)
            spans = _span(window, _runs(whole, without={*whole} - {*signal}))
            words = " ".join(" ".join(window.text[start:end] for start, end in spans).split())
            relation = Relation(
                type=anchor.type,
                arg1=_span(window, arg1),
                arg2=_span(window, arg2),
                connective=Connective(text=words, spans=spans),
            )
            question = Question(anchor, *(_tokens(window, each) for each in (arg1, arg2)))
            return Found(relation, question, candidate.chance * math.exp(score))
    return None


def _pairs(scores: Logits) -> Iterator[tuple[float, range, range]]:
    """Two stretches, likeliest first. Most often each edge's best will do, so the rest is lazy."""
    a, b, c, d = scores.argmax(axis=1).tolist()
    if a <= b and c <= d:
        score = float(scores[0, a] + scores[1, b]) + float(scores[2, c] + scores[3, d])
        yield score, range(a, b + 1), range(c, d + 1)
    best = np.argsort(-scores, axis=1, kind="stable")[:, :_EDGES_TRIED].tolist()
    sides = (_stretches(scores[row : row + 2], *best[row : row + 2]) for row in (0, 2))
    pairs = [(score1 + score2, one, two) for (score1, one), (score2, two) in product(*sides)]
    yield from sorted(pairs, key=lambda pair: -pair[0])


def _stretches(scores: Logits, firsts: list[int], lasts: list[int]) -> list[tuple[float, range]]:
    edges = ((first, last) for first, last in product(firsts, lasts) if first <= last)
    scored = [(float(scores[0, a] + scores[1, b]), range(a, b + 1)) for a, b in edges]
    return [each for each in scored if math.isfinite(each[0])]


def _within(inner: range, outer: range) -> bool:
    return outer[0] < inner[0] and inner[-1] < outer[-1]


def _runs(stretch: range, *, without: Collection[int]) -> list[range]:
    cuts = [stretch.start - 1, *sorted(cell for cell in without if cell in stretch), stretch.stop]
    return [range(start + 1, stop) for start, stop in pairwise(cuts) if start + 1 < stop]


def _trimmed(window: Window, stretch: range, *, without: set[int]) -> list[range]:
    """What is left of a stretch, in pieces that start and end with a word and its own marks."""
    pieces = []
    for run in _runs(stretch, without=without):
        if words := list(compress(run, window.words[run.start : run.stop].tolist())):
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


def _tokens(window: Window, runs: list[range]) -> list[int]:
    return [cell for run in runs for cell in run if cell not in window.slots]
