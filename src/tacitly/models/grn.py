"""The gated relevance network over concatenated embeddings (Fu et al. 2019), and its baselines."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

import torch
from pydantic import Field, PositiveInt, model_validator
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from tacitly.embeddings.characters import CharacterSettings
from tacitly.embeddings.stack import EmbedderSettings
from tacitly.layers.gated_relevance import GatedRelevance
from tacitly.layers.heads import TaskHeads
from tacitly.layers.recurrent import SegmentLSTM
from tacitly.layers.segments import Segments
from tacitly.models.network import Network
from tacitly.passages.passage import Passage
from tacitly.settings import Settings


class GRNSettings(Settings):
    """The defaults are the letter's, where it states a value."""

    inputs: Literal["characters", "words", "both"] = "both"
    characters: CharacterSettings = CharacterSettings(windows=(2, 3, 4), filters=32, lowercase=True)
    words: EmbedderSettings | None = None
    character_lstm: bool = True
    character_lstm_width: PositiveInt = 50
    lstm: Literal["bidirectional", "forward", "none"] = "bidirectional"
    lstm_width: PositiveInt = 100
    relevance: bool = True
    slices: PositiveInt = 2
    length: PositiveInt = 50
    """How many tokens of an argument are read."""
    pool: PositiveInt = 3
    head_width: PositiveInt = 100
    dropout: float = Field(default=0.2, ge=0, lt=1)

    @model_validator(mode="before")
    @classmethod
    def _drop_unread_words(cls, table: Any) -> Any:
        """A character-only row inherits word vectors, which it should not have to fetch."""
        unread = isinstance(table, dict) and table.get("inputs") == "characters"
        return {**table, "words": None} if unread else table

    @model_validator(mode="after")
    def _check_words(self) -> Self:
        if self.inputs != "characters" and self.words is None:
            raise ValueError("add a [model.words] table, or set inputs to 'characters'")
        return self


class GRN(Network):
    """Scores every pair of words across the arguments, pools the matrix and classifies it.

    Without ``relevance`` it classifies the two arguments' last LSTM states.
    """

    settings_class = GRNSettings

    def __init__(self, settings: GRNSettings, outputs: Mapping[str, int]) -> None:
        super().__init__(settings, outputs)
        self.settings = settings
        self.longest_node = settings.length
        self.characters = self.character_lstm = self.words = self.lstm = self.relevance = None
        width = 0
        if settings.inputs != "words":
            self.characters = settings.characters.build()
            width = self.characters.width
            if settings.character_lstm:
                self.character_lstm = SegmentLSTM(
                    input_width=width, width=settings.character_lstm_width
                )
                width = self.character_lstm.output_width
        if settings.words:
            self.words = settings.words.build()
            width += self.words.width
        if settings.lstm != "none":
            both_ways = settings.lstm == "bidirectional"
            self.lstm = SegmentLSTM(
                input_width=width, width=settings.lstm_width, bidirectional=both_ways
            )
            width = self.lstm.output_width
        if settings.relevance:
            self.relevance = GatedRelevance(width=width, slices=settings.slices)
        blocks = -(-settings.length // settings.pool)
        self.dropout = nn.Dropout(settings.dropout)
        self.heads = TaskHeads(
            input_width=blocks**2 if settings.relevance else 2 * width,
            hidden_width=settings.head_width,
            outputs=outputs,
        )

    def forward(self, passages: Sequence[Passage]) -> dict[str, Tensor]:
        lengths = [len(node.tokens) for passage in passages for node in passage.nodes]
        arguments = Segments(lengths, device=next(self.parameters()).device)
        states, summaries = self._encode(passages, arguments)
        features = self._pool_relevance(states, arguments) if self.relevance else summaries
        logits: dict[str, Tensor] = self.heads(features.reshape(len(passages), -1))
        return logits

    def word_pairs(self, passage: Passage) -> Tensor:
        """The relevance matrix, with a row for each word of Arg1."""
        assert self.relevance
        lengths = [len(node.tokens) for node in passage.nodes]
        states, _ = self._encode(
            [passage], Segments(lengths, device=next(self.parameters()).device)
        )
        scores: Tensor = self.relevance(*states[None].split(lengths, dim=1))
        return scores[0]

    def _encode(self, passages: Sequence[Passage], arguments: Segments) -> tuple[Tensor, Tensor]:
        """A vector for each word, and one for each argument."""
        parts, summaries = [], None
        if self.characters:
            states = self.characters(passages)  # Equations 1 and 2
            if self.character_lstm:
                states, summaries = self.character_lstm(states, arguments)
            parts.append(states)
        if self.words:
            parts.append(self.words(passages))
        states = torch.cat(parts, dim=-1)
        if self.lstm:
            return self.lstm(self.dropout(states), arguments)  # type: ignore[no-any-return]
        return states, arguments.max(states) if self.words or summaries is None else summaries

    def _pool_relevance(self, states: Tensor, arguments: Segments) -> Tensor:
        """The best score in each block of the matrix, or 0 where a block holds no word pair."""
        assert self.relevance
        padded = pad_sequence(list(states.split(arguments.lengths)), batch_first=True)
        scores = self.relevance(padded[0::2], padded[1::2]).float()  # Equations 3 to 6
        real = torch.arange(padded.size(1), device=states.device) < arguments.sizes.unsqueeze(1)
        scores = scores.masked_fill(~(real[0::2, :, None] & real[1::2, None, :]), -torch.inf)
        spare = self.settings.length - padded.size(1)
        scores = functional.pad(scores, (0, spare, 0, spare), value=-torch.inf)
        pooled = functional.max_pool2d(scores, self.settings.pool, ceil_mode=True)
        return pooled.masked_fill(pooled.isneginf(), 0)
