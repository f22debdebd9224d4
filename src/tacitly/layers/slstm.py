"""The two halves of the sentence-state LSTM (Zhang et al. 2018), as in CT-Net's appendix A."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from tacitly.layers.segments import Segments


class State(NamedTuple):
    """Hidden states (the paper's ``h`` or ``g``) and cells (``v``), each ``(n, width)``."""

    hidden: Tensor
    cell: Tensor


class TokenToSentence(nn.Module):
    """Equation 7: a sentence's new cell is a gated average of its own and its tokens' cells."""

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.from_sentence = nn.Linear(width, 3 * width)  # W and b of the gates g, o and f
        self.from_average = nn.Linear(width, 2 * width, bias=False)  # U of g and o
        self.from_token = nn.Linear(width, width, bias=False)  # U of f

    def forward(self, sentences: State, tokens: State, segments: Segments) -> State:
        keep, output, take = self.from_sentence(sentences.hidden).chunk(3, dim=-1)
        keep_more, output_more = self.from_average(segments.mean(tokens.hidden)).chunk(2, dim=-1)
        # The softmax runs over a sentence's gates. They lie in (0, 1), so exp cannot overflow.
        keep = (keep + keep_more).float().sigmoid().exp()
        take = (segments.spread(take) + self.from_token(tokens.hidden)).float().sigmoid().exp()
        total = keep + segments.sum(take)
        cell = (keep * sentences.cell + segments.sum(take * tokens.cell)) / total
        return State((output + output_more).sigmoid() * cell.tanh(), cell)


class SentenceToToken(nn.Module):
    """Equation 8: a token's new cell blends a candidate, its neighbours, itself and its sentence.

    The seven gates share each matrix product, in the order i, l, r, f, s, o, u.
    """

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.from_window = nn.Linear(3 * width, 7 * width, bias=False)  # W
        self.from_input = nn.Linear(width, 7 * width)  # U and b
        self.from_context = nn.Linear(width, 7 * width, bias=False)  # V

    def forward(
        self,
        tokens: State,
        inputs: Tensor,
        context: Tensor,
        sentence_cells: Tensor,
        segments: Segments,
    ) -> State:
        """``inputs`` is ``from_input(x)``, which is the same in every round."""
        hidden, cell = tokens
        window = torch.cat([segments.before(hidden), hidden, segments.after(hidden)], dim=-1)
        gates = segments.spread(self.from_context(context)).add_(inputs)
        gates = torch.addmm(gates, window, self.from_window.weight.T)
        *shares, output, candidate = gates.chunk(7, dim=-1)
        sources = (
            candidate.tanh(),
            segments.before(cell),
            segments.after(cell),
            cell,
            segments.spread(sentence_cells),
        )
        blend = total = cell.new_zeros(())
        for share, source in zip(shares, sources, strict=True):  # A softmax across five gates.
            weight = share.float().sigmoid().exp()
            blend, total = torch.addcmul(blend, weight, source), total + weight
        cell = blend / total
        return State(output.sigmoid() * cell.tanh(), cell)
