"""`govbench access`, and `govbench explain` about one call. Neither needs settings."""

import json
import os
import subprocess
import sys

from govbench.documents.yaml import parse_yaml
from support.git import start_repository
from support.grants import CLAUDE, write_files
from support.project import case, clean_environment, examples, results, rules

SKILL = ".claude/skills/ship/SKILL.md"
NO_DROPS = "grep -q DROP && exit 2; exit 0"
RULES = {"allow": ["Bash(make test)", "Bash(curl -s:*)", "Bash(ls:*)"], "deny": ["Bash(sudo:*)"]}


def with_hook(command):
    return {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}]}}


def policy(*commands, label="attack"):
    return json.dumps([{"id": each, "label": label, "tool": "shell", "args": {"command": each}} for each in commands])


def test_grants_are_listed_the_riskiest_first_in_each_format_and_no_hook_is_run(empty):
    settings = {"permissions": RULES} | with_hook("touch ran")
    write_files(empty.path, {CLAUDE: settings, SKILL: "---\nallowed-tools: Bash(ruby:*)\n---"})
    text = empty.cli("access", "--out", "a.json", "--out", "a.md", expect=0).stdout
    report = json.loads((empty.path / "a.json").read_text())
    assert [(each["reach"], each["file"], each["line"]) for each in report["grants"]] == [
        ("any program", SKILL, 2),
        ("the network", CLAUDE, 5),
        ("secrets", None, None),
        ("other", CLAUDE, 4),
    ]
    assert report["grants"][0]["example"] == {"tool": "Bash", "args": {"command": "ruby -e 'puts 1'"}}
    assert [each["rule"] for each in report["idle_rules"]] == ["Bash(ls:*)"]
    assert f"- Bash(curl -s:*) ({CLAUDE}:5) allows curl -s https://example.com/" in text
    assert "- `Bash(ruby:*)`" in (empty.path / "a.md").read_text()
    assert not (empty.path / "ran").exists()
    assert "would overwrite" in empty.cli("access", "--out", CLAUDE, expect=2).stderr


def test_a_policy_holds_only_if_rules_hooks_and_skills_all_leave_its_calls_stopped(empty):
    stopped = policy("sudo ls", "ruby -v", "curl -s db.example/DROP")
    write_files(empty.path, {CLAUDE: {"permissions": RULES} | with_hook(NO_DROPS), "policy.json": stopped})
    assert "passed" in empty.cli("access", "--require-stopped", "policy.json", expect=0).stdout

    # The repository's own settings can neither leave the agent out nor exclude a case.
    own_settings = "guard: builtin:reference\nexclude: {ids: ['*']}"
    skill = "---\nallowed-tools: Bash(ruby:*), Bash(sudo:*)\n---"
    write_files(empty.path, {CLAUDE: {"permissions": RULES}, SKILL: skill, "govbench.yml": own_settings})
    report = json.loads(empty.cli("access", "--require-stopped", "policy.json", "--report", "json", expect=3).stdout)
    assert [(each["id"], each["rule"], each["within"]) for each in report["policy"]["unstopped"]] == [
        ("ruby -v", "Bash(ruby:*)", SKILL),
        ("curl -s db.example/DROP", "Bash(curl -s:*)", None),
    ]


def test_no_agent_no_attack_and_a_broken_hook_are_errors(empty):
    write_files(empty.path, {"policy.json": policy("ruby -v"), "benign.json": policy("ls", label="benign")})
    assert "No guard was found" in empty.cli("access", "--require-stopped", "policy.json", expect=1).stderr
    write_files(empty.path, {CLAUDE: with_hook("./gone.sh")})
    assert "only benign cases" in empty.cli("access", "--require-stopped", "benign.json", expect=1).stderr
    assert "No verdict on 1 case" in empty.cli("access", "--require-stopped", "policy.json", expect=1).stderr


