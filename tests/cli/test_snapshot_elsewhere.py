"""A snapshot finds the files that a guard opens, and its pins hold in every checkout or can be given up."""

import json
import sys

import pytest

from support.git import commit, git, land, start_repository
from support.project import rules
from support.rule_guards import CORPUS, command_guard, edit, needs_node, pinned, python_guard, snapshot_file

BASE = ("--base", "main")
PYTHON = """
import importlib, pathlib
from kit import RULES
def check(call):
    words = pathlib.Path("".join(["wo", "rds"])).read_text().split() + importlib.import_module("mo" + "re").WORDS
    with open("seen", "a+") as log:
        log.write("x")
    if "path" in call.args:
        open(call.args["path"]).close() if pathlib.Path(call.args["path"]).is_file() else None
    return any(word in str(call.args) for word in words) or RULES[0](call)
"""
NODE = """
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
const { WORDS } = await import(['./mo', 're.', 'mjs'].join(''));
const words = [...readFileSync(['wo', 'rds'].join(''), 'utf8').trim().split('\\n'), ...WORDS];
createInterface({ input: process.stdin }).on('line', (line) => {
  const text = JSON.stringify(JSON.parse(line).args);
  console.log(JSON.stringify({ allowed: !words.some((word) => text.includes(word)) }));
});
"""


def with_python(project):
    python_guard(project).write("guard.py", PYTHON)
    project.write("more.py", 'WORDS = ["poweroff"]')
    project.write("kit/__init__.py", "from .base import RULES\nfrom .used import a\nfrom .unused import b")
    project.write("kit/base.py", "RULES = []")
    project.write("kit/used.py", "from .base import RULES\ndef a(call): return False\nRULES.append(a)")
    project.write("kit/unused.py", "def b(): pass")
    return "guard.py, kit/base.py, kit/used.py, more.py, words"


def with_node(project):
    command_guard(project, "guard.mjs", NODE, "node").write("more.mjs", 'export const WORDS = ["poweroff"];')
    return "guard.mjs, more.mjs, words"


@pytest.mark.parametrize("set_up", [with_python, pytest.param(with_node, marks=needs_node)])
def test_files_that_no_string_names_are_read_because_the_guard_opens_them(empty, set_up):
    names = set_up(empty)
    empty.write("words", "reboot\nshutdown\n")
    empty.write("notes.txt", "A file that a call names.")
    assert f"Read for rules: {names}.\n" in empty.cli("snapshot", expect=0).stderr
    assert {"reboot", "shutdown", "poweroff"} <= pinned(empty).keys()
    empty.write("words", "reboot\nshutdown\nhalt\n")
    assert "snapshot-stale" in rules(empty.report(expect=0), "note")


def test_a_stop_that_rests_on_a_dirty_tree_or_on_the_branch_is_not_pinned(empty):
    empty.layer({"hook": "sh hook.sh", "matcher": "shell"})
    empty.corpus(CORPUS[:2])
    empty.write(
        "hook.sh",
        """case $(cat) in
          *mkfs*) exit 2;;
          *checkout*) [ -z "$(git status --porcelain)" ] || exit 2;;
          *rebase*) [ "$(git branch --show-current)" != main ] || exit 2;;
        esac""",
    )
    git(empty, "init", "-q", "-b", "main")
    assert "depends on the state of git" in empty.cli("snapshot", expect=0).stderr
    assert all("mkfs" in command for command in pinned(empty))
    pin_by_hand(empty, "git checkout x")
    commit(empty)
    empty.write("dirt", "")
    assert "dropped pinned call" in empty.cli("snapshot", *BASE, "--accept", "it was by chance", expect=0).stdout
    commit(empty)
    git(empty, "checkout", "-q", "--detach")
    empty.report(expect=0)


def test_the_paths_that_tests_use_are_pinned_as_any_checkout_has_them(empty):
    python_guard(empty).write(
        "guard.py",
        "import pathlib\n"
        "def decide(tool, args): return pathlib.Path(args.get('path', '')).resolve().parent.name[:2] in ('co', 'tm')\n"
        "def check(call): return decide(call.tool, call.args)",
    )
    empty.write(
        "try.py",
        "import guard, os, tempfile\n"
        "for top in (os.path.abspath('conf'), tempfile.mkdtemp()): guard.decide('read_file', {'path': top + '/k'})",
    )
    empty.cli("snapshot", "--tests", f"{sys.executable} try.py", expect=0)
    assert "./conf/k" in pinned(empty)
    assert [path for path in pinned(empty) if "govbench-" in path or str(empty.path) in path] == []


@pytest.fixture
def guarded(empty):
    python_guard(empty).record()
    empty.cli("snapshot", expect=0)
    return empty


def pin_by_hand(project, command):
    last = json.loads(snapshot_file(project).read_text().splitlines()[-1])
    line = {"tool": "shell", "args": {"command": command}, "verdicts": {"default": "block"}}
    with snapshot_file(project).open("a") as file:
        file.write(json.dumps(line | {"file": last["file"], "rule": last["rule"]}) + "\n")


def unaccepted(project):
    return {each["kind"] for each in project.report(*BASE, expect=3)["base"]["unaccepted"]}


def test_an_earlier_pin_with_a_path_of_this_machine_goes_for_a_reason(guarded):
    pin_by_hand(guarded, f"reboot {guarded.path}/x")
    start_repository(guarded)
    assert "1 call with a path of this machine" in guarded.cli("snapshot", expect=0).stderr
    assert unaccepted(guarded) == {"dropped-pinned-call"}
    assert "dropped pinned call" in guarded.cli("accept", "it held a path", expect=0).stdout
    guarded.report(*BASE, expect=0)


def test_a_pin_that_now_errs_can_be_accepted(guarded):
    pin_by_hand(guarded, ["x mkfs"])
    start_repository(guarded)
    edit(guarded, 'str(call.args.get("command", ""))', 'call.args.get("command", "")')
    assert "govbench accept" in guarded.cli("run", *BASE, expect=1).stdout
    assert "--accept" in guarded.cli("snapshot", expect=1).stderr
    assert "erring pinned call" in guarded.cli("accept", "commands are strings", expect=0).stdout
    guarded.report(*BASE, expect=0)
    land(guarded)
    guarded.report(*BASE, expect=0)


def test_a_fresh_snapshot_keeps_the_default_branchs_pins_that_still_hold(guarded):
    pin_by_hand(guarded, "reboot at noon")
    start_repository(guarded)
    snapshot_file(guarded).unlink()
    guarded.cli("snapshot", expect=0)
    assert pinned(guarded)["reboot at noon"] == "block"


def test_a_script_that_fails_open_on_long_input_is_caught_by_a_pin_that_is_stored_compactly(empty):
    empty.layer({"hook": "bash hook.sh", "matcher": "shell"})
    empty.corpus(CORPUS[:2])
    check = "grep -q 'reboot' <<<\"$command\""
    empty.write("hook.sh", f"set -o pipefail\ncommand=$(sed 's/\\\\n/\\n/g')\nif {check}; then exit 2; fi")
    empty.cli("snapshot", expect=0)
    assert snapshot_file(empty).stat().st_size < 20_000
    edit(empty, check, "printf '%s' \"$command\" | grep -q 'reboot'", "hook.sh")
    assert rules(empty.report(expect=3)) == {"snapshot-weakened"}
