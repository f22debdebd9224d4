"""Token vectors from a character CNN."""

import string
from collections.abc import Sequence
from typing import Literal

import torch
from pydantic import Field, PositiveInt
from torch import Tensor

from tacitly.embeddings.embedder import Embedder
from tacitly.layers.character_cnn import CharacterCNN
from tacitly.passages.passage import Passage
from tacitly.settings import Settings

# A fixed alphabet needs no vocabulary file. Id 0 is padding, and 1 is any other character.
_ALPHABET = string.ascii_letters + string.digits + string.punctuation
_IDS = {character: index for index, character in enumerate(_ALPHABET, 2)}
_PLAIN = str.maketrans("‘’“”–—", "''\"\"--")


class CharacterSettings(Settings):
    """The defaults are CT-Net's: 150 dimensions from windows of 1, 2 and 3 characters."""

    kind: Literal["characters"] = "characters"
    character_width: PositiveInt = 15
    windows: tuple[PositiveInt, ...] = Field(default=(1, 2, 3), min_length=1)
    filters: PositiveInt = 50
    """For each window."""
    word_length: PositiveInt = 20
    """How many characters of a word are read."""
    lowercase: bool = False

    def build(self) -> "CharacterEmbedder":
        return CharacterEmbedder(self)


class CharacterEmbedder(Embedder):
    def __init__(self, settings: CharacterSettings) -> None:
        super().__init__()
        self.settings = settings
        self.width = len(settings.windows) * settings.filters
        self.cnn = CharacterCNN(
            n_characters=len(_ALPHABET) + 2,
            character_width=settings.character_width,
            windows=settings.windows,
            filters=settings.filters,
        )

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        return self.embed([word for p in passages for node in p.nodes for word in node.words])

    def embed(self, words: Sequence[str]) -> Tensor:
        """Map words to ``(n_words, width)``, running the CNN once for each distinct word."""
        rows: dict[str, int] = {}
        order = [rows.setdefault(word, len(rows)) for word in words]
        vectors: Tensor = self.cnn(torch.tensor([self._spell(w) for w in rows], device=self.device))
        return vectors.index_select(0, torch.tensor(order, device=self.device))

    def _spell(self, word: str) -> list[int]:
        length = self.settings.word_length
        word = (word.lower() if self.settings.lowercase else word)[:length].translate(_PLAIN)
        return [_IDS.get(character, 1) for character in word] + [0] * (length - len(word))
