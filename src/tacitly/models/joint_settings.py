"""The joint model's settings, which every runtime reads."""

from pydantic import Field, NonNegativeInt, PositiveInt

from tacitly.document import Sense
from tacitly.embeddings.settings import TunedSettings
from tacitly.settings import Settings


class JointSettings(Settings):
    encoder: TunedSettings
    window: int = Field(default=256, ge=8)
    """Subwords in a pass. Two neighbouring sentences are read together even if they have more."""
    overlap: NonNegativeInt = 48
    """Subwords that lead a window in. The sentence before is read even if it has more."""
    cues: tuple[tuple[Sense, str], ...] = ()
    """Senses, each with the words that suggest it when the masked-word head puts one in a slot."""
    head_width: PositiveInt = 384
    pointer_width: PositiveInt = 128
    dropout: float = Field(default=0.1, ge=0, lt=1)

    def cue_senses(self) -> dict[str, str]:
        return {word: sense for sense, words in self.cues for word in words.split()}
