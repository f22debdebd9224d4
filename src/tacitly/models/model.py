"""A trained model: its networks, and the folder that holds them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import torch
from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from tacitly.errors import TacitlyError, explain
from tacitly.files import replacing
from tacitly.models.architectures import architecture
from tacitly.models.config import CONFIG, WEIGHTS, ModelConfig
from tacitly.models.network import Network
from tacitly.passages.passage import Passage

MULTICLASS = "all"


def members(config: ModelConfig) -> Sequence[str]:
    """A name for each of a model's networks: one network, or one for each class."""
    return config.labels.implicit if config.one_versus_rest else [MULTICLASS]


def output_widths(config: ModelConfig) -> dict[str, int]:
    """Each task's number of labels. A one-versus-rest network has two senses: "no" and "yes"."""
    return {
        task: 2 if config.one_versus_rest and task != "connective" else len(labels)
        for task, labels in config.labels.tasks().items()
    }


def build_network(config: ModelConfig) -> Network:
    """One untrained network."""
    kind = architecture(config.architecture)
    return kind(kind.settings_class.model_validate(config.settings), output_widths(config))


class Model(nn.Module):
    """One network for all senses, or a binary network for each class, behind one ``forward``."""

    def __init__(self, config: ModelConfig, networks: Mapping[str, Network]) -> None:
        super().__init__()
        self.config = config
        self.members = list(networks.values())
        self.networks = nn.ModuleDict(networks)

    @classmethod
    def build(cls, config: ModelConfig) -> Self:
        """An untrained model. The random numbers that it draws do not disturb the caller's."""
        with torch.random.fork_rng(devices=[]):
            return cls(config, {name: build_network(config) for name in members(config)})

    def forward(self, passages: Sequence[Passage]) -> dict[str, Tensor]:
        """Logits for each task. One-versus-rest senses get each class's log-odds instead."""
        outputs: list[dict[str, Tensor]] = [network(passages) for network in self.members]
        if not self.config.one_versus_rest:
            return outputs[0]
        stacked = {task: torch.stack([each[task] for each in outputs], 1) for task in outputs[0]}
        return {
            task: logits.mean(dim=1) if task == "connective" else logits[..., 1] - logits[..., 0]
            for task, logits in stacked.items()
        }

    def stored(self) -> dict[str, Tensor]:
        """The weights in half precision."""
        return {
            name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
            for name, tensor in self.state_dict().items()
        }

    def save(self, folder: Path) -> None:
        """Write the weights, then the configuration that makes them a model."""
        with replacing(folder / WEIGHTS) as scratch:
            scratch.write_bytes(save(self.stored()))
        self.config.write(folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Open a folder strictly: each weight must be there, with the shape that is expected."""
        config = ModelConfig.read(folder)
        try:
            weights = load_file(folder / WEIGHTS)
        except SafetensorError as error:
            raise TacitlyError(
                f"{folder / WEIGHTS}: damaged or cut short ({error}). Copy the model again."
            ) from None
        try:
            model = cls.build(config)
        except ValidationError as error:
            fault = explain(error, prefix="settings")
            raise TacitlyError(f"{folder / CONFIG}: {fault} Copy the model again.") from None
        try:
            model.load_state_dict(weights)
        except RuntimeError as error:
            first = str(error).splitlines()[1].strip()[:200]
            raise TacitlyError(
                f"{folder}: {WEIGHTS} does not fit {CONFIG} ({first}). Take both files from the "
                "same model."
            ) from None
        return model
