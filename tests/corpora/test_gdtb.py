import re
import shutil
import subprocess
import sys

import pytest
from fixtures import Row, expected, gdtb_folder, story, summary, write

from tacitly.corpora import read_corpus
from tacitly.errors import TacitlyError

GOLD = "rst/gdtb/pdtb/gold/00"


@pytest.fixture
def gum(tmp_path):
    return gdtb_folder(tmp_path / "gum")


def named(corpus, name):
    return next(document for document in corpus.documents if document.id == name)


@pytest.mark.parametrize(
    "level", ["..", "", "dep", "rst", "rst/gdtb", "rst/gdtb/pdtb", "rst/gdtb/pdtb/raw", GOLD]
)
def test_any_level_of_the_checkout(gum, level):
    corpus = read_corpus(gum / level)
    assert (corpus.kind, corpus.rows_read, corpus.notes) == ("gdtb", 66, [])
    gentle = named(corpus, "GENTLE_poetry_day10")
    assert (gentle.split, gentle.genre) == ("test2", "poetry")


def test_text_is_natural(gum):
    [document] = read_corpus(gum / GOLD / "GUM_news_day0").documents
    source = story("", version=3, header="")
    assert document.text == re.sub(r"(?<!\n)\n(?!\n)", " ", source.text).strip()
    assert (len(document.sentences), len(document.paragraphs), document.split) == (7, 2, "train")
    assert summary(document) == expected(source)


def test_multiword_tokens_and_empty_nodes(gum):
    words = [("1-2", "Don't"), ("1", "Do"), ("2", "n't"), ("2.1", "you"), ("3", "go")]
    lines = ["\t".join([*word, *"_" * 8]) for word in words]
    write(gum / "dep/GUM_news_day0.conllu", "\r\n".join(lines), "utf-8-sig")
    write(gum / GOLD / "GUM_news_day0", "EntRel" + "|" * 32 + "GDTB::x:3;_;1-2;3|")
    document = named(read_corpus(gum), "GUM_news_day0")
    assert (document.text, summary(document)) == ("Don't go", [("EntRel", "Don't", "go", [])])


def test_every_row_is_read_or_skipped(tmp_path):
    source, withheld = (story(f"GUM_{x}_a", version=3, header="") for x in ("news", "reddit"))
    arg1, arg2 = source.rows[0].arg1, source.rows[0].arg2
    source.rows += [
        Row("Implicit", arg1, arg2, [("but", "Cmparison.Concession ")]),
        Row("Implicit", arg1, arg2, [("_", "NoRel")]),
    ]
    withheld.text = re.sub(r"\w", "_", withheld.text).replace(".", " ")
    gdtb_folder(tmp_path, {"dev": [source, withheld]})
    path = tmp_path / GOLD / source.name
    first = path.read_text().splitlines()[0]
    write(path, f"{path.read_text()}\n{first[:30]}\n{first.replace(';1-7;', ';1-700;')}\n")
    corpus = read_corpus(tmp_path)
    assert corpus.rows_read == 7
    assert corpus.skipped_summary() == (
        "text withheld: 6; sense is NoRel: 1; malformed row: 1; bad offsets: 1"
    )
    [document] = corpus.documents
    assert document.relations[0].senses == ["Contingency.Cause.Reason", "Comparison.Concession"]
    assert document.relations[0].connective_for("Comparison.Concession") == "but"
    assert document.annotated is None


def test_without_dep_the_text_is_tokenised(gum):
    shutil.rmtree(gum / "dep")
    corpus = read_corpus(gum)
    document = named(corpus, "GUM_news_day0")
    assert document.text.startswith("The ferry left late on day 0 . Fog")
    assert summary(document) == expected(story("", version=3))
    assert "tokenised" in corpus.notes[0]
    shutil.rmtree(gum / "rst/gdtb/pdtb/raw")
    with pytest.raises(TacitlyError, match="found no text"):
        read_corpus(gum)


def test_without_splits(gum):
    (gum / "splits.md").unlink()
    corpus = read_corpus(gum)
    assert {document.split for document in corpus.documents} == {None, "test2"}
    assert corpus.notes == ["10 documents have no split: no splits.md lists them."]


def test_a_broken_token_line_is_named(gum):
    write(gum / "dep/GUM_news_day0.conllu", "# newpar\n1 The ferry\n")
    with pytest.raises(TacitlyError, match=r"GUM_news_day0\.conllu:2: not a CoNLL-U token line"):
        read_corpus(gum)


def test_reading_needs_no_torch(gum):
    script = "import sys, tacitly; tacitly.read_corpus(sys.argv[1]); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, gum], text=True) == "False\n"
