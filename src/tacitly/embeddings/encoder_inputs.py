"""Frozen word vectors from the input embeddings of a Hugging Face encoder."""

from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor

from tacitly.embeddings.embedder import WordEmbedder, average_rows
from tacitly.embeddings.pretrained import open_frozen
from tacitly.embeddings.settings import PretrainedSettings


class EncoderInputSettings(PretrainedSettings):
    kind: Literal["encoder-inputs"] = "encoder-inputs"

    def build(self) -> "EncoderInputEmbedder":
        return EncoderInputEmbedder(self)


class EncoderInputEmbedder(WordEmbedder):
    """A word's vector is the mean of its subwords' input embeddings. No layer is run."""

    def __init__(self, settings: EncoderInputSettings) -> None:
        super().__init__()
        self.pretrained = open_frozen(settings.name, settings.revision, 1)
        self.width = self._table().size(1)

    def embed_distinct(self, words: Sequence[str]) -> Tensor:
        subwords = [self.pretrained.subwords.spell(word)[0] for word in words]
        return average_rows(self._table(), subwords).to(self.device)

    def _table(self) -> torch.Tensor:
        table: Tensor = self.pretrained.model.get_input_embeddings().weight
        return table
