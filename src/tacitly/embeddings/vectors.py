"""Frozen word vectors from a file, converted once and then memory-mapped."""

import logging
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Literal, Self

import numpy as np
import torch
from pydantic import ValidationInfo, model_validator
from torch import Tensor

from tacitly.embeddings.embedder import WordEmbedder, plain
from tacitly.embeddings.vector_formats import find_vectors, read_vectors
from tacitly.errors import TacitlyError
from tacitly.files import cache_folder, digest, replacing, stamp
from tacitly.settings import Settings, pinning

logger = logging.getLogger("tacitly")

_VERSION = 1


class VectorSettings(Settings):
    kind: Literal["vectors"] = "vectors"
    path: str
    """A GloVe or word2vec file, gzipped or not, or a spaCy package's folder or name."""

    @model_validator(mode="after")
    def _pin(self, info: ValidationInfo) -> Self:
        if pinning(info):
            vars(self)["path"] = str(find_vectors(self.path))
        return self

    def build(self) -> "VectorEmbedder":
        return VectorEmbedder(self)


class VectorEmbedder(WordEmbedder):
    """Looks up a word as written, then in lower case. A word that is not there gets zeros."""

    def __init__(self, settings: VectorSettings) -> None:
        super().__init__()
        source = find_vectors(settings.path)
        stem = cache_folder() / "vectors" / digest(f"{_VERSION} {stamp(source)}")
        table, index = stem.with_suffix(".float32"), stem.with_suffix(".npy")
        if not (table.exists() and index.exists()):
            _convert(source, table, index)
        self._keys, self._rows = np.load(index, mmap_mode="r")
        self._table = np.memmap(table, dtype="<f4", mode="r").reshape(len(self._keys), -1)
        self.width = self._table.shape[1]

    def embed_distinct(self, words: Sequence[str]) -> Tensor:
        vectors = np.zeros((len(words), self.width), dtype=np.float32)
        # Each spelling overwrites the one before it, which is further from the word as written.
        for spellings in ([plain(w).lower() for w in words], [plain(w) for w in words], words):
            keys = np.array([_key(spelling) for spelling in spellings], dtype=np.int64)
            places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
            found = self._keys[places] == keys
            vectors[found] = self._table[self._rows[places[found]]]
        return torch.from_numpy(vectors).to(self.device)


def _convert(source: Path, table: Path, index: Path) -> None:
    """Write the raw vectors, and an index of sorted word hashes that needs no loading."""
    logger.info("Converting %s. This is needed only once.", source)
    keys = []
    with replacing(table) as scratch, scratch.open("wb") as file:
        for word, vector in read_vectors(source):
            keys.append(_key(word))
            file.write(vector.astype("<f4").tobytes())
        if not keys:
            raise TacitlyError(f"{source}: it holds no vectors. Name another file or package.")
    rows = np.argsort(keys, kind="stable")  # Of a word listed twice, the first vector counts.
    with replacing(index) as scratch, scratch.open("wb") as file:
        np.save(file, np.stack([np.array(keys, dtype=np.int64)[rows], rows]))


def _key(word: str) -> int:
    return int.from_bytes(
        blake2b(word.encode(errors="surrogatepass"), digest_size=8).digest(), signed=True
    )
