"""An LSTM over sequences laid end to end."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, pad_sequence

from tacitly.batching import alike
from tacitly.layers.segments import Segments


class SegmentLSTM(nn.Module):
    """One LSTM layer that starts afresh in each segment. ``width`` is that of one direction."""

    def __init__(self, *, input_width: int, width: int, bidirectional: bool = True) -> None:
        super().__init__()
        self.lstm = nn.LSTM(input_width, width, bidirectional=bidirectional)
        self.output_width = 2 * width if bidirectional else width

    def forward(self, items: Tensor, segments: Segments) -> tuple[Tensor, Tensor]:
        """Return every item's state, and each segment's last state in either direction."""
        rows = list(torch.arange(len(items), device=items.device).split(segments.lengths))
        if items.is_cpu and torch.is_grad_enabled():
            return self._padded(items, rows)
        # Packing row numbers, not rows, spares a padded copy of the input.
        order = pack_sequence(rows, enforce_sorted=False)
        states, (last, _) = self.lstm(order._replace(data=items.index_select(0, order.data)))
        return states.data.index_select(0, order.data.argsort()), torch.cat(last.unbind(), dim=-1)

    def _padded(self, items: Tensor, rows: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """The same, for training on a CPU, where packed gradients take quadratic time."""
        states, lasts = [], []
        for backward, weights in enumerate(self.lstm.all_weights):
            ordered = [each.flip(0) for each in rows] if backward else rows
            states.append(self._one_way(items, ordered, weights))
            lasts.append(states[-1][torch.stack([each[-1] for each in ordered])])
        return torch.cat(states, dim=-1), torch.cat(lasts, dim=-1)

    def _one_way(self, items: Tensor, rows: Sequence[Tensor], weights: Sequence[Tensor]) -> Tensor:
        if torch.is_autocast_enabled("cpu") and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
            with torch.autocast("cpu", enabled=False):  # Such a processor has no bfloat16 LSTM.
                return self._one_way(items.float(), rows, weights)
        groups = alike(list(map(len, rows)), ratio=0.5)
        # Padding comes last in its sequence, so it may hold anything, and last when sorted.
        grids = [
            pad_sequence([rows[i] for i in group], padding_value=len(items)) for group in groups
        ]
        order = torch.cat([grid.flatten() for grid in grids])
        inputs = items.index_select(0, order % len(items)).split([grid.numel() for grid in grids])
        outputs = []
        for flat, grid in zip(inputs, grids, strict=True):
            start = [flat.new_zeros(1, grid.size(1), self.lstm.hidden_size)] * 2
            padded = flat.view(*grid.shape, -1)
            states, _, _ = torch.lstm(padded, start, list(weights), True, 1, 0, True, False, False)
            outputs.append(states.flatten(0, 1))
        return torch.cat(outputs).index_select(0, order.argsort()[: len(items)])
