import pytest
from evaluation.made_up import corpus, document, documents
from pydantic import ValidationError

from tacitly.errors import TacitlyError
from tacitly.evaluation import Protocol
from tacitly.senses import PDTB2, PDTB3, truncate

WSJ = corpus(*(document("Reason", id=f"wsj_{section:02}07") for section in range(25)))
PARTS = ("train", "dev", "test")


def sections(split, part):
    return [int(each.id[4:6]) for each in Protocol(split=split).select(WSJ, part)]


def senses(relations, **protocol):
    selected = Protocol(**protocol).select(corpus(document(*relations)), "all")
    return [relation.senses for each in selected for relation in each.relations]


@pytest.mark.parametrize(
    ("split", "train", "dev", "test"),
    [
        ("ji", range(2, 21), [0, 1], [21, 22]),
        ("own", range(2, 21), [0, 1], [21, 22]),
        ("lin", range(2, 22), [22], [23]),
        ("pk", range(2, 23), [0, 1], [23, 24]),
        ("fu", range(2, 21), [0, 1, 23, 24], [21, 22]),
        ("fold-0", range(2, 23), [0, 1], [23, 24]),
        ("fold-1", range(4, 25), [2, 3], [0, 1]),
        ("fold-11", [*range(20), 24], [22, 23], [20, 21]),
    ],
)
def test_wsj_splits(split, train, dev, test):
    assert [sections(split, part) for part in PARTS] == [list(train), dev, test]


def test_a_wsj_split_refuses_other_documents():
    with pytest.raises(TacitlyError, match=r"'a' is not named like 'wsj_2100'.*'own'"):
        Protocol(split="ji").select(corpus(document("Reason")), "test")


def test_a_relation_overrules_its_documents_split():
    held = {"senses": ["Result"], "split": "Validation"}
    mixed = corpus(document("Reason", held, split="train", annotated=["neighbours"]))
    [train], [dev] = (Protocol().select(mixed, part) for part in ("train", "dev"))
    assert [each.sense for each in train.relations] == ["Contingency.Cause.Reason"]
    assert [each.sense for each in dev.relations] == ["Contingency.Cause.Result"]
    assert train.annotated is None  # The hidden pair must not pass for unrelated.
    assert len(mixed.documents[0].relations) == 2


def test_without_a_split_all_is_scored_and_a_tenth_is_held_out():
    made = documents([["Reason"]] * 30)
    train, dev, test = (
        {each.id for each in Protocol().select(corpus(*made), part)} for part in PARTS
    )
    assert (len(train), len(dev), len(test)) == (27, 3, 30)
    assert train | dev == test
    assert {each.id for each in Protocol().select(corpus(*made[::-1]), "dev")} == dev
    assert "tenth" in Protocol().notes(corpus(*made))[0]


def test_a_single_document_holds_out_its_last_relations():
    [dev] = Protocol().select(corpus(document(*["Reason"] * 18, "Result", "Result")), "dev")
    assert [each.sense for each in dev.relations] == ["Contingency.Cause.Result"] * 2


def test_dev_comes_out_of_train_when_only_test_is_named():
    made = corpus(
        *documents([["Reason"]] * 10, split="train"),
        document("Reason", id="t", split="test"),
        document("Reason", id="stray"),
    )
    assert [len(Protocol().select(made, part)) for part in PARTS] == [9, 1, 1]
    assert Protocol().notes(made)[0].endswith("no part: 1.")


def test_senses_are_cut_merged_and_then_dropped():
    relations = ["Reason|Result", "Hypothetical|List", "Hypothetical", "Expansion", {}]
    assert senses(relations, labels="11-way") == [["Contingency.Cause"], ["Expansion.List"]]
    assert senses(relations[:2], labels="4-way") == [["Contingency"], ["Contingency", "Expansion"]]
    assert senses(["List|Reason"], gold="first") == [["Expansion.List"]]


def test_second_connectives_and_votes_follow_their_senses():
    relation = {
        "senses": ["Reason", "Precedence"],
        "connective": {"text": "because"},
        "sense_connectives": {"Precedence": "then"},
        "distribution": {"Contingency.Cause.Reason": 0.5, "Contingency.Cause.Result": 0.25},
    }
    [selected] = Protocol(labels="4-way").select(corpus(document(relation)), "all")
    [mapped] = selected.relations
    assert [mapped.connective_for(sense) for sense in mapped.senses] == ["because", "then"]
    assert mapped.distribution == {"Contingency": 0.75}


@pytest.mark.parametrize(
    ("labels", "expected"),
    [("one-vs-rest", ("EntRel", [])), ("one-vs-rest+entrel", ("Implicit", ["Expansion"]))],
)
def test_entrel(labels, expected):
    [selected] = Protocol(labels=labels).select(corpus(document({"type": "EntRel"})), "all")
    assert [(each.type, each.senses) for each in selected.relations] == [expected]


@pytest.mark.parametrize(
    ("labels", "sense", "expected"),
    [
        ("11-way", "Arg2-as-detail", "Expansion.Restatement"),
        ("11-way", "Arg2-as-subst", "Expansion.Alternative"),
        ("11-way", "Reason+Belief", "Contingency.Pragmatic cause"),
        ("11-way", "Arg2-as-goal", "Contingency.Cause"),
        ("14-way", "Restatement.Equivalence", "Expansion.Equivalence"),
        ("14-way", "Specification", "Expansion.Level-of-detail"),
        ("14-way", "Synchrony", "Temporal.Synchronous"),
        ("conll15", "Justification", "Contingency.Cause.Reason"),
        ("conll15", "Juxtaposition", "Comparison.Contrast"),
        ("conll15", "Conjunctive", "Expansion.Alternative"),
        ("conll15", "Arg1-as-subst", "Expansion.Alternative.Chosen alternative"),
    ],
)
def test_mapping_between_hierarchies(labels, sense, expected):
    assert senses([sense], labels=labels) == [[expected]]


@pytest.mark.parametrize(
    ("labels", "size"), [("4-way", 4), ("11-way", 11), ("14-way", 14), ("conll15", 14)]
)
def test_label_sets_have_their_size_and_never_change_a_class(labels, size):
    mapped = {sense: senses([sense], labels=labels) for sense in (*PDTB2, *PDTB3)}
    kept = {sense: found[0][0] for sense, found in mapped.items() if found}
    assert len(set(kept.values())) == size
    assert all(truncate(sense, 1) == truncate(label, 1) for sense, label in kept.items())


def test_unknown_fields_are_refused():
    with pytest.raises(ValidationError, match="lables"):
        Protocol(lables="4-way")
