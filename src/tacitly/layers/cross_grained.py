"""CT-Net's cross-grained updating mechanism (section 2.2)."""

from collections.abc import Sequence

from torch import Tensor, nn

from tacitly.layers.rgcn import RelationalGCN
from tacitly.layers.segments import Segments
from tacitly.layers.slstm import SentenceToToken, State, TokenToSentence


class CrossGrainedEncoder(nn.Module):
    """Rounds of equations 2 to 4, which pass meaning between tokens, sentences and the graph.

    The paper defines neither ``c^0`` nor the first cells: ``c^0`` is ``g^0``, and each cell
    starts equal to its hidden state.
    """

    def __init__(self, *, width: int, rounds: int, n_edge_types: int) -> None:
        super().__init__()
        self.rounds = rounds
        self.token_to_sentence = TokenToSentence(width=width)
        self.sentence_to_sentence = RelationalGCN(width=width, n_edge_types=n_edge_types)
        self.sentence_to_token = SentenceToToken(width=width)

    def forward(self, embedded: Tensor, segments: Segments, edges: Sequence[Tensor]) -> Tensor:
        """Map ``(n_tokens, width)`` to the contextual representations ``(n_nodes, width)``."""
        inputs = self.sentence_to_token.from_input(embedded)
        context = segments.mean(embedded.float())
        tokens, sentences = State(embedded.float(), embedded.float()), State(context, context)
        for round_ in range(1, self.rounds + 1):
            updated = self.token_to_sentence(sentences, tokens, segments)
            if round_ < self.rounds:  # Nothing reads the last round's tokens.
                tokens = self.sentence_to_token(tokens, inputs, context, sentences.cell, segments)
            sentences, context = updated, self.sentence_to_sentence(updated.hidden, edges)
        return context
