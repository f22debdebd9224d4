import shutil

import pytest
import torch
from by_hand import PASSAGES, close, passage
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer

from tacitly import TacitlyError
from tacitly.embeddings.encoder import EncoderSettings
from tacitly.embeddings.encoder_inputs import EncoderInputSettings
from tacitly.training.loop import precompute


def build(files, **changes):
    return EncoderSettings(name=str(files.encoder), **changes).build()


def word_means(files, words, layer):
    """Each word's mean subword state, straight from transformers. Every word follows a space."""
    tokenizer, model = (kind.from_pretrained(files.encoder) for kind in (AutoTokenizer, AutoModel))
    inputs = tokenizer(" " + " ".join(words), return_tensors="pt")
    states = model(**inputs, output_hidden_states=True).hidden_states[layer][0]
    owners = inputs.word_ids()
    rows = [[at for at, owner in enumerate(owners) if owner == word] for word in range(len(words))]
    return torch.stack([states[each].mean(0) for each in rows])


@pytest.mark.parametrize("together", [False, True])
def test_a_token_is_the_mean_of_its_subwords_in_the_chosen_layer(files, together):
    context, first, second = ["Night", "fell"], ["The", "ferry", "left"], ["Fog", "covered"]
    read = [context, first + second] if together else [context, first, second]
    embedder = build(files, layer=1, arguments_together=together)
    actual = embedder([passage(*map(" ".join, (context, first, second)))])
    close(actual, torch.cat([word_means(files, words, 1) for words in read]))


def test_a_text_longer_than_the_window_is_read_whole(files):
    vectors = build(files)([passage("The ferry left " * 40, "late")])
    assert vectors.shape == (121, 16)
    close(vectors[90:120], vectors[:30])  # Three windows on, the same thirty words.


def test_special_tokens_in_the_text_are_read_as_text(files):
    ids, _ = build(files).pretrained.subwords.spell("a <mask> b </s> <s> <pad> \ud83d")
    assert min(ids) > 4


def test_cached_features_are_the_same_to_half_precision_and_not_computed_again(files):
    embedder = build(files, arguments_together=True)
    fresh = embedder(PASSAGES)
    precompute(embedder, PASSAGES)
    assert build(files, arguments_together=True).unstored(PASSAGES) == []
    assert len(build(files, layer=1).unstored(PASSAGES)) == 9
    torch.testing.assert_close(embedder(PASSAGES), fresh.half().float(), atol=4e-3, rtol=0)


def test_an_encoder_that_lacks_weights_is_refused(files, tmp_path):
    folder = shutil.copytree(files.encoder, tmp_path / "encoder")
    weights = load_file(files.encoder / "model.safetensors")
    save_file(
        {f"wrapped.{name}": each for name, each in weights.items()}, folder / "model.safetensors"
    )
    with pytest.raises(TacitlyError, match="its weights lack"):
        EncoderSettings(name=str(folder)).build()


def test_input_embeddings_are_averaged_over_a_words_subwords(files):
    table = AutoModel.from_pretrained(files.encoder).get_input_embeddings().weight
    ids = AutoTokenizer.from_pretrained(files.encoder)(" foggy").input_ids[1:-1]
    embedder = EncoderInputSettings(name=str(files.encoder)).build()
    assert len(ids) > 1
    close(embedder.embed(["foggy"])[0], table[ids].mean(0))
