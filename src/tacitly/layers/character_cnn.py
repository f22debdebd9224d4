"""A word vector made from the word's characters (Kim 2014)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from tacitly.batching import alike


class CharacterCNN(nn.Module):
    """Filters slide over the characters, and each keeps its highest ReLU response.

    These are equations 1 and 2 of Fu et al. Character 0 is padding: a word shorter than a window
    is padded to one window, and no other window includes padding.
    """

    def __init__(
        self, *, n_characters: int, character_width: int, windows: Sequence[int], filters: int
    ) -> None:
        super().__init__()
        self.windows = tuple(windows)
        self.characters = nn.Embedding(n_characters, character_width, padding_idx=0)
        self.convolutions = nn.ModuleList(
            nn.Linear(window * character_width, filters) for window in windows
        )

    def forward(self, words: Tensor) -> Tensor:
        """Map ``(n_words, n_characters)`` ids to ``(n_words, len(windows) * filters)``."""
        lengths = (words != 0).sum(dim=1).tolist()
        groups = alike(lengths, ratio=0.6)  # Most words are far shorter than the longest.
        pooled = torch.cat([self._pool(words[rows, : lengths[rows[0]]]) for rows in groups])
        order = torch.tensor([row for rows in groups for row in rows], device=words.device)
        return pooled.index_select(0, order.argsort())

    def _pool(self, words: Tensor) -> Tensor:
        lengths = (words != 0).sum(dim=1, keepdim=True)
        pooled = []
        for window, convolution in zip(self.windows, self.convolutions, strict=True):
            padded = functional.pad(words, (0, max(0, window - words.size(1))))
            responses = convolution(self.characters(padded).unfold(1, window, 1).flatten(2))
            starts = torch.arange(responses.size(1), device=words.device)
            outside = starts > (lengths - window).clamp(min=0)
            pooled.append(responses.masked_fill(outside.unsqueeze(-1), 0).max(dim=1).values)
        return torch.cat(pooled, dim=-1).relu()
