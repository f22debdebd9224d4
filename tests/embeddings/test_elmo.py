import h5py
import numpy as np
import pytest
import torch
from by_hand import PASSAGES, close
from scipy.special import expit

from tacitly import TacitlyError
from tacitly.embeddings.elmo import ElmoSettings


def word_vector(file, ids):
    characters = [file["char_embed"][each] for each in [258, *ids[:6], 259, *[260] * 6][:8]]
    features = []
    for index, size in enumerate((1, 2)):
        weight, bias = file[f"CNN/W_cnn_{index}"][0], file[f"CNN/b_cnn_{index}"][:]
        responses = [
            sum(characters[at + k] @ weight[k] for k in range(size)) + bias
            for at in range(9 - size)
        ]
        features += np.max(responses, axis=0).clip(0).tolist()
    vector, highway = np.array(features), file["CNN_high_0"]
    carry = expit(vector @ highway["W_carry"] + highway["b_carry"])
    changed = (vector @ highway["W_transform"] + highway["b_transform"]).clip(0)
    return (carry * changed + (1 - carry) * vector) @ file["CNN_proj/W_proj"] + file[
        "CNN_proj/b_proj"
    ]


def lstm_layer(group, inputs):
    cell, hidden = np.zeros(6), np.zeros(4)
    for vector in inputs:
        i, j, f, o = np.split(np.concatenate([vector, hidden]) @ group["W_0"] + group["B"], 4)
        cell = (expit(f + 1) * cell + expit(i) * np.tanh(j)).clip(-0.8, 0.8)
        hidden = ((expit(o) * np.tanh(cell)) @ group["W_P_0"]).clip(-0.5, 0.5)
        yield hidden


def top_layer(file, words):
    inputs = [word_vector(file, ids) for ids in ([256], *(w.encode() for w in words), [257])]
    directions = []
    for direction, step in enumerate((1, -1)):
        cells = file[f"RNN_{direction}/RNN/MultiRNNCell"]
        first = np.array(list(lstm_layer(cells["Cell0/LSTMCell"], inputs[::step])))
        directions.append((first + list(lstm_layer(cells["Cell1/LSTMCell"], first)))[::step])
    return np.hstack(directions)[1:-1]


def test_a_batch_equals_the_language_model_run_word_by_word(files):
    with h5py.File(files.elmo["weights_path"]) as file:
        expected = [top_layer(file, node.words) for each in PASSAGES for node in each.nodes]
    close(ElmoSettings(**files.elmo).build()(PASSAGES), torch.tensor(np.vstack(expected)).float())


def test_files_that_are_not_one_elmo_are_refused(files):
    swapped = dict(zip(files.elmo, reversed(files.elmo.values()), strict=True))
    with pytest.raises(TacitlyError, match="not the options and weights of one ELMo"):
        ElmoSettings(**swapped).build()
