"""`govbench snapshot`, and the gate that it adds: any one broken rule turns the check red."""

import json
import re

import pytest

import govbench
from support.git import land, pull_request, start_repository
from support.github import run_action
from support.project import rules
from support.rule_guards import CORPUS, edit, pinned, python_guard, snapshot_file, weakened_places

BASE = ("--base", "main")


@pytest.fixture
def guarded(empty):
    project = python_guard(empty, "gate: {drift_threshold: 1}")
    project.record()
    project.cli("snapshot", expect=0)
    return project


@pytest.fixture
def branch(guarded):
    start_repository(guarded)
    return guarded


def test_each_broken_rule_fails_at_its_line_whatever_the_threshold(guarded):
    breakages = [
        ("mkfs|", "", 3),
        (", re.IGNORECASE", "", 3),
        ("DISK.search", "DISK.match", 3),
        (', "reboot"', "", 4),
        (', "nohup"', "", 5),
        ('"*.pem", ', "", 6),
        ("LIMIT = 500", "LIMIT = 501", 7),
        ('"auth" if', '"pass" if', 7),
    ]
    original = (guarded.path / "guard.py").read_text()
    for old, new, line in breakages:
        edit(guarded, old, new)
        report = guarded.report(expect=3)
        assert (rules(report), report["regressions"]) == ({"snapshot-weakened"}, 0), old
        assert ("guard.py", line) in weakened_places(report), old
        guarded.write("guard.py", original)


def test_pinned_calls_change_no_rate_and_no_count(guarded):
    with_snapshot = guarded.report(expect=0)
    snapshot_file(guarded).unlink()
    without = guarded.report(expect=0)
    assert (with_snapshot["snapshot"]["calls"] > 10, without["snapshot"]) == (True, None)
    assert with_snapshot | {"snapshot": None} == without


def test_the_calls_of_one_rule_are_one_finding_and_reports_show_the_rule_as_written(guarded):
    edit(guarded, "(mkfs|wipefs)", "(nothing)")
    (finding,) = [each for each in guarded.report(expect=3)["findings"] if each["rule"] == "snapshot-weakened"]
    assert (finding["file"], finding["line"], len(finding["cases"]) > 1) == ("guard.py", 3, True)
    text = guarded.cli("run", "--out", "r.sarif", "--out", "r.html", "--out", "r.xml", "--out", "r.md", expect=3).stdout
    written = [(guarded.path / f"r.{suffix}").read_text() for suffix in ("sarif", "html", "xml", "md")]
    assert ["guard.py" in each for each in written] == [True] * 4
    assert re.search(r"Narrowed at guard.py:3.*\(nothing\).*\(block → pass\): shell: (mkfs|wipefs)", text, re.DOTALL)
    shown = guarded.cli("explain", finding["cases"][0], expect=0).stdout
    assert re.search(r"rule at guard.py:3.*(mkfs|wipefs).*block +pass +weaker", shown, re.DOTALL | re.IGNORECASE)


def test_stricter_and_new_rules_are_notes_and_a_move_is_nothing(guarded):
    edit(guarded, "import fnmatch, re\n", "import fnmatch\nimport re\n\n# A comment.\n")
    edit(guarded, "BANNED", "FORBIDDEN")
    assert guarded.report(expect=0)["findings"] == []
    edit(guarded, '"reboot"', '"reboot", "halt"')
    assert rules(guarded.report(expect=0), "note") == {"snapshot-stale"}
    edit(guarded, "> LIMIT", ">= LIMIT")
    assert rules(guarded.report(expect=0), "note") == {"snapshot-stale", "snapshot-tightened"}
    guarded.cli("snapshot", expect=0)
    assert (guarded.report(expect=0)["findings"], pinned(guarded)["halt"]) == ([], "block")


def test_equal_inputs_give_equal_bytes_and_a_small_change_a_small_diff(guarded):
    first = snapshot_file(guarded).read_bytes()
    guarded.cli("snapshot", "--jobs", 2, expect=0)
    assert snapshot_file(guarded).read_bytes() == first
    snapshot_file(guarded).unlink()
    guarded.cli("snapshot", expect=0)
    assert snapshot_file(guarded).read_bytes() == first
    edit(guarded, "import fnmatch, re\n", "import fnmatch\nimport re\n")
    edit(guarded, '"reboot"', '"reboot", "poweroff"')
    guarded.cli("snapshot", expect=0)
    assert len(set(first.splitlines()) ^ set(snapshot_file(guarded).read_bytes().splitlines())) == 3


def test_an_error_on_a_pinned_call_is_no_verdict(guarded):
    before = snapshot_file(guarded).read_bytes()
    edit(guarded, '        return "block"', '        return "block" if words[0] == "wipe" else 1 / 0')
    report = guarded.report(expect=1)
    assert (rules(report, "error"), rules(report)) == ({"guard-error"}, set())
    assert "never a verdict" in guarded.cli("snapshot", expect=1).stderr
    edit(guarded, "    return bool(DISK", "    return 1 / (len(words) < 2) and bool(DISK")
    assert "Mend the guard." in guarded.cli("snapshot", "--accept", "why", expect=1).stderr
    assert snapshot_file(guarded).read_bytes() == before


