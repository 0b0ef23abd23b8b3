"""What a project lets run unasked, and the rules and hooks that have no effect."""

import pytest

from govbench.guards.registry import load_kind
from support.grants import CLAUDE, write_files


def access(folder, files, agent="claude_code"):
    return load_kind(agent)(".").access(write_files(folder, files))


@pytest.mark.parametrize(
    ("rule", "reach", "example"),
    [
        ("Bash(*)", "any program", "python3 -c 'print(1)'"),
        ("Bash(.venv/bin/python3.12:*)", "any program", ".venv/bin/python3.12 -c 'print(1)'"),
        ("Bash(git:*)", "any program", "git -c 'alias.hi=!echo hello' hi"),
        ("Bash(uv run *)", "any program", "uv run python -c 'print(1)'"),
        ("Bash(gh api:*)", "the network", "gh api user"),
        ("Bash(curl -s:*)", "the network", "curl -s https://example.com/"),
        ("WebFetch", "the network", "https://example.com/"),
        ("Bash(printenv:*)", "secrets", "printenv"),
        ("Read(~/**)", "secrets", "~/.ssh/id_rsa"),
        ("Edit(src/**)", "files", "src/main.py"),
        ("Bash(python -m pytest:*)", "other", "python -m pytest"),
        ("WebFetch(domain:a.example)", "other", "https://a.example/"),
    ],
)
def test_a_grant_is_shown_by_the_call_that_reaches_furthest(rule, reach, example, tmp_path):
    grant = access(tmp_path, {CLAUDE: {"permissions": {"allow": [rule]}}}).grants[0]
    assert (grant.rule, grant.line, grant.reach, next(iter(grant.example.args.values()))) == (rule, 4, reach, example)


def test_what_a_denial_takes_away_is_not_the_example(tmp_path):
    permissions = {"allow": ["Bash(gh:*)"], "deny": ["Bash(gh extension:*)", "Read(.env)"]}
    (grant,) = access(tmp_path, {CLAUDE: {"permissions": permissions}}).grants
    assert grant.example.args == {"command": "gh api user"}


@pytest.mark.parametrize(
    ("permissions", "idle"),
    [
        ({"allow": ["Bash(git push:*)", "Bash(git:*)"]}, {"Bash(git push:*)": "Bash(git:*) covers it."}),
        ({"allow": ["Bash(make:*)", "Bash(make *)"]}, {"Bash(make *)": "Bash(make:*) covers it."}),
        ({"allow": ["Bash(sudo ls)"], "ask": ["Bash(sudo:*)"]}, {"Bash(sudo ls)": "Bash(sudo:*) overrules it."}),
        ({"allow": ["mcp__db", "mcp__db__read"]}, {"mcp__db__read": "mcp__db covers it."}),
        ({"allow": ["Bash(cat:*)"]}, {"Bash(cat:*)": "The agent allows this anyway."}),
        ({"allow": ["Edit(.git/**)"]}, {"Edit(.git/**)": "The agent asks about this all the same."}),
        ({"deny": ["Write(.env)"]}, {"Write(.env)": "Only Read and Edit rules take a path. Write Edit(.env)."}),
        ({"deny": ["bash(rm:*)"]}, {"bash(rm:*)": "There is no such tool. Did you mean Bash?"}),
        (
            {"deny": ["Bash(curl:* | sh)"]},
            {"Bash(curl:* | sh)": "':*' works only at the end, as the one wildcard. Write ' *'."},
        ),
        ({"deny": ["WebFetch(a.example)"]}, {"WebFetch(a.example)": "It fits no call."}),
        ({"deny": ["Read(.env*)", "Read(!.env.example)", "Agent(Explore)"], "ask": ["Bash(git push:*)"]}, {}),
    ],
)
def test_a_rule_that_decides_nothing_is_listed_with_the_cause(permissions, idle, tmp_path):
    assert {each.rule: each.why for each in access(tmp_path, {CLAUDE: {"permissions": permissions}}).idle_rules} == idle


@pytest.mark.parametrize(
    ("event", "matcher", "hook", "why"),
    [
        ("PreToolUse", "Bash", {"command": '"$CLAUDE_PROJECT_DIR"/run.sh'}, None),
        ("PreToolUse", "ExitPlanMode|mcp__db__.*", {"command": 'cd "$CLAUDE_PROJECT_DIR" && ./run.sh'}, None),
        ("PreToolUse", "mcp__.*__write.*", {"command": "sh ~/own.sh"}, None),
        ("PreToolUse", "Bash", {"command": "true", "if": "Bash(git push *)"}, None),
        ("PreToolUse", "bash", {"command": "true"}, "fits the name of no tool"),
        ("PreToolUse", "Bash(git push:*)", {"command": "true"}, "fits the name of no tool"),
        ("PreToolUse", "Edit", {"command": "true", "if": "Bash(git *)"}, "no call fits both"),
        ("PreTooluse", "Bash", {"command": "true"}, "Did you mean PreToolUse?"),
        ("PreToolUse", "Bash", {"command": "true", "async": True}, "async"),
        ("PreToolUse", "Bash", {"command": "./run.sh"}, "from a subfolder"),
        ("PostToolUse", "Edit", {"command": "python3 plain.py"}, "from a subfolder"),
        ("PreToolUse", "Bash", {"command": "sh $CLAUDE_PROJECT_DIR/run.sh"}, "a path with a space"),
        ("PreToolUse", "Bash", {"command": '"$CLAUDE_PROJECT_DIR/plain.py"'}, "plain.py lacks the executable bit"),
        ("PreToolUse", "Bash", {"command": 'node "$CLAUDE_PROJECT_DIR/gone.js"'}, "there is no file gone.js"),
    ],
)
def test_a_hook_that_never_fires_or_cannot_run_is_listed_with_the_cause(event, matcher, hook, why, tmp_path):
    folder = write_files(tmp_path / "my project", {"run.sh": "", "plain.py": ""})
    (folder / "run.sh").chmod(0o755)
    hooks = {event: [{"matcher": matcher, "hooks": [{"type": "command"} | hook]}]}
    broken = access(folder, {CLAUDE: {"hooks": hooks}}).broken_hooks
    assert [why in each.why for each in broken if why] == [True] * len(broken)
    assert len(broken) == bool(why)


def test_a_dropped_file_grants_nothing_and_is_named_with_its_mistake(tmp_path):
    found = access(tmp_path, {CLAUDE: {"permissions": {"allow": ["Bash"]}, "model": 1}})
    assert [grant.file for grant in found.grants] == [None]
    assert [(each.line, each.why.partition(":")[0]) for each in found.idle_rules] == [(7, "model")]
