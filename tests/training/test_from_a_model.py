"""Distilling and adapting."""

import json

import fixtures
import pytest
import tiny
from safetensors.torch import load_file
from tiny import TEXT, summary

import tacitly
from tacitly import TacitlyError


@pytest.fixture
def distil(files, tiny_joint, tmp_path):
    def distil(corpus, folder="pupil", steps=None, **changes):
        settings = tiny.settings("fast", files, **{"teacher": str(tiny_joint)} | changes)
        return tacitly.train("fast", corpus, tmp_path / folder, settings=settings, max_steps=steps)

    return distil


@pytest.fixture
def plain(tmp_path):
    lines = (json.dumps({"text": TEXT.replace("day 0", f"day {day}")}) for day in range(6))
    return fixtures.write(tmp_path / "plain.jsonl", "\n".join(lines))


def test_a_pupil_learns_the_whole_parse_from_plain_text(distil, plain, tiny_joint):
    pupil = distil(plain, training=tiny.UNTIL_LEARNT)
    assert summary(tacitly.load(pupil)(TEXT)) == summary(tacitly.load(tiny_joint)(TEXT))
    assert not (pupil / "model.safetensors").exists()
    assert "Distilled from" in (pupil / "README.md").read_text()
    with pytest.raises(TacitlyError, match="cannot learn more"):
        tacitly.train("adapt", plain, pupil.parent / "more", settings={"start": str(pupil)})


def test_distilling_on_gold_and_plain_text_resumes_exactly(distil, plain, tiny_corpus):
    whole = distil([tiny_corpus, plain], "whole")
    distil([tiny_corpus, plain], "resumed", steps=3)
    resumed = distil([tiny_corpus, plain], "resumed")
    assert (whole / "model.onnx").read_bytes() == (resumed / "model.onnx").read_bytes()


def test_only_a_joint_model_can_be_a_pupil(files, tiny_corpus, tmp_path):
    with pytest.raises(TacitlyError, match="for one network of the joint architecture"):
        tacitly.train("ctnet", tiny_corpus, tmp_path, settings={"teacher": "default"})


def test_adapting_changes_implicit_senses_and_nothing_else(tiny_joint, tmp_path, caplog):
    pair = "The ferry left late on day {}.,Fog covered the bay.,{}\n"
    rows = [pair.format(day, "Contrast") for day in range(40)] + [pair.format(0, "Manner")] * 2
    table = fixtures.write(tmp_path / "mine.csv", "arg1,arg2,sense\n" + "".join(rows))
    settings = {"start": str(tiny_joint), "training.learning_rate": 0.2}
    adapted = tacitly.train("adapt", table, tmp_path / "adapted", settings=settings)
    assert "no label for these senses, and passes them by: Expansion.Manner (2)" in caplog.text
    before, after = (summary(tacitly.load(each)(TEXT)) for each in (tiny_joint, adapted))
    assert (before[0][4], after[0][4]) == ("Contingency.Cause.Reason", "Comparison.Contrast")
    assert after[-2:] == before[-2:]
    old, new = (load_file(each / "model.safetensors") for each in (tiny_joint, adapted))
    changed = {name.split(".")[2] for name in old if not old[name].equal(new[name])}
    assert changed == {"tasks", "cue_senses", "cue_weight"}
    assert all(old[name].equal(new[name]) for name in old if "explicit" in name)


def test_a_second_stage_leaves_the_encoder_and_implicit_senses(tiny_joint, tiny_corpus, tmp_path):
    settings = {"start": str(tiny_joint)}
    second = tacitly.train("default-signals", tiny_corpus, tmp_path, settings=settings)
    old, new = (load_file(each / "model.safetensors") for each in (tiny_joint, second))
    changed = {name.split(".")[2] for name in old if not old[name].equal(new[name])}
    assert {"signals", "links", "pointers"} <= changed
    assert not changed & {"encoder", "relation"}
    pair = "The ferry left late.", "Fog covered the bay."
    before, after = (tacitly.load(each).classify(*pair) for each in (tiny_joint, second))
    assert after.probabilities == before.probabilities


@pytest.mark.parametrize(
    ("recipe", "settings"),
    [
        ("default-signals", {"training.epochs": 2}),
        ("default-signals", {"start": "ctnet", "training.tasks.structure": 0}),
        ("ctnet", {"training.keep_implicit": True, "training.epochs": 1}),
    ],
)
def test_implicit_senses_are_kept_or_the_run_is_refused(recipe, settings, tiny_corpus, tmp_path):
    with pytest.raises(TacitlyError, match="keep_implicit is for one epoch on a whole parser"):
        tacitly.train(recipe, tiny_corpus, tmp_path, settings=settings)


def test_a_model_that_only_labels_is_adapted_whole(tiny_model, tiny_corpus, tmp_path):
    settings = {"start": str(tiny_model), "training.epochs": 1}
    adapted = tacitly.train("adapt", tiny_corpus, tmp_path, settings=settings)
    old, new = (load_file(each / "model.safetensors") for each in (tiny_model, adapted))
    assert not old["networks.all.reduce.weight"].equal(new["networks.all.reduce.weight"])
