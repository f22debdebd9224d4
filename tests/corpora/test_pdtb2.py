import pytest
from fixtures import (
    HEADER,
    Row,
    Story,
    expected,
    pdtb2_csv,
    pdtb2_folder,
    raw_folder,
    story,
    summary,
    traps,
    write,
    wsj_stories,
)
from hypothesis import given
from hypothesis import strategies as st

from tacitly.corpora import read_corpus
from tacitly.errors import TacitlyError
from tacitly.text.segmentation import segment

every_format = pytest.mark.parametrize("format", ["pdtb", "pipe", "csv"])


def sentences(document):
    return [document.text[start:end] for start, end in segment(document).sentences]


@every_format
def test_raw_text_gives_the_context_without_its_header(tmp_path, format):
    corpus = read_corpus(pdtb2_folder(tmp_path, format=format))
    assert (corpus.kind, corpus.rows_read, corpus.skipped, corpus.notes) == ("pdtb2", 96, [], [])
    for document, source in zip(corpus.documents, wsj_stories(), strict=True):
        assert (document.id, document.text, document.split) == (source.name, source.text, None)
        assert summary(document) == expected(source)
        assert document.annotated == ["connectives", "neighbours"]
    assert sentences(corpus.documents[0])[0] == "The ferry left late on day 0."
    assert len(corpus.documents[0].paragraphs) == 2


@every_format
@pytest.mark.parametrize("raw", [True, False])
def test_known_traps(tmp_path, format, raw):
    source = traps()
    [document] = read_corpus(pdtb2_folder(tmp_path, [source], format=format, raw=raw)).documents
    for relation, row in zip(document.relations, source.rows, strict=True):
        assert (relation.arg1, relation.arg2) == (row.arg1, row.arg2)
        assert relation.connective.spans == row.signal
        assert document.text_of(relation.arg1).split() == source.words(row.arg1).split()
    when, _, implicit, altlex = document.relations
    assert [when.connective_for(sense) for sense in when.senses] == ["when", "when"]
    assert [implicit.connective_for(sense) for sense in implicit.senses] == ["so", "then"]
    assert (altlex.connective.text, altlex.senses) == ("That is why", ["Contingency.Cause.Result"])
    assert "a guard said" in document.text


@every_format
def test_context_is_rebuilt_without_raw_text(tmp_path, format, caplog):
    corpus = read_corpus(pdtb2_folder(tmp_path, [story("wsj_0201")], format=format, raw=False))
    [document] = corpus.documents
    assert sentences(document)[:2] == ["The ferry left late on day 0", "Fog covered the bay"]
    assert sentences(document)[-1] == "The crew went home because the wind rose"
    assert document.annotated is None
    assert "rebuilt" in corpus.notes[0]
    assert "pdtb2=PATH,raw=FOLDER" in caplog.text


@pytest.mark.parametrize("level", ["", "data", "data/02", "data/02/wsj_0201.pdtb"])
@pytest.mark.parametrize("raw", ["pdtb_v2/raw", "treebank_2/raw/wsj"])
def test_raw_text_is_found_from_any_level(tmp_path, level, raw):
    source = story("wsj_0201")
    pdtb2_folder(tmp_path / "pdtb_v2", [source], raw=False)
    raw_folder(tmp_path / raw, [source])
    assert read_corpus(tmp_path / "pdtb_v2" / level).documents[0].text == source.text


def test_raw_text_kept_elsewhere(tmp_path):
    source = story("wsj_0201")
    folder = pdtb2_folder(tmp_path / "a", [source], raw=False)
    raw = raw_folder(tmp_path / "far" / "away", [source])
    assert read_corpus(f"pdtb2={folder},raw={raw}").documents[0].text == source.text
    with pytest.raises(TacitlyError, match="found no raw text"):
        read_corpus(f"pdtb2={folder},raw={folder}")


def test_raw_text_of_another_document_is_not_used(tmp_path):
    pdtb2_folder(tmp_path, [story("wsj_0201")], raw=False)
    raw_folder(tmp_path / "raw", [traps("wsj_0201")])
    corpus = read_corpus(tmp_path)
    assert summary(corpus.documents[0]) == expected(story("wsj_0201"))
    assert "do not fit" in corpus.notes[0]


@pytest.mark.parametrize("format", ["pdtb", "pipe"])
@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-8-sig", "utf-16"])
def test_files_saved_again_on_windows(tmp_path, format, encoding):
    clean = read_corpus(pdtb2_folder(tmp_path, [traps()], format=format)).documents
    for file in tmp_path.rglob("wsj_*"):
        write(file, file.read_bytes().decode("latin-1").replace("\n", "\r\n"), encoding)
    assert read_corpus(tmp_path).documents == clean


