import json

import pytest
from fixtures import conll16_folder, gdtb_folder, pdtb3_folder, rels, story, summary, traps, write
from hypothesis import given
from hypothesis import strategies as st

from tacitly.corpora import read_corpus, write_documents
from tacitly.corpora.predictions import read_predictions
from tacitly.document import Connective, Document, Relation
from tacitly.errors import TacitlyError
from tacitly.text.tokens import tokenize

NAMES = {"jsonl": "a.jsonl", "csv": "a.csv", "conll16": "a.json", "disrpt": "a.rels", "pdtb3": "a"}


@pytest.fixture
def tricky(tmp_path):
    return read_corpus(pdtb3_folder(tmp_path / "source", [traps()])).documents


def written(documents, folder, format):
    write_documents(documents, folder / NAMES[format], format=format)
    return folder / NAMES[format]


def labelled(documents):
    return [
        (document.id, document.text, each.type, each.arg1, each.arg2, each.connective.spans, sense)
        for document in documents
        for each in document.relations
        for sense in each.senses
    ]


def test_pdtb3_reads_back_the_same(tricky, tmp_path, caplog):
    folder = written(tricky, tmp_path, "pdtb3")
    assert read_corpus(folder).documents == tricky
    assert (folder / "raw/02/wsj_0201").read_bytes() == traps().text.encode("latin-1")
    assert not caplog.text


def test_pdtb3_holds_any_number_of_senses(tmp_path):
    senses = ["Expansion", "Temporal", "Comparison", "Contingency", "Expansion.Manner"]
    relation = Relation(
        arg1=[(0, 3)],
        arg2=[(4, 7)],
        connective=Connective(text="and"),
        senses=senses,
        sense_connectives={"Contingency": "so"},
    )
    documents = [Document(id="a", text="Fog bay", relations=[relation])]
    assert read_corpus(written(documents, tmp_path, "pdtb3")).documents == documents


def test_any_id_stays_inside_the_folder(tmp_path, caplog):
    ids = ["../../up", ".hidden", "a/b.txt", "", "same", "same", "x~"]
    folder = written([Document(id=each, text="Fog.") for each in ids], tmp_path, "pdtb3")
    found = {each.id for each in read_corpus(f"pdtb3={folder}").documents}
    assert found == {"../../up", ".hidden", "a/b.txt", "document-4", "same", "same-6", "x~"}
    assert list(tmp_path.iterdir()) == [folder]
    assert "which were changed (2)" in caplog.text


def test_a_folder_is_never_replaced(tricky, tmp_path):
    with pytest.raises(TacitlyError, match="exists already"):
        write_documents(tricky, tmp_path / "source", format="pdtb3")


@pytest.mark.parametrize("format", NAMES)
def test_a_failure_leaves_nothing(tricky, tmp_path, format):
    def failing():
        yield from tricky
        raise TacitlyError("stop")

    with pytest.raises(TacitlyError, match="stop"):
        written(failing(), tmp_path / "out", format)
    assert not list((tmp_path / "out").iterdir())


def test_conll_reads_back_but_for_second_senses(tricky, tmp_path, caplog):
    [document] = read_corpus(written(tricky, tmp_path, "conll16")).documents
    assert summary(document) == [(*row[:3], row[3][:1]) for row in summary(tricky[0])]
    assert "senses after the first (2)" in caplog.text


@pytest.mark.parametrize("parses", [True, False])
def test_conll_output_counts_the_gold_tokens(tmp_path, parses):
    folder = conll16_folder(tmp_path / "gold", [story("wsj_0201")], parses=parses)
    through_jsonl = read_corpus(written(read_corpus(folder).documents, tmp_path, "jsonl"))
    output = written(through_jsonl.documents, tmp_path, "conll16").read_text().splitlines()
    for ours, gold in zip(
        output, (folder / "relations.json").read_text().splitlines(), strict=True
    ):
        ours, gold = json.loads(ours), json.loads(gold)
        assert (ours["Type"], ours["Sense"]) == (gold["Type"], gold["Sense"])
        for part in ("Arg1", "Arg2", "Connective"):
            assert ours[part]["TokenList"] == [token[2] for token in gold[part]["TokenList"]]


