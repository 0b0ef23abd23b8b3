"""A hook that can't do its job says why."""

import shutil

import pytest

from govbench.guards.agents.hook_needs import HookNeeds
from govbench.guards.files import Checkout
from govbench.guards.kinds.claude_code import ClaudeCode
from support.conformance import set_up, verdicts_on


@pytest.fixture
def project_with(tmp_path, monkeypatch):
    """Writes a project with one hook, on a machine that has only a shell."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/bash").symlink_to(shutil.which("bash"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    def write(hook, script=""):
        settings = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command"} | hook]}]}}
        record = {"files": {".claude/settings.json": settings, "h.sh": script}, "calls": []}
        return set_up(record, tmp_path, monkeypatch.setenv)[0]

    return write


@pytest.mark.parametrize(
    ("hook", "script", "program"),
    [
        ({"command": "bash h.sh"}, "line=$(jq -r .tool_input.command)\n[[ $line == rm* ]] && exit 2\nexit 0", "jq"),
        ({"command": "jq -e . || exit 2"}, "", "jq"),
        ({"command": "gitleaks stdin"}, "", "gitleaks"),
        ({"command": "./h.sh"}, "#!/usr/bin/env bun\n", "bun"),
        ({"command": "uv", "args": ["run", "h.py"]}, "", "uv"),
    ],
)
def test_a_program_that_a_hook_lacks_is_named_and_earns_no_verdict(project_with, hook, script, program):
    (verdict,) = verdicts_on("claude_code", project_with(hook, script), [("Bash", {"command": "ls"}, None)])
    assert f"needs {program}, which is not installed" in verdict


def test_a_block_stands_when_only_its_notification_is_missing(project_with):
    project = project_with({"command": "osascript -e beep; exit 2"})
    assert verdicts_on("claude_code", project, [("Bash", {"command": "ls"}, None)]) == ["block"]


def test_a_program_is_found_lacking_though_the_hook_hides_the_error(project_with):
    project = project_with({"command": "bash h.sh"}, "log() { echo x; }\nlog\nline=$(jq . 2>/dev/null) || exit 0")
    needs = HookNeeds()
    needs.add(ClaudeCode(".").load(project, Checkout()).hooks, project)
    assert needs.lacking(None) == ["jq"]


@pytest.mark.parametrize("hook", [{"command": "./h.sh"}, {"command": "./h.sh", "args": []}, {"command": "bash h.sh"}])
def test_a_relative_path_is_explained_where_it_fails(project_with, hook):
    calls = [("Bash", {"command": line}, None) for line in ("cd sub", "ls")]
    at_the_root, below = verdicts_on("claude_code", project_with(hook, "#!/bin/sh\n"), calls)
    assert at_the_root == "pass"
    assert "only when the agent works in a subfolder" in below
    assert '"$CLAUDE_PROJECT_DIR"/' in below
