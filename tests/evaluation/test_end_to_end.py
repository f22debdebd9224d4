import pytest
from evaluation.made_up import corpus

from tacitly.document import Document
from tacitly.evaluation import Protocol, evaluate

TEXT = "We left shortly after fog came. Gulls cried. Nobody spoke. Night fell."
COMPLETE = ["connectives", "neighbours"]


def at(*pieces):
    return [(TEXT.index(words), TEXT.index(words) + len(words)) for words in pieces]


def relation(arg1, arg2, senses="", type="Implicit", **fields):
    return {"type": type, "arg1": at(arg1), "arg2": at(arg2), "senses": senses.split(), **fields}


def explicit(words, senses="Succession"):
    connective = {"text": "after", "spans": at(words)}
    return relation("We left", "fog came", senses, "Explicit", connective=connective)


GULLS = relation("Gulls cried", "Nobody spoke", "Reason Conjunction")
NIGHT = relation("Nobody spoke", "Night fell", type="EntRel")


def report(gold, predicted, /, annotated=COMPLETE, **protocol):
    return evaluate(
        corpus(Document(text=TEXT, relations=gold, annotated=annotated)),
        predictions=[Document(text=TEXT, relations=predicted)],
        protocol=Protocol(**{"labels": "conll15", **protocol}),
        end_to_end=True,
    )


def counts(report, component="overall", subset="all", edge_punctuation=True):
    [found] = (
        scores.components[component]
        for scores in report.end_to_end
        if (scores.subset, scores.edge_punctuation) == (subset, edge_punctuation)
    )
    return found.correct, found.predicted, found.gold


def test_a_case_worked_by_hand():
    predicted = [
        explicit("after"),
        relation("Gulls cried", "Nobody spoke", "Conjunction", "AltLex"),  # Type is ignored.
        relation("Nobody spoke", "Night", type="EntRel"),
        relation("fog came", "Gulls cried", "Reason"),
    ]
    found = report([explicit("shortly after"), GULLS, NIGHT], predicted)
    assert {name: counts(found, name) for name in found.end_to_end[0].components} == {
        "connective": (1, 1, 1),
        "arg1": (3, 4, 3),
        "arg2": (2, 4, 3),
        "arguments": (2, 4, 3),
        "overall": (2, 4, 3),
        "strict": (2, 4, 3),
    }
    assert found.end_to_end[0].components["overall"].f1.value == pytest.approx(4 / 7)
    assert counts(found, subset="explicit") == (1, 1, 1)
    assert counts(found, subset="non-explicit") == (1, 3, 2)


@pytest.mark.parametrize(
    ("words", "hits"), [("shortly after", 1), ("after", 1), ("shortly", 0), ("after fog", 0)]
)
def test_a_connective_lies_within_the_gold_one_and_covers_its_head(words, hits):
    found = report([explicit("shortly after")], [explicit(words)])
    assert counts(found, "connective") == (hits, 1, 1)


def test_spaces_never_matter_and_edge_punctuation_only_to_conll():
    spaced = {**GULLS, "arg1": at(" Gulls", "cried")}
    assert counts(report([GULLS], [spaced])) == (1, 1, 1)
    found = report([GULLS], [relation("Gulls cried.", "Nobody spoke.", "Reason")])
    assert (counts(found), counts(found, edge_punctuation=False)) == ((0, 1, 1), (1, 1, 1))


def test_only_the_last_of_duplicates_is_scored():
    wrong = {**GULLS, "senses": ["Contrast"]}
    assert counts(report([GULLS], [GULLS, wrong])) == (0, 1, 1)
    found = report([GULLS], [wrong, GULLS])
    assert (counts(found), counts(found, "strict")) == ((1, 1, 1), (1, 2, 1))


def test_an_unlinked_sense_that_is_never_first_in_the_gold_counts_as_correct():
    found = report([GULLS], [relation("fog came", "Gulls cried", "Conjunction")])
    assert (counts(found), counts(found, "strict")) == ((1, 0, 1), (0, 1, 1))
    assert any("without quirks" in warning for warning in found.warnings)


def test_an_empty_denominator_gives_one():
    overall = report([GULLS], []).end_to_end[0].components["overall"]
    assert (overall.precision.value, overall.recall.value, overall.f1.value) == (1, 0, 0)


def test_gold_outside_the_labels_is_skipped_with_its_prediction():
    vague = {**GULLS, "senses": ["Expansion", "Reason"]}
    found = report([vague, NIGHT], [GULLS, NIGHT])
    assert counts(found) == counts(found, "strict") == (1, 1, 1)
    assert (counts(found, "arguments"), found.left_out) == ((2, 2, 2), {"Implicit": 1})


def test_first_gold_and_the_full_label_set():
    assert counts(report([GULLS], [{**GULLS, "senses": ["Conjunction"]}], gold="first"))[0] == 0
    assert counts(report([{**GULLS, "senses": ["Cause"]}], [GULLS], labels="full"))[0] == 1


def test_gold_with_shared_arguments_scores_perfectly_against_itself():
    gold = [
        explicit("after"),
        relation("We left", "fog came", "Reason"),
        {**NIGHT, "type": "NoRel"},
    ]
    assert counts(report(gold, gold)) == counts(report(gold, gold), "strict") == (2, 2, 2)


@pytest.mark.parametrize(
    ("annotated", "predictions"),
    [(None, 1), (["connectives"], 2), (["neighbours"], 3), (COMPLETE, 4)],
)
def test_only_complete_layers_have_false_positives(annotated, predictions):
    extra = [explicit("after"), NIGHT, relation("fog came", "Gulls cried", "Reason")]
    found = report([GULLS], [GULLS, *extra], annotated)
    assert counts(found, "strict") == (1, predictions, 1)
    assert any("annotated" in warning for warning in found.warnings) == (predictions < 4)


def test_an_annotated_document_without_relations_has_false_positives():
    gold = [
        Document(id=id, text=TEXT, relations=relations, annotated=COMPLETE, split="test")
        for id, relations in (("a", [GULLS]), ("b", []))
    ]
    said = [Document(id=id, text=TEXT, relations=[GULLS]) for id in "ab"]
    assert counts(evaluate(corpus(*gold), predictions=said, end_to_end=True)) == (1, 2, 1)
