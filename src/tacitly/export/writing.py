"""Writing the files that ONNX Runtime needs to run a joint model."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError
from safetensors import SafetensorError
from tokenizers import Tokenizer

from tacitly.embeddings.settings import fetch_encoder
from tacitly.errors import TacitlyError, explain
from tacitly.export import ExportError, heads
from tacitly.export.encoder import Encoder, EncoderConfig
from tacitly.export.graph import Graph
from tacitly.export.weights import EncoderWeights, Tensors
from tacitly.files import replacing
from tacitly.models.config import EXPORTED, ModelConfig
from tacitly.models.joint_settings import JointSettings
from tacitly.text.subwords import Subwords, positions_of

_MASKS = {"bert": "[MASK]", "roberta": "<mask>"}


def check_encoder(settings: JointSettings) -> EncoderConfig:
    """Refuse an encoder that is neither a BERT nor a RoBERTa."""
    source = fetch_encoder(settings.encoder.name, settings.encoder.revision)
    try:
        return EncoderConfig.model_validate_json((source / "config.json").read_bytes())
    except ValidationError as error:
        raise ExportError(f"its encoder's {explain(error).partition(';')[0].rstrip('.')}") from None


def export(config: ModelConfig, weights: Path, folder: Path, *, int8: bool = True) -> None:
    """Write the ``EXPORTED`` files into ``folder``. Without ``int8``, nothing is rounded."""
    try:
        contents = _contents(config, Tensors(weights), int8)
    except TacitlyError:
        raise
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ExportError(f"{type(error).__name__}: {error}") from error
    for name, content in zip(EXPORTED, contents, strict=True):
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)


def _contents(config: ModelConfig, own: Tensors, int8: bool) -> list[bytes]:
    settings, tasks = JointSettings.model_validate(config.settings), config.labels.tasks()
    shape = check_encoder(settings)
    source = fetch_encoder(settings.encoder.name, settings.encoder.revision)
    spelling = (source / "tokenizer.json").read_bytes()
    tokenizer, options = Tokenizer.from_buffer(spelling), _tokenizer_options(source)
    if (mask := tokenizer.token_to_id(_MASKS[shape.model_type])) is None:
        raise ExportError("its encoder has an unusual mask token")
    positions = positions_of(shape.max_position_embeddings, options.get("model_max_length"))
    subwords = Subwords(tokenizer, positions=positions, padding=0, mask=mask)

    graph, pretrained = Graph(), Tensors(source / "model.safetensors")
    encoder = Encoder(graph, shape, EncoderWeights(settings.encoder, pretrained, own), int8=int8)
    encoded = encoder(graph.input("ids", np.int64, "subwords"))
    states = graph("Gather", encoded, graph.input("rows", np.int64, "cells"))
    outputs = {"states": states, **heads.tag(graph, own, states)}
    if fillers := [subwords.spell(word)[0][0] for word in settings.cue_senses()]:
        slots = graph("Gather", states, graph.input("slots", np.int64, "units"))
        outputs["cues"] = encoder.fill(slots, fillers)
    reader = graph.serialized(outputs, positions=str(positions), mask=str(mask))
    contents = [reader, heads.pointers(own), heads.senses(own, tasks), spelling]
    if own.unread:
        raise ExportError(f"it has the unknown weight {min(own.unread)}")
    return contents


def _tokenizer_options(source: Path) -> dict[str, Any]:
    path = source / "tokenizer_config.json"
    return dict(json.loads(path.read_bytes())) if path.exists() else {}
