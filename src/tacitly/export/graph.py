"""Writing an ONNX graph as a series of calls."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

Array = NDArray[Any]

# Old enough for every ONNX Runtime that Tacitly accepts.
_IR_VERSION, _OPSETS = 9, {"": 18, "com.microsoft": 1}


class Graph:
    """Values are known by their names. An array given in the place of one becomes a weight."""

    def __init__(self) -> None:
        self._inputs: list[ValueInfoProto] = []
        self._nodes: list[NodeProto] = []
        self._weights: list[TensorProto] = []

    def input(self, name: str, dtype: DTypeLike, *shape: str | int) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def __call__(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        """Apply an operator, such as ``Add`` or ``com.microsoft.Gelu``."""
        domain, _, name = operator.rpartition(".")
        names = [each if isinstance(each, str) else self._weight(each) for each in inputs]
        output = f"{name}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(name, names, [output], domain=domain, **attributes))
        return output

    def linear(self, inputs: str, weight: Array, bias: Array | None = None) -> str:
        """``inputs @ weight.T + bias``."""
        product = self("MatMul", inputs, weight.T)
        return product if bias is None else self("Add", product, bias)

    def sum(self, first: str, *others: str) -> str:
        for each in others:
            first = self("Add", first, each)
        return first

    def gelu(self, inputs: str) -> str:
        return self("com.microsoft.Gelu", inputs)

    def serialized(self, outputs: Mapping[str, str], **metadata: str) -> bytes:
        """``outputs`` gives the results, all float32, their public names."""
        named = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(
            [*self._nodes, *named], "tacitly", self._inputs, results, self._weights
        )
        opsets = [helper.make_opsetid(*each) for each in _OPSETS.items()]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        helper.set_model_props(model, metadata)
        return bytes(model.SerializeToString())

    def _weight(self, array: Array) -> str:
        name = f"weight_{len(self._weights)}"
        self._weights.append(numpy_helper.from_array(np.asarray(array), name))
        return name
