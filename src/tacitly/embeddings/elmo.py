"""Frozen ELMo vectors, from the official ``options.json`` and HDF5 weights."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal

import torch
from pydantic import ValidationInfo, field_validator
from torch import Tensor

from tacitly.batching import batches
from tacitly.embeddings.embedder import FrozenEmbedder, Reading
from tacitly.errors import TacitlyError
from tacitly.extras import require
from tacitly.files import stamp
from tacitly.layers.elmo import Elmo
from tacitly.settings import Settings, pinning

_WORDS_PER_CALL = 2048


class ElmoSettings(Settings):
    kind: Literal["elmo"] = "elmo"
    options_path: str
    weights_path: str

    @field_validator("options_path", "weights_path")
    @classmethod
    def _pin(cls, path: str, info: ValidationInfo) -> str:
        return str(_existing(path)) if pinning(info) else path

    def build(self) -> "ElmoEmbedder":
        return ElmoEmbedder(self)


class ElmoEmbedder(FrozenEmbedder):
    """The output of ELMo's top LSTM layer, for each node on its own."""

    def __init__(self, settings: ElmoSettings) -> None:
        super().__init__()
        options, weights = _existing(settings.options_path), _existing(settings.weights_path)
        self._identity = f"elmo {stamp(options)} {stamp(weights)}"
        self.elmo = _open(options, weights, self._identity)
        self.width = self.elmo.width

    @property
    def identity(self) -> str:
        return self._identity

    def compute(self, readings: Sequence[Reading]) -> Iterator[tuple[Reading, Tensor]]:
        def length(reading: Reading) -> int:
            return len(reading[0].tokens)

        for batch in batches(sorted(readings, key=length), size=length, limit=_WORDS_PER_CALL):
            with torch.autocast(self.device.type, enabled=False):
                vectors = self.elmo([node.words for (node,) in batch], self.device)
            yield from zip(batch, (each.cpu() for each in vectors), strict=True)


def _existing(name: str) -> Path:
    if not (path := Path(name).expanduser()).is_file():
        raise TacitlyError(
            f"{name}: no such file. Give the path of ELMo's file: in the recipe, or in config.json "
            "if the model is trained already."
        )
    return path.resolve()


@lru_cache(maxsize=1)
def _open(options: Path, weights: Path, _identity: str) -> Elmo:
    h5py = require("h5py", extra="elmo", purpose="ELMo")
    try:
        with h5py.File(weights) as file:
            names: list[str] = []
            file.visit(names.append)
            tensors = {
                name: torch.from_numpy(file[name][...]).float()
                for name in names
                if isinstance(file[name], h5py.Dataset)
            }
        elmo = Elmo(json.loads(options.read_bytes()), tensors)
        if (width := elmo([["try"]], torch.device("cpu"))[0].size(1)) != elmo.width:
            raise ValueError(f"the weights give {width} dimensions, not {elmo.width}")
    except (OSError, ValueError, KeyError, TypeError, RuntimeError) as error:
        raise TacitlyError(
            f"{options} and {weights}: not the options and weights of one ELMo model "
            f"({type(error).__name__}: {error}). Download both files of the same model."
        ) from None
    return elmo
