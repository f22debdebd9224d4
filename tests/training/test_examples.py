from collections import Counter

import numpy as np

from tacitly import Connective, Document, Network, Passage, Relation
from tacitly.evaluation.labels import LABEL_SETS
from tacitly.passages.decoding import Decoder
from tacitly.training.examples import Example, collect_labels, draw_epoch, make_examples
from tacitly.training.recipe import Schedule, TaskWeights

TASKS = TaskWeights(explicit=0.5, connective=0.5)
TEXT = "One. Two. Three. Four. Five. The crew, however, stayed aboard."
SENTENCES = [(0, 4), (5, 9), (10, 16), (17, 22), (23, 28), (29, 62)]


class Idle(Network):
    forward = None


def examples_of(*relations, labels="full", positive=None):
    documents = [Document(text=TEXT, sentences=SENTENCES, relations=list(relations))]
    labels = collect_labels(
        documents, TASKS, LABEL_SETS["one-vs-rest" if positive else labels], sees_signals=False
    )
    made = make_examples(documents, labels, TASKS, Idle(None, {}), context="all", positive=positive)
    return labels, made


def implicit(*senses, **fields):
    return Relation(arg1=[(23, 28)], arg2=[(29, 62)], senses=senses, **fields)


def test_no_node_holds_an_explicit_connective():
    connective = Connective(text="however", spans=[(39, 46)])
    within = Relation(type="Explicit", arg1=[(48, 62)], arg2=[(29, 47)], connective=connective)
    passage = Passage.of(Document(text=TEXT, sentences=SENTENCES), within, context=4)
    nodes = ["Two.", "Three.", "Four.", "Five.", "stayed aboard.", "The crew, ,"]
    assert [node.text for node in passage.nodes] == nodes


def test_an_explicit_connective_that_cannot_be_cut_out_is_not_trained_on():
    unplaced = implicit("Contrast", type="Explicit", connective=Connective(text="however"))
    assert len(examples_of(implicit("Reason"), unplaced)[1]) == 1


def test_each_sense_trains_once_with_its_own_connective():
    fields = {"connective": Connective(text="So"), "sense_connectives": {"Precedence": "then"}}
    labels, examples = examples_of(*[implicit("Result", "Precedence", **fields)] * 2)
    assert labels.connective == ("so", "then")
    assert [each.targets for each in examples[:2]] == [
        {"implicit": [0], "connective": [0]},
        {"implicit": [1], "connective": [1]},
    ]


def test_a_connective_that_usually_means_another_class_is_not_suggested():
    said = [("Conjunction", "and")] * 3 + [("Conjunction", "also"), ("Conjunction", "but")]
    said += [("Contrast", "but")] * 2
    labels, _ = examples_of(*(implicit(s, connective=Connective(text=text)) for s, text in said))
    assert labels.insertable == {
        "Comparison.Contrast": ("but",),
        "Expansion.Conjunction": ("and", "also"),
    }


def test_a_known_connective_is_steered_to_the_senses_that_it_had_in_gold_data():
    def explicit(text, *senses, **fields):
        return implicit(*senses, type="Explicit", connective=Connective(text=text), **fields)

    relations = [
        *[implicit("Conjunction"), explicit("Whereas", "Contrast"), explicit("as", "Reason")],
        explicit("whereas", "Contrast"),
        explicit("whereas", "Reason", probabilities={"Contingency": 1}),
    ]
    documents = [Document(text=TEXT, relations=relations)]
    labels = collect_labels(documents, TASKS, LABEL_SETS["full"], sees_signals=True)
    assert labels.signalled_by == {"whereas": ("Comparison.Contrast",)}
    logits = {"explicit": np.array([0.0, 2.0])}
    senses = [Decoder(labels).label(explicit(text), logits).sense for text in ("WHEREAS", "as")]
    assert senses == ["Comparison.Contrast", "Contingency.Cause.Reason"]


def test_a_coarse_sense_accepts_every_sense_below_it():
    labels, examples = examples_of(*map(implicit, ["Reason", "Result", "Contingency", "Contrast"]))
    assert len(labels.implicit) == 3
    assert [each.targets["implicit"] for each in examples] == [[1], [2], [1, 2], [0]]


def test_a_label_set_may_hold_a_sense_beside_one_below_it():
    relations = implicit("Alternative"), implicit("Chosen alternative")
    labels, examples = examples_of(*relations, labels="conll15")
    assert [each.targets["implicit"] for each in examples] == [[0], [1]]
    for relation, logits in zip(relations, np.eye(2), strict=True):
        assert Decoder(labels).label(relation, {"implicit": logits}).senses == relation.senses


def test_a_relation_with_two_classes_is_never_a_negative_for_either():
    both = implicit("Expansion", "Temporal")
    _, examples = examples_of(both, implicit("Expansion"), positive="Temporal")
    assert [each.targets["implicit"] for each in examples] == [[1], [0]]


def test_sampling_evens_out_classes_as_far_as_asked():
    examples = [Example(n, {}, ("implicit", "rare" if n < 10 else "common")) for n in range(100)]

    def counts(**settings):
        drawn = [each for batch in draw_epoch(examples, Schedule(**settings), 0) for each in batch]
        by_class = Counter(each.group[1] for each in drawn)
        return by_class["rare"], by_class["common"], len({each.passage for each in drawn})

    assert counts() == (10, 90, 100)
    assert counts(balance=0.5) == (25, 75, 85)
    assert counts(balance=1) == (50, 50, 60)
    assert counts(balance=1, downsample=True) == (10, 10, 20)
