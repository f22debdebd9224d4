"""Several embedders side by side."""

from collections.abc import Sequence
from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor, nn

from tacitly.embeddings.characters import CharacterSettings
from tacitly.embeddings.elmo import ElmoSettings
from tacitly.embeddings.embedder import Embedder
from tacitly.embeddings.encoder import EncoderSettings
from tacitly.embeddings.encoder_inputs import EncoderInputSettings
from tacitly.embeddings.vectors import VectorSettings
from tacitly.passages.passage import Passage

EmbedderSettings = Annotated[
    CharacterSettings | EncoderSettings | EncoderInputSettings | VectorSettings | ElmoSettings,
    Field(discriminator="kind"),
]


class EmbedderStack(Embedder):
    """Concatenates the vectors of named embedders, in the order of their names."""

    def __init__(self, settings: dict[str, EmbedderSettings]) -> None:
        super().__init__()
        parts = {name: settings[name].build() for name in sorted(settings)}
        self.parts = nn.ModuleDict(parts)
        self.width = sum(part.width for part in parts.values())

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        return torch.cat([part(passages) for part in self.parts.values()], dim=-1)

    def through(self, layer: nn.Linear, passages: Sequence[Passage]) -> Tensor:
        """``layer(self(passages))``, without the cost of gradients for frozen vectors."""
        weights = layer.weight.split([part.width for part in self.parts.values()], dim=1)
        total: Tensor = layer.bias
        for part, weight in zip(self.parts.values(), weights, strict=True):
            total = torch.addmm(total, part(passages), weight.T)
        return total
