"""The joint model's heads as ONNX graphs. They follow ``models/joint.py`` method by method.

A mean of states is a product with a matrix of shares, which the runtime supplies.
"""

from collections.abc import Iterable

import numpy as np

from tacitly.export.graph import Graph
from tacitly.export.weights import Tensors
from tacitly.passages.pointing import FEATURE_SIZES


def tag(graph: Graph, weights: Tensors, states: str) -> dict[str, str]:
    """Each cell's logits for signals and for links."""
    shapes, owners = (graph.input(name, np.int64, "cells") for name in ("shapes", "owners"))
    # For each unit, the one before it and itself.
    means = graph("MatMul", graph.input("shares", np.float32, "sides", "cells"), states)
    sides = weights["link_units.weight"]
    units = graph.linear(graph("Reshape", means, np.array([-1, sides.shape[1]])), sides)
    hidden = graph.sum(
        graph.linear(states, *weights.affine("link_cell")),
        graph("Gather", units, owners),
        graph("Gather", weights["link_shape.weight"], shapes),
    )
    return {
        "signals": graph.linear(states, *weights.affine("signals")),
        "links": graph.linear(graph.gelu(hidden), *weights.affine("links")),
    }


def pointers(weights: Tensors) -> bytes:
    """Logits for the arguments' edges, as ``(n_anchors, EDGES, n_cells)``."""
    graph = Graph()
    states = graph.input("states", np.float32, "cells", "width")
    queries = graph("MatMul", graph.input("shares", np.float32, "anchors", "cells"), states)
    asking = graph.linear(queries, *weights.affine("pointers.from_query"))
    kinds, shapes, *distances = (
        graph(
            "Gather",
            weights[f"pointers.features.{number}.weight"],
            graph.input(f"feature_{number}", np.int64, f"rows_{number}", f"columns_{number}"),
        )
        for number in range(len(FEATURE_SIZES))
    )
    for_anchors = graph.sum(graph("Unsqueeze", asking, np.array([1])), kinds)
    for_cells = graph.sum(graph.linear(states, weights["pointers.from_item.weight"]), shapes)
    hidden = graph.gelu(graph.sum(for_anchors, for_cells, *distances))
    scores = graph.linear(hidden, weights["pointers.score.weight"])
    return graph.serialized({"edges": graph("Transpose", scores, perm=[0, 2, 1])})


def senses(weights: Tensors, tasks: Iterable[str]) -> bytes:
    """Each task's logits, ``(n_questions, n_labels)``."""
    graph = Graph()
    states = graph.input("states", np.float32, "cells", "width")
    # For each question, its anchor, Arg1 and Arg2.
    parts = graph("MatMul", graph.input("shares", np.float32, "parts", "cells"), states)
    weight, bias = weights.affine("relation")
    features = graph("Reshape", parts, np.array([-1, weight.shape[1]]))
    types = graph.input("types", np.int64, "questions")
    kinds = graph("Gather", weights["relation_type.weight"], types)
    hidden = graph.gelu(graph.sum(graph.linear(features, weight, bias), kinds))
    logits = {task: graph.linear(hidden, *weights.affine(f"tasks.{task}")) for task in tasks}
    cue_senses, cue_weight = weights["cue_senses"], weights["cue_weight"]
    if len(cue_senses):
        cues = graph("LogSoftmax", graph.input("cues", np.float32, "questions", "fillers"))
        terms = graph("Add", graph("Unsqueeze", cues, np.array([2])), cue_senses)
        mixed = graph("ReduceLogSumExp", terms, np.array([1]), keepdims=0)
        share = graph("Mul", graph.input("at_slot", np.float32, "questions", 1), cue_weight)
        logits["implicit"] = graph.sum(logits["implicit"], graph("Mul", mixed, share))
    return graph.serialized(logits)
