import random

import pytest
from evaluation.made_up import corpus, document, documents, score
from pytest import approx
from scipy.spatial.distance import jensenshannon
from sklearn import metrics

from tacitly.document import Document
from tacitly.errors import TacitlyError
from tacitly.evaluation import Protocol, evaluate
from tacitly.evaluation.senses import quick_scores
from tacitly.senses import canonical, truncate

NAMES = "Reason Result Conjunction Arg2-as-detail Arg1-as-detail Contrast Precedence Synchronous"
SENSES = [canonical(name) for name in NAMES.split()]


@pytest.mark.parametrize("seed", range(3))
def test_scores_agree_with_scikit_learn(seed):
    pick = random.Random(seed)
    gold = [pick.choices(SENSES[:-1], k=6) for _ in range(12)]
    said = [[pick.choice([sense, pick.choice(SENSES[1:])]) for sense in row] for row in gold]
    report = evaluate(corpus(*documents(gold)), predictions=documents(said), resamples=20)
    for level in (1, 2, 3):
        true, predicted = (
            [truncate(s, level) for row in side for s in row] for side in (gold, said)
        )
        scores = report.scores("implicit", level)
        labels = sorted({*true, *predicted})
        assert scores.accuracy.value == approx(metrics.accuracy_score(true, predicted))
        assert scores.macro_f1.value == approx(metrics.f1_score(true, predicted, average="macro"))
        expected = metrics.precision_recall_fscore_support(true, predicted, zero_division=0)
        assert list(scores.labels) == labels
        for found, row in zip(scores.labels.values(), zip(*expected, strict=True), strict=True):
            assert (
                found.precision.value,
                found.recall.value,
                found.f1.value,
                found.gold,
            ) == approx(row)
        matrix = [
            [scores.confusion.get(one, {}).get(other, 0) for other in labels] for one in labels
        ]
        assert matrix == metrics.confusion_matrix(true, predicted).tolist()
    top, second = report.scores().macro_f1.value, report.scores(level=2).accuracy.value
    assert quick_scores(documents(gold), documents(said), Protocol()) == {
        "macro_f1": top,
        "accuracy_2": second,
        "between_macro_f1": top,
        "between_accuracy_2": second,
    }


def test_quick_scores_leave_out_what_is_undefined():
    protocol = Protocol(labels="4-way")
    gold = protocol.select(corpus(document("Reason")), "all")
    assert quick_scores(gold, gold, protocol) == {"macro_f1": 1, "between_macro_f1": 1}
    assert quick_scores([], [], protocol) == {}


def test_any_gold_sense_is_a_hit_and_a_miss_goes_to_the_first():
    gold, said = ["Reason|Precedence", "Reason|Precedence"], ["Precedence", "Contrast"]
    assert score(gold, said).scores().confusion == {
        "Temporal": {"Temporal": 1},
        "Contingency": {"Comparison": 1},
    }
    assert score(gold, said, gold="first").scores().accuracy.value == 0


def test_a_missing_prediction_is_wrong_and_reported():
    report = score(["Reason", "Reason", "Reason"], ["Reason", None, {"type": "EntRel"}])
    scores = report.scores()
    assert (scores.accuracy.value, scores.macro_f1.value, scores.missing) == (1 / 3, 0.5, 2)
    assert scores.confusion == {"Contingency": {"Contingency": 1, "(none)": 2}}
    assert report.warnings[-1].endswith("counted as wrong: 2.")


def test_coarse_gold_is_not_scored_deeper_but_a_coarse_prediction_is_wrong():
    report = score(
        ["Expansion", "Reason", "Conjunction"], ["Conjunction", "Contingency", "Conjunction"]
    )
    assert report.scores().accuracy.value == 1
    assert (report.scores(level=2).relations, report.scores(level=2).accuracy.value) == (2, 0.5)


def test_a_prediction_outside_the_label_set_still_has_its_class():
    report = score(["Reason", "Hypothetical"], ["Hypothetical", "Hypothetical"], labels="11-way")
    assert [scores.accuracy.value for scores in report.senses[:2]] == [1, 0]
    assert report.left_out == {"Implicit": 1}


def test_a_pdtb3_system_is_scored_on_pdtb2():
    gold = ["Specification", "Synchrony", "Contra-expectation"]
    report = score(gold, ["Arg2-as-detail", "Synchronous", "Arg1-as-denier"])
    assert [report.scores(level=level).accuracy.value for level in (2, 3)] == [1, 2 / 3]
    assert "Expansion.Restatement" in report.scores(level=2).labels


