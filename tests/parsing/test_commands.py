import csv
import io
import json
import subprocess
import sys

import pytest
from fixtures import write

import tacitly

TEXT = "The ferry left late. Fog covered the bay. Night fell."


@pytest.fixture
def command(run, tiny_model):
    return lambda *arguments: run(*arguments, "--model", tiny_model)


def test_help_imports_nothing_heavy():
    heavy = {"torch", "numpy", "pydantic"}
    code = f"import sys, tacitly.cli; print(sys.modules.keys() & {heavy})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_every_public_name_exists():
    assert all(getattr(tacitly, name) for name in tacitly.__all__)


def test_parse_writes_a_document_a_line_in_order(command, tmp_path):
    paths = [write(tmp_path / f"{n}.txt", text) for n, text in enumerate([TEXT, "", "One only."])]
    outcome = command("parse", *paths)
    documents = [json.loads(line) for line in outcome.out.splitlines()]
    assert [(each["id"], len(each["relations"])) for each in documents] == [
        (str(path), count) for path, count in zip(paths, (2, 0, 0), strict=True)
    ]
    assert (outcome.code, outcome.err) == (0, "")


def test_the_terminal_view_prints_each_sentence_once_and_obeys_none(command, tmp_path):
    path = write(tmp_path / "[red]a.txt", TEXT + " [bold]It[/] was \x1b[2Jdark :fog:.")
    lines = command("parse", path, "--format", "table").out.splitlines()
    assert lines[1:8:2] == [
        "The ferry left late.",
        "Fog covered the bay.",
        "Night fell.",
        r"[bold]It[/] was \x1b[2Jdark :fog:.",
    ]
    assert all(line.startswith("    ↓ ") and line.endswith("%") for line in lines[2:7:2])
    assert lines[-2].startswith("3 relations: ")


def test_a_terminal_without_unicode_gets_escapes(command, tmp_path, monkeypatch):
    path = write(tmp_path / "a.txt", "It won 🙂. We sang.")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream := io.TextIOWrapper(io.BytesIO(), "ascii"))
        assert command("parse", path, "--format", "table").code == 0
    assert rb"It won \U0001f642." in stream.buffer.getvalue()


def test_the_outputs_name_chooses_csv(command, tmp_path):
    command("parse", write(tmp_path / "a.txt", TEXT), "--output", tmp_path / "out.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig"))))
    assert [row["arg2"] for row in rows] == ["Fog covered the bay.", "Night fell."]


def test_an_output_named_like_a_format_that_is_not_written_is_refused(command, tmp_path):
    outcome = command("parse", write(tmp_path / "a.txt", TEXT), "--output", tmp_path / "out.xlsx")
    assert "writes no .xlsx files" in outcome.err and not (tmp_path / "out.xlsx").exists()


def test_classify_labels_a_table_in_order(command, tiny_model, tmp_path):
    rows = [("We left.", "It rained.", "It was Monday."), ("Night fell.", "We slept.", "")]
    path = write(
        tmp_path / "pairs.txt", "\n".join(map("\t".join, [("arg1", "arg2", "context"), *rows]))
    )
    lines = command("classify", path).out.splitlines()
    parser = tacitly.load(tiny_model)
    for line, (first, second, context) in zip(lines, rows, strict=True):
        expected = parser.classify(first, second, context=[context]).probabilities
        assert json.loads(line)["relations"][0]["probabilities"] == pytest.approx(
            expected, abs=2e-4
        )


def test_classified_documents_score_as_the_model_does(command, run, tiny_corpus, tmp_path):
    gold, predicted = tmp_path / "gold.jsonl", tmp_path / "predicted.jsonl"
    run("corpus", "convert", tiny_corpus, "--format", "jsonl", "--output", gold)
    command("classify", gold, "--output", predicted)
    scoring = ("evaluate", "--corpus", tiny_corpus, "--format", "json")
    by_model, by_file = command(*scoring), run(*scoring, "--predictions", predicted)
    first, second = (json.loads(each.out)["senses"][0]["confusion"] for each in (by_model, by_file))
    assert first == second


@pytest.mark.parametrize(
    ("content", "message"), [(None, "no such"), (b"\x00\x01\xff" * 50, "binary")]
)
def test_a_missing_or_binary_file_gets_a_message(command, tmp_path, content, message):
    if content:
        (tmp_path / "a.txt").write_bytes(content)
    outcome = command("parse", tmp_path / "a.txt")
    assert (outcome.code, outcome.out) == (1, "")
    assert f"{tmp_path / 'a.txt'}: " in outcome.err and message in outcome.err.lower()


def test_the_output_never_replaces_an_input(command, tmp_path):
    path = write(tmp_path / "a.txt", TEXT)
    for source in (path, tmp_path):
        assert command("parse", source, "--output", path).code == 1
    assert path.read_text() == TEXT
