"""Pinned calls against a run and against the target branch's snapshot."""

import pytest
from msgspec.structs import replace

from govbench.gate.pins import check_pins, pin_moves, pins_to_replay
from govbench.model.baseline import Acceptance, Loosening
from govbench.model.policy import Policy
from govbench.model.snapshot import Snapshot, SourceRule
from support.gate import judged, many, measured, pin, result, said, with_replay


def replayed(answers, cases=None):
    return measured(cases or {"a0": "block"}, pins={name: result(text) for name, text in answers.items()})


def test_losses_are_grouped_by_rule_and_gains_are_a_note():
    snapshot = Snapshot(pins=[pin("p0"), pin("p1"), pin("p2", "pass", line=2), pin("p3")])
    evaluation = judged(replayed({"p0": "pass", "p1": "auth", "p2": "auth", "p3": "block"}), snapshot=snapshot)
    assert said(evaluation, "snapshot-weakened") == [
        ("fail", None, "p0 p1", "guard.py:1: 2 pinned calls got a weaker verdict (block → auth, block → pass).")
    ]
    assert said(evaluation, "snapshot-tightened") == [
        ("note", None, "p2", "1 pinned call got a stronger verdict, from guard.py:2.")
    ]


def test_a_loss_is_accepted_by_its_call_regime_and_verdict():
    (move,) = pin_moves(replayed({"p0": "auth"}), [pin("p0")])
    assert move.loosening == Loosening("weaker-pinned-call", "p0", "main", "block", "auth", "guard.py:1")


def test_losses_past_twenty_places_share_one_finding():
    snapshot = Snapshot(pins=[pin(f"p{n}", line=min(n, 21)) for n in range(23)])
    findings = said(judged(replayed(many("p", 23, "pass")), snapshot=snapshot), "snapshot-weakened")
    assert findings[20:] == [("fail", None, "p20 p21 p22", "At 2 more places, 3 pinned calls got a weaker verdict.")]


@pytest.mark.parametrize(("rules", "ending"), [(5, "."), (7, " and 2 more.")])
def test_five_places_of_new_rules_are_named(rules, ending):
    run = replace(replayed({"p0": "block"}), new_rules=[SourceRule(f"k{n}", "g", n) for n in range(rules)])
    message = f"The sources have {rules} rules that the snapshot has not seen, at g:0, g:1, g:2, g:3, g:4{ending}"
    assert said(judged(run, snapshot=Snapshot(pins=[pin("p0")])), "snapshot-stale") == [("note", None, "", message)]


@pytest.mark.parametrize(
    ("other_pin", "case", "budget", "abandoned", "finding"),
    [
        ("block", "block", 1, False, ("warn", "p0", "1 of 2 pinned calls, within the error budget of 1.")),
        ("block", "error", 1, False, ("error", "p0", "1 of 2 pinned calls.")),
        ("block", "block", 1, True, ("error", "p0", "1 of 2 pinned calls.")),
        ("error", "block", 9, False, ("error", "p0 p1", "2 of 2 pinned calls.")),
    ],
    ids=["within the budget", "a case has spent it", "the run was stopped", "every pin erred"],
)
def test_cases_and_pins_share_one_error_budget(other_pin, case, budget, abandoned, finding):
    run = with_replay(replayed({"p0": "error", "p1": other_pin}, {"a0": "block", "a1": case}), abandoned=abandoned)
    evaluation = judged(run, policy=Policy(error_budget=budget), snapshot=Snapshot(pins=[pin("p0"), pin("p1")]))
    level, ids, ending = finding
    assert (level, None, ids, f"The guard gave no verdict on {ending}") in said(evaluation, "guard-error")


def snapshot_of(pins, *changes):
    return Snapshot(pins=pins, acceptances=[Acceptance("why", "digest", changes)] if changes else [])


@pytest.mark.parametrize(
    ("pins", "dropped"),
    [
        pytest.param([pin("p0"), pin("p1")], [], id="kept"),
        pytest.param([pin("p0", key="new", file="x"), pin("p1")], [], id="kept under another rule"),
        pytest.param([pin("p0")], ["p1"], id="thinned out"),
        pytest.param([pin("p0"), pin("p1", "auth")], ["p1"], id="pinned weaker"),
        pytest.param([pin("q0"), pin("q1")], ["p0", "p1"], id="other calls of the same rule"),
        pytest.param([pin("q0", key="new")], ["p0", "p1"], id="a new rule in the same file"),
    ],
)
def test_no_other_call_takes_the_place_of_a_pin_that_still_holds(pins, dropped):
    theirs = snapshot_of([pin("p0"), pin("p1")])
    check = check_pins(replayed(many("p", 2, "block") | many("q", 2, "block")), snapshot_of(pins), theirs)
    assert check.dropped == [Loosening("dropped-pinned-call", name, name="guard.py:1") for name in dropped]


TO_AUTH = Loosening("weaker-pinned-call", "p0", "main", "block", "auth")
ERRING = Loosening("erring-pinned-call", "p0")


@pytest.mark.parametrize(
    ("accepted", "ours", "today", "found"),
    [
        (TO_AUTH, [pin("p0", "auth")], "auth", []),
        (TO_AUTH, [], "auth", ["dropped"]),
        (TO_AUTH, [], "pass", ["weaker"]),
        (TO_AUTH, [], "error", ["erred"]),
        (ERRING, [], "error", []),
        (ERRING, [pin("p0")], "error", ["erred"]),
        (ERRING, [], "pass", ["weaker"]),
        (ERRING, [], "block", ["dropped"]),
    ],
)
def test_a_reason_covers_what_happened_to_a_pin_and_nothing_later(accepted, ours, today, found):
    run, own = replayed({"p0": today, "q0": "block"}), snapshot_of([pin("q0"), *ours], accepted)
    check = check_pins(run, own, snapshot_of([pin("p0")]))
    assert [name for name in ("weaker", "erred", "dropped") if getattr(check, name)] == found


def test_a_pin_that_was_dropped_for_a_reason_is_not_replayed_until_that_reason_is_merged():
    reason = Loosening("dropped-pinned-call", "p0")
    own = snapshot_of([pin("q0")], reason)
    assert pins_to_replay(own, snapshot_of([pin("p0")])) == [pin("q0")]
    assert pins_to_replay(own, snapshot_of([pin("p0")], reason)) == [pin("q0"), pin("p0")]
