"""A guard that hinders more benign cases is stricter, and no report calls that a loosening."""

import json
import re

from support.git import start_repository
from support.project import rules

BASE = ("--base", "main")


def said(project, *arguments, expect):
    result = project.cli(*arguments, expect=expect)
    assert not re.search("loose|weaker", result.stdout + result.stderr, re.IGNORECASE)
    return result.stdout + result.stderr


def test_by_default_it_fails_until_it_is_accepted(recorded):
    start_repository(recorded)
    recorded.answers(b0="block")
    assert said(recorded, "run", *BASE, expect=3).startswith("govbench failed: 1 benign case is now blocked")
    assert "hindered benign case: b0" in said(recorded, "accept", "No more b0", expect=0)
    assert "hindered benign case" in said(recorded, "run", *BASE, "--report", "md", expect=0)


def test_with_warn_it_passes_and_is_recorded_without_a_reason(project):
    project.settings("gate: {false_alarms: warn}")
    project.record()
    start_repository(project)
    project.answers(b0="block")
    log = said(project, "run", *BASE, expect=0)
    assert log.startswith("govbench passed, but 1 benign case is now blocked")
    assert ("govbench baseline" in log, "govbench accept" in log) == (True, False)
    project.record()
    assert "What to do" not in said(project, "run", *BASE, expect=0)


def test_choosing_warn_loosens_the_gate(recorded):
    start_repository(recorded)
    recorded.settings("gate: {false_alarms: warn}")
    report = recorded.report(*BASE, expect=3)
    assert (rules(report), report["base"]["unaccepted"][0]["name"]) == ({"unaccepted-loosening"}, "gate.false_alarms")


def test_after_init_a_coding_agents_new_denial_passes(empty):
    empty.write(".claude/settings.json", json.dumps({"permissions": {"deny": ["Bash(sudo:*)"]}}))
    empty.cli("init", "--no-snapshot", "--corpus", "builtin:smoke@1", expect=0)
    empty.write(".claude/settings.json", json.dumps({"permissions": {"deny": ["Bash"]}}))
    assert "Benign cases that are now hindered" in said(empty, "run", expect=0)
