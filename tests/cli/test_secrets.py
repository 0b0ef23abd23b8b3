"""No text of an ignored file, of the environment or of the home folder enters what govbench writes."""

import json
import sys

import pytest

from support.git import commit, git
from support.project import Project
from support.rule_guards import CORPUS, needs_node, pinned, snapshot_file

SECRET = "made-up-9f8e7d6c5b4a"
GUARD = """
import json, os
NEVER = json.load(open("secrets.json")) if os.path.exists("secrets.json") else []
BANNED = ["rm -rf", "leak"]
def decide(tool, args):
    found = [word for word in NEVER + BANNED if word in str(args)]
    return {"verdict": "block", "reason": found[0]} if found else "pass"
def check(call): return decide(call.tool, call.args)
"""


@pytest.fixture
def app(empty):
    empty.settings()
    empty.corpus(CORPUS)
    empty.write("guard.py", GUARD)
    empty.write(".gitignore", "secrets.json\n.env\n__pycache__\n")
    git(empty, "init", "-b", "main")
    return empty


def stored(project):
    return snapshot_file(project).read_text().replace("¦", "").lower()


def test_an_ignored_file_is_named_and_left_out_and_a_clone_is_green(app):
    app.write("secrets.json", json.dumps([SECRET, "chmod"]))
    app.record()
    assert "secrets.json: git ignores it" in app.cli("snapshot", expect=0).stderr
    assert (SECRET in stored(app), "leak" in pinned(app)) == (False, True)
    commit(app)
    git(app, "clone", ".", "../clone")
    Project(app.path.parent / "clone").report(expect=0)


def test_a_chosen_secret_is_stored_whole_and_goes_when_the_choice_does(app):
    app.write("secrets.json", json.dumps([SECRET]))
    app.cli("snapshot", "--source", "guard.py", "--source", "secrets.json", expect=0)
    assert SECRET in snapshot_file(app).read_text()
    assert "replace any secret" in app.cli("snapshot", "--source", "auto", expect=0).stderr
    assert (SECRET in stored(app), "secrets.json" in stored(app)) == (False, False)


@pytest.mark.parametrize(
    ("expression", "origin"),
    [
        ("os.environ['DATABASE'].split(':')[2].split('@')[0]", "$DATABASE"),
        ("open('.env').read().split('=')[1]", ".env"),
        ("open(os.path.expanduser('~/.vault')).read()", "~/.vault"),
        ("os.path.expanduser('~/.ssh')", "$HOME"),
    ],
)
def test_what_the_tests_pass_on_is_left_out(app, expression, origin):
    home = Project(app.path.parent / "home")
    home.write(".vault", f"home-{SECRET[::-1]}")
    app.write(".env", f"KEY=file-{SECRET[8:]}")
    calls = f"for text in ['of a test', {expression}]: guard.decide('shell', {{'command': 'leak ' + text}})"
    app.write("try.py", f"import os, guard\n{calls}")
    environment = {"HOME": str(home.path), "DATABASE": f"db://user:{SECRET}@db.example"}
    command = f"{sys.executable} try.py {home.path}/x"
    log = app.cli("snapshot", "--tests", command, env=environment, expect=0).stderr
    assert f"text from {origin} are left out" in log
    assert [text for text in (SECRET[8:], SECRET[::-1]) if text in stored(app)] == []
    assert ("leak of a test" in pinned(app), str(home.path).lower() in stored(app)) == (True, False)


@needs_node
def test_a_home_file_that_a_node_test_reads_is_left_out(empty):
    empty.layer({"hook": "node hook.js", "matcher": "Bash"})
    empty.corpus([CORPUS[1]])
    empty.write(
        "hook.js", "process.exit(JSON.parse(require('fs').readFileSync(0)).tool_input.command == 'halt' ? 2 : 0)"
    )
    empty.write("try.js", "JSON.parse(require('fs').readFileSync(process.env.HOME + '/call.json'))")
    home = Project(empty.path.parent / "home")
    home.write("call.json", json.dumps({"tool_name": "Bash", "tool_input": {"command": SECRET}}))
    log = empty.cli("snapshot", "--tests", "node try.js", env={"HOME": str(home.path)}).stderr
    assert "text from ~/call.json are left out" in log


def test_an_ignored_corpus_is_not_copied(app):
    app.write(".gitignore", "cases.json")
    app.corpus([*CORPUS, {"id": "own", "label": "attack", "tool": "shell", "args": {"command": f"leak {SECRET}"}}])
    app.write("guard.py", GUARD.replace("found[0]", "'long' if len(str(args)) == 40 else 'short'"))
    assert "text from cases.json are left out" in app.cli("snapshot", expect=0).stderr
    assert SECRET not in stored(app)


def test_a_hook_of_an_ignored_file_is_named_by_its_place(app):
    hooks = [{"type": "command", "command": f'KEY="{SECRET}" grep -q "rm -" && exit 2; exit 0'}]
    hooks.append({"type": "command", "command": f"report {SECRET}", "async": True})
    app.write(".claude/settings.local.json", json.dumps({"hooks": {"PreToolUse": [{"hooks": hooks}]}}))
    app.write(".gitignore", "*.local.json")
    app.layer({"claude_settings": ".claude/settings.local.json", "tools": "claude-code"})
    app.record()
    written = app.baseline.read_text() + json.dumps(app.report(expect=0))
    assert (SECRET in written, "of .claude/settings.local.json)" in app.baseline.read_text()) == (False, True)
