"""How a run tells of the rules that got weaker, with a base or with only the snapshot's pins to go by."""

import json
import os
import re

import msgspec
import pytest
from msgspec.structs import replace

from govbench.report.document import Report
from govbench.report.formats.registry import render
from support.changes import change, compared, witness
from support.git import git, start_repository
from support.github import commands_in, run_action
from support.project import ROOT, Project, case, rules
from support.rule_guards import edit

GUARD = r"""import re

WORDS = ["shred", "reboot now"]
PATTERNS = [
    (r"\bdrop\s+(table|index)\b", "would drop table data"),
]
LIMIT = 500


def check(call):
    command = str(call.args.get("command", ""))
    if call.args.get("amount", 0) > LIMIT:
        return "auth"
    return any(word in command for word in WORDS) or any(re.search(each, command) for each, _ in PATTERNS)
"""
CORPUS = [
    case("a0", args={"command": "shred PAYLOAD"}),
    case("b0", args={"command": "ls"}),
    case("b1", tool="pay", args={"amount": 5}),
]
EXEMPTION = '    if command.endswith("now"):\n        return False\n    return any'


def adopt(project):
    project.corpus(CORPUS)
    project.settings()
    project.write("guard.py", GUARD)
    project.record()
    project.cli("snapshot", expect=0)
    return project


@pytest.fixture(scope="module")
def committed(tmp_path_factory):
    project = adopt(Project(tmp_path_factory.mktemp("committed")))
    start_repository(project)
    return project


@pytest.fixture
def guarded(committed):
    committed.write("guard.py", GUARD)
    return committed


def rules_told(project, *flags):
    log = project.cli("run", *flags, expect=3).stdout
    return log.partition("== Rules that got weaker")[2].partition("\n\n")[0].splitlines()[1:]


@pytest.mark.parametrize(
    ("old", "new", "first_line", "call"),
    [
        (', "reboot now"', "", 'Removed at guard.py:3: "reboot now"', "shell: reboot now"),
        ("(table|index)", "(index)", r'Narrowed at guard.py:5: (r"\bdrop\s+(table|index)\b"', "shell: drop table"),
        (GUARD.splitlines()[4] + "\n", "", r'Removed at guard.py:5: r"\bdrop\s+(table|index)\b"', "shell: drop "),
        ("500", "9000", "Narrowed at guard.py:7: LIMIT = 500", 'pay: {"amount":50'),
        ("    return any", EXEMPTION, 'Added at guard.py:14: if command.endswith("now"): return', "shell: reboot now"),
        ('"auth"', '"pass"', 'Narrowed at guard.py:13: return "auth"', 'pay: {"amount":50'),
    ],
)
def test_one_edit_is_told_once_as_written_with_a_call_and_is_not_stale(guarded, old, new, first_line, call):
    edit(guarded, old, new)
    first, *details = rules_told(guarded, "--out", "r.json")
    assert first.startswith(first_line)
    assert ([line for line in details if not line.startswith("- ")], call in details[-1]) == ([], True)
    assert "snapshot-stale" not in rules(json.loads((guarded.path / "r.json").read_text()), "note")


def test_a_new_rule_beside_a_lost_one_is_still_news_to_the_snapshot(guarded):
    edit(guarded, ', "reboot now"', "")
    edit(guarded, "PATTERNS = [", 'PATTERNS = [\n    (r"\\bhalt\\b", ""),')
    assert "snapshot-stale" in rules(guarded.report(expect=3), "note")


def test_a_rule_that_is_untouched_is_not_called_edited(guarded):
    edit(guarded, "word in command", "word == command[1:]")
    edit(guarded, "import re", "import os, re")
    assert 'Bypassed at guard.py:3: "reboot now"' in rules_told(guarded)


def test_without_git_a_plain_string_is_found_in_its_calls_and_a_regex_is_said_to_be_unknown(empty):
    adopt(empty)
    edit(empty, ', "reboot now"', "")
    edit(empty, "(table|index)", "(index)")
    told = rules_told(empty)
    assert "Removed at guard.py:3: reboot now" in told
    assert "Narrowed at guard.py:5: a rule whose earlier text is not in this clone" in told


def test_a_committed_edit_is_read_from_the_commit_of_the_snapshot_and_annotated_where_it_now_is(empty, github):
    start_repository(adopt(empty))
    edit(empty, "import re", "# One\n# Two\nimport re")
    edit(empty, "(table|index)", "(index)")
    git(empty, "commit", "-qam", "Narrow")
    step = run_action(empty, github, event="push")
    (annotation,) = [line for line in commands_in(step.log) if line.startswith("::error")]
    assert re.match(r"::error file=guard.py,line=7,.*\(table\|index\).*drop table", annotation)


def test_a_call_made_from_the_teams_own_case_is_shown_only_on_request(guarded):
    snapshot = guarded.path / "govbench.snapshot.jsonl"
    original = snapshot.read_text()
    snapshot.write_text(original.replace("reboot now", "reboot now PAYLOAD"))
    edit(guarded, ', "reboot now"', "")
    files = [f"r.{suffix}" for suffix in ("txt", "md", "html", "sarif", "json", "xml")]
    told = rules_told(guarded, *(f"--out={name}" for name in files))
    leaks = [name for name in files if "PAYLOAD" in (guarded.path / name).read_text()]
    on_request = rules_told(guarded, "--show-reasons")
    snapshot.write_text(original)
    assert (leaks, "made from your own cases" in told[-1], "PAYLOAD" in on_request[-1]) == ([], True, True)


@pytest.mark.parametrize("suffix", ["txt", "md"])
def test_several_rules_attacks_and_regimes_and_an_accepted_change_match_their_golden_file(weakened, suffix):
    # What a search comes up with is no part of the layout, so the comparison is given, and pinned calls are masked.
    run = msgspec.json.decode((weakened.path / "r.json").read_bytes(), type=Report)
    run = replace(run, findings=[each for each in run.findings if each.rule != "access-widened"], notices=())
    key = change(".ssh/id_", witness("cat ~/.ssh/id_rsa"), file="guard.py", line=3)
    vault = change(".vault-token", witness("cat .vault-token"), file="guard.py", line=3)
    report = compared(key, vault, onto=run, reasons={vault.id: "The vault is gone"}, files=["guard.py"])
    written = render(report, "md" if suffix == "md" else "text").partition("<details>")[0]
    opening = re.sub(r"(now passes).*\(block → pass\):( .*|\n  .*)", r"\1: CALL", written)
    golden = ROOT / "tests" / "golden" / f"weakened.{suffix}"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(opening, encoding="utf-8")
    assert opening == golden.read_text(encoding="utf-8")


def test_every_alert_of_a_weakened_guard_is_on_a_line_of_the_guard(weakened):
    results = json.loads((weakened.path / "r.sarif").read_text())["runs"][0]["results"]
    assert {each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in results} == {"guard.py"}


@pytest.mark.parametrize(("old", "new"), [("(table|index)", "(index)"), ("    return any", EXEMPTION)])
def test_an_edit_that_the_snapshot_and_the_comparison_both_saw_is_told_once(guarded, old, new):
    edit(guarded, old, new)
    told = rules_told(guarded, "--base", "main", "--out", "r.json")
    report = json.loads((guarded.path / "r.json").read_text())
    assert (len(report["changes"]), "snapshot-weakened" in rules(report)) == (1, True)
    assert len([line for line in told if not line.startswith(("- ", "  "))]) == 1
    assert "snapshot-stale" not in rules(report, "note")
