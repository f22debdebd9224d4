"""CT-Net and its baselines against the paper's equations, written one vector at a time."""

from itertools import combinations

import pytest
import torch
from by_hand import PASSAGES, close, lstm
from torch import cat, sigmoid, stack, tanh

from tacitly.graph.association import associate
from tacitly.models.ctnet import CTNet, CTNetSettings
from tacitly.training.courses import multitask_loss

WIDTH = 6


def build(**changes):
    torch.manual_seed(0)
    embedders = {"characters": {"kind": "characters", "filters": 4}}
    sizes = {"width": WIDTH, "rounds": 3, "local_width": 5, "head_width": 7}
    network = CTNet(CTNetSettings(embedders=embedders, **sizes, **changes), {"implicit": 4})
    for weight in network.parameters():  # Large enough that a wrong term shows.
        weight.data.mul_(2)
    return network.eval()


def equation_7(layer, g, v_g, h, v):
    w_g, w_o, w_f = layer.from_sentence.weight.chunk(3)
    b_g, b_o, b_f = layer.from_sentence.bias.chunk(3)
    (u_g, u_o), u_f = layer.from_average.weight.chunk(2), layer.from_token.weight
    average = sum(h) / len(h)
    gates = [sigmoid(w_f @ g + u_f @ h_j + b_f) for h_j in h]
    *f, f_g = stack([*gates, sigmoid(w_g @ g + u_g @ average + b_g)]).softmax(dim=0)
    v_g = f_g * v_g + sum(f_j * v_j for f_j, v_j in zip(f, v, strict=True))
    return sigmoid(w_o @ g + u_o @ average + b_o) * tanh(v_g), v_g


def equation_8(layer, j, x, c, v_g, h, v):
    def at(states, index):
        return states[index] if 0 <= index < len(states) else torch.zeros(WIDTH)

    window = cat([at(h, j - 1), h[j], at(h, j + 1)])
    matrices = (layer.from_window.weight, layer.from_input.weight, layer.from_context.weight)
    parts = zip(*(each.chunk(7) for each in (*matrices, layer.from_input.bias)), strict=True)
    *five, o, u = (w @ window + u @ x[j] + v_ @ c + b for w, u, v_, b in parts)
    i, left, right, f, s = sigmoid(stack(five)).softmax(dim=0)
    cell = left * at(v, j - 1) + f * v[j] + right * at(v, j + 1) + s * v_g + i * tanh(u)
    return sigmoid(o) * tanh(cell), cell


def equation_3(layer, i, g, edges):
    total = layer.own.weight @ g[i]
    for w_r, pairs in zip(layer.by_type, edges, strict=True):
        neighbours = [k for k in range(len(g)) if (i, k) in pairs or (k, i) in pairs]
        for k in neighbours:
            total = total + w_r.weight @ g[k] / len(neighbours)
    return total.relu()


def cross_grained(encoder, x, edges):
    nodes = range(len(x))
    h = v = x
    g = v_g = c = [sum(tokens) / len(tokens) for tokens in x]
    for _ in range(encoder.rounds):
        sentences = [equation_7(encoder.token_to_sentence, g[i], v_g[i], h[i], v[i]) for i in nodes]
        tokens = [
            [
                equation_8(encoder.sentence_to_token, j, x[i], c[i], v_g[i], h[i], v[i])
                for j in range(len(x[i]))
            ]
            for i in nodes
        ]
        g, v_g = zip(*sentences, strict=True)
        h, v = ([[token[part] for token in node] for node in tokens] for part in (0, 1))
        c = [equation_3(encoder.sentence_to_sentence, i, g, edges) for i in nodes]
    return c


def paragraph(network, kind, passage, x):
    encoder = network.paragraph
    if kind == "graph":
        edges = associate(passage)
        return cross_grained(encoder.updating, x, [edges[name] for name in encoder.edge_types])
    if kind == "full-graph":
        return cross_grained(encoder.updating, x, [set(combinations(range(len(x)), 2))])
    if kind == "bilstm":
        states, _ = lstm(encoder.words, [token for node in x for token in node])
        return [part.amax(0) for part in stack(states).split([len(node) for node in x])]
    if kind == "hlstm":
        return lstm(encoder.sentences, [stack(lstm(encoder.words, n)[0]).amax(0) for n in x])[0]
    return []


def by_the_paper(network, kind, passage):
    characters, reduce = network.embedders.parts["characters"], network.reduce
    x = [
        [reduce.weight @ characters.embed([word])[0] + reduce.bias for word in node.words]
        for node in passage.nodes
    ]
    local = [lstm(network.local, argument)[1] for argument in x[-2:]]
    features = cat([*local, *paragraph(network, kind, passage, x)[-2:]])
    _, hidden, _, output = network.heads.tasks["implicit"]
    return output.weight @ (hidden.weight @ features + hidden.bias).relu() + output.bias


@pytest.mark.parametrize("kind", ["graph", "full-graph", "bilstm", "hlstm", "none"])
def test_a_batch_equals_the_equations_on_each_passage_alone(kind):
    network = build(paragraph_encoder=kind)
    expected = stack([by_the_paper(network, kind, passage) for passage in PASSAGES])
    close(network(PASSAGES)["implicit"], expected)
    close(network(PASSAGES[::-1])["implicit"], expected.flip(0))


@pytest.mark.parametrize("name", ["adjacency", "coreference", "lexical"])
def test_each_type_of_edge_can_be_left_out(name):
    assert associate(PASSAGES[0])[name]
    network = build(edges={name: False})
    assert {*network.paragraph.edge_types} == {"adjacency", "coreference", "lexical"} - {name}
    close(network(PASSAGES[:1])["implicit"][0], by_the_paper(network, "graph", PASSAGES[0]))


def test_equation_6_weighs_each_task_on_the_examples_that_have_it():
    torch.manual_seed(0)
    logits = {task: torch.randn(3, 4) for task in ("implicit", "explicit", "connective")}
    targets = [{"implicit": [1], "connective": [0]}, {"implicit": [2, 3]}, {"explicit": [3]}]
    weights = {"implicit": 1, "explicit": 0.5, "connective": 0.25}
    implicit, explicit, connective = (each.softmax(1) for each in logits.values())
    expected = (
        -(implicit[0, 1].log() + (implicit[1, 2] + implicit[1, 3]).log()) / 2
        - 0.5 * explicit[2, 3].log()
        - 0.25 * connective[0, 0].log()
    )
    close(multitask_loss(logits, targets, weights), expected)
