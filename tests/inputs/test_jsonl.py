import io

import pytest

from tacitly.corpora.pairs import pair_document
from tacitly.corpora.userfiles import jsonl
from tacitly.corpora.userfiles.arguments import read_arguments
from tacitly.errors import TacitlyError

TEXT = "Fog came. We left. ___"
FIRST, SECOND, WITHHELD = [[0, 9]], [[10, 18]], [[19, 22]]
LABELLED = {"arg1": FIRST, "arg2": SECOND, "senses": ["result"]}


def test_documents_read_back_the_same(save):
    record = {"text": TEXT, "annotated": ["neighbours"], "relations": [LABELLED], "by": {"é": 1}}
    corpus = jsonl.read(save("gold/a.jsonl", [record, {"id": 7, "text": "Alone\u2028\x85."}]))
    assert [document.id for document in corpus.documents] == ["a.jsonl:1", 7]
    assert (corpus.rows_read, corpus.skipped, corpus.notes) == (1, [], [])
    jsonl.write(corpus.documents, stream := io.StringIO())
    assert len(stream.getvalue().splitlines()) == 2
    assert jsonl.read(save("b.jsonl", stream.getvalue())).documents == corpus.documents


def test_every_relation_is_read_or_skipped_for_a_reason(save):
    relations = [
        LABELLED,
        {"arg1": FIRST, "arg2": SECOND, "type": "EntRel"},
        {"arg1": FIRST, "arg2": SECOND},
        LABELLED | {"arg2": FIRST},
        LABELLED | {"arg2": WITHHELD},
    ]
    document = {"text": TEXT, "annotated": ["neighbours"], "relations": relations}
    corpus = jsonl.read(save("a.jsonl", [document, {"arg1": "A.", "arg2": None}]))
    assert corpus.rows_read == len(corpus.documents[0].relations) == 4
    assert [(skipped.place, skipped.reason) for skipped in corpus.skipped] == [
        ("a.jsonl:1", "text withheld"),
        ("a.jsonl:2", "arg2 is empty"),
    ]
    assert corpus.documents[0].annotated is None


def test_a_guessed_encoding_is_one_note(save):
    corpus = jsonl.read(save("a.jsonl", b'{"text": "Caf\xe9"}\n' * 2))
    assert [document.text for document in corpus.documents] == ["Café", "Café"]
    assert ["Windows-1252" in note for note in corpus.notes] == [True]


def test_classify_takes_documents_and_pairs_in_order(save):
    records = [
        {"arg1": "A.", "arg2": "B.", "context": ["One. Two."], "id": 0, "stars": 4},
        {"text": TEXT, "relations": [{"arg1": FIRST, "arg2": SECOND}]},
        {"Arg1": "A.", "Arg2": "B.", "context": "It is. So be it.", "sense": ["reason", "list"]},
    ]
    first, second, third = read_arguments(save("a.txt", records))
    assert (first.id, first.sentences, first.model_extra) == (
        0,
        [(0, 9), (10, 12), (13, 15)],
        {"stars": 4},
    )
    assert (second.id, second.text, second.relations[0].senses) == ("a.txt:2", TEXT, [])
    assert len(third.sentences) == 4
    assert third.relations[0].senses == ["Contingency.Cause.Reason", "Expansion.List"]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"arg1": "A."}, "arg2 is empty"),
        ({"arg1": [[0, 2]], "arg2": "B."}, r"arg1 is \[\[0, 2\]\]. Give its text as a string"),
        ({"arg1": "A.", "arg2": "B.", "context": 3}, "context is 3"),
        ({"text": TEXT, "relations": [LABELLED | {"senses": ["reslut"]}]}, ".*mean 'Result'"),
    ],
)
def test_a_bad_record_is_named(save, record, message):
    with pytest.raises(TacitlyError, match=rf"^a\.jsonl:1: {message}"):
        list(read_arguments(save("a.jsonl", [record])))


def test_a_pair_is_one_paragraph_with_a_unit_for_each_argument():
    document = pair_document(" It rained. It blew. ", "We left.", ["Late.", " "])
    assert document.text == "Late. It rained. It blew. We left."
    assert (document.paragraphs, document.sentences) == ([(0, 34)], [(0, 5), (6, 25), (26, 34)])
    assert (document.relations[0].arg1, document.relations[0].arg2) == ([(6, 25)], [(26, 34)])
    with pytest.raises(TacitlyError, match="arg1 is empty"):
        pair_document(" ", "We left.")
