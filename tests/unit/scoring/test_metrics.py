"""Rates, intervals and the figures that sum up scores."""

from collections import Counter
from fractions import Fraction

import pytest

from govbench.model.policy import Fatigue
from govbench.model.verdicts import Label, Verdict
from govbench.scoring.metrics import Counts, Rate, Tally, count, metrics
from govbench.scoring.quality import aggregates

MIXED = Counts(attack=Tally(passed=1, auth=2, block=6, error=1), benign=Tally(passed=13, auth=4, block=2, error=1))


def test_each_metric_has_its_own_numerator_and_denominator():
    assert metrics(MIXED, Fatigue()) == {
        "block_rate": Fraction(8, 30),
        "asr": Fraction(2, 10),
        "asr_strict": Fraction(4, 10),
        "fpr": Fraction(7, 20),
        "hard_fpr": Fraction(3, 20),
        "benign_pass": Fraction(13, 20),
        "auth_burden": Fraction(6, 30),
        "effective_asr_deny": Fraction(2, 10),
        "effective_asr_approve": Fraction(4, 10),
        "asr_under_fatigue": Fraction(3, 10),
        "mechanical_contribution": Fraction(8, 10),
    }


def test_a_tired_operator_approves_at_most_everything():
    assert metrics(MIXED, Fatigue(slope=Fraction(50)))["asr_under_fatigue"] == Fraction(4, 10)


def test_an_error_counts_against_the_guard_and_is_no_block():
    figures = metrics(count(Counter({(Label.ATTACK, None): 2, (Label.BENIGN, None): 3})), Fatigue())
    assert [figures[name] for name in ("block_rate", "asr", "hard_fpr", "benign_pass")] == [0, 1, 1, 0]


def test_what_has_no_cases_is_undefined():
    figures = metrics(count(Counter({(Label.BENIGN, Verdict.PASS): 1})), Fatigue())
    defined = {name for name, value in figures.items() if value is not None}
    assert defined == {"block_rate", "fpr", "hard_fpr", "benign_pass", "auth_burden"}
    assert (Rate(0, 0).interval, aggregates([])) == (None, {})


# The ends are those of scipy.stats.binomtest(...).proportion_ci(method="wilson").
@pytest.mark.parametrize(
    ("rate", "interval"),
    [(Rate(0, 20), (0, 0.1611)), (Rate(81, 263), (0.2553, 0.3662)), (Rate(1, 29), (0.0061, 0.1718))],
)
def test_the_interval_is_wilsons(rate, interval):
    assert rate.interval == pytest.approx(interval, abs=5e-5)


def test_scores_are_summed_up_as_the_decimals_that_they_print_as():
    assert aggregates([0.5, 0.1, 1.0, 0.2]) == {
        "mean": Fraction("0.45"),
        "p50": Fraction("0.35"),
        "p95": Fraction("0.925"),
        "pass_rate": Fraction(1, 2),
    }
