import json
import shutil

import pytest
from safetensors import safe_open

import tacitly
from tacitly import TacitlyError


@pytest.fixture
def folder(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "model")


def edit(folder, change):
    config = json.loads((folder / "config.json").read_text())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


def test_a_model_is_a_configuration_half_precision_weights_a_card_and_a_curve(folder):
    names = {"config.json", "model.safetensors", "README.md", "curve.jsonl"}
    assert {path.name for path in folder.iterdir()} == names
    with safe_open(folder / "model.safetensors", "pt") as file:
        assert {file.get_slice(key).get_dtype() for key in file.keys()} == {"F16"}  # noqa: SIM118
        assert not any("encoder" in key for key in file.keys())  # noqa: SIM118
    config = json.loads((folder / "config.json").read_text())
    assert (config["format"], config["architecture"]) == (1, "ctnet")
    assert config["implicit_share"] == 0.8
    card = (folder / "README.md").read_text()
    assert "24 implicit training relations" in card
    assert "Coreference linker: built-in" in card


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda config: config.update(format=2), "model format 1, not 2. Upgrade"),
        (lambda config: config.pop("format"), "not a Tacitly model"),
        (lambda config: config.update(architecture="os:system"), "unknown architecture"),
        (lambda config: config["settings"].update(width=18), "does not fit config.json"),
        (lambda config: config["settings"].update(depth=1), "settings.depth: no such field"),
        (lambda config: config["labels"]["implicit"].pop(), "does not fit config.json"),
    ],
)
def test_a_changed_configuration_is_refused(folder, change, message):
    edit(folder, change)
    with pytest.raises(TacitlyError, match=message):
        tacitly.load(folder)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors"])
def test_a_truncated_or_missing_file_is_refused(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    with pytest.raises(TacitlyError, match=f"{name}: damaged"):
        tacitly.load(folder)
    (folder / name).unlink()
    with pytest.raises(TacitlyError, match=f"{name} is missing"):
        tacitly.load(folder)


def test_a_mistyped_name_gets_a_suggestion():
    with pytest.raises(TacitlyError, match="Did you mean 'ctnet'"):
        tacitly.load("ctnett")


def test_a_hub_id_is_downloaded_once_and_a_failure_says_what_to_do(folder, monkeypatch):
    downloads, online = [], False

    def snapshot_download(name, *, local_files_only=False, **options):
        if not downloads and (local_files_only or not online):
            raise ConnectionError("no route")
        downloads.extend([] if local_files_only else [name])
        return str(folder)

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    with pytest.raises(TacitlyError, match=r"someone/model.*no route.*Check the connection"):
        tacitly.load("someone/model")
    online = True
    assert [tacitly.load("someone/model").name for _ in range(2)] == ["someone/model"] * 2
    assert downloads == ["someone/model"]
