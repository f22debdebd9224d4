"""Stand-ins for large pre-trained files, with random weights, and settings that shrink recipes."""

import json
import re

import h5py
import numpy as np
import torch
from fixtures import story

WORDS = sorted({word for n in range(10) for word in story("s", n).text.replace(".", " . ").split()})
# The first story, as one paragraph of running text.
TEXT = re.sub(r"\.\n(?=[TFNI])", ". ", story("s", 0, version=3, header="").text)
UNTIL_LEARNT = {"epochs": 30, "patience": 30, "learning_rate": 0.01}


def summary(document):
    return [
        (r.type, document.text_of(r.arg1), r.connective.text, document.text_of(r.arg2), r.sense)
        for r in document.relations
    ]


def encoder(folder):
    """A two-layer RoBERTa that reads 30 subwords at a time."""
    from tokenizers import ByteLevelBPETokenizer
    from transformers import RobertaConfig, RobertaForMaskedLM, RobertaTokenizer

    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    pairs = ByteLevelBPETokenizer()
    pairs.train_from_iterator(
        [" ".join(WORDS)] * 2, 400, show_progress=False, special_tokens=specials
    )
    learnt = json.loads(pairs.to_str())["model"]
    merges = [tuple(merge) for merge in learnt["merges"]]
    RobertaTokenizer(vocab=learnt["vocab"], merges=merges).save_pretrained(folder)
    config = RobertaConfig(
        vocab_size=len(learnt["vocab"]),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=34,
        initializer_range=0.3,
    )
    torch.manual_seed(0)
    RobertaForMaskedLM(config).save_pretrained(folder)
    return folder


def glove(path, width=8):
    random = np.random.default_rng(0)
    rows = (" ".join([word, *(f"{x:.4f}" for x in random.normal(size=width))]) for word in WORDS)
    path.write_text("\n".join(rows) + "\n")
    return path


def elmo(folder, projection=4):
    """``options.json`` and ``weights.hdf5`` in the published layout."""
    filters, characters, cell = [[1, 3], [2, 4]], 3, 6
    lstm = {"projection_dim": projection, "dim": cell, "n_layers": 2, "use_skip_connections": True}
    cnn = {"filters": filters, "n_highway": 1, "activation": "relu", "max_characters_per_token": 8}
    options = {"lstm": lstm | {"cell_clip": 0.8, "proj_clip": 0.5}, "char_cnn": cnn}
    shapes = {"char_embed": (261, characters)}
    shapes |= {"CNN_proj/W_proj": (7, projection), "CNN_proj/b_proj": (projection,)}
    for index, (window, count) in enumerate(filters):
        shapes[f"CNN/W_cnn_{index}"] = (1, window, characters, count)
        shapes[f"CNN/b_cnn_{index}"] = (count,)
    for name in ("carry", "transform"):
        shapes |= {f"CNN_high_0/W_{name}": (7, 7), f"CNN_high_0/b_{name}": (7,)}
    for direction, layer in np.ndindex(2, 2):
        group = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
        shapes[f"{group}/W_0"] = (2 * projection, 4 * cell)
        shapes |= {f"{group}/B": (4 * cell,), f"{group}/W_P_0": (cell, projection)}
    folder.mkdir(exist_ok=True)
    (folder / "options.json").write_text(json.dumps(options))
    random = np.random.default_rng(0)
    with h5py.File(folder / "weights.hdf5", "w") as file:
        for name, shape in shapes.items():
            file[name] = random.normal(0, 0.6, shape).astype("f4")
    return {
        "options_path": str(folder / "options.json"),
        "weights_path": str(folder / "weights.hdf5"),
    }


def settings(recipe, files, **changes):
    """What makes a shipped recipe small and local. ``training__epochs=1`` sets training.epochs."""
    local = {"name": str(files.encoder), "revision": None}
    small = {"training.batch_size": 8, "training.epochs": 2, "model.dropout": 0.0}
    small["training.precision"] = "float32"
    if recipe == "pair":
        return small | {"model.encoder": local} | _dotted(changes)
    if recipe == "fast":
        small["model"] = {"window": 24, "overlap": 8, "head_width": 24, "encoder": local}
        return small | {"training.batch_size": 2} | _dotted(changes)
    if recipe.startswith("default"):
        cues = [["Reason", "Fog"], ["Precedence", "Night"]]
        small["model"] = {"window": 24, "overlap": 8, "cues": cues, "head_width": 24}
        small["model.encoder"] = local | {"rank": 4, "frozen_layers": 0}
        small["training.batch_size"] = 2
        return small | _dotted(changes)
    if recipe == "grn-paper":
        small["model.words.path"] = str(files.glove)
    elif recipe.startswith("grn"):
        small["model.words"] = local
    elif recipe == "ctnet-paper":
        small |= {
            "model.embedders.glove.path": str(files.glove),
            "model.embedders.elmo": files.elmo,
        }
    else:
        small["model.embedders.encoder"] = local | {"layer": 2}
    if recipe.startswith("grn"):
        small["model"] = {"lstm_width": 12, "character_lstm_width": 8, "length": 12}
    else:
        small["model"] = {"width": 16, "rounds": 2, "local_width": 12, "head_width": 24}
    return small | _dotted(changes)


def _dotted(changes):
    return {key.replace("__", "."): value for key, value in changes.items()}


def flags(chosen):
    """The same as command-line arguments."""
    from tacitly.training.toml import flatten

    pairs = ((key, value) for key, value in flatten(chosen).items() if value is not None)
    return [part for key, value in pairs for part in ("--set", f"{key}={json.dumps(value)}")]
