"""Runs over many documents: bad items, kills and full disks lose nothing."""

import itertools
import json
import subprocess
import sys
from pathlib import Path

import fixtures
import pytest
from tiny import TEXT

from tacitly import TacitlyError

KILLED_AT_DOCUMENT_20 = """
import os, sys
from tacitly.cli import batch, main

watched = batch.Batch.watched
batch.Batch.watched = lambda run, documents: (
    os._exit(9) if run.good == 20 else each for each in watched(run, documents)
)
main(sys.argv[1:])
"""


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def parse(run, tiny_joint):
    return lambda *arguments: run("parse", "--model", tiny_joint, *arguments)


def write(name, *lines):
    return fixtures.write(Path(name), "".join(f"{line}\n" for line in lines))


def record(number, **fields):
    return json.dumps({"id": number, "text": f"{TEXT} {number}", **fields})


def ids(text):
    return [json.loads(line)["id"] for line in text.splitlines()]


def test_bad_lines_are_named_and_the_good_ones_written(parse):
    nested = record(5, paragraphs=[[0, 5]], sentences=[[0, 9]])
    write("a.jsonl", '{"text": "cut', record(2), '{"id": 3}', record(4), nested, record(6))
    with Path("a.jsonl").open("ab") as file:
        file.write(b'{"text": "\x81"}\n' + record(8, text="word " * 60_000).encode())
    outcome = parse("a.jsonl", "--output", "out.jsonl")
    assert (outcome.code, ids(Path("out.jsonl").read_text())) == (1, [2, 4, 6])
    places = [line.split(": ")[1] for line in outcome.err.splitlines() if "a.jsonl" in line]
    assert places == [f"a.jsonl:{line}" for line in (1, 3, 5, 7, 8)]
    assert "the limit is 250,000" in outcome.err and "left out 5 bad items" in outcome.err


def test_a_bad_file_does_not_stop_its_folder(parse):
    write("in/a.txt", TEXT), write("in/b.txt", "%PDF-1.7"), write("in/c.txt", TEXT)
    outcome = parse("in")
    assert (outcome.code, ids(outcome.out)) == (1, ["in/a.txt", "in/c.txt"])
    assert "Error: in/b.txt" in outcome.err


def test_classify_goes_on_after_a_bad_line(run, tiny_joint):
    pair = json.dumps({"id": "a", "arg1": "We left.", "arg2": "Fog fell."})
    outcome = run("classify", write("a.jsonl", pair, '{"arg1": "x"}', pair), "--model", tiny_joint)
    assert (outcome.code, ids(outcome.out)) == (1, ["a", "a"]) and "a.jsonl:2" in outcome.err


def test_a_run_without_a_good_item_keeps_the_earlier_output(parse):
    write("out.jsonl", "earlier")
    assert parse(write("a.jsonl", record(1, text="a" * 300_000)), "--output", "out.jsonl").code == 1
    assert Path("out.jsonl").read_text() == "earlier\n"


def test_other_languages_are_counted_at_the_end(parse):
    spanish = record(1, text="El barco salió tarde. La niebla cubría toda la bahía aquella mañana.")
    outcome = parse(write("a.jsonl", spanish, record(2), spanish), "--skip-non-english")
    assert outcome.code == 0 and "Not English: 2 of 3 documents" in outcome.err.splitlines()[-1]


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv"])
def test_a_killed_run_resumes_into_the_same_output(parse, tiny_joint, output):
    write("a.jsonl", *map(record, range(30)))
    command = ["parse", "a.jsonl", "--model", tiny_joint, "--output", output]
    assert subprocess.run([sys.executable, "-c", KILLED_AT_DOCUMENT_20, *command]).returncode == 9
    assert not Path(output).exists()
    with Path(f".{output}.journal").open("ab") as journal:
        journal.write(b'0123 {"text": "cut sh')
    assert "Resuming after 20 documents" in parse("a.jsonl", "--output", output).err
    parse("a.jsonl", "--output", f"whole-{output}")
    assert Path(output).read_bytes() == Path(f"whole-{output}").read_bytes()
    assert not list(Path().glob(".*"))


def test_pipe_resumes_only_as_far_as_texts_and_options_are_the_same(parser, caplog):
    caplog.set_level("INFO", "tacitly")
    texts = [TEXT, TEXT.replace("bay. ", "bay.\n\n"), "Night fell. Fog covered the bay."]
    list(parser.pipe([*texts[:2], TEXT], resume="journal"))
    assert list(parser.pipe(texts, resume="journal")) == list(parser.pipe(texts))
    assert "Resuming after 2 documents" in caplog.text
    crossed = parser.pipe(texts, resume="journal", cross_paragraphs=True)
    assert list(crossed) == list(parser.pipe(texts, cross_paragraphs=True))
    with pytest.raises(TacitlyError, match="not a journal"):
        next(parser.pipe(texts, resume=write("notes.txt", "Mine.")))
    assert Path("notes.txt").read_text() == "Mine.\n"


def test_pipe_reads_only_a_little_ahead(parser):
    numbers = itertools.count()
    documents = parser.pipe(f"{TEXT} {number}" for number in numbers)
    assert len(list(itertools.islice(documents, 50))) == 50
    assert next(numbers) < 200


def test_pipe_can_go_on_after_a_bad_text(parser):
    faults = []
    texts = [TEXT, 7, "a" * 10_000_001, TEXT]
    assert len(list(parser.pipe(texts, on_error=faults.append))) == 2
    assert "cannot parse 7" in str(faults[0]) and "limit is 10,000,000" in str(faults[1])


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and ulimit")
@pytest.mark.parametrize("shell", ['"$@" > /dev/full', 'ulimit -f 20; "$@" --output out.jsonl'])
def test_a_full_disk_is_an_error_and_leaves_no_output(parser, tiny_joint, shell):
    shell = f"unset PYTHONUNBUFFERED; {shell}"
    write("a.jsonl", *map(record, range(30)))
    command = [sys.executable, "-m", "tacitly", "parse", "a.jsonl", "--model", tiny_joint]
    done = subprocess.run(["sh", "-c", shell, "sh", *command], capture_output=True, text=True)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1, done.stderr
    assert not Path("out.jsonl").exists()


@pytest.mark.parametrize(
    "command", [["parse"], ["parse", "--format", "csv"], ["features"], ["parse", "\x1b[2J"]]
)
def test_escape_codes_do_nothing_in_a_terminal(run, tiny_joint, monkeypatch, command):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    path = write("\x1b[2J.txt", TEXT.replace("Fog", "Fog\x1b]0;x\x07"))
    outcome = run(*command, path, "--model", tiny_joint)
    assert "[2J" in (shown := outcome.out + outcome.err)
    assert not any(code in shown for code in ("\x1b[2J", "\x1b]0", "\x07"))


@pytest.mark.parametrize("opening", [["{oops", '{"text": "cut', "nonsense"], ["[1, 2]"], ["7"]])
def test_bad_first_lines_cost_only_themselves(parse, opening):
    outcome = parse(write("a.jsonl", *opening, record(1), record(2)))
    assert (outcome.code, ids(outcome.out)) == (1, [1, 2])
