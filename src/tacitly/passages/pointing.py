"""What the joint model's pointers know of an anchor and a cell, beside the encoder's states."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tacitly.document import RELATION_TYPES
from tacitly.passages.questions import Anchor
from tacitly.passages.windows import SHAPES, Window

Indices = NDArray[np.int64]

_TOKEN_REACH, _UNIT_REACH = 14, 4
FEATURE_SIZES = (len(RELATION_TYPES), len(SHAPES), 2 * _TOKEN_REACH + 1, 2 * _UNIT_REACH + 1)


def pointer_features(window: Window, anchors: Sequence[Anchor]) -> tuple[Indices, ...]:
    """The type, the shape, and the distances in tokens and in units.

    Each broadcasts to ``(n_anchors, n_cells)``.
    """
    at = np.array([[anchor.cells[0]] for anchor in anchors])
    return (
        type_numbers(anchors)[:, None],
        window.shapes[None],
        bucket(np.arange(len(window.cells)) - at, reach=_TOKEN_REACH),
        bucket(window.owners - window.owners[at], reach=_UNIT_REACH),
    )


def type_numbers(anchors: Sequence[Anchor]) -> Indices:
    return np.array([RELATION_TYPES.index(anchor.type) for anchor in anchors], np.int64)


def bucket(distances: Indices, *, reach: int) -> Indices:
    """Map signed distances to ``2 * reach + 1`` values: exact up to 4, then ever coarser."""
    sizes = np.abs(distances)
    coarse = np.where(sizes <= 4, sizes, np.ceil(2 * np.log2(np.maximum(sizes, 1))))
    return np.asarray(np.sign(distances) * np.minimum(coarse, reach) + reach, np.int64)
