import json

import pytest
from fixtures import conll16_folder, expected, story, summary, traps, write

from tacitly.corpora import read_corpus
from tacitly.errors import TacitlyError


@pytest.mark.parametrize("raw", [True, False])
@pytest.mark.parametrize("parses", [True, False])
def test_with_and_without_text_and_parses(tmp_path, raw, parses):
    sources = [traps(), story("wsj_0202")]
    corpus = read_corpus(conll16_folder(tmp_path / "en.dev", sources, raw=raw, parses=parses))
    assert (corpus.kind, corpus.rows_read, bool(corpus.notes)) == ("conll16", 10, not raw)
    assert [summary(each) for each in corpus.documents] == [expected(each) for each in sources]
    document = corpus.documents[1]
    assert (document.split, bool(document.annotated)) == ("dev", raw)
    assert document.relations[0].connective.text == "because"
    if parses:
        assert document.text_of(document.sentences[:1]) == "The ferry left late on day 0."


def test_splits_come_from_folder_names(tmp_path):
    for number, name in enumerate(["train", "dev", "test", "blind-test", "trial"]):
        conll16_folder(tmp_path / f"conll16st-en-03-29-16-{name}", [story(f"wsj_000{number}")])
    corpus = read_corpus(tmp_path)
    assert {each.id[-1]: each.split for each in corpus.documents} == {
        "0": "train",
        "1": "dev",
        "2": "test",
        "3": "test2",
    }
    assert "trial" in corpus.notes[0]


def test_the_names_of_2015(tmp_path):
    conll16_folder(tmp_path, [story("wsj_0201")])
    (tmp_path / "relations.json").rename(tmp_path / "pdtb-data.json")
    (tmp_path / "parses.json").rename(tmp_path / "pdtb-parses.json")
    assert len(read_corpus(tmp_path / "pdtb-data.json").documents[0].sentences) == 7


def test_every_row_is_read_or_skipped(tmp_path):
    path = conll16_folder(tmp_path, [story("wsj_0201")]) / "relations.json"
    first = json.loads(path.read_text().splitlines()[0])
    bad = ["{", json.dumps(first | {"Arg1": 3}), json.dumps(first | {"Sense": ["Nonsense"]})]
    write(path, path.read_text() + "\r\n".join(bad), "utf-8-sig")
    corpus = read_corpus(tmp_path)
    assert (corpus.rows_read, corpus.skipped_summary()) == (6, "malformed row: 2; unknown sense: 1")


def test_broken_parses_are_named(tmp_path):
    write(conll16_folder(tmp_path, [story("wsj_0201")]) / "parses.json", '{"wsj_0201": ')
    with pytest.raises(TacitlyError, match=r"parses\.json: .*Restore"):
        read_corpus(tmp_path)
