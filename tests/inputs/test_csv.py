import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tacitly.corpora.pairs import pair_document
from tacitly.corpora.userfiles import table
from tacitly.corpora.userfiles.arguments import read_arguments
from tacitly.document import Document

TEXT = "The ferry, Jo said, left late because fog came.\r\nWe waited. It was Monday."
PROBABILITIES = {"Comparison": 0.05, "Contingency": 0.8, "Expansion": 0.1, "Temporal": 0.05}
RELATIONS = [
    {
        "type": "Explicit",
        "arg1": [[0, 9], [20, 29]],
        "arg2": [[38, 46]],
        "connective": {"text": "because", "spans": [[30, 37]]},
        "senses": ["reason", "succession"],
        "sense_connectives": {"succession": "after"},
        "split": "dev",
    },
    {
        "arg1": [[0, 47]],
        "arg2": [[49, 59]],
        "connective": {"text": "so"},
        "senses": ["result"],
        "confidence": 0.625,
        "probabilities": PROBABILITIES,
        "binary": {"Contingency": 0.9},
        "gold_senses": ["Temporal", "Expansion.Conjunction"],
        "split": "test",
    },
    {"type": "EntRel", "arg1": [[60, 74]], "arg2": [[49, 59]], "split": "test"},
]
FERRY = Document.from_dict(
    {"id": "ferry", "text": TEXT, "relations": RELATIONS, "genre": "diary", "by": "Jo"}
)


def written(documents):
    table.write(documents, stream := io.StringIO())
    return stream.getvalue()


def cells(documents):
    return list(csv.DictReader(io.StringIO(written(documents), newline="")))


def labelled(*pair, **fields):
    document = pair_document(*pair).model_copy(update=fields)
    document.relations[0].senses = ["Temporal"]
    return document


def test_a_row_for_each_relation():
    first, second, third = cells([Document(text="No relations."), FERRY])
    assert first["arg1"] == "The ferry left late"
    assert (first["arg1_spans"], first["connective_spans"]) == ("0..9;20..29", "30..37")
    assert first["sense"] == "Contingency.Cause.Reason;Temporal.Asynchronous.Succession"
    assert (second["confidence"], second["p_contingency"]) == ("0.625", "0.8")
    assert second["gold_senses"] == "Temporal;Expansion.Conjunction"
    assert (third["id"], third["type"], third["sense"], third["by"]) == (
        "ferry",
        "EntRel",
        "",
        "Jo",
    )


def test_a_document_reads_back_with_its_offsets(save):
    corpus = table.read(save("a.csv", written([FERRY])))
    assert corpus.documents == [FERRY.model_copy(update={"text": TEXT.replace("\r\n", "  ")})]
    assert "rebuilt from the arguments" in corpus.notes[0]
    assert list(read_arguments("a.csv")) == corpus.documents


def test_a_corpus_s_tokens_are_not_repeated_on_every_row():
    assert written([FERRY.model_copy(update={"token_offsets": [[0, 3]]})]) == written([FERRY])


def test_sorted_rows_find_their_document_again(save):
    header, *rows = csv.reader(io.StringIO(written([FERRY, FERRY.model_copy(update={"id": ""})])))
    csv.writer(stream := io.StringIO()).writerows([header, *sorted(rows, key=lambda row: row[1])])
    documents = table.read(save("a.csv", stream.getvalue())).documents
    assert [(found.id, len(found.relations)) for found in documents] == [
        ("ferry", 3),
        ("document-2", 3),
    ]


def test_a_spreadsheet_s_decimals_and_totals_do_no_harm(save):
    resaved = written([FERRY]).replace(",1\r\n", ",1.0\r\n").replace("0.625", '"0,625"')
    totals = "Total" + "," * len(cells([FERRY])[0].keys() - {"id"}) + "3"
    corpus = table.read(save("a.csv", resaved + totals))
    assert corpus.documents[0].relations == FERRY.relations
    assert [skipped.reason for skipped in corpus.skipped] == ["arg1 is empty"]


def test_edited_arguments_get_new_offsets_and_a_note(save):
    corpus = table.read(save("a.csv", written([FERRY]).replace("We waited.", "We sat.")))
    assert [document.text_of(document.relations[0].arg2) for document in corpus.documents] == [
        "fog came",
        "We sat.",
        "We sat.",
    ]
    assert "a.csv:2: the offsets of 'ferry' do not fit its arguments" in corpus.notes[0]


def test_fields_that_turn_up_late_or_clash_are_kept(save):
    documents = [
        labelled("A.", "B.", id="a", type="review", stars=-2),
        labelled("A.", "B.", id="b", tags=["x"], warnings=["Cut."]),
    ]
    first, second = table.read(save("a.csv", written(documents))).documents
    assert first.model_extra == {"input_type": "review", "stars": "-2"}
    assert (second.model_extra["tags"], second.warnings) == (["x"], ["Cut."])


@pytest.mark.parametrize("cell", ["=1+1", "+44 20", "- a point", "@home", "\t=1", " =1", "'=1"])
def test_a_cell_like_a_formula_stays_text(save, cell):
    document = labelled(cell, "B.", id=cell.strip(), **{"=name": cell})
    [row] = cells([document])
    assert (row["'=name"], row["arg1"]) == (f"'{cell}", f"'{cell.strip()}")
    assert table.read(save("a.csv", written([document]))).documents == [document]


def test_rows_are_written_as_documents_come():
    stream = io.StringIO()

    def documents():
        yield FERRY
        assert "EntRel" in stream.getvalue()

    table.write(documents(), stream)
    assert written([]).startswith("id,type,sense,confidence,connective,arg1,arg2,context,")


AWKWARD = st.text("ab é🙂\"',;\t\r\n=-\\|\u2028", max_size=12)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(AWKWARD, AWKWARD, AWKWARD, AWKWARD), min_size=1, max_size=4))
def test_any_pairs_read_back_the_same(save, rows):
    documents = [
        labelled(f"{arg1}1", f"2{arg2}", f"{context}0", id=str(number), note=note)
        for number, (arg1, arg2, context, note) in enumerate(rows)
    ]
    found = table.read(save("a.csv", written(documents))).documents
    assert [(each.text, each.relations, each.note) for each in found] == [
        (each.text, each.relations, each.note) for each in documents
    ]
