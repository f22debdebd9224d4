"""Sequences of different lengths laid end to end, so that there is no padding to mask."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional


class Segments:
    """Says which rows of a ``(n_items, width)`` tensor form each sequence. None may be empty."""

    def __init__(self, lengths: Sequence[int], *, device: torch.device | None = None) -> None:
        self.lengths = list(lengths)
        self.sizes = torch.tensor(self.lengths, device=device)
        self.owner = torch.repeat_interleave(self.sizes)
        self._joined = (self.owner[1:] == self.owner[:-1]).unsqueeze(-1)

    def sum(self, items: Tensor) -> Tensor:
        """Map ``(n_items, width)`` to ``(n_segments, width)``."""
        return items.new_zeros(len(self.lengths), items.size(1)).index_add(0, self.owner, items)

    def mean(self, items: Tensor) -> Tensor:
        return self.sum(items) / self.sizes.unsqueeze(-1)

    def max(self, items: Tensor) -> Tensor:
        empty = items.new_zeros(len(self.lengths), items.size(1))
        owner = self.owner.unsqueeze(-1).expand_as(items)
        return empty.scatter_reduce(0, owner, items, "amax", include_self=False)

    def spread(self, segments: Tensor) -> Tensor:
        """Give each item its segment's row: ``(n_segments, width)`` to ``(n_items, width)``."""
        return segments.index_select(0, self.owner)

    def before(self, items: Tensor) -> Tensor:
        """Each item's left neighbour; zeros at the start of a segment."""
        return functional.pad(items[:-1] * self._joined, (0, 0, 1, 0))

    def after(self, items: Tensor) -> Tensor:
        """Each item's right neighbour; zeros at the end of a segment."""
        return functional.pad(items[1:] * self._joined, (0, 0, 0, 1))

    def take(self, items: Tensor, chosen: Sequence[int]) -> tuple[Tensor, "Segments"]:
        """The items of some segments, and their layout."""
        rows = torch.arange(len(items), device=items.device).split(self.lengths)
        taken = items.index_select(0, torch.cat([rows[index] for index in chosen]))
        return taken, Segments([self.lengths[index] for index in chosen], device=items.device)
