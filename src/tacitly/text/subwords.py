"""An encoder's own spelling of a text."""

import re
from typing import Any

from tacitly.document import Piece

_SURROGATE = re.compile("[\ud800-\udfff]")


def positions_of(embeddings: int, longest: int | None) -> int:
    """How many ids an encoder reads at a time. RoBERTa reserves two of its position embeddings."""
    return min(embeddings - 2, longest or embeddings, 512)


class Subwords:
    """Wraps a ``tokenizers.Tokenizer``, for an encoder that reads ``positions`` ids at a time."""

    def __init__(self, tokenizer: Any, *, positions: int, padding: int, mask: int | None) -> None:
        self._tokenizer = tokenizer
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # A user's "</s>" is text, not a command.
        self.padding, self.mask = padding, mask
        sample = tokenizer.encode("a", "a")
        inner = [index for index, part in enumerate(sample.sequence_ids) if part is not None]
        second = sample.sequence_ids.index(1)
        self.opening: list[int] = sample.ids[: inner[0]]
        self.between: list[int] = sample.ids[inner[inner.index(second) - 1] + 1 : second]
        self.closing: list[int] = sample.ids[inner[-1] + 1 :]
        self.limit = positions - len(self.opening) - len(self.closing)
        """The most ids that fit between ``opening`` and ``closing``."""

    def spell(self, text: str) -> tuple[list[int], list[Piece]]:
        """Subword ids and their offsets, without special tokens."""
        # The space makes the first word look as it does in running text.
        encoding = self._tokenizer.encode(
            " " + _SURROGATE.sub("\ufffd", text), add_special_tokens=False
        )
        return encoding.ids, [(start - 1, end - 1) for start, end in encoding.offsets]

    def attached(self, text: str) -> list[int]:
        """The ids of a mark that follows a word without a space."""
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