def test_one_versus_rest_scores_each_classifier_by_itself():
    both = {
        "senses": ["Expansion"],
        "binary": {"Expansion": 0.9, "Temporal": 0.5, "Comparison": 0.4},
    }
    scores = score(
        ["Temporal", "Expansion", "Temporal"], [both, both, "Temporal"], labels="one-vs-rest"
    ).scores()
    assert {label: each.f1.value for label, each in scores.labels.items()} == approx(
        {"Expansion": 2 / 3, "Temporal": 4 / 5}
    )
    assert scores.macro_f1.value == approx((2 / 3 + 4 / 5) / 2)


def test_a_predicted_entrel_is_an_expansion_where_the_gold_one_is():
    entrel = {"type": "EntRel"}
    scores = score([entrel, "Conjunction"], ["List", entrel], labels="one-vs-rest+entrel").scores()
    assert (scores.relations, scores.accuracy.value, scores.missing) == (2, 1, 0)


def test_between_sentences_means_sharing_none():
    text = "Fog came, boats stayed. We left."
    arguments = [([[0, 8]], [[10, 23]]), ([[10, 23]], [[24, 32]]), ([[0, 8]], [[10, 32]])]
    relations = [{"arg1": one, "arg2": two, "senses": ["Result"]} for one, two in arguments]
    gold = Document(text=text, relations=relations)
    report = evaluate(corpus(gold), predictions=[gold])
    assert [report.scores(subset).relations for subset in ("implicit", "between")] == [3, 1]


def test_breakdowns_by_type_and_genre():
    explicit = {"type": "Explicit", "senses": ["Contrast"]}
    gold = corpus(
        document("Reason", explicit, genre="news"), document("Reason", id="b", genre="vlog")
    )
    said = [document("Reason", explicit), document("Contrast", id="b")]
    report = evaluate(gold, predictions=said, by=["type", "genre"])
    assert {each.subset: each.accuracy.value for each in report.senses if each.level == 1} == {
        "implicit": 0.5,
        "between": 0.5,
        "all": 2 / 3,
        "type:Explicit": 1,
        "type:Implicit": 0.5,
        "genre:news": 1,
        "genre:vlog": 0,
    }
    assert any("too few in a genre" in warning for warning in report.warnings)
    with pytest.raises(TacitlyError, match="Did you mean 'genre'"):
        evaluate(gold, predictions=said, by=["genres"])


def test_calibration_error_by_hand():
    said = [
        {"senses": ["Temporal"], "probabilities": {"Temporal": p}} for p in (1, 0.9, 0.55, 0.55)
    ]
    scores = score(["Temporal", "Expansion", "Temporal", "Temporal"], said).scores()
    # Two bins of two: accuracy 0.5 at confidence 0.95, and 1 at 0.55.
    assert scores.calibration_error.value == approx(0.5 * 0.45 + 0.5 * 0.45)
    assert score(["Temporal"], ["Temporal"]).scores().calibration_error is None


def test_confidence_is_about_the_whole_sense_only():
    report = score(["Reason"], [{"senses": ["Reason"], "confidence": 0.7}])
    assert report.scores(level=1).calibration_error is None
    assert report.scores(level=3).calibration_error.value == approx(0.3)


def test_distance_to_votes_agrees_with_scipy():
    votes = {"Reason": 0.4, "Result": 0.2, "Conjunction": 0.2, "NoRel": 0.2}
    probabilities = {
        "Contingency": 0.7,
        "Contingency.Cause": 0.6,
        "Expansion": 0.2,
        "Temporal": 0.1,
    }
    gold = [{"senses": ["Reason"], "distribution": votes}] * 2 + ["Reason"]
    report = score(gold, [{"senses": ["Cause"], "probabilities": probabilities}, None, "Reason"])
    top = jensenshannon([0.75, 0.25, 0], [0.7, 0.2, 0.1], base=2)
    second = jensenshannon([0.75, 0.25, 0], [0.6, 0, 0.4], base=2)
    assert report.scores(level=1).distribution_distance.value == approx((top + 1) / 2)
    assert report.scores(level=2).distribution_distance.value == approx((second + 1) / 2)


def test_intervals_resample_documents():
    gold = corpus(*documents([["Reason"] * 5] * 100))
    said = documents([["Reason"] * 5, ["Contrast"] * 5] * 50)
    accuracy = evaluate(gold, predictions=said, seed=7).scores().accuracy
    # 100 coin flips give 0.5 ± 0.098; resampling the 500 relations would give ± 0.044.
    assert (accuracy.low, accuracy.high) == approx((0.402, 0.598), abs=0.015)
    assert accuracy == evaluate(gold, predictions=said[::-1], seed=7).scores().accuracy
    assert accuracy.signature.startswith(
        "accuracy|subset:implicit|level:1|corpus:jsonl|split:none|part:all|labels:full|gold:any"
        "|context:unstated|resamples:1000|seed:7|version:"
    )


def test_one_document_has_no_interval():
    report = score(["Reason"], ["Reason"])
    assert report.scores().accuracy.low is None
    assert any("too few" in warning for warning in report.warnings)