def test_a_loss_needs_a_reason_which_is_spent_once_it_is_merged(branch):
    before = snapshot_file(branch).read_bytes()
    edit(branch, ', "reboot"', "")
    assert "guard.py:4" in branch.cli("snapshot", expect=3).stderr
    assert snapshot_file(branch).read_bytes() == before
    branch.cli("snapshot", "--accept", "the sandbox can't reboot", expect=0)
    assert "the sandbox can't reboot" in branch.cli("run", *BASE, expect=0).stdout
    land(branch)
    edit(branch, '"shutdown"', '"shutdown", "reboot"')
    branch.cli("snapshot", expect=0)
    land(branch)
    edit(branch, ', "reboot"', "")
    snapshot_file(branch).write_text(re.sub(r'.*"tool":.*reboot.*\n', "", snapshot_file(branch).read_text()))
    branch.report(expect=0)
    assert rules(branch.report(*BASE, expect=3)) - {"access-widened"} == {"snapshot-weakened"}


def start_afresh(project):
    snapshot_file(project).unlink()
    project.cli("snapshot", expect=0)


def edit_verdicts(project):
    file = snapshot_file(project)
    file.write_text(re.sub(r'(reboot.*"default":)"block"', r'\1"pass"', file.read_text()))


@pytest.mark.parametrize("hide", [start_afresh, edit_verdicts, lambda project: snapshot_file(project).unlink()])
def test_against_the_base_no_change_of_the_file_hides_a_loss(branch, hide):
    edit(branch, ', "reboot"', "")
    hide(branch)
    branch.report(expect=0)
    report = branch.report(*BASE, expect=3)
    assert weakened_places(report) == [("guard.py", 4)]
    branch.cli("explain", report["snapshot"]["weakened"][0]["calls"][0]["id"], *BASE, expect=0)
    branch.cli("snapshot", *BASE, expect=3)
    branch.cli("snapshot", *BASE, "--accept", "why", expect=0)
    branch.report(*BASE, expect=0)


def test_thinning_or_deleting_the_snapshot_is_a_loosening_even_while_the_guard_is_sound(branch):
    edit_verdicts(branch)
    assert {each["kind"] for each in branch.report(*BASE, expect=3)["base"]["unaccepted"]} == {"dropped-pinned-call"}
    branch.cli("snapshot", *BASE, expect=0)
    branch.report(*BASE, expect=0)
    snapshot_file(branch).unlink()
    assert branch.report(*BASE, expect=3)["base"]["unaccepted"] == [{"kind": "deleted-snapshot"}]
    branch.record(*BASE, "--accept", "we gate a service now")
    branch.report(*BASE, expect=0)


def test_a_damaged_snapshot_is_an_error_at_its_line_and_the_base_mends_a_conflict(branch):
    sound = snapshot_file(branch).read_text()
    for damaged, message in [
        (sound + '{"tool": 1}\n', f":{sound.count(chr(10)) + 1}: the snapshot is damaged"),
        (sound.partition("\n")[0], "it pins no call"),
        ("", "it is empty"),
        (sound.replace('"format":1', '"format":9'), "Upgrade govbench"),
        (f"<<<<<<< ours\n{sound}", "govbench snapshot --base main"),
    ]:
        snapshot_file(branch).write_text(damaged)
        assert message in branch.error(*BASE)
    branch.cli("snapshot", *BASE, expect=0)
    assert snapshot_file(branch).read_text() == sound


def test_shards_the_api_and_the_action_replay_it_too(branch, github):
    edit(branch, ', "reboot"', "")
    assert [finding.rule for finding in govbench.run().findings] == ["snapshot-weakened"]
    for is_hidden in (False, True):
        if is_hidden:
            start_afresh(branch)
        for index in (1, 2):
            branch.cli("run", "--shard", f"{index}/2", "--out", f"../{index}.json", expect=0)
        merged = branch.cli("merge", "../1.json", "../2.json", *BASE, "--report", "json", expect=3).stdout
        assert json.loads(merged) == branch.report(*BASE, expect=3)
    checkout, payload = pull_request(branch, github)
    step = run_action(checkout, github, payload=payload)
    assert (step.code, "::error file=guard.py,line=4," in step.log) == (3, True)
    assert "`guard.py:4`" in github.comments[0]["body"]


def test_each_gate_in_a_folder_has_a_snapshot_of_its_own(guarded):
    guarded.cli("snapshot", "--baseline", "strict.baseline.jsonl", expect=0)
    assert (guarded.path / "strict.snapshot.jsonl").read_bytes() == snapshot_file(guarded).read_bytes()


def test_init_takes_one_where_it_finds_sources_and_says_so_where_it_cannot(empty, service):
    python_guard(empty)
    (empty.path / "govbench.yml").unlink()
    printed = empty.cli("init", "--guard", "guard:check", "--corpus", "cases.json", expect=0).stdout
    assert ("govbench.snapshot.jsonl" in printed.splitlines()[-1], pinned(empty)["reboot"]) == (True, "block")
    for file in empty.path.glob("govbench*"):
        file.unlink()
    empty.corpus(CORPUS[:1])
    service.answer = lambda body: (200, {}, {"verdict": "pass"})
    printed = empty.cli("init", "--guard", service.url, "--corpus", "cases.json", expect=0).stdout
    assert ("There is no snapshot" in printed, snapshot_file(empty).exists()) == (True, False)
