"""CT-Net's paragraph encoder and those of its baselines (section 3.3).

Each maps the token vectors of some passages to one vector for each node.
"""

from collections.abc import Sequence
from itertools import accumulate, combinations

import torch
from torch import Tensor, nn

from tacitly.files import digest
from tacitly.graph.association import associate
from tacitly.graph.coreference import BuiltInLinker, Linker
from tacitly.layers.cross_grained import CrossGrainedEncoder
from tacitly.layers.recurrent import SegmentLSTM
from tacitly.layers.segments import Segments
from tacitly.passages.passage import Passage, count_tokens

Edges = list[list[tuple[int, int]]]
"""For each type of edge, the pairs of nodes that it joins."""

# Training meets the same passages in every epoch, and an experiment in every run.
_TRAINED_ON: dict[tuple[str, str], list[tuple[int, int]]] = {}


class GraphEncoder(nn.Module):
    """Cross-grained updating on the association graph; with no ``edge_types``, on a full graph."""

    def __init__(self, *, width: int, rounds: int, edge_types: Sequence[str] | None) -> None:
        super().__init__()
        self.output_width = width
        self.edge_types = edge_types
        n_edge_types = 1 if edge_types is None else len(edge_types)
        self.updating = CrossGrainedEncoder(width=width, rounds=rounds, n_edge_types=n_edge_types)

    def forward(
        self, tokens: Tensor, nodes: Segments, passages: Sequence[Passage], linker: Linker | None
    ) -> Tensor:
        firsts = [0, *accumulate(len(passage.nodes) for passage in passages[:-1])]
        edges = []
        for graphs in zip(*(self._edges(passage, linker) for passage in passages), strict=True):
            pairs = [
                (first + i, first + j)
                for first, graph in zip(firsts, graphs, strict=True)
                for i, j in graph
            ]
            edges.append(torch.tensor(pairs, dtype=torch.long, device=tokens.device).view(-1, 2))
        encoded: Tensor = self.updating(tokens, nodes, edges)
        return encoded

    def _edges(self, passage: Passage, linker: Linker | None) -> Edges:
        if self.edge_types is None:
            return [list(combinations(range(len(passage.nodes)), 2))]
        text = digest(ascii((passage.nodes, passage.document.paragraphs))) if self.training else ""
        edges = []
        for name in self.edge_types:
            # Another linker may read more than the nodes.
            reusable = self.training and (name != "coreference" or type(linker) is BuiltInLinker)
            known = _TRAINED_ON if reusable else {}
            if (name, text) not in known:
                graph = associate(passage, edge_types=[name], linker=linker)
                known[name, text] = sorted(graph[name])
            edges.append(known[name, text])
        return edges


class FlatEncoder(nn.Module):
    """One BiLSTM over all of a passage's tokens; a node is the maximum of its tokens' states."""

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.words = SegmentLSTM(input_width=width, width=width // 2)
        self.output_width = self.words.output_width

    def forward(
        self, tokens: Tensor, nodes: Segments, passages: Sequence[Passage], linker: Linker | None
    ) -> Tensor:
        lengths = [count_tokens(passage.nodes) for passage in passages]
        states, _ = self.words(tokens, Segments(lengths, device=tokens.device))
        return nodes.max(states)


class HierarchicalEncoder(nn.Module):
    """A max-pooled BiLSTM within each node, then a BiLSTM over the nodes of a passage."""

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.words = SegmentLSTM(input_width=width, width=width // 2)
        self.sentences = SegmentLSTM(input_width=self.words.output_width, width=width // 2)
        self.output_width = self.sentences.output_width

    def forward(
        self, tokens: Tensor, nodes: Segments, passages: Sequence[Passage], linker: Linker | None
    ) -> Tensor:
        states, _ = self.words(tokens, nodes)
        layout = Segments([len(passage.nodes) for passage in passages], device=tokens.device)
        encoded: Tensor = self.sentences(nodes.max(states), layout)[0]
        return encoded
