import json

import pytest

from tacitly import Document, TacitlyError
from tacitly.senses import PDTB2, PDTB3, canonical

RELATION = {"arg1": [[0, 4]], "arg2": [[5, 9]]}


def test_only_text_is_required_and_other_fields_pass_through():
    record = {"text": "Rain fell", "id": 7, "genre": ["a"], "source": {"page": None}}
    assert Document.from_dict(record).to_dict() == record | {
        "schema": 1,
        "paragraphs": [],
        "sentences": [],
        "warnings": [],
        "relations": [],
    }


def test_a_relation_is_written_with_a_connective_and_pdtb_spelling():
    relation = RELATION | {"type": "implicit", "senses": ["contingency.cause.REASON"]}
    document = Document.from_dict({"text": "Rain fell", "relations": [relation]})
    assert document.to_dict()["relations"] == [
        RELATION
        | {
            "type": "Implicit",
            "connective": {"text": "", "spans": []},
            "senses": ["Contingency.Cause.Reason"],
        }
    ]


def test_a_relation_may_give_one_sense_as_a_string():
    record = {
        "text": "Rain fell",
        "relations": [RELATION | {"senses": ["list"], "sense": "result"}],
    }
    assert Document.from_dict(record).relations[0].senses == ["Contingency.Cause.Result"]


def test_json_is_one_line_that_does_nothing_to_a_terminal():
    text = "a\u2028b\x85c\x9b31m\x1b[0m\r\n🙂\ud83d"
    line = Document(text=text).to_json()
    assert line.isprintable()
    assert json.loads(line)["text"] == text


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({}, "text: Field required"),
        ({"text": "a", "schema": 2}, "format 1, not 2. Upgrade"),
        ({"text": "Rain", "relations": [RELATION]}, r"relations.0.arg2: \[5, 9\] is not a stretch"),
        ({"text": "Rain fell", "sentences": [[5, 9], [0, 4]]}, "in text order"),
        (
            {"text": "Rain fell", "relations": [RELATION | {"senses": ["Contingency.Couse"]}]},
            "Did you mean 'Contingency.Cause'",
        ),
    ],
)
def test_a_bad_record_is_explained(record, message):
    with pytest.raises(TacitlyError, match=message):
        Document.from_dict(record)


def test_senses_are_found_by_path_or_ending():
    assert all(canonical(sense.upper()) == sense for sense in (*PDTB2, *PDTB3))
    assert canonical("arg2-as-except") == "Expansion.Exception.Arg2-as-excpt"
    assert canonical("equivalence") == "Expansion.Equivalence"
