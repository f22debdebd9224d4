import runpy
from pathlib import Path

from tacitly import Document

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "gather_sketches.py"))


def test_a_signal_is_cut_out_of_its_sentence():
    passage = "It rained.\nResult | We, [for that reason], left.\nEntRel | We are four."
    document = SCRIPT["document"]("stories", 1, passage)
    assert document.text == "It rained. We, for that reason, left. We are four."
    signalled, plain = document.relations
    assert (signalled.type, signalled.sense) == ("AltLex", "Contingency.Cause.Result")
    assert document.text_of(signalled.connective.spans) == "for that reason"
    assert [document.text[slice(*piece)] for piece in signalled.arg2] == ["We", "left."]
    assert (plain.type, [*plain.arg1, *plain.arg2]) == ("EntRel", document.sentences[1:])


def test_every_sketch_has_a_relation_between_each_two_sentences():
    documents = [Document.model_validate_json(each.to_json()) for each in SCRIPT["documents"]()]
    assert {each.split for each in documents} == {"train", "dev"}
    for document in documents:
        assert [r.arg1[0] for r in document.relations] == document.sentences[:-1]
        assert not set(document.text) & set("|[]{}\n")
