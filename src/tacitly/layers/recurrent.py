"""An LSTM over sequences laid end to end."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence

from tacitly.layers.segments import Segments


class SegmentLSTM(nn.Module):
    """One LSTM layer that starts afresh in each segment. ``width`` is that of one direction."""

    def __init__(self, *, input_width: int, width: int, bidirectional: bool = True) -> None:
        super().__init__()
        self.lstm = nn.LSTM(input_width, width, bidirectional=bidirectional)
        self.output_width = 2 * width if bidirectional else width

    def forward(self, items: Tensor, segments: Segments) -> tuple[Tensor, Tensor]:
        """Return every item's state, and each segment's last state in either direction."""
        # Packing row numbers, not rows, spares a padded copy of the input.
        rows = torch.arange(len(items), device=items.device).split(segments.lengths)
        order = pack_sequence(list(rows), enforce_sorted=False)
        states, (last, _) = self.lstm(order._replace(data=items.index_select(0, order.data)))
        return states.data.index_select(0, order.data.argsort()), torch.cat(last.unbind(), dim=-1)
