import json

import pytest
from fixtures import Row, gdtb_folder, pdtb2_folder, pdtb3_folder, story, write

from tacitly.corpora import read_corpus


def findings(run, source):
    return json.loads(run("corpus", "check", source, "--format", "json").out)


def lines(outcome):
    return [" ".join(line.split()) for line in outcome.out.splitlines()]


def test_check_counts_rows_by_split_type_and_sense(run, tmp_path):
    train, dev = (story(f"GUM_news_{n}", n, version=3, header="") for n in (0, 1))
    first = train.rows[0]
    train.rows.append(Row("Implicit", first.arg1, first.arg2, [("and", "Expansion.Conjunction")]))
    train.rows.append(Row("EntRel", first.arg1, first.arg1))
    gdtb_folder(tmp_path, {"dev": [dev], "train": [train]})
    outcome = run("corpus", "check", tmp_path)
    assert outcome.code == 0
    assert set(lines(outcome)) >= {
        "14 rows: 14 read, 0 skipped",
        "Split train dev",
        "Implicit 5 4",
        "between sentences 5 4",
        "Expansion 2 1",
        "Expansion.Conjunction 2 1",
        "Kept, though Arg1 equals Arg2: 1 (GUM_news_0#6)",
        "Overlap between dev and train: 0 documents, 3 pairs of arguments",
    }
    found = findings(run, tmp_path)
    assert (found["relations"], found["splits"]["train"]["types"]["Implicit"]) == (13, 5)


def test_check_lists_damage_and_fails(run, tmp_path):
    source = story("wsj_0201", version=3)
    source.rows += [Row("EntRel", [(9, 12)], [(900, 910)]), Row("\x1b[2J", [(9, 12)], [(13, 18)])]
    outcome = run("corpus", "check", pdtb3_folder(tmp_path, [source]))
    assert outcome.code == 1
    assert "Skipped, bad offsets: 1 rows" in outcome.out
    assert "wsj_0201:7: [900, 910] is not a stretch" in outcome.out
    assert "\x1b" not in outcome.out


def test_part_of_pdtb_is_compared_without_failing(run, tmp_path):
    outcome = run("corpus", "check", f"pdtb2={pdtb2_folder(tmp_path)}")
    assert outcome.code == 0
    assert "Implicit 16,053 64 differs" in lines(outcome)
    assert "Implicit, sections 21-22 1,046 16 differs" in lines(outcome)
    assert "Implicit, Ji test, first sense Temporal * 68 4 differs" in lines(outcome)
    assert "only part of PDTB" in outcome.out


@pytest.mark.parametrize(("missing", "code"), [(0, 0), (1, 1)])
def test_a_whole_pdtb_fails_only_on_verified_counts(run, tmp_path, monkeypatch, missing, code):
    stories = [story(f"wsj_{section:02}01") for section in range(25)]
    counts = {"Explicit": 25 + missing, "Implicit": 100, "EntRel": 25}
    monkeypatch.setattr("tacitly.corpora.published._PDTB2_TYPES", counts)
    monkeypatch.setattr("tacitly.corpora.published._PDTB2_TEST_ROWS", (8, 8))
    outcome = run("corpus", "check", pdtb2_folder(tmp_path, stories))
    assert outcome.code == code
    assert ("differ from the published counts: Explicit." in outcome.out) == bool(missing)


def test_convert_writes_every_split_unless_one_is_named(run, tmp_path):
    def splits(*options):
        outcome = run("corpus", "convert", gdtb_folder(tmp_path), *options)
        return {json.loads(line)["split"] for line in outcome.out.splitlines()}

    assert splits() == {"train", "dev", "test", "test2"}
    assert splits("--split", "dev") == {"dev"}
    assert "Choose from: " in run("corpus", "convert", tmp_path, "--split", "tset").err


def test_convert_marks_a_named_split_and_maps_labels(run, tmp_path):
    source, output = pdtb2_folder(tmp_path / "pdtb"), tmp_path / "out.jsonl"
    run("corpus", "convert", source, "--split", "lin", "--labels", "4-way", "--output", output)
    documents = {each.id: each for each in read_corpus(output).documents}
    assert [documents[f"wsj_{n}01"].split for n in ("00", 21, 22, 23)] == [
        None,
        "train",
        "dev",
        "test",
    ]
    assert documents["wsj_0001"].relations[0].senses == ["Contingency"]
    assert len(run("corpus", "convert", source, "--split", "ji:test").out.splitlines()) == 4


def test_convert_never_overwrites_its_input(run, tmp_path):
    folder, file = gdtb_folder(tmp_path / "gum"), tmp_path / "all.jsonl"
    run("corpus", "convert", folder, "--output", file)
    (tmp_path / "link").symlink_to(file)
    for source, output in ((file, tmp_path / "link"), (folder, folder / "splits.md")):
        before = output.read_bytes()
        outcome = run("corpus", "convert", source, "--format", "csv", "--output", output)
        assert (outcome.code, output.read_bytes()) == (1, before)
        assert "part of the input" in outcome.err


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("pdbt2={}", "Did you mean 'pdtb2'?"),
        ("pdtb2={}/absent", "absent: no such file or folder"),
        ("pdtb2=", "no such file or folder"),
        ("{}", "found no corpus here"),
        ("gdtb={}", "found no GDTB annotation"),
        ("pdtb2={}", "found no PDTB 2 annotation"),
        ("pdtb3={}", "found no PDTB 3 annotation"),
        ("conll16={}", "found no CoNLL relations"),
        ("disrpt={}", "found no DISRPT .rels file"),
        ("discogem={}", "found no DiscoGeM 1.0 table"),
        ("gdtb={0},raw={0}", "holds its own text"),
    ],
)
def test_a_wrong_source_is_explained(run, tmp_path, source, message):
    write(tmp_path / "notes.txt", "Nothing to see.")
    outcome = run("corpus", "check", source.format(tmp_path))
    assert outcome.code == 1
    assert message in outcome.err


def test_a_path_may_hold_an_equals_sign_and_a_kind_settles_a_mixed_folder(
    run, tmp_path, monkeypatch
):
    pdtb2_folder(tmp_path / "year=2008")
    pdtb3_folder(tmp_path / "year=2019")
    monkeypatch.chdir(tmp_path)
    assert read_corpus("year=2019").kind == "pdtb3"
    assert "several kinds of corpus (pdtb2, pdtb3)" in run("corpus", "check", ".").err
    assert read_corpus("pdtb2=.").rows_read == read_corpus("pdtb3=.").rows_read == 96
