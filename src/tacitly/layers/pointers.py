"""Choosing a position in a sequence, as seen from another."""

from collections.abc import Sequence

from torch import Tensor, nn


class Pointers(nn.Module):
    """Several pointers that share one layer: ``s_k(q, j) = v_k . gelu(U q + W h_j + e(q, j))``.

    ``e`` sums an embedding for each feature of the pair, such as a distance; ``features`` gives
    the number of values of each.
    """

    def __init__(
        self, *, input_width: int, width: int, features: Sequence[int], n_pointers: int
    ) -> None:
        super().__init__()
        self.from_query = nn.Linear(input_width, width)  # U
        self.from_item = nn.Linear(input_width, width, bias=False)  # W
        self.features = nn.ModuleList(nn.Embedding(size, width) for size in features)
        self.score = nn.Linear(width, n_pointers, bias=False)  # v

    def forward(self, queries: Tensor, items: Tensor, features: Sequence[Tensor]) -> Tensor:
        """Return ``(n_queries, n_pointers, n_items)``. Features broadcast over the pairs."""
        hidden = self.from_query(queries).unsqueeze(1) + self.from_item(items)
        for embedding, values in zip(self.features, features, strict=True):
            hidden = hidden + embedding(values)
        scores: Tensor = self.score(nn.functional.gelu(hidden))
        return scores.transpose(1, 2)
