"""A BERT or RoBERTa encoder as an ONNX graph, with int8 matrices."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from onnx import TensorProto
from pydantic import BaseModel

from tacitly.export.graph import Array, Graph
from tacitly.export.weights import EncoderWeights

# Processors without VNNI add two products in 16 bits, which larger weights could overflow.
_SAFE_TOP = 64
_MASKED_WORD_HEADS = {
    "bert": ("cls.predictions", "transform.dense", "transform.LayerNorm"),
    "roberta": ("lm_head", "dense", "layer_norm"),
}


class EncoderConfig(BaseModel):
    """What is needed of an encoder's ``config.json``. Any other kind of encoder is refused."""

    model_type: Literal["bert", "roberta"]
    hidden_act: Literal["gelu"]
    position_embedding_type: Literal["absolute"] = "absolute"
    is_decoder: Literal[False] = False
    tie_word_embeddings: Literal[True] = True
    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    max_position_embeddings: int
    layer_norm_eps: float = 1e-12
    pad_token_id: int = 0


class Encoder:
    """Adds the encoder to a graph. It reads one window, so there is no padding to mask."""

    def __init__(
        self, graph: Graph, config: EncoderConfig, weights: EncoderWeights, *, int8: bool
    ) -> None:
        self._graph, self._config, self._weights, self._int8 = graph, config, weights, int8

    def __call__(self, ids: str) -> str:
        """Map ``(n_subwords,)`` ids to ``(n_subwords, width)`` states."""
        graph, first = self._graph, np.array([0])
        states = graph("Unsqueeze", self._embed(ids), first)
        for number in range(self._config.num_hidden_layers):
            states = self._layer(states, f"encoder.layer.{number}")
        return graph("Squeeze", states, first)

    def fill(self, states: str, ids: Sequence[int]) -> str:
        """The masked-word head's logits for some words."""
        graph, weights = self._graph, self._weights.pretrained
        head, dense, norm = _MASKED_WORD_HEADS[self._config.model_type]
        hidden = graph.gelu(graph.linear(states, *weights.affine(f"{head}.{dense}")))
        hidden = self._normalized(hidden, *weights.affine(f"{head}.{norm}"))
        words, bias = weights["embeddings.word_embeddings.weight"], weights[f"{head}.bias"]
        return graph.linear(hidden, words[list(ids)], bias[list(ids)])

    def _embed(self, ids: str) -> str:
        graph, weights = self._graph, self._weights
        words, positions, kinds = (
            weights[f"embeddings.{each}_embeddings.weight"]
            for each in ("word", "position", "token_type")
        )
        if self._int8:
            whole, scales = _quantized(words, top=127)
            rounded = graph("Cast", graph("Gather", whole, ids), to=TensorProto.FLOAT)
            spelt = graph("Mul", rounded, graph("Gather", scales[:, None], ids))
        else:
            spelt = graph("Gather", words, ids)
        first = self._config.pad_token_id + 1 if self._config.model_type == "roberta" else 0
        placed = graph("Slice", positions[first:] + kinds[0], np.array([0]), graph("Shape", ids))
        return self._normalized(graph.sum(spelt, placed), *weights.affine("embeddings.LayerNorm"))

    def _layer(self, states: str, layer: str) -> str:
        graph, affine = self._graph, self._weights.affine
        heads = (
            self._linear(states, *affine(f"{layer}.attention.self.{each}"))
            for each in ("query", "key", "value")
        )
        n_heads = self._config.num_attention_heads
        attended = graph("com.microsoft.MultiHeadAttention", *heads, num_heads=n_heads)
        update = self._linear(attended, *affine(f"{layer}.attention.output.dense"))
        norm = affine(f"{layer}.attention.output.LayerNorm")
        states = self._normalized(graph.sum(update, states), *norm)
        hidden = graph.gelu(self._linear(states, *affine(f"{layer}.intermediate.dense")))
        update = self._linear_by_row(hidden, *affine(f"{layer}.output.dense"))
        return self._normalized(graph.sum(update, states), *affine(f"{layer}.output.LayerNorm"))

    def _linear(self, inputs: str, weight: Array, bias: Array | None = None) -> str:
        if not self._int8:
            return self._graph.linear(inputs, weight, bias)
        whole, scales = _quantized(weight, top=_SAFE_TOP)
        added = () if bias is None else ("", bias)
        return self._graph("com.microsoft.DynamicQuantizeMatMul", inputs, whole.T, scales, *added)

    def _linear_by_row(self, inputs: str, weight: Array, bias: Array) -> str:
        """A few subwords get huge values from GELU, and one scale for all would crush the rest."""
        graph = self._graph
        tops = graph("Max", graph("ReduceMax", inputs, np.array([-1])), np.array(1, np.float32))
        product = self._linear(graph("Div", inputs, tops), weight)
        return graph("Add", graph("Mul", product, tops), bias)

    def _normalized(self, states: str, scale: Array, shift: Array) -> str:
        epsilon = self._config.layer_norm_eps
        return self._graph("LayerNormalization", states, scale, shift, epsilon=epsilon)


def _quantized(matrix: Array, *, top: int) -> tuple[Array, Array]:
    """Whole numbers up to ``top``, and a scale for each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / top
    return np.round(matrix / scales[:, None]).astype(np.int8), scales
