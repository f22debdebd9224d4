import math

import numpy as np
import pytest
import tiny
import torch
from torch.nn.functional import gelu

from tacitly import TacitlyError
from tacitly.corpora.pairs import pair_document
from tacitly.embeddings.settings import TunedSettings
from tacitly.embeddings.tuned import TunedEncoder
from tacitly.layers.pointers import Pointers
from tacitly.models.joint import Joint
from tacitly.models.joint_settings import JointSettings
from tacitly.passages.pointing import bucket
from tacitly.training.recipe import read_recipe


@torch.no_grad()
def test_pointers_score_each_pair():
    torch.manual_seed(0)
    layer = Pointers(input_width=5, width=4, features=(3, 6), n_pointers=2)
    queries, items = torch.randn(2, 5), torch.randn(3, 5)
    kinds, distances = torch.tensor([[2], [0]]), torch.tensor([[0, 1, 2], [5, 4, 3]])
    scores = layer(queries, items, (kinds, distances))
    for q in range(2):
        for j in range(3):
            hidden = layer.from_query(queries[q]) + layer.from_item(items[j])
            hidden += layer.features[0].weight[kinds[q, 0]]
            hidden += layer.features[1].weight[distances[q, j]]
            for k in range(2):
                torch.testing.assert_close(scores[q, k, j], layer.score.weight[k] @ gelu(hidden))


def test_distances_are_exact_nearby_and_coarse_far_off():
    distances = np.array([-999, -5, -1, 0, 4, 5, 6, 8, 9, 999])
    assert (bucket(distances, reach=8) - 8).tolist() == [-8, -5, -1, 0, 4, 5, 6, 6, 7, 8]


@torch.no_grad()
def test_cues_add_the_masked_word_heads_opinion_of_the_slot(files):
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    settings = read_recipe("default", tiny.settings("default", files)).model
    network = Joint(JointSettings.model_validate(settings), {"implicit": 3}).eval()
    network.suggest_senses(["Comparison", "Contingency.Cause", "Temporal.Asynchronous.Precedence"])
    document = pair_document("The bus left", "Night fell")
    passages = list(network.passages(document, document.relations, "all"))
    with_cues = network(passages)["implicit"][0]
    network.cue_weight.zero_()
    added = with_cues - network(passages)["implicit"][0]

    tokenizer = AutoTokenizer.from_pretrained(files.encoder)
    ids = [0, *passages[0].window.ids, 2]
    assert tokenizer.decode(ids) == "<s><mask>, The bus left<mask>, Night fell</s>"
    slot = ids.index(tokenizer.mask_token_id, 2)
    logits = AutoModelForMaskedLM.from_pretrained(files.encoder)(torch.tensor([ids])).logits
    fog, night = logits[0, slot, tokenizer.encode(" Fog Night")[1:-1]].softmax(0).tolist()
    other = math.exp(-6)
    mixed = [other, fog + other * night, other * fog + night]
    assert added.tolist() == pytest.approx([0.5 * math.log(each) for each in mixed], abs=1e-4)


@pytest.mark.parametrize("rank", [0, 2])
def test_an_encoder_trains_and_stores_only_the_layers_asked_for(files, rank):
    encoder = TunedEncoder(TunedSettings(name=str(files.encoder), rank=rank, frozen_layers=1))
    state = encoder.state_dict()
    assert state.keys() == {name for name, each in encoder.named_parameters() if each.requires_grad}
    assert all(".layer.1." in name and ("lora" in name) == bool(rank) for name in state)
    state.popitem()
    with pytest.raises(RuntimeError, match="Missing key"):
        encoder.load_state_dict(state)


@pytest.mark.parametrize("dropout", [True, False])
def test_without_dropout_an_encoder_in_training_answers_alike_twice(files, dropout):
    encoder = TunedEncoder(TunedSettings(name=str(files.encoder), dropout=dropout)).train()
    first, second = (encoder([[10, 11, 12]])[0].states for _ in range(2))
    assert torch.equal(first, second) != dropout


def test_a_cue_must_be_one_subword(files):
    with pytest.raises(TacitlyError, match=r"model.cues: .* spells 'Quixotically' with \d+ sub"):
        TunedEncoder(TunedSettings(name=str(files.encoder)), fillers=["Fog", "Quixotically"])
