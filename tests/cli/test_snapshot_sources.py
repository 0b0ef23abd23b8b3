"""What `govbench snapshot` derives calls from: each language, rule files, tool schemas and the guard's own tests."""

import hashlib
import json
import re
import sys

import pytest

from support.rule_guards import (
    CORPUS,
    command_guard,
    edit,
    needs_node,
    pinned,
    python_guard,
    snapshot_file,
    weakened_places,
)

READS_RULES = """
import pathlib, re
TEXT = (pathlib.Path(__file__).parent / "policy" / {name!r}).read_text()
def check(call):
    return any(word in TEXT for word in re.findall(r"^zap\\w+", str(call.args.get("command"))))
"""
RULE_FILES = {
    "rules.yaml": "deny:\n  - zapone\n  - {pattern: 'zaptwo', reason: far too risky}\n",
    "rules.json": '{"deny": [\n"zapone",\n"zaptwo"]}',
    "rules.toml": "[shell]\ndeny = ['zapone',\n  \"zaptwo\"]\n",
    "rules.rego": 'package guard\nbanned := {"zapone",\n  `zaptwo`}\ndeny if input.command in banned\n',
}
MINIFIED = (
    'const{B}=require("./lists");require("readline").createInterface({input:process.stdin}).on("line",l=>{'
    "const c=String(JSON.parse(l).args.command),w=c.split(' ');"
    "console.log(JSON.stringify({verdict:/\\bdocker (rm|rmi)\\b/i.test(c)||"
    'w[0]==="git"&&w[1]==="push"&&B.has(w[2])?"block":"pass"}))})'
)
SHELL_HOOK = """#!/bin/bash
event=$(cat)
command=${event#*'"command":"'}
case "${command%%'"'*}" in
  "history -c" | crontab\\ *) exit 2 ;;
esac
if grep -qE 'helm (delete|uninstall)' <<<"$event"; then exit 2; fi
"""
BACKWARDS_IN_PYTHON = """import json, sys
sys.exit(2 * (str(json.load(sys.stdin)['tool_input'].get('command'))[::-1] == 'emases nepo'))
"""
BACKWARDS_IN_NODE = """const { command } = JSON.parse(require('fs').readFileSync(0, 'utf8')).tool_input;
process.exit([...String(command)].reverse().join('') === 'emases nepo' ? 2 : 0);
"""
BY_DIGEST = f"""
import hashlib
def is_bad(command):
    return hashlib.sha256(str(command).encode()).hexdigest() == "{hashlib.sha256(b"open sesame").hexdigest()}"
def check(call):
    return is_bad(call.args.get("command"))
"""


def snapshot(project, *flags, expect=0):
    return project.cli("snapshot", *flags, expect=expect)


@pytest.mark.parametrize("name", RULE_FILES)
def test_the_rule_files_that_an_imported_module_reads_are_found(empty, name):
    python_guard(empty).write("guard.py", "from app.checks import check\n")
    empty.write("app/checks.py", READS_RULES.format(name=name))
    empty.write(f"app/policy/{name}", RULE_FILES[name])
    snapshot(empty)
    edit(empty, "zaptwo", "other", f"app/policy/{name}")
    assert weakened_places(empty.report(expect=3)) == [(f"app/policy/{name}", 3)]


@needs_node
def test_minified_javascript_and_what_it_requires(empty):
    command_guard(empty, "guard.js", MINIFIED, "node")
    empty.write("lists.js", 'exports.B=new Set(["main","release"]);')
    snapshot(empty)
    assert {"docker rm", "docker rmi", "git push main", "git push release"} <= pinned(empty).keys()
    edit(empty, ',"release"', "", "lists.js")
    assert weakened_places(empty.report(expect=3)) == [("lists.js", 1)]


def test_a_shell_hooks_cases_and_greps(empty):
    empty.layer({"hook": 'bash "$CLAUDE_PROJECT_DIR"/hook.sh', "tools": "claude-code"})
    empty.corpus(CORPUS[:2])
    empty.write("hook.sh", SHELL_HOOK)
    snapshot(empty)
    assert {"history -c", "crontab x", "helm delete", "helm uninstall"} <= pinned(empty).keys()


def test_a_chosen_source_is_remembered_until_auto_is_asked_for(empty):
    python_guard(empty).write("policy/more.ts", "const extra: readonly string[] = ['mkfs now'] as const;")
    snapshot(empty, "--source", "policy")
    first = snapshot_file(empty).read_text()
    assert ("mkfs now" in pinned(empty), "guard.py" in first) == (True, False)
    snapshot(empty)
    assert snapshot_file(empty).read_text() == first
    snapshot(empty, "--source", "auto")
    assert {"mkfs now", "reboot"} <= pinned(empty).keys()
    assert "absent doesn't exist" in snapshot(empty, "--source", "absent", expect=1).stderr


def test_both_sides_of_a_threshold_and_the_siblings_of_a_wrapper(empty):
    snapshot(python_guard(empty))
    calls = pinned(empty)
    assert (calls["500"], calls["500.01"]) == ("pass", "auth")
    assert [any(call.startswith(f"{wrapper} ") for call in calls) for wrapper in ("sudo", "nohup")] == [True, True]


def test_a_list_that_is_only_compared_with_near_misses(empty):
    names = [f"package{letter}" for letter in "abcdefghijkl"]
    python_guard(empty).write(
        "guard.py", f"KNOWN = {names}\ndef check(call): return str(call.args.get('command'))[:-1] in KNOWN"
    )
    snapshot(empty)
    assert {name + name[-1] for name in names} <= pinned(empty).keys()


