"""The Context Tracking Network of Zhang et al. 2021, and its baselines."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Literal

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from tacitly.embeddings.stack import EmbedderSettings, EmbedderStack
from tacitly.graph.chains import GivenChainsLinker
from tacitly.graph.coreference import BuiltInLinker
from tacitly.layers.heads import TaskHeads
from tacitly.layers.recurrent import SegmentLSTM
from tacitly.layers.segments import Segments
from tacitly.models.network import Network
from tacitly.models.paragraph import FlatEncoder, GraphEncoder, HierarchicalEncoder
from tacitly.passages.passage import Passage
from tacitly.settings import Settings


class EdgeSettings(Settings):
    adjacency: bool = True
    coreference: bool = True
    lexical: bool = True


class CTNetSettings(Settings):
    """The defaults are the paper's, where it states a value."""

    embedders: dict[str, EmbedderSettings] = Field(min_length=1)
    paragraph_encoder: Literal["graph", "full-graph", "bilstm", "hlstm", "none"] = "graph"
    sentences: int = Field(default=6, ge=2)
    """Nodes in a passage, the two arguments included."""
    edges: EdgeSettings = EdgeSettings()
    linker: Literal["built-in", "given"] = "built-in"
    """Where coreference comes from: ``given`` takes each document's ``chains`` field."""
    width: int = Field(default=512, ge=2)
    rounds: PositiveInt = 6
    local_width: PositiveInt = 128
    head_width: PositiveInt = 256
    dropout: float = Field(default=0.2, ge=0, lt=1)


class CTNet(Network):
    """Classifies from each argument read alone (local) and read in its paragraph (global)."""

    settings_class = CTNetSettings

    def __init__(self, settings: CTNetSettings, outputs: Mapping[str, int]) -> None:
        super().__init__(settings, outputs)
        self.embedders = EmbedderStack(settings.embedders)
        self.reduce = nn.Linear(self.embedders.width, settings.width)
        self.dropout = nn.Dropout(settings.dropout)
        self.local = SegmentLSTM(input_width=settings.width, width=settings.local_width)
        self.paragraph = _paragraph_encoder(settings)
        argument_width = self.local.output_width
        if self.paragraph is not None:
            self.context = settings.sentences - 2
            argument_width += self.paragraph.output_width
        if settings.paragraph_encoder == "graph" and settings.edges.coreference:
            self.linker = GivenChainsLinker() if settings.linker == "given" else BuiltInLinker()
        self.heads = TaskHeads(
            input_width=2 * argument_width,
            hidden_width=settings.head_width,
            outputs=outputs,
            dropout=settings.dropout,
        )

    def forward(self, passages: Sequence[Passage]) -> dict[str, Tensor]:
        tokens = self.dropout(self.embedders.through(self.reduce, passages))  # Equation 1
        lengths = [len(node.tokens) for passage in passages for node in passage.nodes]
        nodes = Segments(lengths, device=tokens.device)
        ends = accumulate(len(passage.nodes) for passage in passages)
        arguments = [node for end in ends for node in (end - 2, end - 1)]
        features = [self.local(*nodes.take(tokens, arguments))[1]]
        if self.paragraph is not None:
            features.append(self.paragraph(tokens, nodes, passages, self.linker)[arguments])
        joined = torch.cat([part.reshape(len(passages), -1) for part in features], -1)  # Equation 5
        logits: dict[str, Tensor] = self.heads(joined)
        return logits


def _paragraph_encoder(
    settings: CTNetSettings,
) -> GraphEncoder | FlatEncoder | HierarchicalEncoder | None:
    match settings.paragraph_encoder:
        case "graph":
            names = [name for name, wanted in settings.edges if wanted]
            return GraphEncoder(width=settings.width, rounds=settings.rounds, edge_types=names)
        case "full-graph":
            return GraphEncoder(width=settings.width, rounds=settings.rounds, edge_types=None)
        case "bilstm":
            return FlatEncoder(width=settings.width)
        case "hlstm":
            return HierarchicalEncoder(width=settings.width)
        case "none":
            return None
