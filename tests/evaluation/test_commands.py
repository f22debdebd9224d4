import json
import subprocess
import sys
from types import SimpleNamespace

import pytest
from evaluation.made_up import Guesser, document, documents, save

from tacitly.senses import PDTB3

ROWS = [["Reason", "Conjunction", "Contrast", "Precedence"]] * 12


@pytest.fixture
def gold(tmp_path):
    return save(tmp_path / "gold.jsonl", documents(ROWS))


@pytest.fixture
def said(tmp_path):
    return save(
        tmp_path / "said.jsonl", documents([["Result", "Conjunction", "Reason", None]] * 12)
    )


@pytest.fixture(autouse=True)
def _guesser(monkeypatch):
    monkeypatch.setitem(
        sys.modules, "tacitly.parser", SimpleNamespace(load=lambda name, **_: Guesser())
    )


def lines(outcome):
    assert outcome.code == 0, outcome.err
    assert max(map(len, outcome.out.splitlines()[1:])) <= 80
    return [" ".join(line.split()) for line in outcome.out.splitlines()]


def test_the_text_report(run, gold, said):
    outcome = run("evaluate", "--corpus", f"jsonl={gold}", "--predictions", said)
    shown = lines(outcome)
    assert shown[3:5] == [
        "Implicit 1 48 41.7 [41.7, 41.7] 50.0 [50.0, 50.0]",
        "2 48 41.7 [41.7, 41.7] 50.0 [50.0, 50.0]",
    ]
    assert shown.count("Contingency 12 24 50.0 100.0 66.7 [66.7, 66.7]") == 2
    assert shown.count("Temporal . . . . 12") == 2
    assert "labels:full|gold:any|context:unstated|" in "".join(shown)
    assert "counted as wrong: 12." in outcome.err


@pytest.mark.parametrize(
    "options", [["--level", 2], ["--level", 3, "--by", "type", "--by", "genre"], ["--end-to-end"]]
)
def test_every_view_fits_and_is_inert(run, tmp_path, options):
    genre = "\x1b[2J[red]a long name for a genre"
    path = save(tmp_path / "all.jsonl", documents([PDTB3] * 2, genre=genre))
    outcome = run("evaluate", "--corpus", path, "--predictions", path, "--resamples", 5, *options)
    assert any("100.0 [ 100, 100]" in line for line in lines(outcome))
    assert "\x1b" not in outcome.out


def test_json_signs_every_score(run, gold, said):
    options = ["--format", "json", "--labels", "4-way", "--context", "none", "--gold", "first"]
    report = json.loads(run("evaluate", "--corpus", gold, "--predictions", said, *options).out)
    assert (report["schema"], [each["level"] for each in report["senses"]]) == (1, [1, 1])
    assert report["senses"][0]["labels"]["Contingency"]["precision"] == {
        "value": 0.5,
        "low": 0.5,
        "high": 0.5,
        "signature": f"precision|label:Contingency|subset:implicit|level:1|{report['signature']}",
    }
    assert "|labels:4-way|gold:first|context:none|" in report["signature"]


@pytest.mark.parametrize(
    ("split", "expected"),
    [("test", "ji test 2"), ("Dev", "ji dev 1"), ("lin", "lin test 1"), ("lin:dev", "lin dev 1")],
)
def test_split_names_a_part_a_scheme_or_both(run, tmp_path, split, expected):
    made = [document("Reason", id=f"wsj_{section:02}01") for section in (0, 21, 22, 23)]
    options = ["--corpus", save(tmp_path / "wsj.jsonl", made), "--split", split]
    report = json.loads(run("evaluate", *options, "--model", "any", "--format", "json").out)
    assert "{split} {part} {0}".format(report["documents"], **report["settings"]) == expected


def test_saved_predictions_go_into_compare(run, gold, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # The report shows paths as given, and a full one may be long.
    saved = "saved.jsonl"
    scored = run("evaluate", "--corpus", gold, "--model", "any", "--save-predictions", saved)
    assert lines(scored)[3].endswith("25.0 [25.0, 25.0]")
    shown = lines(run("compare", "--corpus", gold, said.name, saved))
    assert "Level 1 accuracy 50.0 25.0 +25.0 [+25.0, +25.0] <0.001" in shown


@pytest.mark.parametrize("kind", ["csv", "conll16", "disrpt", "pdtb3"])
def test_predictions_score_the_same_in_every_format(run, gold, said, tmp_path, kind):
    converted = tmp_path / "converted"
    assert run("corpus", "convert", said, "--format", kind, "--output", converted).code == 0
    ours, theirs = (
        lines(run("evaluate", "--corpus", gold, "--predictions", path, "--resamples", 5))[1:]
        for path in (said, converted)
    )
    assert theirs == ours


def test_compare_over_seeds(run, gold, said):
    arguments = ["compare", "--corpus", gold, gold, said, "vs", gold, said]
    outcome = run(*arguments)
    assert "Level 1 accuracy 75.0 75.0 +0.0 [+0.0, +0.0] 1.000 1.000" in " ".join(
        outcome.out.split()
    )
    contrast = json.loads(run(*arguments, "--format", "json").out)["contrasts"][1]
    assert (contrast["first"], contrast["t_test"]["p"]) == ([1, 0.5], 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evaluate", "either --model"),
        ("evaluate --model any --predictions SAID", "not both"),
        ("evaluate --predictions absent.jsonl", "absent.jsonl"),
        ("evaluate --model any --labels 4way", "Did you mean '4-way'?"),
        ("evaluate --model any --split tset", "no part 'tset'"),
        ("evaluate --model any --split fold-12", "fold-1"),
        ("evaluate --model any --split ji", "Use the split 'own'"),
        ("evaluate --model any --save-predictions GOLD", "part of the input"),
        ("compare SAID SAID SAID", "put `vs` between"),
        ("compare SAID vs", "second system has no predictions"),
    ],
)
def test_mistakes_get_a_message(run, gold, said, arguments, message):
    words = [{"SAID": said, "GOLD": gold}.get(word, word) for word in arguments.split()]
    outcome = run(*words, "--corpus", gold)
    assert (outcome.code, outcome.out) == (1, "")
    assert message in outcome.err


def test_scoring_a_file_needs_no_torch(gold, said):
    script = (
        "import sys; from tacitly.evaluation import evaluate;"
        "report = evaluate(sys.argv[1], predictions=sys.argv[2]);"
        "print(report.scores().accuracy.value, 'torch' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, gold, said], text=True)
    assert output.split() == ["0.5", "False"]


def test_a_column_that_looks_like_the_predictions_is_pointed_out(run, tmp_path):
    (path := tmp_path / "a.csv").write_text("arg1,arg2,sense,predicted\nA.,B.,reason,contrast\n")
    outcome = run("evaluate", "--corpus", path, "--predictions", path)
    assert "`sense` was scored, not 'predicted'" in outcome.err
