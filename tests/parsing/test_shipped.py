"""The shipped model. The first run downloads its encoder."""

import os
import subprocess
import sys

import pytest

import tacitly


@pytest.fixture(scope="module")
def parser():
    return tacitly.load()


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
    document = parser("Type <mask> in the box. Close it with </s> and <s>. Press enter.")
    assert len(document.relations) == 2


def test_once_downloaded_it_works_offline_and_quietly(parser):
    outcome = subprocess.run(
        [sys.executable, "-m", "tacitly", "parse", "-", "--model", "ctnet"],
        input="The ferry left late. Fog covered the bay.",
        env=os.environ | {"HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert outcome.stderr == ""
    assert tacitly.Document.model_validate_json(outcome.stdout).relations[0].arg2 == [(21, 41)]
