"""On one core: the share of a parse that its encoder takes, and how near the peak that runs.

Usage: python benchmarks/encoder_share.py MODEL < TEXTS_AS_A_JSON_LIST
"""

import json
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np

import tacitly
from tacitly.export.graph import Graph
from tacitly.export.writing import check_encoder
from tacitly.models.joint_settings import JointSettings
from tacitly.runtimes.onnx import Session


def peak(size: int = 1024) -> float:
    """Operations a second of one large product of int8 matrices."""
    graph = Graph()
    rows = graph.input("rows", np.uint8, size, size)
    product = graph("MatMulInteger", rows, np.ones((size, size), np.int8))
    with tempfile.TemporaryDirectory() as folder:
        result = graph.serialized({"product": graph("Cast", product, to=1)})
        (path := Path(folder, "peak.onnx")).write_bytes(result)
        session, ones = Session(path), np.ones((size, size), np.uint8)
    return 2 * size**3 / min(timeit.repeat(lambda: session(rows=ones), number=1, repeat=30))


def main() -> None:
    texts, parser = json.load(sys.stdin), tacitly.load(sys.argv[1], device="cpu", threads=1)
    runtime, lengths, seconds = parser._runtime, [], []
    shape = check_encoder(JointSettings.model_validate(runtime.config.settings))
    read = runtime.reader

    def timed(**inputs):
        started, outputs = time.perf_counter(), read(**inputs)
        seconds.append(time.perf_counter() - started)
        lengths.append(len(inputs["ids"]))
        return outputs

    runtime.reader = timed
    whole = timeit.timeit(lambda: [each.to_json() for each in parser.pipe(texts)], number=1)
    width, depth = shape.hidden_size, shape.num_hidden_layers
    speed = sum(depth * (24 * n * width**2 + 4 * n**2 * width) for n in lengths) / sum(seconds)
    print(
        f"\n{sys.argv[1]} on one core: {1 - sum(seconds) / whole:.0%} of the time is outside the "
        f"encoder, which reads {sum(lengths) / sum(seconds):,.0f} subwords a second. That is "
        f"{speed / 1e9:.0f} billion operations, {speed / peak():.0%} of the int8 peak."
    )


if __name__ == "__main__":
    main()
