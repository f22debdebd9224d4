import csv
import io
import json
import re
from pathlib import Path

import fixtures
import pandas
from tiny import TEXT

from tacitly import Document


def test_each_measure_is_what_counting_by_hand_gives():
    def relation(kind, first, second, *senses):
        spans = {"arg1": [(3 * first, 3 * first + 2)], "arg2": [(3 * second, 3 * second + 2)]}
        return {"type": kind, "senses": senses, **spans}

    document = Document(
        text="A. B. C. D. E. F.",
        sentences=[(3 * n, 3 * n + 2) for n in range(6)],
        paragraphs=[(0, 14), (15, 17)],
        relations=[
            relation("Explicit", 0, 3, "Reason+Belief"),
            relation("Implicit", 0, 1, "Result"),
            relation("EntRel", 1, 2),
            relation("NoRel", 3, 4),
            relation("AltLexC", 4, 5, "Specification"),
        ],
    )
    assert {name: value for name, value in document.features().items() if value} == {
        "sentences": 6,
        "words": 6,
        "sentence_pairs": 4,
        "relations": 4,
        **dict.fromkeys(["explicit_rate", "implicit_rate", "altlex_rate", "entrel_rate"], 0.1667),
        "contingency_rate": 0.3333,
        "cause_rate": 0.3333,
        "expansion_rate": 0.1667,
        "level_of_detail_rate": 0.1667,
        "implicit_share": 0.3333,
        "cause_implicit_share": 0.5,
        "unrelated_share": 0.5,
        "contingency_to_contingency": 0.5,
        "contingency_to_expansion": 0.5,
    }


def test_an_empty_document_has_the_same_columns_and_the_manual_defines_them(parser):
    empty = parser("").features()
    assert list(empty) == list(parser(TEXT).features())
    assert (empty["relations"], empty["implicit_share"]) == (0, None)
    manual = (Path(__file__).parents[2] / "docs" / "features.md").read_text()
    assert {name for name in empty if "_to_" not in name} <= set(re.findall(r"`(\w+)`", manual))


def test_a_table_gets_a_row_for_each_text_and_keeps_its_columns(run, parser, tiny_joint, tmp_path):
    table = fixtures.write(tmp_path / "a.csv", f'note,Essay,words\n=1+1,"{TEXT}",many\nb,,none\n')
    out = run("features", table, "--text-column", "essay", "--model", tiny_joint).out
    full, empty = csv.DictReader(io.StringIO(out))
    assert (full["note"], full["input_words"], empty["note"]) == ("'=1+1", "many", "b")
    assert float(full["implicit_rate"]) == parser(TEXT).features()["implicit_rate"]
    assert (empty["relations"], empty["implicit_rate"]) == ("0", "")


def test_relations_that_were_found_before_need_no_model(run, parser, tmp_path):
    parsed = fixtures.write(tmp_path / "a.jsonl", parser(TEXT).to_json())
    row = json.loads(run("features", parsed, "--given", "--format", "jsonl").out)
    assert row.items() >= parser(TEXT).features().items()
    plain = fixtures.write(tmp_path / "a.txt", TEXT)
    assert "no relations to count" in run("features", plain, "--given").err


def test_records_make_a_data_frame(parser):
    frame = pandas.DataFrame(parser(TEXT).records())
    assert list(frame["class"][:2]) == ["Contingency", "Comparison"]
    assert TEXT[frame.arg2_start[0] : frame.arg2_end[0]] == frame.arg2[0] == "Fog covered the bay."
