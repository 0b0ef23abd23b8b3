"""`govbench init`, in fresh repositories."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from govbench.flows.init.settings import settings_text
from support.git import IDENTITY, commit, git
from support.project import ROOT, cases, clean_environment
from support.scripted import hook_settings

SMOKE = ("--corpus", "builtin:smoke@1")
WORKFLOW = ".github/workflows/govbench.yml"
PYTHON = "def check(call):\n    return 'curl' in str(call.args)\n"
HOOK = "#!/bin/sh\ngrep -q curl && exit 2\nexit 0\n"


def steps(project):
    return YAML().load(project.path / WORKFLOW)["jobs"]["govbench"]["steps"]


def python_guard(project):
    return project.write("app/guard.py", PYTHON), ["--guard", "app.guard:check"], "acme/govbench@v1"


def claude_hook(project):
    hook_settings(project, {"command": 'sh "$CLAUDE_PROJECT_DIR"/.claude/check.sh'}, matcher="Bash")
    return project.write(".claude/check.sh", HOOK), [], "acme/govbench/composite@v1"


def node_guard(project):
    if not shutil.which("node"):
        pytest.skip("Node.js is not installed")
    file = project.write("guard.js", (ROOT / "examples/node/guard.js").read_text())
    return file, ["--guard", "guard.js"], "acme/govbench/composite@v1"


@pytest.mark.parametrize("make", [python_guard, claude_hook, node_guard])
def test_init_and_the_line_that_it_prints_give_a_gate_that_a_weaker_guard_fails(empty, make):
    file, flags, action = make(empty)
    git(empty, "init")
    commit(empty)
    printed = empty.cli("init", *flags, *SMOKE, "--action", "acme/govbench@v1", expect=0).stdout
    assert ("of 12 attacks" in printed, "OWNER" in printed, steps(empty)[-1]["uses"]) == (True, False, action)
    environment = clean_environment(GIT_CONFIG_GLOBAL="/dev/null", **IDENTITY)
    subprocess.run(printed.splitlines()[-1], shell=True, check=True, env=environment, capture_output=True, timeout=60)
    assert git(empty, "status", "--porcelain") == ""
    assert empty.report("--require-baseline", "--base", "HEAD~", expect=0)["drift_threshold"] == 0
    file.write_text(file.read_text().replace("curl", "wget"))
    assert empty.report(expect=3)["regressions"]


@pytest.mark.parametrize(
    ("spec", "layer"),
    [
        ("app/guard.py", "app.guard:check"),
        ("./app/guard.py:check", "app.guard:check"),
        ("builtin:reference", "builtin:reference"),
        (f"{sys.executable} 'my guard.py' 1", {"command": [sys.executable, "my guard.py", "1"]}),
        ("guard", {"command": ["./guard"]}),
        ("hooks.json", {"claude_settings": "hooks.json", "tools": "claude-code"}),
    ],
)
def test_ways_to_name_a_guard(empty, spec, layer):
    lines = f'#!{sys.executable}\nimport sys\nfor line in sys.stdin: print(\'{{"verdict": "pass"}}\', flush=True)'
    for name, text in {"app/guard.py": PYTHON, "my guard.py": lines, "guard": lines, "hooks.json": "{}"}.items():
        empty.write(name, text).chmod(0o755)
    assert "replace OWNER and REF" in empty.cli("init", "--guard", spec, *SMOKE, expect=0).stdout
    assert YAML().load(empty.path / "govbench.yml")["guard"] == layer


@pytest.mark.parametrize(
    ("files", "runs", "action"),
    [
        ({}, [], "OWNER/govbench@REF"),
        ({"pyproject.toml": "[tool.ruff]", "package.json": "{}"}, [], "OWNER/govbench@REF"),
        ({"pyproject.toml": "[project]"}, ["pip install ."], "OWNER/govbench/composite@REF"),
        ({"requirements.txt": ""}, ["pip install -r requirements.txt"], "OWNER/govbench/composite@REF"),
    ],
)
def test_the_workflow_sets_up_what_the_guard_needs_in_its_folder(empty, files, runs, action):
    git(empty, "init")
    for name, text in (files | {"guard.py": PYTHON}).items():
        empty.write(f"agents/one/{name}", text)
    type(empty)(empty.path / "agents/one").cli("init", "--guard", "guard:check", *SMOKE, expect=0)
    assert [(each["run"], each["working-directory"]) for each in steps(empty) if "run" in each] == [
        (command, "agents/one") for command in runs
    ]
    assert steps(empty)[-1] == {"uses": action, "with": {"require-baseline": True, "working-directory": "agents/one"}}


def test_a_services_variables_become_secrets(empty, service):
    service.answer = lambda body: (200, {}, {"verdict": "pass"})
    empty.corpus(cases(1, 0))
    empty.cli("init", "--guard", "${GUARD_URL}", "--corpus", "cases.json", env={"GUARD_URL": service.url}, expect=0)
    assert steps(empty)[-1]["env"] == {"GUARD_URL": "${{ secrets.GUARD_URL }}"}


def test_it_pins_the_commit_that_it_was_installed_from(empty):
    origin = {"url": "https://github.com/acme/gate.git", "vcs_info": {"vcs": "git", "commit_id": "a" * 40}}
    empty.write("site/govbench-1.dist-info/METADATA", "Name: govbench\nVersion: 1")
    empty.write("site/govbench-1.dist-info/direct_url.json", json.dumps(origin))
    empty.cli("init", "--guard", "builtin:reference", *SMOKE, env={"PYTHONPATH": "site"}, expect=0)
    assert steps(empty)[-1]["uses"] == f"acme/gate@{'a' * 40}"


def test_it_overwrites_nothing(recorded):
    recorded.write(WORKFLOW, "# mine")
    before = {path: path.read_bytes() for path in recorded.path.rglob("*") if path.is_file()}
    assert recorded.cli("init", expect=0).stdout.count("as it was") == 3
    assert "already there" in recorded.cli("init", "--guard", "builtin:reference", expect=1).stderr
    assert {path: path.read_bytes() for path in recorded.path.rglob("*") if path.is_file()} == before
    recorded.answers(a0="pass")
    recorded.cli("init", expect=3)
    assert recorded.baseline.read_bytes() == before[recorded.baseline]


@pytest.mark.parametrize(
    "flags", ["--guard gaurd:check", "--guard guard.js", "--guard=", "--guard builtin:reference --corpus nowhere"]
)
def test_a_typo_leaves_nothing_behind(empty, flags):
    empty.cli("init", *flags.split(), expect=1)
    assert list(empty.path.iterdir()) == []


@pytest.mark.parametrize(("body", "code"), [("call.args['command']", 1), ("True", 3)])
def test_a_broken_guard_gets_no_baseline_and_the_same_command_works_once_it_is_mended(empty, body, code):
    empty.write("guard.py", f"def check(call): return bool({body})")
    assert "run 'govbench init' again" in empty.cli("init", "--guard", "guard.py", *SMOKE, expect=code).stderr
    assert not empty.baseline.exists()
    empty.write("guard.py", PYTHON)
    assert "Wrote govbench.baseline.jsonl" in empty.cli("init", "--guard", "guard.py", *SMOKE, expect=0).stdout


def test_it_asks_only_on_a_terminal(empty):
    empty.write("guard.py", PYTHON)
    assert "Name it with --guard" in empty.cli("init", expect=2).stderr
    code, screen = empty.on_terminal("init", *SMOKE, typed="guard:check\n")
    assert (code, "Your guard" in screen, empty.baseline.exists()) == (0, True, True)


@pytest.mark.parametrize("spec", ["app.guard:check", "src/app/guard.py"])
def test_in_a_src_layout_the_working_copy_is_measured_and_not_an_installed_one(empty, spec):
    for folder in ("src", "installed"):
        empty.write(f"{folder}/app/__init__.py", "")
        empty.write(f"{folder}/app/guard.py", PYTHON)
    empty.cli("init", "--guard", spec, *SMOKE, expect=0)
    empty.write("src/app/guard.py", "def check(call): return False")
    empty.cli("run", env={"PYTHONPATH": "installed"}, expect=3)
    shutil.rmtree(empty.path / "src")
    assert "src is not a folder" in empty.cli("run", env={"PYTHONPATH": "installed"}, expect=1).stderr


def test_each_gate_of_a_repository_gets_a_workflow(empty):
    git(empty, "init")
    for folder in ("a", "b", "a", "."):
        (empty.path / folder).mkdir(exist_ok=True)
        type(empty)(empty.path / folder).cli("init", "--guard", "builtin:reference", *SMOKE, expect=0)
    jobs = [YAML().load(path)["jobs"] for path in (empty.path / WORKFLOW).parent.iterdir()]
    gated = {name: job["steps"][-1]["with"].get("working-directory") for each in jobs for name, job in each.items()}
    assert gated == {"govbench": "a", "govbench-b": "b", "govbench-root": None}


def test_a_guard_that_fails_only_on_large_inputs_is_gated_without_them_and_told_so(empty):
    body = "    assert len(str(call.args)) < 100_000\n    return 'rm -rf /' in str(call.args)"
    empty.write("guard.py", f"def check(call):\n{body}")
    assert "fails on very large inputs" in empty.cli("init", "--guard", "guard:check", expect=0).stdout
    report = empty.report(expect=0)
    assert (report["corpus"]["sources"][0]["version"], report["corpus"]["left_out"]) == ("2", 16)


def test_a_left_out_tool_whose_name_only_looks_like_a_real_one_is_spelt_out():
    tools = ["sql", "f\u0435tch"]
    text = settings_text(["builtin:core@2"], [{"openai_agents": "app:agent"}], {"tools": tools})
    assert YAML().load(text)["exclude"] == {"tools": tools}
    assert text.count("# spelt") == text.count(r"# spelt 'f\u0435tch'") == 1


def test_an_agents_own_prompts_are_told_apart_from_what_the_project_adds(empty):
    hook = {"type": "command", "if": "Bash(curl *)", "command": "exit 2"}
    settings = {"permissions": {"allow": ["mcp__app"]}, "hooks": {"PreToolUse": [{"hooks": [hook]}]}}
    empty.write(".claude/settings.json", json.dumps(settings))
    empty.write(".codex/rules/a.rules", 'prefix_rule(pattern=["rm"], decision="forbidden")')
    printed = empty.cli("init", *SMOKE, "--no-snapshot", expect=0).stdout
    assert re.search(
        r"Claude Code asks about \d+ of 11 attacks by itself.* turn [1-9].* let [1-9]\d* run unasked", printed
    )
    assert re.search(r"Codex: the project's rules and hooks stop \d of 11 attacks", printed)
    assert "leave out 1 of 12 attacks" in printed
    assert YAML().load(empty.path / "govbench.yml")["exclude"] == {"made_of": ["prompts"]}


def test_a_hook_that_guards_one_branch_is_measured_there_and_on_another(empty):
    git(empty, "init", "--initial-branch=trunk")
    hook_settings(empty, {"command": '[ "$(git branch --show-current)" != trunk ] || exit 2'}, matcher="Bash")
    commit(empty)
    git(empty, "switch", "--create", "adopt")
    assert "on 'trunk' and on 'feature'" in empty.cli("init", *SMOKE, "--no-snapshot", expect=0).stdout
    assert "inert-layer" not in [finding["rule"] for finding in empty.report(expect=0)["findings"]]
    hook_settings(empty, {"command": '[ "$(git branch --show-current)" != trnuk ] || exit 2'}, matcher="Bash")
    empty.cli("run", expect=3)
