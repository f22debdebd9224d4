"""What a user would write: roberta-base on each pair of neighbouring sentences in a paragraph.

Usage: python benchmarks/baseline.py float32|int8 < DOCUMENTS

speed.py runs it, and gives it the sentences for free. Its head is untrained, which costs no time.
"""

import json
import logging
import sys
import warnings
from itertools import pairwise

import numpy as np
import torch
import transformers

from tacitly.files import cache_folder
from tacitly.threads import default_threads
from tacitly.training.recipe import read_recipe

BATCH = 32


def pairs():
    for document in map(json.loads, sys.stdin):
        opening = {start for start, _ in document["paragraphs"]}
        for first, second in pairwise(document["sentences"]):
            if second[0] not in opening:
                yield tuple(document["text"][start:end] for start, end in (first, second))


def in_float32(load):
    model = load()
    return torch.inference_mode()(lambda batch: model(**batch.convert_to_tensors("pt")).logits)


def in_int8(load):
    """Exported by PyTorch, and quantised by ONNX Runtime's own tool."""
    import onnxruntime

    names, path = ["input_ids", "attention_mask"], cache_folder() / "baseline-int8.onnx"
    if not path.exists():
        from onnxruntime.quantization import quantize_dynamic

        path.parent.mkdir(parents=True, exist_ok=True)
        sample = torch.full((2, 8), 5), torch.tensor([[1] * 8, [1] * 7 + [0]])
        axes, whole = {name: {0: "batch", 1: "length"} for name in names}, path.with_suffix(".full")
        torch.onnx.export(load(), sample, whole, input_names=names, dynamic_axes=axes, dynamo=False)
        quantize_dynamic(whole, path)
        whole.unlink()
    (options := onnxruntime.SessionOptions()).intra_op_num_threads = default_threads()
    session = onnxruntime.InferenceSession(path, options)
    return lambda batch: session.run(None, {name: np.array(batch[name]) for name in names})


def main() -> None:
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    transformers.logging.disable_progress_bar()
    encoder = read_recipe("pair").model["encoder"]
    source = {"pretrained_model_name_or_path": encoder["name"], "revision": encoder["revision"]}
    tokenizer = transformers.AutoTokenizer.from_pretrained(**source)
    classifier = transformers.AutoModelForSequenceClassification
    prepare = {"float32": in_float32, "int8": in_int8}[sys.argv[1]]
    run = prepare(lambda: classifier.from_pretrained(**source, num_labels=14).eval())
    rows = sorted(tokenizer(list(pairs()), truncation=True)["input_ids"], key=len)
    for start in range(0, len(rows), BATCH):
        run(tokenizer.pad({"input_ids": rows[start : start + BATCH]}))


if __name__ == "__main__":
    main()
