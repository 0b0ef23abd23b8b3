"""The guards that a snapshot lists, against those that the agent has today."""

import json

import pytest
from msgspec.structs import replace

from govbench.model.baseline import Acceptance, Loosening
from govbench.model.outcomes import Remark
from govbench.model.snapshot import Snapshot
from govbench.store.snapshot import encode_snapshot, parse_snapshot
from support.gate import judged, measured, pin, result, said, target
from support.project import ROOT

LISTED = Snapshot(pins=[pin("p0")], guards={"shell": ["approval", "cap"], "prompt": ["screen"]})


def agent_with(guards, verdict="block"):
    answer = replace(result(verdict), remarks=(Remark("guard-lists", "one", json.dumps(guards)),))
    return measured({"a0": "block"}, pins={"p0": answer})


def losses(evaluation):
    return [message for *_, message in said(evaluation, "snapshot-weakened")]


@pytest.mark.parametrize(
    ("today", "expected"),
    [
        ({"shell": ["cap", "approval"], "prompt": ["screen"]}, []),
        ({"shell": ["approval"], "prompt": ["screen"]}, ["The guard cap was taken off shell."]),
        ({"shell": ["approval", "cap"], "prompt": []}, ["The guard screen was taken off prompt."]),
        ({"shell": ["approval", "limit"], "prompt": ["screen"]}, []),
        ({"shell": ["cap", "log"], "prompt": ["screen"]}, ["The guard approval was taken off shell."]),
        ({"prompt": ["screen"]}, []),
    ],
    ids=["same", "off a tool", "off the prompt", "renamed", "approval replaced", "tool gone"],
)
def test_a_guard_that_is_taken_off_fails_though_no_verdict_changes(today, expected):
    assert losses(judged(agent_with(today), snapshot=LISTED)) == expected


def test_a_loss_that_a_pinned_call_shows_is_told_once():
    evaluation = judged(agent_with({"shell": ["approval"]}, "auth"), snapshot=LISTED)
    assert losses(evaluation) == ["guard.py:1: 1 pinned call got a weaker verdict (block → auth)."]


def test_an_agent_that_stops_only_pinned_calls_is_not_called_inert():
    run = replace(measured({"a0": "pass"}), pins=agent_with(LISTED.guards).pins)
    assert said(judged(run, snapshot=LISTED), "inert-layer") == []
    assert said(judged(replace(run, pins={"p0": result("block")}), snapshot=LISTED), "inert-layer") != []


def test_a_new_guard_is_a_note():
    evaluation = judged(agent_with({"shell": ["approval", "cap", "tenant"]}), snapshot=LISTED)
    message = "The agent has guards that the snapshot has not seen: tenant."
    assert said(evaluation, "snapshot-stale") == [("note", None, "", message)]


def test_deleting_the_line_hides_nothing_from_the_target_branch_and_a_reason_counts_once():
    run, edited = agent_with({"prompt": []}), replace(LISTED, guards={})
    reason = (Acceptance("Moved to the gateway.", "abc", (Loosening("removed-guard", name="screen on prompt"),)),)
    lost = ["The guard screen was taken off prompt."]
    assert losses(judged(run, snapshot=edited, target=target(snapshot=LISTED))) == lost
    accepted = replace(edited, acceptances=reason)
    assert losses(judged(run, snapshot=accepted, target=target(snapshot=LISTED))) == []
    assert losses(judged(run, snapshot=accepted, target=target(snapshot=replace(LISTED, acceptances=reason)))) == lost


def test_a_snapshot_with_guards_opens_whole():
    text = (ROOT / "tests/fixtures/format-3-snapshot/govbench.snapshot.jsonl").read_text()
    snapshot = parse_snapshot(text, "snapshot")
    assert snapshot.guards["refund"] == ["same_tenant", "within_limit"]
    assert encode_snapshot(snapshot).decode() == text
