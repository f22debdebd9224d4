"""Which pre-trained encoder a model stands on. Finding its files needs no PyTorch."""

from pathlib import Path
from typing import Self

from pydantic import NonNegativeInt, ValidationInfo, model_validator

from tacitly.files import stamp
from tacitly.hub import fetch
from tacitly.settings import Settings, pinning

_NEEDED = ("config.json", "model.safetensors", "tokenizer.json")
_FILES = (*_NEEDED, "tokenizer_config.json", "special_tokens_map.json")


class PretrainedSettings(Settings):
    name: str
    """A Hub id or a folder."""
    revision: str | None = None

    @model_validator(mode="after")
    def _pin(self, info: ValidationInfo) -> Self:
        if pinning(info):
            folder = fetch_encoder(self.name, self.revision)
            local = Path(self.name).expanduser().is_dir()
            # The Hub's cache names a snapshot after its commit.
            vars(self).update(
                {"name": str(folder.resolve())} if local else {"revision": folder.name}
            )
        return self

    def identity(self) -> str:
        """Changes when the weights do. A pinned Hub model need not be on disk for this."""
        weights = Path(self.name).expanduser() / "model.safetensors"
        return stamp(weights) if weights.exists() else f"{self.name}@{self.revision}"


class TunedSettings(PretrainedSettings):
    rank: NonNegativeInt = 32
    """Of the adapter on each linear layer. With 0, the encoder's own weights are trained."""
    frozen_layers: NonNegativeInt = 0
    """The lowest layers, which learn nothing and so cost no backward pass."""
    frozen_words: bool = False
    """Whether the word embeddings stay as they are in an encoder that is tuned in full."""
    dropout: bool = True
    """A pupil that cannot even fit its teacher does better without, and is faster."""
    attention_dropout: bool = True
    """Without it, attention runs in one kernel: three times as fast on a CPU."""

    def tunes(self, module: str) -> bool:
        """Whether a module learns. What stands outside all layers counts as the first."""
        layer = next((int(part) for part in module.split(".") if part.isdigit()), 0)
        words = "word_embeddings" in module or "tok_embeddings" in module
        return layer >= self.frozen_layers and not (words and self.frozen_words)


def fetch_encoder(name: str, revision: str | None) -> Path:
    """The folder with an encoder's configuration, weights and tokenizer."""
    return fetch(name, revision=revision, files=_FILES, needs=_NEEDED)
