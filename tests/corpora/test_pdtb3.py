import pytest
from fixtures import Row, Story, expected, pdtb3_cells, pdtb3_folder, story, summary, traps, write

from tacitly.corpora import read_corpus
from tacitly.errors import TacitlyError


@pytest.mark.parametrize(
    "level", ["", "data", "data/gold", "data/raw", "data/gold/02", "data/gold/02/wsj_0201"]
)
def test_any_level_of_the_folder(tmp_path, level):
    source = traps()
    corpus = read_corpus(pdtb3_folder(tmp_path, [source]) / level)
    [document] = corpus.documents
    assert (corpus.kind, document.id, document.text) == ("pdtb3", "wsj_0201", source.text)
    assert summary(document) == expected(source)
    assert document.paragraphs[0][0] == 9
    assert document.relations[2].sense_connectives == {"Temporal.Asynchronous.Precedence": "then"}


def test_wsj_offsets_count_bytes_even_where_those_are_valid_utf8(tmp_path):
    source = Story("wsj_0201", ".START \n\nThe cafÃ© shut. Fog came.")
    source.rows = [Row("EntRel", source.span("The cafÃ© shut"), source.span("Fog came"))]
    [document] = read_corpus(pdtb3_folder(tmp_path, [source])).documents
    assert document.text_of(document.relations[0].arg2) == "Fog came"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16"])
def test_files_saved_again_on_windows(tmp_path, encoding):
    clean = read_corpus(pdtb3_folder(tmp_path, [traps()])).documents
    for file in tmp_path.rglob("wsj_*"):
        write(file, file.read_bytes().decode("latin-1").replace("\n", "\r\n"), encoding)
    assert read_corpus(tmp_path).documents == clean


def test_every_row_is_read_or_skipped(tmp_path):
    source = story("wsj_0201", version=3)
    arg1, arg2 = source.rows[0].arg1, source.rows[0].arg2
    source.rows = [
        Row("implicit", arg1, arg2, [("so", "CONTINGENCY.CAUSE.RESULT")]),
        Row("Implicit", arg1, arg2, [("then", "Temporal.Asynchronous.Precedence")]),
        Row("Implicit", arg1, arg1, [("and", "Expansion.Conjunction")]),
        Row("AltLex", arg2, arg1),
        Row("Implicit", arg1, [], [("so", "Contingency.Cause.Result")]),
        Row("Implicit", arg1, [(900, 910)], [("so", "Contingency.Cause.Result")]),
    ]
    corpus = read_corpus(pdtb3_folder(tmp_path, [source]))
    assert corpus.rows_read == 4
    assert [row.reason for row in corpus.skipped] == ["empty argument", "bad offsets"]
    merged, same, unlabelled = corpus.documents[0].relations
    assert [merged.connective_for(sense) for sense in merged.senses] == ["so", "then"]
    assert (same.arg1, unlabelled.senses) == (same.arg2, [])
    assert corpus.notes == ["1 relations have no sense: training and scoring pass them by."]


def test_raw_text_is_required_and_may_be_elsewhere(tmp_path):
    folder = pdtb3_folder(tmp_path / "pdtb")
    raw = (folder / "data/raw").rename(tmp_path / "text")
    with pytest.raises(TacitlyError, match=r"wsj_0001: found no raw text.*raw=FOLDER"):
        read_corpus(folder)
    assert read_corpus(f"pdtb3={folder},raw={raw}").rows_read == 96


@pytest.mark.parametrize("raw_names", [["talk_7_en"], ["talk_7_en_inter", "talk_7_en_intra"]])
def test_ted_mdb(tmp_path, raw_names):
    talk = Story("talk_7_en", "\ufeffWhy do cafés close? Rents rise, But few notice.")
    question, answer, rest = map(talk.span, ("Why do cafés close", "Rents rise", "few notice"))
    rejected = pdtb3_cells(Row("Implicit", [], []))
    rejected[27] = "Rejected"
    files = {
        "inter": [pdtb3_cells(Row("AltLex", question, answer, [("", "Q/A")])), rejected],
        "intra": [
            pdtb3_cells(
                Row("Explicit", answer, rest, [("", "Comparison.Contrast")], talk.span("But"))
            )
        ],
    }
    for language in ("English", "German"):
        for name in raw_names:
            write(tmp_path / language / "raw/01" / f"{name}.txt", talk.text)
        for part, rows in files.items():
            lines = "".join("|".join(row) + "\r\n" for row in rows)
            write(tmp_path / language / "ann/01" / f"talk_7_en_{part}.txt", lines)
    corpus = read_corpus(tmp_path)
    [document] = corpus.documents
    assert document.id == "talk_7_en"
    assert summary(document) == [
        ("Hypophora", "Why do cafés close", "Rents rise", []),
        ("Explicit", "Rents rise", "few notice", ["Comparison.Contrast"]),
    ]
    assert document.relations[1].connective.text == "But"
    assert [row.reason for row in corpus.skipped] == ["rejected by the adjudicator"]
