"""Intervals and significance tests."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from tacitly.errors import TacitlyError
from tacitly.evaluation.counts import Array, Measure

RESAMPLES = 1000
_ROUNDING = 1e-12
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Difference:
    """First minus second, its 95% interval, and the two-sided p-value for there being none."""

    value: float
    low: float
    high: float
    p: float


@dataclass(frozen=True)
class Bootstrap:
    """Draws documents with replacement and re-adds their counts."""

    resamples: int = RESAMPLES
    seed: int = 0

    def __post_init__(self) -> None:
        if self.resamples < 1 or self.seed < 0:
            raise TacitlyError(
                f"cannot draw {self.resamples} resamples with seed {self.seed}. "
                "Give at least one resample, and a seed of 0 or more."
            )

    def interval(self, measure: Measure) -> tuple[float, float] | None:
        """The middle 95% of resampled scores. One document has no spread to measure."""
        draws = self._draw(measure)
        return _middle(draws) if draws.size else None

    def test(self, difference: Measure) -> Difference | None:
        """How often resampling moves a difference by at least its own size."""
        draws, value = self._draw(difference), difference.value
        if not draws.size:
            return None
        moves = np.abs(draws - value)
        # Ties count as extreme, so identical systems get p = 1.
        extreme = np.count_nonzero(moves >= abs(value) - _ROUNDING)
        # The interval comes from the same moves, so that it holds 0 when p is above 0.05.
        reach = float(np.percentile(moves, 95))
        p = float((extreme + 1) / (draws.size + 1))
        return Difference(value, value - reach, value + reach, p)

    def _draw(self, measure: Measure) -> Array:
        if (documents := len(measure.counts)) < 2:
            return np.empty(0)
        # Drawing among distinct rows is quicker, and blind to the order of the documents.
        distinct, repeats = zip(*sorted(Counter(map(bytes, measure.counts)).items()), strict=True)
        rows = np.frombuffer(b"".join(distinct)).reshape(len(distinct), -1)
        random = np.random.default_rng(self.seed)
        step = max(1, _CELLS_AT_ONCE // len(rows))
        draws = []
        for done in range(0, self.resamples, step):
            size = min(step, self.resamples - done)
            weights = random.multinomial(documents, np.divide(repeats, documents), size=size)
            draws.append(measure.formula(weights.astype(np.float64) @ rows))
        scores = np.concatenate(draws)
        return scores[np.isfinite(scores)]


def difference_of(first: Sequence[Measure], second: Sequence[Measure]) -> Measure:
    """The mean of some runs minus that of others, all counted on the same documents."""
    measures = [*first, *second]
    edges = list(pairwise(accumulate((each.counts.shape[1] for each in measures), initial=0)))

    def formula(totals: Array) -> Array:
        scores = [
            measure.formula(totals[..., start:end])
            for measure, (start, end) in zip(measures, edges, strict=True)
        ]
        ours, theirs = np.mean(scores[: len(first)], axis=0), np.mean(scores[len(first) :], axis=0)
        return np.asarray(ours - theirs)

    return Measure(np.hstack([measure.counts for measure in measures]), formula)


def paired_t_test(first: Sequence[float], second: Sequence[float]) -> Difference:
    """Student's paired t-test, for two systems' scores with the same seeds or on the same folds."""
    from scipy.stats import ttest_1samp  # Slow to import, and scoring does not need it.

    gaps = _gaps(first, second)
    value = float(gaps.mean())
    if np.ptp(gaps) <= _ROUNDING:  # Without spread, t is 0/0 or infinite.
        return Difference(value, value, value, p=float(abs(value) <= _ROUNDING))
    result = ttest_1samp(gaps, 0)
    low, high = result.confidence_interval(0.95)
    return Difference(value, float(low), float(high), float(result.pvalue))


def _gaps(first: Sequence[float], second: Sequence[float]) -> Array:
    if len(first) != len(second) or len(first) < 2:
        raise TacitlyError(
            f"a paired test needs two pairs of scores or more, but got {len(first)} and "
            f"{len(second)} scores. Give both systems the same seeds or folds."
        )
    if not np.isfinite([first, second]).all():
        raise TacitlyError("a score is not a finite number. Mend that run, or leave its pair out.")
    return np.asarray(first, dtype=np.float64) - np.asarray(second, dtype=np.float64)


def _middle(draws: Array) -> tuple[float, float]:
    low, high = np.percentile(draws, [2.5, 97.5])
    return float(low), float(high)
