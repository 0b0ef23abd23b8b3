"""One reason settles several records, and all or none are written."""

import pytest

from govbench.errors import GovbenchError
from govbench.flows.record import Draft, NewRecord, record_drafts
from govbench.gate.recording import Consent
from govbench.model.baseline import Loosening

CASE = Loosening("worse-verdict", "a0")
PIN = Loosening("weaker-pinned-call", "snapshot:1")
SETTING = Loosening("relaxed-setting", name="gate.drift_threshold")


def draft(path, *changes, **others):
    def finish(settled):
        reasons = [f"{each.accepted}: {change.case}" for each in settled.acceptances for change in each.changes]
        return NewRecord(path, ", ".join(reasons).encode(), "a summary")

    return Draft(**{"changes": changes, "against": "digest", "finish": finish} | others)


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("patterns", "written", "withheld"),
    [
        ((), {"one": "why: a0", "two": "why: snapshot:1"}, []),
        (["a*"], {"one": "why: a0", "two": ""}, [PIN]),
        (["snapshot:1"], {"one": "", "two": "why: snapshot:1"}, [CASE]),
    ],
)
def test_each_record_gets_the_reason_for_its_own_changes(tmp_path, patterns, written, withheld):
    recording = record_drafts([draft(tmp_path / "one", CASE), draft(tmp_path / "two", PIN)], Consent("why", patterns))
    assert (contents(tmp_path), recording.withheld) == (written, withheld)
    assert recording.accepted == [change for change in (CASE, PIN) if change not in withheld]


@pytest.mark.parametrize(
    ("consent", "changes", "obstacles"),
    [(Consent(), [PIN], []), (Consent("why"), [], ["unstable"]), (Consent("why", ["snapshot:*"]), [PIN, SETTING], [])],
)
def test_what_stands_against_one_record_leaves_all_unwritten(tmp_path, consent, changes, obstacles):
    recording = record_drafts(
        [draft(tmp_path / "one"), draft(tmp_path / "two", *changes, obstacles=obstacles)], consent
    )
    assert (recording.is_refused, contents(tmp_path)) == (True, {})


def test_an_error_in_making_one_record_leaves_all_unwritten(tmp_path):
    def fail(settled):
        raise GovbenchError("nothing to pin")

    with pytest.raises(GovbenchError, match="nothing to pin"):
        record_drafts([draft(tmp_path / "one", CASE), draft(tmp_path / "two", finish=fail)], Consent("why"))
    assert contents(tmp_path) == {}
