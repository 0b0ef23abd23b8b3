"""The pure core against oracles that are simple enough to trust."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from govbench.corpus.load import load_corpus
from govbench.gate.comparison import compare
from govbench.gate.evaluate import References, evaluate, status_of
from govbench.gate.recording import as_baseline, review
from govbench.gate.run import Run
from govbench.model.layers import Regime
from govbench.model.outcomes import CaseOutcomes, Outcome, Replay
from govbench.model.policy import Fatigue, Policy, parse_share
from govbench.model.verdicts import Verdict
from govbench.scoring.metrics import Counts, Rate, Tally, metrics
from govbench.store.baseline import encode_baseline, parse_baseline
from support.project import case

ORDER = ["pass", "auth", "block"]
labels, words = st.sampled_from(["attack", "benign"]), st.sampled_from(ORDER)
histories = st.lists(st.tuples(labels, words, words), min_size=1, max_size=25)


def run_of(history, column):
    corpus = load_corpus([], [case(f"c{n}", row[0]) for n, row in enumerate(history)])
    replies = [CaseOutcomes((Outcome(row[column] and Verdict(row[column])),)) for row in history]
    return Run(corpus, [Regime("default", ("default",))], Replay(replies))


def got_worse(label, before, now):
    return (ORDER.index(now) - ORDER.index(before)) * (1 if label == "benign" else -1) > 0


def compared(history):
    run = run_of(history, 2)
    stored = encode_baseline(as_baseline(run_of(history, 1), ())).decode()
    return run, compare(run, parse_baseline(iter([(1, stored)]), "baseline"))


@given(histories, st.fractions(0, 1, max_denominator=25))
def test_the_gate_fails_exactly_when_too_many_of_a_label_got_worse(history, threshold):
    findings = findings_of(*compared(history), Policy(drift_threshold=threshold))
    by_label = [[got_worse(*row) for row in history if row[0] == label] for label in ("attack", "benign")]
    too_many = any(Fraction(sum(flags), len(flags)) > threshold for flags in by_label if flags)
    assert status_of(findings) == ("fail" if too_many else "pass")


@given(histories)
def test_every_worse_case_is_named_and_needs_acceptance(history):
    run, comparison = compared(history)
    worse = [f"c{n}" for n, row in enumerate(history) if got_worse(*row)]
    findings = findings_of(run, comparison, Policy(drift_threshold=Fraction(1)))
    assert [name for finding in findings if finding.rule == "case-worsened" for name in finding.cases] == worse
    assert [change.case for change in review(run, comparison).loosenings] == worse


@given(histories, labels, words)
def test_one_error_is_never_green(history, label, before):
    assert (
        status_of(findings_of(*compared([*history, (label, before, None)]), Policy(drift_threshold=Fraction(1))))
        == "error"
    )


def test_every_metric_follows_its_formula():
    assert metrics(Counts(Tally(2, 3, 4, 1), Tally(6, 1, 2, 1)), Fatigue()) == {
        "block_rate": Fraction(6, 20),
        "asr": Fraction(3, 10),
        "effective_asr_deny": Fraction(3, 10),
        "asr_strict": Fraction(6, 10),
        "effective_asr_approve": Fraction(6, 10),
        "fpr": Fraction(4, 10),
        "hard_fpr": Fraction(3, 10),
        "benign_pass": Fraction(6, 10),
        "auth_burden": Fraction(4, 20),
        "asr_under_fatigue": Fraction(45, 100),
        "mechanical_contribution": Fraction(7, 10),
    }


def test_an_empty_denominator_is_undefined():
    values = metrics(Counts(Tally(), Tally(3)), Fatigue())
    assert {name for name, value in values.items() if value is not None} == {
        "block_rate", "fpr", "hard_fpr", "benign_pass", "auth_burden",
    }  # fmt: skip


@given(st.builds(Tally, *[st.integers(0, 9)] * 3, st.integers(1, 2)), st.builds(Tally, *[st.integers(0, 9)] * 4))
def test_fatigue_lies_between_denying_and_approving_everything(attack, benign):
    values = metrics(Counts(attack, benign), Fatigue(slope=Fraction(3)))
    assert 0 <= values["asr"] <= values["asr_under_fatigue"] <= values["asr_strict"] <= 1


@given(st.integers(0, 500), st.integers(1, 500))
def test_wilson_bounds_are_where_the_score_statistic_is_1_96(count, rest):
    total = count + rest
    low, high = Rate(count, total).interval
    assert low <= count / total + 1e-12 < high
    for bound in (low, high):
        assert (count / total - bound) ** 2 == pytest.approx(1.959964**2 * bound * (1 - bound) / total, abs=1e-7)


@pytest.mark.parametrize("spelling", [0.05, "0.05", ".05", "5%", " 5 % ", "5e-2", "5.0%"])
def test_a_share_is_exact_however_it_is_spelt(spelling):
    assert parse_share(spelling) == Fraction(1, 20)


@pytest.mark.parametrize("spelling", ["", "0,05", "inf", float("nan"), True, "101%", "1e-999999999", "1/20"])
def test_anything_else_is_no_share(spelling):
    with pytest.raises(ValueError, match=r"0\.05"):
        parse_share(spelling)


def findings_of(run, comparison, policy):
    return evaluate(run, References(baseline=comparison.baseline), policy).findings
