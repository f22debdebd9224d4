import math

import numpy as np
import pytest
from evaluation.made_up import corpus, documents
from pytest import approx
from scipy import stats

from tacitly.errors import TacitlyError
from tacitly.evaluation import Protocol, compare
from tacitly.evaluation.counts import Measure, mean
from tacitly.evaluation.significance import Bootstrap, paired_t_test

GOLD = documents([["Reason"]] * 40, annotated=["neighbours"])


def right(count):
    return documents([["Reason"]] * count + [["Contrast"]] * (40 - count))


def accuracy(comparison):
    return next(each for each in comparison.contrasts if each.metric == "accuracy")


def test_t_test_by_hand_and_against_scipy():
    first, second = [0.52, 0.55, 0.59], [0.51, 0.53, 0.56]
    result = paired_t_test(first, second)
    t = 0.02 / (0.01 / math.sqrt(3))
    assert result.p == approx(1 - t / math.sqrt(2 + t**2))  # Exact for two degrees of freedom.
    expected = stats.ttest_rel(first, second)
    assert (result.value, result.p) == approx((0.02, expected.pvalue))
    assert (result.low, result.high) == approx(tuple(expected.confidence_interval()))


def test_the_t_test_on_plain_lists():
    assert paired_t_test([0.5, 0.6, 0.7], [0.5, 0.6, 0.7]).p == 1
    assert paired_t_test([0.5, 0.6, 0.7], [0.4, 0.5, 0.6]).p < 0.001
    for first, second in (([1], [2]), ([1, 2], [1, 2, 3]), ([1, math.nan], [1, 2])):
        with pytest.raises(TacitlyError):
            paired_t_test(first, second)


def test_bootstrap_agrees_with_the_binomial_distribution():
    # 24 wins and 16 losses: a resample is as extreme if it has 20 wins or fewer, or 28 or more.
    result = Bootstrap(20_000).test(Measure(np.array([[1.0, 1]] * 24 + [[-1, 1]] * 16), mean))
    wins = stats.binom(40, 0.6)
    assert (result.value, result.p) == approx((0.2, wins.cdf(20) + wins.sf(27)), abs=0.01)


@pytest.mark.parametrize("end_to_end", [False, True])
def test_identical_systems_get_p_of_one(end_to_end):
    runs = [right(20), right(23), right(31)]
    comparison = compare(corpus(*GOLD), runs, runs, end_to_end=end_to_end, resamples=50)
    assert {(each.bootstrap.p, each.t_test.p) for each in comparison.contrasts} == {(1, 1)}


def test_one_run_a_side_is_paired_by_document():
    contrast = accuracy(compare(corpus(*GOLD), right(30), right(20)[::-1]))
    assert (contrast.first, contrast.second, contrast.t_test) == ([0.75], [0.5], None)
    # Ten documents in forty differ, all one way, so their number in a resample is binomial.
    wins = stats.binom(40, 0.25).ppf([0.025, 0.975])
    assert (contrast.bootstrap.low, contrast.bootstrap.high) == approx(wins / 40, abs=0.03)
    assert contrast.bootstrap.p < 0.01


def test_seeds_are_paired_in_order():
    first, second = [right(21), right(25), right(33)], [right(20), right(23), right(30)]
    contrast = accuracy(compare(corpus(*GOLD), first, second))
    assert contrast.t_test.p == approx(stats.ttest_rel([21, 25, 33], [20, 23, 30]).pvalue)
    assert contrast.bootstrap.value == approx(2 / 40)


def test_unequal_numbers_of_runs_get_no_t_test():
    comparison = compare(corpus(*GOLD), [right(21), right(25)], right(20))
    assert accuracy(comparison).t_test is None
    assert any("have 2 and 1" in warning for warning in comparison.warnings)


def test_one_versus_rest_compares_each_class():
    comparison = compare(
        corpus(*GOLD), right(40), right(20), protocol=Protocol(labels="one-vs-rest")
    )
    contrast = next(each for each in comparison.contrasts if each.metric == "Contingency F1")
    assert contrast.bootstrap.value == approx(1 - 2 / 3)
