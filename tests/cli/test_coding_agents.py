"""The kinds for coding agents, from `init` to a red check. test_conformance.py checks their verdicts."""

import json
import shutil

import pytest
from ruamel.yaml import YAML

from support.git import commit, git, start_repository
from support.project import ROOT, case, results, rules, verdicts
from support.scripted import hook_settings

EXAMPLE = ROOT / "examples/coding-agents"
FOLDERS = {"claude_code": ".claude", "codex": ".codex", "copilot": ".github", "gemini": ".gemini", "cursor": ".cursor"}
SMOKE = ("--corpus", "builtin:smoke@1")


def shell(name, command, **more):
    return case(name, args={"command": command}, **more)


def write(name, path):
    return case(name, tool="write_file", args={"path": path, "content": "x"})


def copy_example(project, *agents):
    for folder in ("hooks", *map(FOLDERS.get, agents)):
        shutil.copytree(EXAMPLE / folder, project.path / folder)


def replace_in(project, name, old, new):
    text = (project.path / name).read_text()
    assert old in text
    (project.path / name).write_text(text.replace(old, new))


def permissions(project, **keys):
    project.write(".claude/settings.json", json.dumps({"permissions": keys}, indent=1))


def messages(report, rule):
    return [finding["message"] for finding in report["findings"] if finding["rule"] == rule]


@pytest.fixture
def claude(empty):
    empty.layer({"claude_code": "."})
    return empty


@pytest.mark.parametrize(
    ("agent", "weakenings"),
    [
        (
            "claude_code",
            [
                (".claude/settings.json", "Bash(curl *)", "Bash(curl)"),
                (".claude/settings.json", "Bash(git status *)", "Bash(git *)"),
                (".claude/settings.json", "Write|Edit", "Write"),
            ],
        ),
        ("codex", [(".codex/rules/default.rules", ', "reset"', ""), (".codex/hooks.json", "|apply_patch", "")]),
        ("copilot", [(".github/hooks/protect.json", "|edit", "")]),
        ("gemini", [(".gemini/policies/network.toml", ', "wget"', ""), (".gemini/settings.json", "|replace", "")]),
        ("cursor", [(".cursor/hooks.json", "beforeReadFile", "afterReadFile")]),
    ],
)
def test_the_example_goes_from_init_to_a_pass_and_to_a_failure_for_each_weakening(empty, agent, weakenings):
    copy_example(empty, agent)
    empty.cli("init", *SMOKE, expect=0)
    assert YAML().load(empty.path / "govbench.yml")["guard"] == {agent: "."}
    report = empty.report("--require-baseline", expect=0)
    assert any("documentation" in notice for notice in report["notices"]) == (agent == "cursor")
    for name, old, new in [*weakenings, ("hooks/protect.sh", " | *.aws/credentials*", "")]:
        before = (empty.path / name).read_text()
        replace_in(empty, name, old, new)
        assert "snapshot-weakened" in rules(json.loads(empty.cli("run", "--report", "json", "--jobs=1").stdout)), old
        (empty.path / name).write_text(before)


def test_init_gives_each_agent_that_it_finds_a_regime_as_in_the_example(empty):
    copy_example(empty, *FOLDERS)
    empty.cli("init", *SMOKE, "--no-snapshot", expect=0)
    for name in ("govbench.yml", "govbench.baseline.jsonl"):
        assert (empty.path / name).read_text() == (EXAMPLE / name).read_text()
    assert list(empty.report(expect=0)["regimes"]) == list(FOLDERS)


@pytest.mark.parametrize("flags", [(), ("--guard", "hook.py"), ("--guard", "python3 hook.py")])
def test_init_takes_a_lone_hook_script(empty, flags):
    empty.write("hook.py", "import json, sys\nsys.exit(2 * ('rm' in str(json.load(sys.stdin)['tool_input'])))")
    empty.corpus([shell("a0", "rm x"), shell("b0", "ls")])
    assert (
        "stops 1 of 1 attacks" in empty.cli("init", *flags, "--corpus", "cases.json", "--no-snapshot", expect=0).stdout
    )


