"""Contextual token vectors from a frozen Hugging Face encoder."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal

import torch
from pydantic import PositiveInt
from torch import Tensor

from tacitly.batching import batches
from tacitly.document import Piece
from tacitly.embeddings.embedder import FrozenEmbedder, Reading, average_rows
from tacitly.embeddings.pretrained import open_frozen, pad
from tacitly.embeddings.settings import PretrainedSettings
from tacitly.passages.passage import Passage

_SUBWORDS_PER_CALL = 1024


class EncoderSettings(PretrainedSettings):
    kind: Literal["encoder"] = "encoder"
    layer: PositiveInt | None = None
    """Whose output to take; by default the last layer's."""
    arguments_together: bool = False
    """Read Arg1 and Arg2 as one text. Context sentences are always read one by one."""

    def build(self) -> "EncoderEmbedder":
        return EncoderEmbedder(self)


class EncoderEmbedder(FrozenEmbedder):
    """A token's vector is the mean of its subwords'. Long texts are read window by window."""

    def __init__(self, settings: EncoderSettings) -> None:
        super().__init__()
        self.together = settings.arguments_together
        self.pretrained = open_frozen(settings.name, settings.revision, settings.layer)
        self.width = self.pretrained.model.config.hidden_size

    @property
    def identity(self) -> str:
        return self.pretrained.identity

    def readings(self, passage: Passage) -> list[Reading]:
        apart = super().readings(passage)
        return [*apart[:-2], passage.nodes[-2:]] if self.together else apart

    def compute(self, readings: Sequence[Reading]) -> Iterator[tuple[Reading, Tensor]]:
        split = [
            (reading, *self.pretrained.subwords.spell(" ".join(node.text for node in reading)))
            for reading in readings
        ]
        split.sort(key=lambda item: len(item[1]))
        for batch in batches(split, size=lambda item: len(item[1]) + 2, limit=_SUBWORDS_PER_CALL):
            states = self._encode([ids for _, ids, _ in batch])
            for (reading, _, offsets), subwords in zip(batch, states, strict=True):
                yield reading, _pool(subwords, offsets, _token_offsets(reading))

    def _encode(self, texts: Sequence[list[int]]) -> list[Tensor]:
        step = self.pretrained.subwords.limit
        windows = [ids[at : at + step] for ids in texts for at in range(0, len(ids) or 1, step)]
        calls = batches(windows, size=len, limit=_SUBWORDS_PER_CALL)
        states = torch.cat([state for call in calls for state in self._call(call)])
        return list(states.split([len(ids) for ids in texts]))

    @torch.no_grad()
    def _call(self, windows: Sequence[list[int]]) -> list[Tensor]:
        subwords = self.pretrained.subwords
        output = self.pretrained.model.to(self.device)(**pad(windows, subwords, self.device))
        states = output.last_hidden_state[:, len(subwords.opening) :].float().cpu()
        return [state[: len(window)] for state, window in zip(states, windows, strict=True)]


def _token_offsets(reading: Reading) -> list[Piece]:
    offsets, shift = [], 0
    for node in reading:
        offsets += [(start + shift, end + shift) for start, end in node.tokens]
        shift += len(node.text) + 1
    return offsets


def _pool(subwords: Tensor, offsets: Sequence[Piece], tokens: Sequence[Piece]) -> Tensor:
    """Average the subwords that overlap each token; a token that has none gets zeros."""
    starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
    overlaps = [range(bisect_right(ends, start), bisect_left(starts, end)) for start, end in tokens]
    return average_rows(subwords, overlaps)
