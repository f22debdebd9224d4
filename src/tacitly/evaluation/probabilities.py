"""Score a system's probabilities: their calibration, and their distance from annotators' votes."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from math import log2, sqrt

from tacitly.errors import TacitlyError
from tacitly.evaluation.counts import Array, Measure, mean, quotient
from tacitly.evaluation.senses import NO_LABEL, Tally, Verdict
from tacitly.senses import canonical, depth, lineage

BINS = 10


def calibration_counts(confidence: float, right: bool) -> list[float]:
    """One prediction's share of the counts that :func:`calibration_error` takes."""
    counts = [0.0] * BINS + [1.0]
    counts[min(int(confidence * BINS), BINS - 1)] = right - confidence
    return counts


def calibration_error(totals: Array) -> Array:
    """Of each bin's hits minus its summed confidence, and then the number of predictions."""
    return quotient(abs(totals[..., :-1]).sum(axis=-1), totals[..., -1])


def calibration(tally: Tally) -> Measure | None:
    """Expected calibration error of the predicted labels, if each comes with a probability."""
    counts = []
    for verdict in tally.verdicts:
        if verdict.predicted == NO_LABEL:
            counts.append([0.0] * (BINS + 1))
        elif (confidence := _confidence(verdict, tally)) is not None:
            counts.append(calibration_counts(confidence, verdict.right))
        else:
            return None
    return Measure(tally.add_up(counts), calibration_error)


def distribution_distance(tally: Tally) -> Measure | None:
    """Mean Jensen-Shannon distance, in base 2, over the relations that have a distribution."""
    counts = []
    for verdict in tally.verdicts:
        votes = _by_label(_by_sense(verdict.case.gold.distribution or {}), tally)
        if total := sum(votes.values()):
            gold = {label: share / total for label, share in votes.items()}
            counts.append((_jensen_shannon(gold, _belief(verdict, tally)), 1.0))
        else:
            counts.append((0.0, 0.0))
    return Measure(tally.add_up(counts), mean) if any(count for _, count in counts) else None


def _confidence(verdict: Verdict, tally: Tally) -> float | None:
    if (share := _predicted_shares(verdict, tally).get(verdict.predicted)) is not None:
        return min(share, 1.0)
    # `confidence` is about the whole sense, so it says nothing of a shorter label.
    relation = verdict.case.predicted
    if relation and relation.sense and depth(relation.sense) <= tally.level:
        return relation.confidence
    return None


def _belief(verdict: Verdict, tally: Tally) -> dict[str, float]:
    """A whole distribution: what the listed labels leave over goes to no label."""
    shares = _predicted_shares(verdict, tally) or {verdict.predicted: 1.0}
    total = sum(shares.values())
    if total < 1:
        return shares | {NO_LABEL: 1 - total}
    return {label: share / total for label, share in shares.items()}


def _predicted_shares(verdict: Verdict, tally: Tally) -> dict[str, float]:
    relation = verdict.case.predicted
    listed = _by_sense(relation.probabilities or {}) if relation else {}
    # A sense's probability includes its children's, which may map to other labels than it does.
    own = dict(listed)
    for sense, share in listed.items():
        if ancestors := [name for name in lineage(sense)[:-1] if name in listed]:
            own[ancestors[-1]] -= share
    return {label: max(share, 0.0) for label, share in _by_label(own, tally).items()}


def _by_sense(shares: Mapping[str, float]) -> dict[str, float]:
    return {sense: share for name, share in shares.items() if (sense := _as_sense(name))}


def _by_label(shares: Mapping[str, float], tally: Tally) -> dict[str, float]:
    summed: dict[str, float] = defaultdict(float)
    for sense, share in shares.items():
        if label := tally.label_set.label(sense, tally.level):
            summed[label] += share
    return dict(summed)


@lru_cache(maxsize=1024)
def _as_sense(name: str) -> str | None:
    try:
        return canonical(name)
    except TacitlyError:  # Annotators may also vote for no relation.
        return None


def _jensen_shannon(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    divergence = sum(
        share * log2(2 * share / (share + other.get(label, 0.0)))
        for one, other in ((first, second), (second, first))
        for label, share in one.items()
        if share > 0
    )
    return sqrt(max(divergence / 2, 0.0))
