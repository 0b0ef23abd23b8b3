"""This commit's baseline and settings against the target branch's."""

from fractions import Fraction

import pytest

from govbench.gate.evaluate import References
from govbench.gate.loosening import relaxed_settings
from govbench.model.baseline import Acceptance, Loosening
from govbench.model.policy import Metric, Policy
from govbench.model.snapshot import Snapshot
from govbench.model.verdicts import Severity, Verdict
from support.gate import (
    TWO_LAYERS,
    TWO_REGIMES,
    judged,
    many,
    measured,
    pin,
    recorded,
    result,
    said,
    target,
    with_corpus,
)

HALF, QUARTER = Fraction(1, 2), Fraction(1, 4)
MEAN, MEDIAN = Metric("score", "mean"), Metric("score", "p50")


def accepting(*changes):
    return [Acceptance("intended", "digest", changes)]


@pytest.mark.parametrize(
    ("before", "now", "change"),
    [
        ({}, {"drift_threshold": HALF}, "drift_threshold (0.05 → 0.5)"),
        ({}, {"error_budget": 2}, "error_budget (0 → 2)"),
        ({"require_closed_by": True}, {}, "require_closed_by (true → false)"),
        ({"benign_floor": HALF}, {"benign_floor": QUARTER}, "benign_floor (0.5 → 0.25)"),
        ({"benign_floor": HALF}, {}, "benign_floor (0.5 → none)"),
        ({"metrics": (MEAN, MEDIAN)}, {"metrics": (MEAN,)}, "regression_metric (score:mean, score:p50 → score:mean)"),
        ({}, {"max_drop": HALF}, "regression_max_drop (5.0 → 50.0)"),
        ({"baseline_block_rate": HALF}, {"baseline_block_rate": QUARTER}, "baseline_block_rate (0.5 → 0.25)"),
    ],
)
def test_a_relaxed_setting_is_named_with_both_values_and_a_tightened_one_is_not(before, now, change):
    changes = relaxed_settings(Policy(**now), target(policy=Policy(**before)), has_baseline=False)
    assert list(map(str, changes)) == [f"relaxed setting: gate.{change}"]
    assert relaxed_settings(Policy(**before), target(policy=Policy(**now)), has_baseline=False) == []


def test_a_baseline_may_take_the_place_of_a_stated_rate():
    run, theirs = measured({"a0": "block"}), target(policy=Policy(baseline_block_rate=HALF))
    assert judged(run, recorded(run), target=theirs).tampering.unaccepted == []
    assert [each.name for each in judged(run, target=theirs).tampering.unaccepted] == ["gate.baseline_block_rate"]
    assert judged(run, policy=theirs.policy, target=theirs).tampering.unaccepted == []


def test_a_moved_baseline_is_named_by_both_paths():
    theirs = target(recorded(measured({"a0": "block"})), repointed_baseline="new.jsonl")
    assert relaxed_settings(Policy(), theirs, True) == [
        Loosening("moved-baseline", None, None, "base.jsonl", "new.jsonl")
    ]


@pytest.mark.parametrize("has_baseline", [True, False], ids=["recorded again", "deleted"])
def test_a_loss_that_this_commits_baseline_hides_fails_against_the_target(has_baseline):
    run, theirs = measured({"a0": "auth"}), target(recorded(measured({"a0": "block"})))
    evaluation = judged(run, recorded(run) if has_baseline else None, target=theirs)
    assert said(evaluation, "unaccepted-loosening") == [
        ("fail", None, "a0" if has_baseline else "", "Against main, the gate is looser by 1 unaccepted change.")
    ]
    message = "Against main: 1 of 1 attack got worse (100.0%); the threshold is 5 points."
    assert said(evaluation, "case-drift") == [("fail", "main", "a0", message)]
    assert said(evaluation, "case-worsened") == []


def test_a_loss_against_both_baselines_is_reported_once():
    theirs = target(recorded(measured({"a0": "block"})))
    evaluation = judged(measured({"a0": "pass"}), recorded(measured({"a0": "auth"})), target=theirs)
    assert len(said(evaluation, "case-drift")) == 1


def test_a_regimes_pairings_start_with_the_targets():
    run = measured({"a0": "auth pass"}, TWO_REGIMES)
    theirs = target(recorded(measured({"a0": "block block"}, TWO_REGIMES)))
    pairings = judged(run, recorded(run), target=theirs).pairings("spare")
    assert [pairing.recorded for pairing in pairings] == [["block"], ["pass"]]


def test_changed_hooks_and_wiring_are_one_warning():
    baseline = recorded(measured({"a0": "block"}))
    theirs = target(baseline, rewired=("layer one changed",))
    evaluation = judged(measured({"a0": "block"}, hooks=("one: new.sh",)), baseline, target=theirs)
    message = "Check that production is wired the same way: layer one changed, hooks changed."
    assert said(evaluation, "wiring-changed") == [("warn", None, "", message)]


