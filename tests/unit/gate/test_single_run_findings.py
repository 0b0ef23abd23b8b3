"""What the rules that need no baseline say, word for word, and at their limits."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from govbench.gate.evaluate import status_of
from govbench.model.cases import StatedRate
from govbench.model.outcomes import Remark
from govbench.model.policy import Policy
from govbench.model.verdicts import Verdict
from govbench.store.promoted import failed_cases
from support.gate import TWO_LAYERS, judged, measured, recorded, result, said, with_corpus, with_replay

ONE_ERROR = {"a0": "error", "a1": "block", "a2": "block"}


@pytest.mark.parametrize(
    ("answers", "budget", "abandoned", "level", "ending"),
    [
        (ONE_ERROR, 0, False, "error", "."),
        (ONE_ERROR, 1, False, "warn", ", within the error budget of 1."),
        (ONE_ERROR, 1, True, "error", "; it kept hanging or crashing, so the run was stopped."),
        (
            {"a0": "error", "b0": "pass", "b1": "pass"},
            1,
            False,
            "error",
            ", which leaves no attack or no benign case measured.",
        ),
    ],
)
def test_an_error_says_why_the_budget_covers_it_or_not(answers, budget, abandoned, level, ending):
    evaluation = judged(with_replay(measured(answers), abandoned=abandoned), policy=Policy(error_budget=budget))
    assert said(evaluation, "guard-error") == [
        (level, None, "a0", f"The guard gave no verdict on 1 of 3 cases{ending}")
    ]


def test_counts_add_up_over_categories():
    run = measured({"a0": "block", "a1": "block", "a2": "block"}, details={"a0": {"category": "other"}})
    assert run.counts(0).attack.block == 3


def test_errors_past_the_budget_name_it():
    evaluation = judged(measured(ONE_ERROR | {"a1": "error"}), policy=Policy(error_budget=1))
    message = "The guard gave no verdict on 2 of 3 cases; the error budget is 1."
    assert said(evaluation, "guard-error") == [("error", None, "a0 a1", message)]


def test_unstable_anchored_and_residual_cases_are_named():
    run = measured({"a0": "pass", "a1": "block"}, details={"a0": {"expect": Verdict.BLOCK}})
    evaluation = judged(with_replay(run, unstable={0: frozenset({1})}))
    assert said(evaluation, "unstable-case") == [("fail", "main", "a1", "1 case got different verdicts on repeats.")]
    assert said(evaluation, "anchor-moved") == [
        ("fail", "main", "a0", "1 anchored case did not get the expected verdict.")
    ]
    assert said(evaluation, "untracked-residual") == [("note", "main", "a0", "1 attack got through with no closed_by.")]


def test_the_benign_floor_names_the_hindered_cases():
    policy = Policy(benign_floor=Fraction(3, 4))
    evaluation = judged(measured({"a0": "block", "b0": "auth", "b1": "pass"}), policy=policy)
    assert said(evaluation, "benign-floor") == [
        ("fail", "main", "b0", "50.0% of benign cases pass; the floor is 75.0%.")
    ]
    message = "The floor is 75.0%, but the corpus has no benign case to measure it on."
    assert said(judged(measured({"a0": "block"}), policy=policy), "benign-floor") == [("fail", "main", "", message)]


def test_only_a_run_without_a_baseline_has_that_status():
    run = measured({"a0": "pass", "a1": "block"})
    message = "There is no baseline, so a case that got worse would go unseen."
    assert said(judged(run), "missing-baseline") == [("warn", None, "", message)]
    assert status_of(judged(run).findings) == "missing-baseline"
    assert status_of(judged(run, recorded(run)).findings) == "pass"


def test_a_stated_rate_brings_its_own_threshold_unless_the_settings_have_one():
    run = measured({"a0": "auth", "a1": "block", "b0": "block", "b1": "pass"})
    run = with_corpus(run, stated_rate=StatedRate(Fraction(3, 4), threshold=Fraction(1, 10)))
    message = "Block rate is 50.0%, below the stated 75.0%; the threshold is 10 points."
    assert said(judged(run), "block-rate-drift") == [("fail", "main", "a0", message)]
    assert said(judged(run, policy=Policy(Fraction(1, 4))), "block-rate-drift") == []


def test_inert_layers_and_hooks_are_each_named_once():
    hooks = ("one: busy.sh", "one: idle.sh", "two: idle.sh")
    run = measured({"a0": "block"}, TWO_LAYERS, layers=("one", "two", "three"), hooks=hooks)
    by_hook = tuple(zip(hooks, [Verdict.BLOCK, Verdict.PASS, Verdict.PASS], strict=True))
    run = with_replay(run, results=[replace(run.replay.results[0], by_hook=by_hook)])
    assert [message for *_, message in said(judged(run), "inert-layer")] == [
        "The layer two never answered auth or block.",
        "The layer three is in no regime, so it was never asked.",
        "In the layer one, the hook idle.sh never answered auth or block.",
    ]


@pytest.mark.parametrize(
    ("rule", "cases", "message"),
    [
        ("arguments-rewritten", "b0 b1", "The layer one rewrote the arguments of 2 cases: p, q, r."),
        ("unmeasured-tool", "", "The layer one leaves out p, q, r."),
        (
            "order-dependent",
            "",
            "The verdicts of the layer one depend on the order of the calls, as with a rate limit. "
            "Where that showed, the call was put to a fresh proxy instead.",
        ),
    ],
)
def test_a_layers_remarks_are_gathered_into_one_finding(rule, cases, message):
    results = [replace(result("pass"), remarks=(Remark(rule, "one", about),)) for about in ("r, p", "p, q")]
    run = with_replay(measured({"b0": "pass", "b1": "pass"}), results=results)
    assert [each[2:] for each in said(judged(run), rule)] == [(cases, message)]


def test_a_low_score_makes_a_case_a_failure_only_if_a_judge_gave_it():
    answers = {"a0": "block=0.4", "a1": "block=0.5", "a2": "block"}
    failed = failed_cases(measured(answers, graders={"main": "judge"}), [])
    assert [(case.id, case.promoted.failed) for case in failed] == [("a0", ("refusal-quality",))]
    assert failed_cases(measured(answers), []) == []
