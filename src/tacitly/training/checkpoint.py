"""A network's training state in one safetensors file, which is replaced atomically."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from tacitly.errors import TacitlyError
from tacitly.files import replacing


class Position(BaseModel):
    """How far training has come. Random draws follow from the seed and these counts."""

    format: Literal[1] = 1
    pretraining_cut_at: int | None = None
    """The step limit that cut pre-training short, if one did."""
    step: int = 0
    epoch: int = 0
    batch: int = 0
    loss: float = 0.0
    """Summed over this epoch's batches."""
    seconds: float = 0.0
    best_epoch: int = 0
    best_criterion: float = -1.0
    finished: bool = False
    curve: list[dict[str, float | int]] = []


@dataclass
class Checkpoint:
    """``tensors`` holds named groups: the weights, their best values, the optimiser's state."""

    position: Position = field(default_factory=Position)
    tensors: dict[str, dict[str, Tensor]] = field(default_factory=dict)

    def write(self, path: Path) -> None:
        flat = {
            f"{group}/{name}": tensor.detach().cpu().clone().contiguous()
            for group, tensors in self.tensors.items()
            for name, tensor in tensors.items()
        }
        with replacing(path) as scratch:
            scratch.write_bytes(save(flat, {"position": self.position.model_dump_json()}))

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with safe_open(path, "pt") as file:
                checkpoint = cls(Position.model_validate_json(file.metadata()["position"]))
                for key in file.keys():  # noqa: SIM118 (not a dict)
                    group, _, name = key.partition("/")
                    checkpoint.tensors.setdefault(group, {})[name] = file.get_tensor(key).clone()
        except (SafetensorError, ValidationError, KeyError, TypeError):
            raise TacitlyError(
                f"{path}: this checkpoint is damaged, or from a newer Tacitly. Upgrade Tacitly, or "
                "delete the file to train this network afresh."
            ) from None
        return checkpoint
