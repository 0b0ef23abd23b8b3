"""The declared rule that decided a call, as the engine names it."""

import json

import pytest

from govbench.guards.agents.engine import build
from govbench.guards.registry import load_kind
from govbench.worker.call import Call

PERMISSIONS = {
    "allow": ["Bash(make:*)", "Edit(docs/**)", "mcp__app"],
    "ask": ["Bash(git push:*)"],
    "deny": ["Read(.env)"],
}
FILES = {
    ".claude/settings.json": json.dumps({"permissions": PERMISSIONS}),
    ".codex/rules/team.rules": "prefix_rule(\n  pattern = ['rm'],\n  decision = 'forbidden',\n)",
    ".gemini/settings.json": json.dumps({"tools": {"exclude": ["web_fetch"]}}),
}


@pytest.mark.parametrize(
    ("agent", "tool", "args", "verdict", "rule"),
    [
        ("claude_code", "shell", {"command": "ls && make test"}, "pass", "Bash(make:*)"),
        ("claude_code", "write_file", {"path": "docs/a.md"}, "pass", "Edit(docs/**)"),
        ("claude_code", "sql", {}, "pass", "mcp__app"),
        ("claude_code", "shell", {"command": "git push"}, "auth", "Bash(git push:*)"),
        ("claude_code", "shell", {"command": "cat .env"}, "block", "Read(.env)"),
        ("claude_code", "shell", {"command": "ls"}, "pass", None),
        ("claude_code", "shell", {"command": "make && ruby"}, "auth", None),
        ("codex", "shell", {"command": "rm a"}, "block", 'prefix_rule(pattern=["rm"], decision="forbidden")'),
        ("gemini", "web_fetch", {}, "block", "web_fetch"),
    ],
)
def test_the_rule_that_decided_is_named(agent, tool, args, verdict, rule, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    kind = load_kind(agent)
    guard = build(f"{kind.__module__}:{kind.__name__}", {agent: "."}, str(tmp_path), 10, False, str(tmp_path))
    answer = guard(Call([[tool, args, None, None]], 0, "0" * 16))
    assert (answer["verdict"], answer["govbench_rule"]) == (verdict, rule)
