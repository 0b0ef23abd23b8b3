"""`govbench accept` and `govbench baseline --accept`, for all changes or for some cases."""

import pytest

from support.git import commit, git, start_repository
from support.project import cases, results, rules
from support.rule_guards import edit, python_guard, snapshot_file


def worse(project, *flags):
    return [name for name, row in results(project.report(*flags, expect=3)).items() if row.get("change") == "worse"]


def test_only_the_named_cases_are_accepted_and_the_others_stay_red(recorded):
    recorded.answers(a1="pass", a2="pass", a10="pass", a11="auth", b0="block")
    said = recorded.record("--accept", "moved to the sandbox", "--case", "a1?", "--case", "b0").stdout
    assert ("Accepted 3 changes" in said, "still sees 2 changes" in said) == (True, True)
    assert worse(recorded) == ["a1", "a2"]
    recorded.record("--accept", "these too", "--case", "a[12]")
    assert recorded.report(expect=0)["regressions"] == 0


def test_against_a_base_one_acceptance_does_not_undo_another(recorded):
    git(recorded, "init", "-q", "-b", "main")
    commit(recorded)
    recorded.answers(a1="pass", a2="pass", a3="pass")
    for name in ("a1", "a2"):
        recorded.record("--base", "main", "--accept", f"about {name}", "--case", name)
    assert worse(recorded, "--base", "main") == ["a3"]
    assert recorded.report("--base", "main", expect=3)["base"]["unaccepted"] == []


def test_a_removed_case_that_is_not_named_stays_in_the_baseline(recorded):
    recorded.corpus(cases(17, 8)[2:])
    recorded.record("--accept", "a duplicate", "--case", "a0")
    assert [each["cases"] for each in recorded.report(expect=3)["findings"] if each["level"] == "fail"] == [["a1"]]


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["--accept", "why this is intended"], 2),
        (["--accept", " 'Why this is  intended.' "], 2),
        (["--accept", " "], 2),
        (["--case", "a1"], 2),
        (["--accept", "fine", "--case", "a1", "--case", "typo"], 1),
        (["--accept", "fine", "--case", "a2"], 1),
    ],
)
def test_no_reason_or_a_mistyped_case_writes_nothing(recorded, flags, code):
    before = recorded.baseline.read_bytes()
    recorded.answers(a1="pass")
    recorded.record(*flags, expect=code)
    assert recorded.baseline.read_bytes() == before


BASE = ("--base", "main")


@pytest.fixture
def both(empty):
    """A branch of a project with a baseline and a snapshot, whose one attack only the rule "reboot" stops."""
    project = python_guard(empty)
    calls = {"a0": ("attack", "reboot now"), "a1": ("attack", "wipefs /dev/x"), "b0": ("benign", "ls")}
    project.corpus(
        [
            {"id": name, "label": label, "tool": "shell", "args": {"command": text}}
            for name, (label, text) in calls.items()
        ]
    )
    project.record()
    project.cli("snapshot", expect=0)
    start_repository(project)
    return project


def records(project):
    return project.baseline.read_bytes(), snapshot_file(project).read_bytes()


def test_one_command_writes_what_the_two_older_ones_do(both):
    edit(both, ', "reboot"', "")
    assert both.cli("run", expect=3).stdout.count("govbench accept") == 1
    said = both.cli("accept", "the sandbox can't reboot", expect=0).stdout
    assert ("worse verdict: a0" in said, "weaker pinned call" in said) == (True, True)
    both.report(*BASE, expect=0)
    written = records(both)
    assert "nothing needed accepting" in both.cli("accept", "another reason", expect=0).stderr
    assert records(both) == written

    git(both, "restore", both.baseline, snapshot_file(both))
    for command in ("baseline", "snapshot"):
        both.cli(command, *BASE, "--accept", "the sandbox can't reboot", expect=0)
    assert records(both) == written


def test_named_cases_and_pinned_calls_are_accepted_and_the_others_stay_red(both):
    edit(both, ', "reboot"', "")
    edit(both, "mkfs|", "")
    before = records(both)
    both.cli("accept", "why", "--case", "typo", expect=1)
    assert records(both) == before
    both.cli("accept", "no reboots", "--case", "a0", expect=0)
    assert snapshot_file(both).read_bytes() == before[1]

    weakened = {each["line"]: each["calls"] for each in both.report(*BASE, expect=3)["snapshot"]["weakened"]}
    both.cli("accept", "no reboots", *(f"--case={call['id']}" for call in weakened[4] + weakened[5]), expect=0)
    assert [each["line"] for each in both.report(expect=3)["snapshot"]["weakened"]] == [3]
    both.cli("accept", "no disks here", expect=0)
    report = both.cli("run", *BASE, expect=0).stdout
    assert ("Reason: no reboots" in report, "Reason: no disks here" in report) == (True, True)


def test_an_error_on_a_pinned_call_leaves_the_baseline_alone_too(both):
    before = records(both)
    edit(both, ', "reboot"', "")
    edit(both, "DISK.search(", "('mkfs' in str(call.args) and 1 / 0) or DISK.search(")
    assert "never a verdict" in both.cli("accept", "why", expect=1).stderr
    assert records(both) == before


def test_it_mends_conflicts_in_both_records(both):
    sound = records(both)
    for file in (both.baseline, snapshot_file(both)):
        file.write_text("<<<<<<< ours\n" + file.read_text())
    both.cli("accept", "why", expect=0)
    assert records(both) == sound


def test_a_relaxed_setting_is_accepted_against_the_merge_base_though_main_has_moved_on(recorded):
    start_repository(recorded)
    git(recorded, "switch", "main")
    recorded.corpus(cases(18, 8))
    recorded.record()
    commit(recorded)
    git(recorded, "switch", "topic")
    recorded.settings("gate: {drift_threshold: 0.5}")
    said = recorded.cli("accept", "a noisy guard", expect=0).stdout
    assert "Accepted 1 change:\n- relaxed setting: gate.drift_threshold" in said
    commit(recorded)
    git(recorded, "merge", "--no-edit", "main")
    assert rules(recorded.report(*BASE, expect=0)) == set()


@pytest.mark.parametrize("has_repository", [False, True])
def test_without_a_gate_in_the_base_the_own_baseline_is_loosened(empty, has_repository):
    if has_repository:
        start_repository(empty)
    empty.settings()
    empty.corpus(cases(3, 1))
    empty.guard()
    assert "nothing needed accepting" in empty.cli("accept", "why", expect=0).stderr
    assert not empty.baseline.exists()
    empty.record()
    empty.corpus(cases(2, 1))
    assert "removed case: a2" in empty.cli("accept", "a duplicate", expect=0).stdout
    empty.cli("accept", "why this is intended", expect=2)