def test_disrpt_reads_back_in_text_order(tricky, tmp_path, caplog):
    path = written(tricky, tmp_path, "disrpt")
    [document] = read_corpus(path).documents
    assert [row[1:3] for row in summary(document)] == [
        ("the tide turned", "the café shut"),
        ("The pier creaked", "it was old"),
        ("Gulls circled. Rain began", "Everyone left"),
        ("Everyone left", "That is why the lights went out"),
    ]
    assert [each.senses for each in document.relations] == [row[3] for row in summary(tricky[0])]
    assert "START" not in path.read_text()
    assert path.read_text().splitlines()[2].split("\t")[3::11] == ["The pier <*> creaked", "causal"]
    assert "connectives (4); Arg2 coming before Arg1 (1)" in caplog.text


@pytest.mark.parametrize("format", NAMES)
def test_what_we_write_serves_as_predictions(tmp_path, format):
    gold = read_corpus(gdtb_folder(tmp_path / "gum")).documents
    assert labelled(read_predictions(written(gold, tmp_path, format), gold)) == labelled(gold)


def test_disrpt_predictions_regain_argument_order(tricky, tmp_path):
    predicted = read_predictions(written(tricky, tmp_path, "disrpt"), tricky)
    assert labelled(predicted) == labelled(tricky)


def test_pipe_rows_on_standard_output_name_their_documents(tmp_path, capsys):
    gold = read_corpus(pdtb3_folder(tmp_path / "gold")).documents
    write_documents(gold, format="pdtb3")
    path = write(tmp_path / "rows.txt", capsys.readouterr().out)
    assert labelled(read_predictions(path, gold)) == labelled(gold)


@pytest.mark.parametrize("format", NAMES)
def test_predictions_without_senses_are_kept(tmp_path, format):
    relations = [Relation(arg1=[(0, 9)], arg2=[(10, 19)])]
    gold = [Document(id="a", text="Fog came. Bus left.", relations=relations)]
    assert summary(read_predictions(written(gold, tmp_path, format), gold)[0]) == summary(gold[0])


def test_a_systems_conll_output_has_only_token_numbers(tmp_path):
    gold = read_corpus(conll16_folder(tmp_path / "gold", [story("wsj_0201")])).documents

    def output(tokens, name="wsj_0201"):
        record = {"DocID": name, "Type": "Implicit", "Sense": ["Expansion.Conjunction"]}
        parts = {"Arg1": [0, 1, 3], "Arg2": tokens, "Connective": []}
        record |= {part: {"TokenList": numbers} for part, numbers in parts.items()}
        return write(tmp_path / "output.json", json.dumps(record))

    assert summary(read_predictions(output([8, 9]), gold)[0]) == [
        ("Implicit", "The ferry late", "Fog covered", ["Expansion.Conjunction"])
    ]
    assert read_predictions(output([8], "other"), gold) == [Document(id="other", text="")]
    with pytest.raises(TacitlyError, match=r"output\.json:1: bad offsets"):
        read_predictions(output([800]), gold)


@pytest.mark.parametrize("label", ["causal", "contingency.cause"])
def test_a_systems_rels_is_not_credited_with_the_gold_column(tmp_path, label):
    source = story("GUM_news_a", version=3, header="")
    gold = read_corpus(gdtb_folder(tmp_path / "gum", {"test": [source]})).documents
    [document] = read_predictions(write(tmp_path / "a.rels", rels(source, label=label)), gold)
    assert [each.senses for each in document.relations] == [["Contingency.Cause"]] * 5
    assert document.text_of(document.relations[-1].arg2) == "the wind rose"


def test_rels_over_other_tokens_is_refused(tmp_path):
    gold = [Document(id="a", text="Quite another text, " * 20)]
    with pytest.raises(TacitlyError, match=r"a\.rels:2: bad offsets: the gold document has other"):
        read_predictions(write(tmp_path / "a.rels", rels(story("a", header=""))), gold)


@pytest.mark.parametrize("format", ["conll16", "disrpt", "pdtb3"])
@given(data=st.data())
def test_offsets_survive_any_text(tmp_path_factory, format, data):
    text = "Fog " + data.draw(st.text('ab é😀\t\r\n|"<*>.\u2028', max_size=30)) + " bay"
    tokens = tokenize(text)
    cut = data.draw(st.integers(1, len(tokens) - 1))
    arguments = [(0, tokens[cut - 1][1])], [(tokens[cut][0], len(text))]
    relation = Relation(arg1=arguments[0], arg2=arguments[1], senses=["Temporal"])
    gold = [Document(id="a", text=text, relations=[relation])]
    path = written(gold, tmp_path_factory.mktemp("out"), format)
    assert labelled(read_predictions(path, gold)) == labelled(gold)
    [[_, *found, _]] = summary(read_corpus(path).documents[0])
    assert [each.split() for each in found] == [gold[0].text_of(s).split() for s in arguments]
