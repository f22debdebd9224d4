"""Token vectors from a character CNN."""

import string
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal

import torch
from pydantic import Field, NonNegativeInt, PositiveInt
from safetensors.torch import load_file, save
from torch import Tensor

from tacitly.embeddings.character_lm import draw_steps, train_language_model
from tacitly.embeddings.embedder import WordEmbedder, plain
from tacitly.files import cache_folder, digest, replacing
from tacitly.layers.character_cnn import CharacterCNN
from tacitly.settings import Settings

# A fixed alphabet needs no vocabulary file. Id 0 is padding, and 1 is any other character.
_ALPHABET = string.ascii_letters + string.digits + string.punctuation
_IDS = {character: index for index, character in enumerate(_ALPHABET, 2)}
_LM_VERSION = 1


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
    pretrain_epochs: NonNegativeInt = 0
    """Of language modelling on the training text."""

    def build(self) -> "CharacterEmbedder":
        return CharacterEmbedder(self)


class CharacterEmbedder(WordEmbedder):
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

    def embed_distinct(self, words: Sequence[str]) -> Tensor:
        length, lowercase = self.settings.word_length, self.settings.lowercase
        spelt = bytearray().join(_spell(word, length, lowercase) for word in words)
        ids = torch.frombuffer(spelt, dtype=torch.uint8).view(len(words), length)
        vectors: Tensor = self.cnn(ids.to(self.device, torch.long))
        return vectors

    def pretrain(self, sentences: Iterable[Sequence[str]], *, max_steps: int | None) -> bool:
        """Runs that share text, settings and seed share one language model, through the cache."""
        if not (epochs := self.settings.pretrain_epochs):
            return False
        text, seed = list(sentences), torch.initial_seed()
        steps = draw_steps(text, epochs=epochs, seed=seed)
        taken = steps[:max_steps]
        key = digest(ascii((_LM_VERSION, self.settings, seed, len(taken), text)))
        path = cache_folder() / "characters" / f"{key}.safetensors"
        if not path.exists():
            torch.manual_seed(seed)
            trained = self.settings.build()
            train_language_model(trained, text, taken)
            with replacing(path) as scratch:
                scratch.write_bytes(save(trained.state_dict()))
        self.load_state_dict(load_file(path))
        return len(taken) < len(steps)


@lru_cache(maxsize=20_000)
def _spell(word: str, length: int, lowercase: bool) -> bytes:
    word = plain(word.lower() if lowercase else word)[:length]
    return bytes(_IDS.get(character, 1) for character in word).ljust(length, b"\0")
