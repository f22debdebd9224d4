"""Boosted decision trees, run with NumPy alone."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np


class BoostedTrees:
    """Full binary trees of one depth, in heap order: node ``n`` leads to ``2n + 1`` or ``2n + 2``.

    Everything is a whole number, so every machine reaches the same verdicts.

    Args:
        model: ``cues`` names the inputs. For each tree, ``tests`` and ``limits`` say which input
            each inner node reads and above which value it goes right, and ``leaves`` holds the
            scores. The verdict is yes if the scores add up to more than ``threshold``.
    """

    def __init__(self, model: Mapping[str, Any]) -> None:
        self._cues: list[str] = model["cues"]
        self._threshold: int = model["threshold"]
        self._tests = np.array(model["tests"])
        self._limits = np.array(model["limits"])
        self._leaves = np.array(model["leaves"])

    def decide(self, examples: Sequence[Mapping[str, int]]) -> list[bool]:
        """Give a verdict on each example."""
        if not examples:
            return []
        values = np.array([[example[cue] for cue in self._cues] for example in examples])
        n_trees, n_inner = self._tests.shape
        rows, trees = np.arange(len(examples))[:, None], np.arange(n_trees)
        nodes = np.zeros((len(examples), n_trees), dtype=int)
        for _ in range(n_inner.bit_length()):
            goes_right = values[rows, self._tests[trees, nodes]] > self._limits[trees, nodes]
            nodes = 2 * nodes + 1 + goes_right
        scores = self._leaves[trees, nodes - n_inner].sum(axis=1)
        return [bool(score > self._threshold) for score in scores]
