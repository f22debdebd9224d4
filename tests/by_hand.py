"""What the loop transcriptions of the papers share."""

import torch

from tacitly import Passage
from tacitly.corpora.pairs import pair_document


def passage(*texts):
    document = pair_document(*texts[-2:], context=texts[:-2])
    return Passage.of(document, document.relations[0], context=4)


PASSAGES = [
    passage("Ilse bought a car.", "Rain fell.", "She was thrilled.", "Automobiles rust, alas."),
    passage("No", "The old ferry left the harbour very late on Monday."),
    passage("Go.", "Fog covered the bay.", "I"),
]


def close(actual, expected):
    torch.testing.assert_close(actual, expected, atol=2e-5, rtol=1e-4)


def lstm(layer, inputs):
    """A ``SegmentLSTM`` on one sequence: each item's state, and the last in either direction."""
    weights = dict(layer.lstm.named_parameters())

    def one_way(suffix, items):
        hidden = cell = torch.zeros(layer.lstm.hidden_size)
        for item in items:
            total = weights[f"weight_ih_l0{suffix}"] @ item + weights[f"bias_ih_l0{suffix}"]
            total += weights[f"weight_hh_l0{suffix}"] @ hidden + weights[f"bias_hh_l0{suffix}"]
            take, keep, candidate, show = total.chunk(4)
            cell = keep.sigmoid() * cell + take.sigmoid() * candidate.tanh()
            hidden = show.sigmoid() * cell.tanh()
            yield hidden

    forward = list(one_way("", inputs))
    if not layer.lstm.bidirectional:
        return forward, forward[-1]
    backward = list(one_way("_reverse", inputs[::-1]))[::-1]
    states = [torch.cat(pair) for pair in zip(forward, backward, strict=True)]
    return states, torch.cat([forward[-1], backward[0]])
