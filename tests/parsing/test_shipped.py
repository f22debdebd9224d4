"""The shipped models. The first run downloads roberta-base."""

import os
import subprocess
import sys

import pytest

import tacitly


@pytest.fixture(scope="module", params=[None, "fast", "ctnet"])
def parser(request):
    return tacitly.load(request.param)


@pytest.mark.parametrize(
    ("first", "second", "sense"),
    [
        ("She saved for years", "to buy a small farm.", "Contingency.Purpose"),
        ("He unlocked the door.", "He walked inside and sat down.", "Temporal.Asynchronous"),
        (
            "The town has a museum.",
            "It has a library and two parks as well.",
            "Expansion.Conjunction",
        ),
        ("We had to cancel the trip.", "The roads were too dangerous.", "Contingency.Cause"),
    ],
)
def test_plain_cases_get_their_sense(parser, first, second, sense):
    assert parser.classify(first, second).sense.startswith(sense)


def test_the_encoders_special_tokens_are_just_text(parser):
    document = parser("Type <mask> or [MASK] in the box. Close it with </s> and <s>. Press enter.")
    assert [each.arg2 for each in document.relations][-1] == [document.sentences[2]]


@pytest.mark.parametrize("name", ["default", "fast"])
def test_a_whole_parser_tells_connectives_from_their_other_uses(name):
    document = tacitly.load(name)(
        "We sell salt and pepper. **However,** trade is slow because it is winter."
    )
    found = [
        (r.connective.text, r.sense.split(".")[0])
        for r in document.relations
        if r.type == "Explicit"
    ]
    assert found == [("However", "Comparison"), ("because", "Contingency")]


@pytest.mark.parametrize("name", ["default", "fast"])
def test_rare_connectives_get_their_own_senses(name):
    document = tacitly.load(name)("We sail at noon unless it rains. Ann rows, whereas Bo steers.")
    senses = {each.connective.text: each.sense.split(".")[1] for each in document.relations}
    assert (senses["unless"], senses["whereas"]) == ("Negative-condition", "Contrast")


@pytest.mark.parametrize("name", ["default", "fast"])
def test_a_phrase_that_stands_for_a_connective_is_found(name):
    text = "The supplier sent a new filter. That is why the invoice is higher than usual."
    (found,) = tacitly.load(name)(text, types=["AltLex"]).relations
    assert (found.connective.text, found.sense) == ("That is why", "Contingency.Cause.Result")


@pytest.mark.parametrize(
    ("option", "advice"),
    [
        ({"precision": "float32"}, "for CPUs. Leave the device and the precision out"),
        ({"device": "cuda"}, "for CPUs. Leave the device and the precision out"),
        ({"linker": lambda passage: []}, "no coreference. Leave the linker out"),
    ],
)
def test_an_exported_model_names_the_option_that_it_cannot_take(option, advice):
    with pytest.raises(tacitly.TacitlyError, match=advice):
        tacitly.load("fast", **option)


def test_a_run_leaves_no_telemetry_behind(tmp_path):
    """ONNX Runtime would keep a device id and its queue of reports under the home folder."""
    subprocess.run(
        [sys.executable, "-m", "tacitly", "parse", "-", "--model", "fast"],
        input=b"The ferry left late. Fog covered the bay.",
        env={"HOME": str(tmp_path)},
        capture_output=True,
        check=True,
    )
    assert list(tmp_path.rglob("*")) == []


def test_once_downloaded_it_works_offline_and_quietly(parser, tmp_path):
    """`fast` needs no download at all, and only `ctnet` needs PyTorch."""
    program = "import sys; from tacitly.cli import main; sys.modules.update(%r); main()"
    blocked = {} if parser.name == "ctnet" else {"torch": None}
    hub = {"HF_HOME": str(tmp_path)} if parser.name == "fast" else {}
    options = "--model", parser.name, "--device", "cpu"
    outcome = subprocess.run(
        [sys.executable, "-c", program % blocked, "parse", "-", *options],
        input="The ferry left late. Fog covered the bay.",
        env=os.environ | {"HF_HUB_OFFLINE": "1", **hub},
        capture_output=True,
        text=True,
    )
    assert outcome.stderr == ""
    assert tacitly.Document.model_validate_json(outcome.stdout).relations[0].arg2 == [(21, 41)]
