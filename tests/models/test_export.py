import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from tiny import TEXT, summary

import tacitly
from tacitly import TacitlyError
from tacitly.export.writing import export
from tacitly.models.config import ModelConfig


@pytest.fixture
def exported(tiny_joint, tmp_path):
    def exported(*, int8=True):
        config = ModelConfig.read(tiny_joint)
        export(config, tiny_joint / "model.safetensors", tmp_path, int8=int8)
        config.model_copy(update={"exported": True}).write(tmp_path)
        return tmp_path

    return exported


def confidences(document):
    return [each.confidence for each in document.relations]


def test_without_rounding_the_graphs_compute_what_pytorch_does(tiny_joint, exported):
    graphs = tacitly.load(exported(int8=False))(TEXT * 2)
    network = tacitly.load(tiny_joint, precision="float32")(TEXT * 2)
    assert summary(graphs) == summary(network)
    np.testing.assert_allclose(confidences(graphs), confidences(network), atol=2e-4)


@pytest.mark.parametrize("precision", ["int8", "bfloat16"])
def test_rounding_keeps_the_parse(tiny_joint, precision):
    rounded = tacitly.load(tiny_joint, precision=precision)
    assert rounded.precision == precision
    assert summary(rounded(TEXT)) == summary(tacitly.load(tiny_joint, precision="float32")(TEXT))


def test_in_int8_neither_the_batch_nor_the_threads_change_a_digit(tiny_joint):
    alone = tacitly.load(tiny_joint, threads=1)(TEXT)
    texts = ["Fog fell. " * 40, TEXT, "Night.", TEXT]
    assert list(tacitly.load(tiny_joint, threads=3).pipe(texts))[1::2] == [alone, alone]


def test_first_runs_at_the_same_moment_export_once_and_without_pytorch(
    tiny_joint, tmp_path, monkeypatch
):
    monkeypatch.setenv("TACITLY_CACHE", str(tmp_path))
    program = (
        "import logging, sys, tacitly; logging.basicConfig(level='INFO');"
        f"print(tacitly.load({str(tiny_joint)!r}, device='cpu')({TEXT!r}).to_json());"
        "assert 'torch' not in sys.modules"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen([sys.executable, "-c", program], **pipes) for _ in range(3)]
    outs, errs = zip(*(each.communicate() for each in runs), strict=True)
    assert [each.returncode for each in runs] == [0, 0, 0], errs
    assert len(set(outs)) == 1 and "".join(errs).count("Preparing the model") == 1


def test_a_damaged_cache_is_made_again(tiny_joint, tmp_path, monkeypatch):
    monkeypatch.setenv("TACITLY_CACHE", str(tmp_path))
    first = tacitly.load(tiny_joint)(TEXT)
    [graph] = tmp_path.glob("exports/*/model.onnx")
    graph.write_bytes(graph.read_bytes()[:100])
    assert tacitly.load(tiny_joint)(TEXT) == first


@pytest.mark.parametrize("name", ["model.onnx", "senses.onnx", "tokenizer.json", "config.json"])
def test_an_exported_model_that_is_cut_short_or_mixed_up_is_refused(exported, name):
    path = exported() / name
    if name == "config.json":
        config = json.loads(path.read_text())
        config["labels"]["implicit"].pop()
        path.write_text(json.dumps(config))
    else:
        path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(TacitlyError, match="damaged, cut short or from different models"):
        tacitly.load(path.parent)


def test_weights_that_are_cut_short_are_refused(tiny_joint, tmp_path):
    weights = shutil.copytree(tiny_joint, tmp_path / "copy") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-50])
    with pytest.raises(TacitlyError, match="damaged or cut short"):
        tacitly.load(weights.parent)
