"""The gated relevance network against the letter's equations, written one word pair at a time."""

import pytest
import tiny
import torch
from by_hand import PASSAGES, close, lstm, passage
from torch import cat, stack

from tacitly.embeddings.character_lm import LanguageModel
from tacitly.embeddings.characters import CharacterSettings
from tacitly.layers.character_cnn import CharacterCNN
from tacitly.models.grn import GRN, GRNSettings
from tacitly.training.recipe import read_recipe

PAIRS = [passage(*(node.text for node in each.nodes[-2:])) for each in PASSAGES]
ROWS = ["char-cnn", "char-bilstm", "char-bilstm-grn", "word-lstm", "word-bilstm"]
ROWS += ["word-bilstm-grn", "con-lstm", "con-bilstm", "con-lstm-grn"]


def test_equations_1_and_2_keep_each_filters_best_response():
    torch.manual_seed(0)
    cnn = CharacterCNN(n_characters=9, character_width=3, windows=(2, 4), filters=5)
    words = [[3, 1, 4, 1, 5, 8], [2], [6, 5, 3]]
    expected = []
    for word in words:
        features = []
        for size, filters in zip(cnn.windows, cnn.convolutions, strict=True):
            letters = [cnn.characters.weight[each] for each in word + [0] * (size - len(word))]
            windows = [cat(letters[at : at + size]) for at in range(len(letters) - size + 1)]
            responses = [
                (filters.weight @ w.view(size, 3).T.flatten() + filters.bias) for w in windows
            ]
            features.append(stack(responses).relu().amax(0))
        expected.append(cat(features))
    close(cnn(torch.tensor([word + [0] * (7 - len(word)) for word in words])), stack(expected))


def equation_6(layer, x, y):
    pair = cat([x, y])
    gate = torch.sigmoid(layer.gate.weight @ pair + layer.gate.bias)
    bilinear = stack([x @ matrix @ y for matrix in layer.bilinear])
    single = torch.tanh(layer.single_layer.weight @ pair)
    return layer.score.weight[0] @ (gate * bilinear + (1 - gate) * single + layer.bias)


def encode(network, words):
    states, last = [torch.empty(0)] * len(words), None
    if network.characters:
        states = [network.characters.embed([word])[0] for word in words]
        last = stack(states).amax(0)
    if network.character_lstm:
        states, last = lstm(network.character_lstm, states)
    if network.words:
        states = [cat([s, network.words.embed([w])[0]]) for s, w in zip(states, words, strict=True)]
    return lstm(network.lstm, states) if network.lstm else (states, last)


def by_the_letter(network, pair):
    (first, first_last), (second, second_last) = (encode(network, n.words) for n in pair.nodes)
    features = cat([first_last, second_last])
    if network.relevance:
        blocks = {}
        for i, x in enumerate(first):
            for j, y in enumerate(second):
                blocks.setdefault((i // 3, j // 3), []).append(equation_6(network.relevance, x, y))
        pooled = [max(blocks.get((i, j), [torch.zeros(())])) for i in range(4) for j in range(4)]
        features = stack(pooled)
    return network.heads.tasks["implicit"](features)


@pytest.mark.parametrize("recipe", ["grn", *(f"grn-{row}" for row in ROWS)])
def test_a_batch_equals_the_equations_on_each_pair_alone(recipe, files):
    torch.manual_seed(0)
    settings = read_recipe(recipe, tiny.settings(recipe, files, model__length=11)).model
    network = GRN(GRNSettings(**settings), {"implicit": 2}).eval()
    for weight in network.parameters():
        weight.data.add_(0.2 * torch.randn_like(weight))
    close(network(PAIRS)["implicit"], stack([by_the_letter(network, pair) for pair in PAIRS]))


def test_the_language_model_predicts_each_next_word_from_those_before_it():
    torch.manual_seed(0)
    model = LanguageModel(CharacterSettings(filters=3).build(), ["fog", "fell"])
    losses = []
    for words, targets in ((["Fog", "fell", "fast"], [3, 1, 0]), (["Grey", "Fog"], [2, 0])):
        inputs = []
        for vector in model.embedder.embed(words):
            gate, changed = model.highway(vector).chunk(2)
            share = torch.sigmoid(gate - 2)
            inputs.append(share * changed.relu() + (1 - share) * vector)
        for state, target in zip(lstm(model.lstm, inputs)[0], targets, strict=True):
            losses.append(-model.next_word(state).log_softmax(0)[target])
    close(model([["Fog", "fell", "fast"], ["Grey", "Fog"]]), stack(losses).mean())