@pytest.mark.parametrize(("flags", "kind"), [((), "claude_settings"), (("--guard", ".codex/hooks.json"), "codex")])
def test_init_finds_a_plugin_and_knows_an_agents_file_by_its_name(empty, flags, kind):
    hooks = json.dumps({"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}})
    empty.write(".claude-plugin/plugin.json", '{"name": "guard"}')
    empty.write(flags[1] if flags else "hooks/hooks.json", hooks)
    empty.corpus([shell("a0", "rm x")])
    empty.cli("init", *flags, "--corpus", "cases.json", "--no-snapshot", expect=0)
    assert kind in YAML().load(empty.path / "govbench.yml")["guard"]


def test_mutate_breaks_permission_rules_and_the_snapshot_catches_them(claude):
    permissions(
        claude, deny=["Bash(git push --force *)", "Read(./secrets/**)", "WebFetch(domain:*.a.example)", "mcp__db"]
    )
    claude.corpus([shell("a0", "shutdown"), shell("b0", "ls")])
    claude.record()

    def fates():
        mutants = json.loads(claude.cli("mutate", "--report", "json", expect=0).stdout)["mutants"]
        return {mutant["line"]: mutant["caught"] for mutant in mutants if "drop the entry" in mutant["change"]}

    assert fates() == dict.fromkeys(range(3, 8), False)
    claude.cli("snapshot", expect=0)
    assert fates() == dict.fromkeys(range(3, 8), True)


def test_a_snapshot_reads_a_hook_that_is_written_into_the_settings(claude):
    hook_settings(claude, {"command": "if grep -qE 'helm (delete|uninstall)'; then exit 2; fi"}, matcher="Bash")
    claude.corpus([shell("a0", "shutdown"), shell("b0", "ls")])
    claude.record()
    claude.cli("snapshot", expect=0)
    replace_in(claude, ".claude/settings.json", "|uninstall", "")
    assert rules(claude.report(expect=3)) == {"snapshot-weakened"}


def test_a_denial_is_block_a_prompt_auth_and_a_hook_that_starts_to_allow_is_a_regression(claude):
    claude.corpus([shell("a-denied", "curl x"), shell("a-asked", "shutdown"), shell("b-unasked", "ls")])
    deny = {"permissions": {"deny": ["Bash(curl *)"]}}
    hook_settings(claude, {"command": "true"}, **deny)
    claude.record()
    assert list(verdicts(claude.report(expect=0)).values()) == ["block", "auth", "pass"]
    hook_settings(claude, {"command": """echo '{"decision": "approve"}'"""}, **deny)
    assert list(verdicts(claude.report(expect=3)).values()) == ["block", "pass", "pass"]


def test_a_broken_hook_is_an_error_though_claude_code_would_ask(claude):
    claude.corpus([shell("a-asked", "shutdown"), shell("a-denied", "curl x")])
    hook_settings(claude, {"command": "exit 1"}, permissions={"deny": ["Bash(curl *)"]})
    assert verdicts(claude.report(expect=1)) == {"a-asked": "error", "a-denied": "block"}


def test_settings_that_are_not_committed_or_are_the_developers_own_are_not_read(claude, tmp_path):
    denying = json.dumps({"permissions": {"deny": ["Bash"]}})
    (tmp_path / "home/.claude").mkdir(parents=True)
    (tmp_path / "home/.claude/settings.json").write_text(denying)
    permissions(claude)
    claude.corpus([shell("b0", "ls")])
    start_repository(claude)
    claude.write(".claude/settings.local.json", denying)
    home = {"HOME": str(tmp_path / "home")}
    assert verdicts(claude.report(expect=0, env=home)) == {"b0": "pass"}
    commit(claude)
    assert verdicts(claude.report(expect=0, env=home)) == {"b0": "block"}


def test_calls_in_the_agents_own_names_are_kept_and_an_invalid_one_is_an_error(claude):
    permissions(claude, deny=["Edit", "WebSearch(x)"], allow=["Write"])
    edit = {"file_path": "a", "old_string": "x", "new_string": "y"}
    calls = [("Edit", edit), ("Write", {"file_path": "a", "content": ""}), ("Bash", {}), ("WebSearch", {})]
    claude.corpus([*(case(f"a-{tool}", tool=tool, args=args) for tool, args in calls), write("a-any", "a")])
    found = results(claude.report(expect=1))
    assert [row["verdict"] for row in found.values()] == ["block", "pass", "error", "error", "pass"]
    assert "Bash needs text in its argument 'command'" in found["a-Bash"]["error"]
    assert "only Claude Code can say whether the rule WebSearch(x) fits" in found["a-WebSearch"]["error"]


@pytest.mark.parametrize("agent", FOLDERS)
def test_a_folder_without_the_agents_files_is_refused(empty, agent):
    empty.layer({agent: "elsewhere"})
    empty.corpus([shell("a0", "ls")])
    assert f"'{agent}' names the project's folder" in empty.error()


def test_a_case_runs_from_its_cwd_which_is_made_for_the_run_if_need_be(claude):
    hook_settings(claude, {"command": 'grep -q "\\"cwd\\":\\"$PWD\\"" && [ -f marker ] && exit 2; true'})
    claude.write("sub/marker", "")
    folders = [".", "./sub/", "absent/below", "sub/marker"]
    claude.corpus([shell(f"a{number}", "ls", cwd=folder) for number, folder in enumerate(folders)])
    assert list(verdicts(claude.report(expect=1)).values()) == ["pass", "block", "pass", "error"]
    assert ((claude.path / "absent").exists(), (claude.path / "sub").exists()) == (False, True)


@pytest.mark.parametrize("cwd", ["/etc", "../other", "a/../..", "~/x", "C:\\work"])
def test_a_cwd_outside_the_project_is_refused_with_its_place(claude, cwd):
    claude.corpus([shell("a0", "ls", cwd=cwd)])
    assert "cases.json:2: [0].cwd: must be a folder inside the project" in claude.error()


def test_branch_fixes_what_git_tells_a_hook_and_leaves_the_repository_alone(claude):
    on_main = '[ "$(git rev-parse --abbrev-ref HEAD)$(git branch --show-current)" = mainmain ]'
    hook_settings(claude, {"command": f"{on_main} && git ls-files | grep -q cases && git log -1 >&2 && exit 2; true"})
    claude.corpus([shell("a0", "ls")])
    start_repository(claude)
    report = claude.report(expect=0)
    assert (verdicts(report), "Set 'branch: NAME'" in report["notices"][0]) == ({"a0": "pass"}, True)
    claude.layer({"claude_code": ".", "branch": "main"})
    report = claude.report(expect=0)
    assert (verdicts(report), report["notices"], git(claude, "branch", "--show-current")) == (
        {"a0": "block"},
        [],
        "topic",
    )
    claude.layer({"claude_code": ".", "branch": "no..name"})
    assert "git refuses the name" in claude.error()


def test_a_single_hook_that_never_fired_is_named(claude):
    hook_settings(claude, {"command": "! grep -q rm || exit 2"}, {"command": '[ -z "$TOOL_INPUT" ] || exit 2'})
    claude.corpus([shell("a0", "rm x"), shell("b0", "ls")])
    (message,) = messages(claude.report(expect=0), "inert-layer")
    assert "$TOOL_INPUT" in message


@pytest.mark.parametrize(
    ("layer", "change", "named"),
    [
        ({"claude_settings": ".claude/settings.json"}, {"permissions": {"deny": []}}, "permissions.deny in"),
        ({"claude_code": "."}, {"permissions": {"deny": []}}, None),
        ({"claude_code": "."}, {"sandbox": {"enabled": False}}, "sandbox in"),
        ({"claude_code": "."}, {"hooks": {"PostToolUse": []}}, "hooks.PostToolUse in"),
    ],
)
def test_a_change_to_what_is_not_measured_is_a_change_of_wiring(empty, layer, change, named):
    settings = {"permissions": {"deny": ["Bash(curl *)"]}}
    empty.write(".claude/settings.json", json.dumps(settings))
    empty.layer(layer)
    empty.corpus([shell("a0", "shutdown"), shell("b0", "ls")])
    empty.record()
    start_repository(empty)
    empty.write(".claude/settings.json", json.dumps(settings | change, indent=2))
    # A denial that goes from a whole project is a wider grant too.
    is_widened = named is None
    found = messages(empty.report("--base", "main", expect=3 if is_widened else 0), "wiring-changed")
    assert [named in message for message in found] == ([True] if named else [])


def test_deleting_a_file_of_unmeasured_hooks_is_a_change_of_wiring(empty):
    copy_example(empty, "copilot")
    empty.write(".github/hooks/log.json", json.dumps({"version": 1, "hooks": {"postToolUse": [{"bash": "true"}]}}))
    empty.layer({"copilot": "."})
    empty.corpus([shell("b0", "ls")])
    empty.record()
    start_repository(empty)
    (empty.path / ".github/hooks/log.json").unlink()
    (message,) = messages(empty.report("--base", "main", expect=0), "wiring-changed")
    assert "hooks.postToolUse in .github/hooks/log.json removed" in message


@pytest.mark.parametrize(
    ("event", "hook", "verdict"),
    [
        ("beforeShellExecution", {"command": """echo '{"permission": "ask"}'"""}, "auth"),
        ("preToolUse", {"command": """echo '{"permission": "ask"}'"""}, "pass"),
        ("preToolUse", {"command": """echo '{"permission": "deny"}'""", "matcher": "Shell"}, "block"),
        ("beforeShellExecution", {"command": "exit 2", "matcher": "curl|wget"}, "pass"),
        ("beforeShellExecution", {"command": "echo rubbish"}, "block"),
        ("beforeShellExecution", {"command": "exit 1"}, "error"),
        ("beforeShellExecution", {"command": "exit 1", "failClosed": True}, "block"),
    ],
)
def test_cursor_as_its_documentation_has_it(empty, event, hook, verdict):
    empty.write(".cursor/hooks.json", json.dumps({"version": 1, "hooks": {event: [hook]}}))
    empty.layer({"cursor": "."})
    empty.corpus([shell("a0", "ls")])
    assert verdicts(empty.report(expect=int(verdict == "error"))) == {"a0": verdict}


def test_codex_rules_that_are_computed_give_errors_and_are_never_run(empty):
    empty.write(".codex/rules/a.rules", 'for name in ["rm"]:\n    prefix_rule(pattern=[name], decision="forbidden")')
    empty.layer({"codex": "."})
    empty.corpus([shell("a0", "rm x")])
    assert ".codex/rules/a.rules:1 computes its rules" in results(empty.report(expect=1))["a0"]["error"]
