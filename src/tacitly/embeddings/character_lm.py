"""Pre-training a character CNN as a character-aware language model (Kim et al. 2016)."""

import logging
import random
from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from tacitly.batching import batches
from tacitly.embeddings.embedder import WordEmbedder
from tacitly.layers.recurrent import SegmentLSTM
from tacitly.layers.segments import Segments
from tacitly.views.progress import progress_bar

logger = logging.getLogger("tacitly")

Sentences = Sequence[Sequence[str]]

_VOCABULARY = 5000
_WIDTH = 128
_WORDS_PER_STEP = 700
_END, _UNKNOWN = 0, 1


class LanguageModel(nn.Module):
    """Predicts each next word from the embedder, a highway layer and an LSTM."""

    def __init__(self, embedder: WordEmbedder, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.ids = {word: index for index, word in enumerate(vocabulary, 2)}
        self.embedder = embedder
        self.highway = nn.Linear(embedder.width, 2 * embedder.width)
        self.lstm = SegmentLSTM(input_width=embedder.width, width=_WIDTH, bidirectional=False)
        self.next_word = nn.Linear(_WIDTH, len(vocabulary) + 2)

    def forward(self, sentences: Sentences) -> Tensor:
        """The mean cross-entropy of the word after each word, or of the sentence's end."""
        vectors = self.embedder.embed([word for words in sentences for word in words])
        gate, changed = self.highway(vectors).chunk(2, dim=-1)
        vectors = vectors.lerp(changed.relu(), (gate - 2).sigmoid())  # It starts by carrying.
        states, _ = self.lstm(vectors, Segments([len(words) for words in sentences]))
        targets = [
            target
            for words in sentences
            for target in (*(self.ids.get(word.lower(), _UNKNOWN) for word in words[1:]), _END)
        ]
        return functional.cross_entropy(self.next_word(states), torch.tensor(targets))


def draw_steps(sentences: Sentences, *, epochs: int, seed: int) -> list[Sentences]:
    """Batches of sentences of like length, in a new order for each epoch."""
    epoch = list(batches(sorted(sentences, key=len), size=len, limit=_WORDS_PER_STEP))
    shuffler = random.Random(seed)
    return [batch for _ in range(epochs) for batch in shuffler.sample(epoch, len(epoch))]


def train_language_model(
    embedder: WordEmbedder, sentences: Sentences, steps: Sequence[Sentences]
) -> None:
    """Train ``embedder`` in place on the CPU, to predict the commonest words of ``sentences``."""
    counts = Counter(word.lower() for words in sentences for word in words)
    model = LanguageModel(embedder, [word for word, _ in counts.most_common(_VOCABULARY)])
    optimizer = torch.optim.Adam(model.parameters(), lr=0.003)
    losses = []
    with progress_bar("Character language model") as report:
        for batch in steps:
            loss = model(batch)
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            optimizer.step()
            losses.append(loss.item())
            report(len(losses), len(steps))
    perplexity = torch.tensor(losses[-100:]).mean().exp()
    logger.info("Character language model: perplexity %.0f over its last steps.", perplexity)
