"""``config.json``: all that a saved model is, apart from its weights."""

import json
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, PositiveFloat, ValidationError

from tacitly.document import Sense
from tacitly.errors import TacitlyError, explain
from tacitly.evaluation.labels import LABEL_SETS
from tacitly.evaluation.protocol import Protocol
from tacitly.files import write_text
from tacitly.passages.decoding import Decoder, Labels
from tacitly.passages.finding import Structure
from tacitly.passages.questions import SIGNALLED
from tacitly.settings import Settings
from tacitly.version import __version__

FORMAT = 1
CONFIG = "config.json"
WEIGHTS = "model.safetensors"
EXPORTED = ("model.onnx", "pointers.onnx", "senses.onnx", "tokenizer.json")
CHECKPOINTS = "checkpoints"
CARD = "README.md"


class ModelConfig(Settings):
    format: Literal[1] = 1
    written_by: str = __version__
    architecture: str
    settings: dict[str, Any]
    """Checked by the architecture; holds the encoder's name and revision, and the graph's shape."""
    exported: bool = False
    """Whether the folder holds the whole model for ONNX Runtime, in the place of its weights."""
    protocol: Protocol
    labels: Labels
    temperature: PositiveFloat = 1.0
    """Divides the implicit task's logits, so that probabilities match accuracy on dev."""
    explicit_temperature: PositiveFloat = 1.0
    adjustments: dict[Sense, float] = Field(default_factory=dict)
    """Added to the implicit logits of each class, in favour of the rare ones."""
    sees_signals: bool = False
    """Whether the network reads a relation's connective, and so takes an AltLex for one."""
    structure: Structure | None = None
    """What the model finds by itself. Without it, ``parse`` labels neighbouring sentences."""
    implicit_share: float | None = Field(default=None, ge=0, le=1)
    """How many of the pairs that ``parse`` would label were Implicit in training, if known."""
    recipe: dict[str, Any] = Field(default_factory=dict)
    data: str = ""
    """With ``recipe``, the record of what trained the model: a digest of train and dev."""

    @property
    def one_versus_rest(self) -> bool:
        return LABEL_SETS[self.protocol.labels].one_versus_rest

    @property
    def files(self) -> tuple[str, ...]:
        return EXPORTED if self.exported else (WEIGHTS,)

    def decoder(self) -> Decoder:
        temperatures = {"implicit": self.temperature, "explicit": self.explicit_temperature}
        signalled = SIGNALLED if self.sees_signals else SIGNALLED[:1]
        return Decoder(self.labels, self.one_versus_rest, temperatures, self.adjustments, signalled)

    def write(self, folder: Path) -> None:
        write_text(folder / CONFIG, self.model_dump_json(indent=2) + "\n")

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / CONFIG
        try:
            data = json.loads(path.read_bytes())
        except (ValueError, RecursionError) as error:
            raise TacitlyError(f"{path}: damaged ({error}). Copy the model again.") from None
        version = data.get("format") if isinstance(data, dict) else None
        if not isinstance(version, int):
            raise TacitlyError(
                f"{path}: not a Tacitly model. Name a folder that `tacitly train` wrote."
            )
        if version > FORMAT:
            raise TacitlyError(
                f"{path}: this Tacitly reads model format {FORMAT}, not {version}. Upgrade Tacitly."
            )
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise TacitlyError(f"{path}: {explain(error)} Copy the model again.") from None
