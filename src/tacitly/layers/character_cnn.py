"""A word vector made from the word's characters (Kim 2014)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional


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
        lengths = (words != 0).sum(dim=1, keepdim=True)
        embedded = self.characters(functional.pad(words, (0, max(self.windows))))
        pooled = []
        for window, convolution in zip(self.windows, self.convolutions, strict=True):
            responses = convolution(embedded.unfold(1, window, 1).flatten(2)).relu()
            starts = torch.arange(responses.size(1), device=words.device)
            inside = starts <= (lengths - window).clamp(min=0)
            pooled.append((responses * inside.unsqueeze(-1)).max(dim=1).values)
        return torch.cat(pooled, dim=-1)
