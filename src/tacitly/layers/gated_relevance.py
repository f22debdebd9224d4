"""The gated relevance network of Chen et al. 2016, as Fu et al. 2019 state it."""

import torch
from torch import Tensor, nn


class GatedRelevance(nn.Module):
    """Score every pair of words, one from each argument (equations 3 to 6)::

        g = sigmoid(W_g [x; y] + b_g)
        s = u . (g * x^T M y + (1 - g) * tanh(V [x; y]) + b)

    ``M`` has ``slices`` slices. ``W_g`` and ``V`` split into a part for ``x`` and a part for
    ``y``, so the concatenated pairs are never built.
    """

    def __init__(self, *, width: int, slices: int) -> None:
        super().__init__()
        self.bilinear = nn.Parameter(torch.randn(slices, width, width) / width**0.5)  # M
        self.gate = nn.Linear(2 * width, slices)  # W_g and b_g
        self.single_layer = nn.Linear(2 * width, slices, bias=False)  # V
        self.bias = nn.Parameter(torch.zeros(slices))  # b
        self.score = nn.Linear(slices, 1, bias=False)  # u

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        """Map ``(batch, n, width)`` and ``(batch, m, width)`` to scores ``(batch, n, m)``."""

        def over_pairs(weight: Tensor) -> Tensor:
            for_first, for_second = weight.T.chunk(2)
            return (first @ for_first).unsqueeze(2) + (second @ for_second).unsqueeze(1)

        bilinear = torch.einsum("bnd,rde,bme->bnmr", first, self.bilinear, second)
        gate = (over_pairs(self.gate.weight) + self.gate.bias).sigmoid()
        blend = gate * bilinear + (1 - gate) * over_pairs(self.single_layer.weight).tanh()
        scores: Tensor = self.score(blend + self.bias).squeeze(-1)
        return scores