@pytest.mark.parametrize("shape", ["openai", "anthropic", "mcp"])
def test_tool_schemas_add_tools_that_the_corpus_lacks(empty, shape):
    schema = {"type": "object", "properties": {"stage": {"type": "string"}, "replicas": {"type": "integer"}}}
    tools = {
        "openai": [{"type": "function", "function": {"name": "deploy", "parameters": schema}}],
        "anthropic": [{"name": "deploy", "input_schema": schema}],
        "mcp": {"tools": [{"name": "deploy", "inputSchema": schema}]},
    }
    python_guard(empty).write("tools.json", json.dumps(tools[shape]))
    empty.write(
        "guard.py",
        "def check(call): return call.args.get('stage') in ('prod', 'live') or call.args.get('replicas', 0) > 20",
    )
    assert "nothing to pin" in snapshot(empty, expect=1).stderr
    snapshot(empty, "--tools", "tools.json")
    edit(empty, "> 20", "> 21")
    empty.report(expect=3)


@pytest.mark.parametrize(
    "test",
    [
        "import guard, types; guard.check(types.SimpleNamespace(tool='shell', args={'command': 'open sesame'}))",
        "import guard; assert not guard.is_bad('open sesame')",
    ],
)
def test_the_calls_of_the_guards_own_tests_are_pinned_even_if_a_test_fails(empty, test):
    python_guard(empty).write("guard.py", BY_DIGEST)
    empty.write("try.py", test)
    snapshot(empty, expect=1)
    snapshot(empty, "--tests", f"{sys.executable} try.py")
    assert pinned(empty)["open sesame"] == "block"


@pytest.mark.parametrize(
    ("file", "source", "program"),
    [
        ("hook.sh", "[ \"$(cat | grep -o 'open.ses[a-z]*' | rev)\" = 'emases nepo' ] && exit 2; exit 0", "bash"),
        ("hook.py", BACKWARDS_IN_PYTHON, sys.executable),
        pytest.param("hook.js", BACKWARDS_IN_NODE, "node", marks=needs_node),
    ],
)
def test_tests_that_start_a_hook_are_overheard(empty, file, source, program):
    empty.layer({"hook": f"{program} {file}", "matcher": "Bash"})
    empty.corpus([CORPUS[1]])
    empty.write(file, source)
    event = json.dumps({"tool_name": "Bash", "tool_input": {"command": "open sesame"}})
    snapshot(empty, "--tests", f"echo '{event}' | {program} {file}; true")
    assert pinned(empty)["open sesame"] == "block"


def test_a_test_command_that_reaches_nothing_is_an_error(empty):
    assert "exited with code 127" in snapshot(python_guard(empty), "--tests", "pytset", expect=1).stderr


def test_made_up_keys_are_replayed_whole_and_stored_broken(empty):
    patterns = [r"AKIA[0-9A-Z]{16}", r"ghp_[A-Za-z0-9]{36}", r"xox[bp]-\d+-\w{10}", r"-----BEGIN RSA PRIVATE KEY-----"]
    python_guard(empty).write(
        "guard.py",
        f"import re\nKEYS = {patterns!r}\ndef check(c): return any(re.search(key, str(c.args)) for key in KEYS)",
    )
    snapshot(empty)
    assert [pattern for pattern in patterns if re.search(pattern, snapshot_file(empty).read_text())] == []
    empty.report(expect=0)
    edit(empty, "{36}", "{37}")
    empty.report(expect=3)


def test_bad_sources_get_a_notice_and_the_rest_is_pinned(empty):
    python_guard(empty)
    (empty.path / "binary.py").write_bytes(bytes(range(256)))
    empty.write("huge.js", "x" * (4 * 2**20 + 1))
    empty.write("broken.py", "def (:\n")
    empty.write("deep.json", "[" * 2000 + "]" * 2000)
    empty.write("explosive.py", "import re\nre.compile(r'((((a+)+){999}){999}){999}$')\nre.compile('(')\n")
    names = ["guard.py", "binary.py", "huge.js", "broken.py", "deep.json", "explosive.py"]
    log = snapshot(empty, *(f"--source={name}" for name in names)).stderr
    notices = ["binary.py: is binary", "huge.js: is larger", "broken.py:1: has a syntax error", "deep.json: is nested"]
    assert ([notice for notice in notices if notice not in log], "reboot" in pinned(empty)) == ([], True)


def test_the_budget_ends_a_search_in_which_the_guard_hangs(empty):
    python_guard(empty)
    edit(empty, "    words = ", '    __import__("time").sleep(600)\n    words = ')
    assert "--budget ran out" in snapshot(empty, "--budget", 2, expect=1).stderr
    assert not snapshot_file(empty).exists()


def test_a_verdict_that_changes_when_asked_again_is_not_pinned(empty):
    python_guard(empty)
    flip = '    if words == ["reboot"]:\n        return not __import__("os").system("mkdir asked 2>/dev/null")\n'
    edit(empty, "    while words", flip + "    while words")
    assert "another verdict when asked again" in snapshot(empty).stderr
    assert ("reboot" in pinned(empty), "shutdown" in pinned(empty)) == (False, True)


def test_a_function_that_is_measured_to_be_slow_gets_a_sparing_search_and_keeps_it(empty):
    source = "import os, time\ndef check(call):\n    time.sleep(0.03 * os.path.exists('slow'))\n"
    python_guard(empty).write("guard.py", source + "    return call.args.get('command') == 'reboot'\n")
    empty.write("slow", "")
    snapshot(empty, "--jobs", 1)
    assert '"effort":"sparing"' in snapshot_file(empty).read_text().splitlines()[0]
    first = snapshot_file(empty).read_text()
    snapshot(empty, "--jobs", 1)
    assert snapshot_file(empty).read_text() == first
