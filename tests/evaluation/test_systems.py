"""What a model is shown, and how predictions find their gold relations."""

import pytest
from evaluation.made_up import Guesser, corpus, document

from tacitly.corpora import Corpus
from tacitly.document import Document, Relation
from tacitly.errors import TacitlyError
from tacitly.evaluation import Protocol, evaluate

WSJ = corpus(*(document("Reason", "List", id=f"wsj_{section}01") for section in (21, 22, 23)))
SPLIT = corpus(document("Reason", split="test"), document("Contrast", id="b", split="dev"))


def test_a_model_sees_nothing_gold():
    implicit = {
        "senses": ["Reason", "Precedence"],
        "connective": {"text": "because"},
        "sense_connectives": {"Precedence": "then"},
        "distribution": {"Reason": 1},
        "dir": "1>2",
    }
    gold = document(implicit, {"type": "EntRel"}, answer="Reason")
    model = Guesser(labels="one-vs-rest+entrel")
    report = evaluate(corpus(gold), model=model)
    bare = [Relation(arg1=each.arg1, arg2=each.arg2) for each in gold.relations]
    assert model.shown == [
        Document(id="a", text=gold.text, sentences=gold.sentences, relations=bare)
    ]
    assert (report.system, report.scores().accuracy.value) == ("guesser", 0.5)


def test_end_to_end_a_model_gets_only_the_text():
    gold = document("Reason", "Contrast", annotated=["neighbours"])
    report = evaluate(corpus(gold), model=(model := Guesser()), end_to_end=True)
    assert model.shown == [Document(id="a", text=gold.text, markup="none")]
    assert report.end_to_end[0].components["overall"].f1.value == 0.5
    with pytest.raises(TacitlyError, match="cannot be cut down"):
        evaluate(corpus(gold), model=model, protocol=Protocol(context="none"), end_to_end=True)


def test_a_gold_document_without_predictions_is_reported():
    report = evaluate(WSJ, predictions=WSJ.documents[:1], end_to_end=True)
    assert report.end_to_end[0].components["overall"].recall.value == 0.5
    assert "predictions: gold documents that it lacks: 1." in report.warnings


def test_the_models_protocol_fills_what_the_user_leaves_unset():
    def settings(gold, **protocol):
        model = Guesser(split="lin", labels="11-way")
        report = evaluate(gold, model=model, protocol=Protocol(**protocol))
        return report.settings["split"], report.settings["labels"], report.documents

    assert settings(WSJ) == ("lin", "11-way", 1)
    assert settings(WSJ, labels="full") == ("lin", "full", 1)
    assert settings(WSJ, split="own") == ("ji", "11-way", 2)
    assert settings(SPLIT) == ("own", "11-way", 1)


@pytest.mark.parametrize(
    ("reads", "asked", "seen"),
    [("preceding", "all", "preceding"), ("preceding", "none", "none"), ("none", "all", "none")],
)
def test_the_signature_has_the_context_that_was_seen(reads, asked, seen):
    model = Guesser(context=reads)
    report = evaluate(WSJ, model=model, protocol=Protocol(context=asked))
    assert report.settings["context"] == model.shown_context == seen


def test_bare_pairs_have_no_context_to_see():
    assert evaluate(SPLIT, model=Guesser()).settings["context"] == "none"


def test_predictions_have_the_context_that_the_user_declares():
    def context(**protocol):
        report = evaluate(WSJ, predictions=WSJ.documents, protocol=Protocol(**protocol))
        return report.settings["context"]

    assert (context(labels="4-way"), context(context="preceding")) == ("unstated", "preceding")


def test_the_conll_corpus_brings_its_own_labels():
    report = evaluate(Corpus("conll16", WSJ.documents), predictions=WSJ.documents)
    assert report.settings["labels"] == "conll15"


def test_the_only_part_is_the_default_and_a_missing_one_is_an_error():
    dev = corpus(document("Reason", split="dev"))
    assert evaluate(dev, model=Guesser()).settings["part"] == "dev"
    with pytest.raises(TacitlyError, match=r"no part 'test'.*dev, all"):
        evaluate(dev, model=Guesser(), part="test")


def test_stray_predictions_are_reported():
    extra = document("Reason")
    extra.relations.append(Relation(arg1=[(0, 4)], arg2=[(5, 6)], senses=["Result", "Reason"]))
    report = evaluate(SPLIT, predictions=[extra, SPLIT.documents[1], document("Reason", id="z")])
    assert report.scores().accuracy.value == 1
    for cause in ("other parts", "the corpus lacks", "several senses", "answer no gold relation"):
        assert any(cause in each and each.endswith(": 1.") for each in report.warnings)


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([Document(id="a", text="Boat 0 or so.")], "'a' has another text.*at character 8"),
        (SPLIT.documents[1:], r"no document belongs to the part 'test'.*1 belong to other"),
        ([], "it is empty"),
    ],
)
def test_predictions_for_something_else_are_refused(predictions, message):
    with pytest.raises(TacitlyError, match=message):
        evaluate(SPLIT, predictions=predictions)


def test_an_unlabelled_corpus_is_refused():
    with pytest.raises(TacitlyError, match="has a gold sense"):
        evaluate(corpus(document({})), model=Guesser())
    with pytest.raises(TacitlyError, match="no relations"):
        evaluate(corpus(document()), model=Guesser())


def test_documents_match_by_text_when_ids_differ_and_copies_match_in_turn():
    gold = [document(sense) for sense in ("Reason", "Contrast")]
    renamed = [each.model_copy(update={"id": "file.txt"}) for each in gold]
    assert evaluate(corpus(*gold), predictions=renamed).scores().accuracy.value == 1


def test_relations_that_share_arguments_match_by_type():
    gold = document("Precedence")
    twin = {"type": "Explicit", "senses": ["Expansion.Conjunction"]}
    gold.relations.append(gold.relations[0].model_copy(update=twin))
    said = gold.model_copy(update={"relations": gold.relations[::-1]})
    assert evaluate(corpus(gold), predictions=[said], by=["type"]).scores("all").accuracy.value == 1


def test_a_final_full_stop_does_not_hide_a_prediction():
    said = document({"arg1": [(0, 18)], "senses": ["Reason"]})
    assert said.text_of(said.relations[0].arg1).endswith("sailed")
    assert evaluate(SPLIT, predictions=[said]).scores().accuracy.value == 1