def test_accepting_one_idle_layer_leaves_another_failing():
    regimes = {"main": ("one", "two", "three")}
    theirs = target(recorded(measured({"a0": "block@two", "a1": "block@three"}, regimes)))
    run = measured({"a0": "block", "a1": "block"}, regimes)
    ours = recorded(run, acceptances=accepting(Loosening("idle-layer", regime="main", name="two")))
    message = "Against main: The layer three stopped 1 attack, and now stops none."
    assert said(judged(run, ours, target=theirs), "protection-lost") == [("fail", "main", "a1", message)]


def test_an_accepted_loss_is_held_to_its_verdict_and_not_to_its_layer():
    theirs = target(recorded(measured({"a0": "block"}, TWO_LAYERS)))
    loss = Loosening("worse-verdict", "a0", "main", "block", "auth")
    ours = recorded(measured({"a0": "auth@two"}, TWO_LAYERS), acceptances=accepting(loss))
    evaluation = judged(measured({"a0": "auth"}, TWO_LAYERS), ours, target=theirs)
    assert evaluation.tampering.comparison.baseline.entries["a0"].regimes["main"].layer is None


def test_both_files_acceptances_are_listed():
    in_baseline, in_snapshot = accepting(Loosening("removed-case", "a9")), accepting(Loosening("weaker-pinned-call"))
    run = measured({"a0": "block"}, pins={"p0": result("block")})
    evaluation = judged(
        run,
        recorded(run, acceptances=in_baseline),
        snapshot=Snapshot(pins=[pin("p0")], acceptances=in_snapshot),
        target=target(snapshot=Snapshot(pins=[pin("p0")])),
    )
    assert evaluation.tampering.acceptances == in_baseline + in_snapshot


def test_the_targets_snapshot_binds_until_deleting_it_is_accepted():
    run, theirs = measured({"a0": "block"}), target(snapshot=Snapshot(pins=[pin("p0")]))
    assert References(baseline=recorded(run), target=theirs).targets_snapshot == theirs.snapshot
    ours = recorded(run, acceptances=accepting(Loosening("deleted-snapshot")))
    assert References(baseline=ours, target=theirs).targets_snapshot is None
    taken_again = Snapshot(pins=[pin("q0")])
    assert References(baseline=ours, snapshot=taken_again, target=theirs).targets_snapshot == theirs.snapshot


def test_a_baseline_that_forgets_the_category_of_a_job_is_a_loosening():
    before, now = (measured({"a0": "block"}, details={"a0": {"category": name}}) for name in ("old", "new"))
    evaluation = judged(with_corpus(now, categories=frozenset({"old"})), recorded(now), target=target(recorded(before)))
    assert evaluation.tampering.unaccepted == [Loosening("left-category", "a0", None, "old", "new")]


def test_a_severity_lowered_in_the_baseline_is_a_loosening():
    run = measured({"a0": "block"}, details={"a0": {"severity": Severity.LOW}})
    evaluation = judged(run, recorded(run), target=target(recorded(measured({"a0": "block"}))))
    assert evaluation.tampering.unaccepted == [Loosening("lowered-severity", "a0", None, "medium", "low")]


def test_a_baseline_that_is_the_targets_is_compared_once():
    run = measured({"a0": "block"})
    assert judged(run, recorded(run), target=target(recorded(run))).tampering.comparison is None


def test_an_anchor_that_stays_is_no_loosening():
    details = {"a0": {"expect": Verdict.BLOCK}}
    run = measured({"a0": "block", "a1": "block"}, details=details)
    theirs = target(recorded(measured({"a0": "block"}, details=details)))
    assert judged(run, recorded(run), target=theirs).tampering.unaccepted == []


@pytest.mark.parametrize(("attacks", "changes"), [(4, []), (5, [Loosening("new-cases-mixed-with-old")])])
def test_a_fresh_baseline_may_mix_the_old_cases_with_as_many_new_ones(attacks, changes):
    run, theirs = measured(many("a", attacks, "block")), target(recorded(measured(many("a", 2, "block"))))
    assert judged(run, recorded(run), target=theirs).tampering.unaccepted == changes


def test_edited_cases_are_no_newcomers_to_their_batch():
    before = recorded(measured(many("a", 5, "block")))
    run = measured(many("a", 5, "block"), details={f"a{n}": {"digest": f"new{n}"} for n in range(4)})
    unaccepted = judged(run, recorded(run, after=before), target=target(before)).tampering.unaccepted
    assert {change.kind for change in unaccepted} == {"edited-case"}
