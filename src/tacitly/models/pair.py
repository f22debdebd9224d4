"""The usual baseline: an encoder tuned to classify two arguments, which is all that it sees."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import torch
from pydantic import Field
from torch import Tensor

from tacitly.document import Document, Relation
from tacitly.embeddings.settings import TunedSettings
from tacitly.embeddings.tuned import TunedEncoder
from tacitly.evaluation.protocol import Context
from tacitly.layers.heads import TaskHeads
from tacitly.models.network import Network
from tacitly.passages.passage import Node, Passage
from tacitly.settings import Settings


class PairSettings(Settings):
    encoder: TunedSettings
    dropout: float = Field(default=0.1, ge=0, lt=1)


class Pair(Network):
    """Reads the arguments as the encoder's two segments, and classifies its first state."""

    settings_class = PairSettings

    def __init__(self, settings: PairSettings, outputs: Mapping[str, int]) -> None:
        super().__init__(settings, outputs)
        self.encoder = TunedEncoder(settings.encoder)
        self.subwords = self.encoder.subwords
        self.longest = (self.subwords.limit - len(self.subwords.between)) // 2
        width = self.encoder.width
        self.heads = TaskHeads(
            input_width=width, hidden_width=width, outputs=outputs, dropout=settings.dropout
        )

    @property
    def limit(self) -> str:
        return f"{self.longest:,} subwords"

    def passages(
        self, document: Document, relations: Iterable[Relation], context: Context
    ) -> Iterator[Passage]:
        for passage in super().passages(document, relations, context):
            nodes = (replace(n, cut=len(self._ids(n)) > self.longest) for n in passage.nodes)
            yield replace(passage, nodes=tuple(nodes))

    def forward(self, passages: Sequence[Passage]) -> dict[str, Tensor]:
        pairs = ([self._ids(node)[: self.longest] for node in each.nodes] for each in passages)
        encoded = self.encoder([[*arg1, *self.subwords.between, *arg2] for arg1, arg2 in pairs])
        logits: dict[str, Tensor] = self.heads(torch.stack([each.states[0] for each in encoded]))
        return logits

    def _ids(self, node: Node) -> list[int]:
        return self.subwords.spell(node.text)[0]
