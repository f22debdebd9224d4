import csv
import io

import pytest
from fixtures import Row, Story, conllu, expected, rels, story, summary, write

from tacitly.corpora import read_corpus
from tacitly.errors import TacitlyError

SOURCE = story("ferry", version=3, header="")
EXPLICIT = ("Explicit", "The crew went home", "because the wind rose", ["Contingency.Cause.Reason"])


def marked(mark):
    return conllu(SOURCE, lambda start: mark if start == SOURCE.text.index("because") else "_")


@pytest.mark.parametrize("columns", [12, 13, 15])
@pytest.mark.parametrize("companion", [None, ".conllu", ".tok"])
def test_every_layout(tmp_path, columns, companion):
    path = write(tmp_path / "eng.pdtb.own_dev.rels", rels(SOURCE, columns))
    if companion:
        tokens = marked("Conn=B-conn" if columns == 15 else "Seg=B-Conn")
        write(
            path.with_suffix(companion),
            tokens.replace("\n\n", "\n") if companion == ".tok" else tokens,
        )
    corpus = read_corpus(tmp_path)
    [document] = corpus.documents
    assert (corpus.kind, corpus.rows_read, document.split) == ("disrpt", 5, "dev")
    assert summary(document) == [*expected(SOURCE)[:4], EXPLICIT]
    assert ("harbour" in document.text) == bool(companion)
    assert len(document.sentences) == (7 if companion else 6)
    assert document.text_of(document.relations[4].connective.spans) == (
        "because" if companion else ""
    )
    assert len(corpus.notes) == (not companion) + (columns == 12)


def test_direction_changes_nothing(tmp_path):
    one, other = (write(tmp_path / f"{n}.rels", rels(SOURCE, dir=x)) for n, x in enumerate("<>"))
    assert read_corpus(one).documents == read_corpus(other).documents


def test_gaps_quotes_and_natural_spacing(tmp_path):
    source = Story("pier", '"The pier", being old, creaked (a lot).\n')
    arguments = source.span('"The pier"', "creaked (a lot)"), source.span("being old")
    source.rows = [Row("Implicit", *arguments, [("", "Contingency.Cause.Reason", "Expansion")])]
    [document] = read_corpus(write(tmp_path / "a.rels", rels(source))).documents
    assert summary(document) == expected(source)


def test_a_file_that_a_spreadsheet_saved(tmp_path):
    source = Story("pier", 'He said "go", and we went.\n')
    arguments = source.span('He said "go",'), source.span("we went")
    source.rows = [Row("Implicit", *arguments, [("", "Expansion")])]
    header, row = (line.split("\t") for line in rels(source, 13).splitlines())
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter="\t", quoting=csv.QUOTE_ALL)
    writer.writerows([["My copy"], [name.upper() for name in header], row])
    [document] = read_corpus(write(tmp_path / "a.rels", saved.getvalue(), "utf-16")).documents
    assert summary(document) == [("Implicit", 'He said " go " ,', "we went", ["Expansion"])]


def test_every_row_is_read_or_skipped(tmp_path):
    def row(**fixed):
        return rels(SOURCE, 13, **fixed).splitlines()[1]

    bad = [
        row(unit1_txt="___ _", unit2_txt="__ <*> _") + "\tmore\tcolumns",
        row(unit1_toks="1-3"),
        row(orig_label="joint-list"),
        row()[:50],
    ]
    text = rels(SOURCE, 13) + "\n".join(bad) + "\n\n"
    corpus = read_corpus(write(tmp_path / "a.rels", text.replace("\n", "\r\n"), "utf-8-sig"))
    assert corpus.rows_read == 5
    assert corpus.skipped_summary() == (
        "text withheld: 1; bad offsets: 1; malformed row: 1; unknown sense: 1"
    )


def test_a_file_of_withheld_text_is_an_error(tmp_path):
    path = write(tmp_path / "a.rels", rels(SOURCE, unit1_txt="__ _", unit2_txt="___"))
    with pytest.raises(TacitlyError, match=r"a\.rels:2: text withheld\. No row"):
        read_corpus(path)


def test_a_missing_header_is_named(tmp_path):
    with pytest.raises(TacitlyError, match=r"a\.rels: found no DISRPT header"):
        read_corpus(write(tmp_path / "a.rels", rels(SOURCE).partition("\n")[2]))


def test_several_corpora_are_not_mixed(tmp_path):
    for name in ("eng.pdtb.one", "eng.pdtb.two"):
        write(tmp_path / name / f"{name}_dev.rels", rels(SOURCE))
    with pytest.raises(TacitlyError, match=r"eng\.pdtb\.one, eng\.pdtb\.two"):
        read_corpus(tmp_path)
