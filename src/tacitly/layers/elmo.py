"""ELMo's language model (Peters et al. 2018), over weights in the published layout."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

# Ids 0 to 255 are the bytes of UTF-8.
_SENTENCE_START, _SENTENCE_END, _WORD_START, _WORD_END, _PADDING = range(256, 261)


class Elmo:
    """Gives the top layer's states, forward and backward. Each sentence starts from zero.

    It is not a module, so that its frozen weights are never saved with a model.
    """

    def __init__(self, options: Mapping[str, Any], weights: Mapping[str, Tensor]) -> None:
        self.cnn, self.lstm, self.weights = options["char_cnn"], options["lstm"], dict(weights)
        self.width: int = 2 * self.lstm["projection_dim"]

    def __call__(self, sentences: Sequence[Sequence[str]], device: torch.device) -> list[Tensor]:
        """Return ``(n_words, width)`` for each sentence."""
        self.weights = {name: weight.to(device) for name, weight in self.weights.items()}
        spelled = [
            [[_SENTENCE_START], *(word.encode(errors="ignore") for word in words), [_SENTENCE_END]]
            for words in sentences
        ]
        ids = torch.tensor(
            [self._frame(word) for words in spelled for word in words], device=device
        )
        inputs = torch.cat([self._words(part) for part in ids.split(1024)])
        rows = inputs.split([len(words) for words in spelled])
        forward = self._direction(0, pad_sequence(list(rows)))
        backward = self._direction(1, pad_sequence([row.flip(0) for row in rows]))
        return [
            torch.cat([forward[: len(row), at], backward[: len(row), at].flip(0)], dim=-1)[1:-1]
            for at, row in enumerate(rows)
        ]

    def _frame(self, word: Sequence[int]) -> list[int]:
        length = self.cnn["max_characters_per_token"]
        framed = [_WORD_START, *word[: length - 2], _WORD_END]
        return framed + [_PADDING] * (length - len(framed))

    def _words(self, ids: Tensor) -> Tensor:
        weights = self.weights
        characters = weights["char_embed"][ids].transpose(1, 2)
        responses = [
            functional.conv1d(
                characters, weights[f"CNN/W_cnn_{n}"][0].permute(2, 1, 0), weights[f"CNN/b_cnn_{n}"]
            ).amax(dim=-1)
            for n in range(len(self.cnn["filters"]))
        ]
        activation = {"relu": torch.relu, "tanh": torch.tanh}[self.cnn["activation"]]
        words = activation(torch.cat(responses, dim=-1))
        for n in range(self.cnn["n_highway"]):
            carry = self._affine(words, f"CNN_high_{n}", "carry").sigmoid()
            words = words.lerp(self._affine(words, f"CNN_high_{n}", "transform").relu(), carry)
        return self._affine(words, "CNN_proj", "proj")

    def _affine(self, inputs: Tensor, group: str, name: str) -> Tensor:
        return inputs @ self.weights[f"{group}/W_{name}"] + self.weights[f"{group}/b_{name}"]

    def _direction(self, direction: int, states: Tensor) -> Tensor:
        for layer in range(self.lstm["n_layers"]):
            outputs = self._layer(f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell", states)
            states = outputs + states if layer and self.lstm["use_skip_connections"] else outputs
        return states

    def _layer(self, group: str, inputs: Tensor) -> Tensor:
        """TensorFlow's projected LSTM with clipping, over ``(n_steps, batch, width)``."""
        weight, bias, projection = (self.weights[f"{group}/{n}"] for n in ("W_0", "B", "W_P_0"))
        from_input, from_hidden = weight[: inputs.size(-1)], weight[inputs.size(-1) :]
        cell_clip, clip = (self.lstm.get(name) or torch.inf for name in ("cell_clip", "proj_clip"))
        cell, hidden = (inputs.new_zeros(inputs.size(1), size) for size in projection.shape)
        outputs = []
        for step in inputs @ from_input + bias:
            take, candidate, keep, show = (step + hidden @ from_hidden).chunk(4, dim=-1)
            cell = take.sigmoid() * candidate.tanh() + (keep + 1).sigmoid() * cell
            cell = cell.clamp(-cell_clip, cell_clip)
            hidden = ((show.sigmoid() * cell.tanh()) @ projection).clamp(-clip, clip)
            outputs.append(hidden)
        return torch.stack(outputs)
