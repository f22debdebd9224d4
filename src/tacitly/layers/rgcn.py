"""The multi-relational graph convolution of Schlichtkrull et al. 2018."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class RelationalGCN(nn.Module):
    """CT-Net's equation 3: ``c_i = relu(W_g g_i + sum over types r of mean_k W_r g_k)``.

    ``k`` ranges over the neighbours of node ``i`` by edges of type ``r``.
    """

    def __init__(self, *, width: int, n_edge_types: int) -> None:
        super().__init__()
        self.own = nn.Linear(width, width, bias=False)
        self.by_type = nn.ModuleList(
            nn.Linear(width, width, bias=False) for _ in range(n_edge_types)
        )

    def forward(self, nodes: Tensor, edges: Sequence[Tensor]) -> Tensor:
        """``edges`` holds an ``(n_edges, 2)`` tensor of undirected node pairs for each type."""
        total: Tensor = self.own(nodes)
        for weight, pairs in zip(self.by_type, edges, strict=True):
            source, target = torch.cat([pairs, pairs.flip(1)]).unbind(1)
            summed = torch.zeros_like(nodes).index_add(0, target, nodes.index_select(0, source))
            degree = target.bincount(minlength=len(nodes)).clamp(min=1)
            total = total + weight(summed / degree.unsqueeze(-1))
        return total.relu()
