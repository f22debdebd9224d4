"""Scores as functions of counts that add up over documents, so that resampling only re-adds them.

Each function takes totals of shape ``(..., n_counts)`` and gives NaN where it is undefined.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Measure:
    """A row of counts for each document, and the formula that turns their sum into a score."""

    counts: Array
    formula: Callable[[Array], Array]

    @property
    def value(self) -> float:
        return float(self.formula(self.counts.sum(axis=0)))


def quotient(above: Array, below: Array, empty: float = np.nan) -> Array:
    """Divide, giving ``empty`` where there is nothing to divide by."""
    return np.where(below > 0, above / np.where(below > 0, below, 1), empty)


def mean(totals: Array) -> Array:
    """Of a sum and a number of items."""
    return quotient(totals[..., 0], totals[..., 1])


def precision(totals: Array, *, empty: float) -> Array:
    """Of the numbers of hits, predictions and gold items."""
    return quotient(totals[..., 0], totals[..., 1], empty)


def recall(totals: Array, *, empty: float) -> Array:
    """Of the numbers of hits, predictions and gold items."""
    return quotient(totals[..., 0], totals[..., 2], empty)


def f1(totals: Array) -> Array:
    """Of the numbers of hits, predictions and gold items."""
    return quotient(2 * totals[..., 0], totals[..., 1] + totals[..., 2])


def macro_f1(totals: Array) -> Array:
    """Of :func:`f1`'s counts for each label in turn, over the labels that occur on either side."""
    each = f1(totals.reshape(*totals.shape[:-1], -1, 3))
    return quotient(np.nansum(each, axis=-1), np.isfinite(each).sum(axis=-1))
