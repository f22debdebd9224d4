"""What turns tokens into vectors."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence

import torch
from torch import Tensor, nn

from tacitly.embeddings.store import FeatureStore
from tacitly.passages.passage import Node, Passage

Reading = tuple[Node, ...]
"""Nodes that a frozen embedder reads together."""


class Embedder(nn.Module, ABC):
    """Gives each token of some passages a vector of ``width`` numbers."""

    width: int

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("_anchor", torch.empty(0), persistent=False)

    @property
    def device(self) -> torch.device:
        return self.get_buffer("_anchor").device

    @abstractmethod
    def forward(self, passages: Sequence[Passage]) -> Tensor:
        """Return ``(n_tokens, width)``: the tokens of every node of every passage, in order."""


class FrozenEmbedder(Embedder):
    """A costly embedder that is not trained, so that training can keep its output on disk."""

    def __init__(self) -> None:
        super().__init__()
        self._store: FeatureStore | None = None

    @property
    @abstractmethod
    def identity(self) -> str:
        """Differs between any two embedders whose output differs."""

    @abstractmethod
    def compute(self, readings: Sequence[Reading]) -> Iterator[tuple[Reading, Tensor]]:
        """Yield each reading with its ``(n_tokens, width)`` vectors, in any order."""

    def readings(self, passage: Passage) -> list[Reading]:
        return [(node,) for node in passage.nodes]

    def precompute(self, passages: Iterable[Passage], report: Callable[[int, int], None]) -> None:
        """Store what ``passages`` need, reporting ``(tokens done, tokens to do)`` on the way.

        Only training calls this, so nothing of a text that is merely parsed reaches the disk.
        """
        store = self._store = self._store or FeatureStore(self.identity, width=self.width)
        wanted = {_key(reading): reading for p in passages for reading in self.readings(p)}
        missing = [reading for key, reading in wanted.items() if key not in store]
        done, total = 0, sum(len(node.tokens) for reading in missing for node in reading)
        for reading, vectors in self.compute(missing):
            store.put(_key(reading), vectors)
            done += len(vectors)
            report(done, total)

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        readings = [reading for passage in passages for reading in self.readings(passage)]
        wanted = {_key(reading): reading for reading in readings}
        found = self._store.get(wanted) if self._store else {}
        missing = [reading for key, reading in wanted.items() if key not in found]
        found |= {_key(reading): vectors for reading, vectors in self.compute(missing)}
        return torch.cat([found[_key(reading)] for reading in readings]).to(self.device).float()


def _key(reading: Reading) -> str:
    return "\n".join(node.text for node in reading)