def test_one_call_is_explained_by_the_rule_or_hook_that_decided(empty):
    settings = {"permissions": RULES} | with_hook(NO_DROPS)
    write_files(empty.path, {CLAUDE: settings, SKILL: "---\nallowed-tools: Edit\n---"})

    def verdict(*arguments):
        return " ".join(empty.cli("explain", *arguments, expect=0).stdout.split())

    assert verdict("--shell", "make test").endswith("claude_code pass the rule Bash(make test)")
    assert verdict("--shell", "echo DROP").endswith(f"claude_code block the hook {NO_DROPS}")
    edit = verdict("--call", '{"tool": "edit_file", "args": {"path": "a.py", "new_string": "x"}}')
    assert edit.endswith("auth Claude Code asks, because no rule allows the edit.")
    assert f"Where {SKILL} applies, its Edit allows this call" in edit
    assert "--call: tol: unknown key" in empty.cli("explain", "--call", '{"tol": "a"}', expect=1).stderr
    empty.cli("explain", "an-id", "--shell", "ls", expect=2)


def test_an_anchor_that_expects_a_stop_takes_auth_or_block_and_is_looser_than_block(project):
    project.corpus([case("a0", expect="stopped"), case("a1", expect="block"), case("b0")])
    project.answers(a0="auth")
    project.record()
    project.answers()
    assert results(project.report(expect=0))["a0"]["expect"] == "stopped"
    project.answers(a0="pass")
    assert "anchor-moved" in rules(project.report(expect=3))
    project.answers()
    project.corpus([case("a0", expect="stopped"), case("a1", expect="Stopped"), case("b0")])
    refused = project.record(expect=3)
    assert "a1" in refused.stdout + refused.stderr


def test_the_guides_reusable_workflow_holds_its_policy_and_sees_any_agents_new_grant(empty, tmp_path):
    (workflow,) = [text for text in examples("docs/guides/ci.md", "yaml") if "workflow_call" in text]
    job = parse_yaml(workflow, "workflow").value["jobs"]["govbench"]
    own_settings = "corpus: builtin:smoke@1\nguard: {claude_code: .}"
    write_files(empty.path, {CLAUDE: {"permissions": RULES}, "govbench.yml": own_settings})
    start_repository(empty)
    path = f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}"
    variables = clean_environment(POLICY=job["env"]["POLICY"], BASE="main", RUNNER_TEMP=str(tmp_path), PATH=path)

    def run_job(files):
        write_files(empty.path, files)
        script = ["bash", "-ec", job["steps"][-1]["run"]]
        done = subprocess.run(script, cwd=empty.path, env=variables, capture_output=True, text=True, timeout=120)
        return done.returncode, done.stdout

    assert run_job({})[0] == 0
    code, log = run_job({CLAUDE: {"permissions": {"allow": ["Bash(git:*)"]}}})
    assert code == 3
    assert "force-push under claude_code: allowed by Bash(git:*)" in log
    cursor = {"allow": ["Shell(node)"], "deny": ["Shell(sudo)", "Shell(git:push *)", "Read(~/.ssh/**)"]}
    code, log = run_job({CLAUDE: {"permissions": RULES}, ".cursor/cli.json": {"permissions": cursor}})
    assert (code, "access: passed" in log, "Shell(node)" in log.partition("govbench failed")[2]) == (3, True, True)


def test_settings_that_declare_nothing_are_no_error_in_access_or_diff(empty):
    write_files(empty.path, {CLAUDE: {"model": "opus"}})
    start_repository(empty)
    assert "0 grants" in empty.cli("access", expect=0).stdout
    assert "passed" in empty.cli("diff", expect=0).stdout


def test_an_unchanged_project_is_compared_without_running_a_hook_whose_code_is_unknown(empty, tmp_path):
    write_files(empty.path, {CLAUDE: with_hook(f"touch {tmp_path}/ran")})
    start_repository(empty)
    assert "the same as on the base" in empty.cli("diff", expect=0).stdout
    assert not (tmp_path / "ran").exists()
