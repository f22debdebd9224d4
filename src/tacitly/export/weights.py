"""A joint model's weights as arrays: its own, over those of its pre-trained encoder."""

import re
from pathlib import Path

import numpy as np
from safetensors import safe_open

from tacitly.embeddings.settings import TunedSettings
from tacitly.export.graph import Array

_WRAPPERS = re.compile(r"^(networks\.all\.(encoder\.model\.)?)?((ro)?berta?\.)?")
_OLD_NAMES = {"gamma": "weight", "beta": "bias"}


class Tensors:
    """A safetensors file, read one tensor at a time, by names without their wrappers'."""

    def __init__(self, path: Path) -> None:
        self._file = safe_open(path, "np")
        self._keys = {_bare(key): key for key in list(self._file.keys())}
        self.unread = set(self._keys)

    def __contains__(self, name: str) -> bool:
        return name in self._keys

    def __getitem__(self, name: str) -> Array:
        self.unread.discard(name)
        return np.asarray(self._file.get_tensor(self._keys[name]), np.float32)

    def affine(self, module: str) -> tuple[Array, Array]:
        return self[f"{module}.weight"], self[f"{module}.bias"]


class EncoderWeights:
    """The encoder as training left it, with its adapters merged."""

    def __init__(self, settings: TunedSettings, pretrained: Tensors, own: Tensors) -> None:
        self._settings, self.pretrained, self._own = settings, pretrained, own

    def __getitem__(self, name: str) -> Array:
        frozen = self._settings.rank or not self._settings.tunes(name)
        return (self.pretrained if frozen else self._own)[name]

    def affine(self, module: str) -> tuple[Array, Array]:
        weight = self[f"{module}.weight"]
        if self._settings.rank and weight.ndim == 2 and self._settings.tunes(module):
            down, up = (self._own[f"{module}.lora_{part}.default.weight"] for part in "AB")
            weight = weight + up @ down
        return weight, self[f"{module}.bias"]


def _bare(key: str) -> str:
    module, dot, name = _WRAPPERS.sub("", key).rpartition(".")
    return module + dot + _OLD_NAMES.get(name, name)