def test_full_raw_text_that_is_the_whole_document(tmp_path):
    source = traps()
    corpus = read_corpus(pdtb2_csv(tmp_path / "pdtb2.csv", [source], lambda each, _: each.text))
    assert (corpus.documents[0].text, corpus.notes) == (source.text.strip(), [])


def test_full_raw_text_that_is_the_sentences_of_the_relation(tmp_path):
    def around(each, row):
        return each.text[row.arg1[0][0] : row.arg2[-1][1] + 1]

    source = story("wsj_0201")
    [document] = read_corpus(pdtb2_csv(tmp_path / "pdtb2.csv", [source], around)).documents
    assert sentences(document)[:2] == ["The ferry left late on day 0.", "Fog covered the bay."]


def test_every_row_is_read_or_skipped(tmp_path):
    path = pdtb2_folder(tmp_path, [story("wsj_0201")], format="pipe") / "data/02/wsj_0201.pipe"
    good = path.read_text()
    first = good.splitlines()[0]
    bad = [
        first[:40],
        first.replace("9..37", "9000..9028"),
        first.replace("9..37", "10..38"),
        first.replace("Cause", "Couse"),
        first.replace("Implicit", "Implied"),
    ]
    write(path, good + "\n".join(bad))
    corpus = read_corpus(tmp_path)
    assert corpus.rows_read == 6
    assert [(row.place.rpartition(":")[2], row.reason) for row in corpus.skipped] == [
        ("7", "malformed row"),
        ("8", "bad offsets"),
        ("9", "bad offsets"),
        ("10", "unknown sense"),
        ("11", "unknown type"),
    ]
    assert corpus.documents[0].annotated is None


def test_a_block_that_is_cut_short_is_skipped(tmp_path):
    path = pdtb2_folder(tmp_path, [story("wsj_0201")]) / "data/02/wsj_0201.pdtb"
    write(path, path.read_text().rpartition("____Arg2____")[0])
    corpus = read_corpus(tmp_path)
    assert (corpus.rows_read, [row.reason for row in corpus.skipped]) == (5, ["malformed row"])


def test_words_that_do_not_fit_their_offsets_are_kept(tmp_path):
    folder = pdtb2_folder(tmp_path, [story("wsj_0201")], format="pipe", raw=False)
    path = folder / "data/02/wsj_0201.pipe"
    write(path, path.read_text().replace("9..37", "9..12"))
    assert summary(read_corpus(folder).documents[0]) == expected(story("wsj_0201"))


def test_one_format_is_read_where_there_are_several(tmp_path):
    for format in ("pdtb", "pipe", "csv"):
        pdtb2_folder(tmp_path, format=format)
    corpus = read_corpus(tmp_path)
    assert corpus.rows_read == 96
    assert "not the .pipe and .csv" in corpus.notes[0]


def test_two_copies_are_refused(tmp_path):
    pdtb2_folder(tmp_path / "old")
    pdtb2_folder(tmp_path / "new")
    with pytest.raises(TacitlyError, match="count twice"):
        read_corpus(tmp_path)


@given(data=st.data(), format=st.sampled_from(["pdtb", "pipe"]))
def test_rebuilt_text_has_the_words_of_every_argument(tmp_path_factory, data, format):
    words = data.draw(st.lists(st.sampled_from(["Fog", "bay.", "U.S.", "é", "Go!"]), min_size=2))
    text, pieces = HEADER, []
    for word in words:
        pieces.append((len(text), len(text) + len(word)))
        text += word + data.draw(st.sampled_from([" ", "\n", " \n\n"]))
    edges = st.lists(st.sampled_from(pieces), min_size=2, max_size=2).map(sorted)
    spans = edges.map(lambda pair: [(pair[0][0], pair[1][1])])
    rows = data.draw(st.lists(st.builds(Row, st.just("EntRel"), spans, spans), min_size=1))
    source = Story("wsj_0201", text, rows)
    folder = pdtb2_folder(tmp_path_factory.mktemp("a"), [source], format=format, raw=False)
    corpus = read_corpus(folder)
    [document] = corpus.documents
    for relation, row in zip(corpus.rows_of(document), rows, strict=True):
        for found, span in ((relation.arg1, row.arg1), (relation.arg2, row.arg2)):
            assert "".join(document.text_of(found).split()) == "".join(source.words(span).split())
