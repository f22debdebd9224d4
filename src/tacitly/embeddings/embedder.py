"""What turns tokens into vectors."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from tacitly.embeddings.store import FeatureStore
from tacitly.passages.passage import Node, Passage, count_tokens

Reading = tuple[Node, ...]
"""Nodes that a frozen embedder reads together."""

_PLAIN = str.maketrans("‘’“”–—", "''\"\"--")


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

    def pretrain(self, sentences: Iterable[Sequence[str]], *, max_steps: int | None) -> bool:
        """Learn from the training text, if need be. Say whether ``max_steps`` cut that short."""
        return False


class WordEmbedder(Embedder):
    """An embedder for which a word's vector does not depend on the words around it."""

    @abstractmethod
    def embed_distinct(self, words: Sequence[str]) -> Tensor:
        """Map words that all differ to ``(n_words, width)``."""

    def embed(self, words: Sequence[str]) -> Tensor:
        rows: dict[str, int] = {}
        order = torch.tensor([rows.setdefault(word, len(rows)) for word in words])
        return self.embed_distinct(list(rows)).index_select(0, order.to(self.device))

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        return self.embed([word for p in passages for node in p.nodes for word in node.words])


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

    def unstored(self, passages: Iterable[Passage]) -> list[Reading]:
        """The readings that ``passages`` need and the cache lacks.

        Only training opens the cache, so nothing of a text that is merely parsed reaches the disk.
        """
        wanted = {_key(reading): reading for p in passages for reading in self.readings(p)}
        return [reading for key, reading in wanted.items() if key not in self._open_store()]

    def store(self, readings: Sequence[Reading], report: Callable[[int, int], None]) -> None:
        """Compute and cache ``readings``, reporting ``(tokens done, tokens in all)`` on the way."""
        done, total = 0, count_tokens(node for reading in readings for node in reading)
        for reading, vectors in self.compute(readings):
            self._open_store().put(_key(reading), vectors)
            done += len(vectors)
            report(done, total)

    def _open_store(self) -> FeatureStore:
        self._store = self._store or FeatureStore(self.identity, width=self.width)
        return self._store

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        readings = [reading for passage in passages for reading in self.readings(passage)]
        wanted = {_key(reading): reading for reading in readings}
        found = self._store.get(wanted) if self._store else {}
        missing = [reading for key, reading in wanted.items() if key not in found]
        # Fresh features must equal stored ones, and autocast refuses to join float16 tensors.
        with torch.autocast(self.device.type, enabled=False):
            found |= {_key(reading): vectors for reading, vectors in self.compute(missing)}
            return torch.cat([found[_key(each)] for each in readings]).to(self.device).float()


def _key(reading: Reading) -> str:
    return "\n".join(node.text for node in reading)


def plain(word: str) -> str:
    """A word with straight quotes and plain hyphens."""
    return word.translate(_PLAIN)


def average_rows(table: Tensor, groups: Sequence[Sequence[int]]) -> Tensor:
    """The mean of each group of a table's rows; zeros for an empty group."""
    rows = torch.tensor([row for group in groups for row in group], dtype=torch.long)
    starts = torch.tensor([0, *map(len, groups[:-1])]).cumsum(0)
    return functional.embedding_bag(rows.to(table.device), table, starts.to(table.device))
