"""The grants that are no permission rule: modes, sandboxes, servers, skills, subagents and the wiring of hooks."""

import pytest

from govbench.guards.registry import load_kind
from support.grants import CLAUDE, changed_grants, summary, write_files

SKILL, AGENT = ".claude/skills/ship/SKILL.md", ".claude/agents/helper.md"
CODEX, GEMINI = ".codex/config.toml", ".gemini/settings.json"
HOOK = "hooks:\n  PreToolUse:\n    - hooks: [{type: command, command: $CLAUDE_PROJECT_DIR/ok.sh}]"


def page(front_matter, name=SKILL):
    return {name: f"---\ndescription: Use when: asked\nargument-hint: [a] [b]\n{front_matter}\n---\ntools: Bash\n"}


def settings(**keys):
    return {CLAUDE: keys}


def sandbox(**keys):
    return settings(sandbox={"enabled": True} | keys)


def hooked(matcher, **keys):
    return settings(hooks={"PreToolUse": [{"matcher": matcher, "hooks": [{"type": "command", "command": "g"} | keys]}]})


def server(**keys):
    return {".mcp.json": {"mcpServers": {"db": keys}}}


def hosts(*names):
    return sandbox(network={"allowedDomains": list(names)})


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({}, page("allowed-tools: Bash(*)"), "weaker added Bash(*) -> python3 -c 'print(1)'"),
        (
            {},
            page("allowed-tools: Read(a), Task Bash(git push:*)"),
            "weaker added Bash(git push:*) -> git push origin main",
        ),
        (
            {},
            page("allowed-tools:\n- Task\n- 'Bash(make)'", ".claude/commands/a/b.md"),
            "weaker added Bash(make) -> make",
        ),
        ({}, page('allowed-tools: ["Bash(make)", Task'), "weaker added Bash(make) -> make"),
        (page("allowed-tools: Bash(make)"), {}, "stronger removed Bash(make) -> make"),
        (page("allowed-tools: Bash(make)"), page("allowed-tools: [Bash(make)]", ".claude/commands/b.md"), None),
        (
            settings(permissions={"deny": ["Bash"]}),
            settings(permissions={"deny": ["Bash"]}) | page("allowed-tools: Bash"),
            None,
        ),
        ({}, page("name: a"), None),
        ({}, page(HOOK), "unclear added hooks.PreToolUse"),
        (page(HOOK) | {"ok.sh": "exit 2"}, page(HOOK) | {"ok.sh": "exit 0"}, "unclear edited hooks.PreToolUse"),
        (page(HOOK), page("name: a"), "unclear removed hooks.PreToolUse"),
        (page(HOOK), {}, None),
        ({}, page("permissionMode: bypassPermissions", AGENT), "weaker added permissionMode: bypassPermissions"),
        ({}, page("tools: Bash, Edit", AGENT), None),
        (page("tools: Read", AGENT), page("tools: Read, Bash", AGENT), "weaker added tools: Bash"),
        (page("tools: Read", AGENT), page("name: a", AGENT), "weaker added tools: *"),
        (page("name: a", AGENT), page("tools: Read", AGENT), "stronger removed tools: *"),
        (page("disallowedTools: Bash", AGENT), {}, None),
        ({}, server(command="./db", args=["--token", "x"]), "weaker added mcpServers: db (./db)"),
        ({}, server(url="https://u:p@db.example/x?key=1"), "weaker added mcpServers: db (db.example)"),
        (server(command="npx", args=["a"]), server(command="npx", args=["b"]), "unclear edited mcpServers: db (npx)"),
        (
            server(command="db"),
            server(command="db") | settings(disabledMcpjsonServers=["db"]),
            "stronger removed mcpServers",
        ),
        (
            server(command="db") | settings(disabledMcpjsonServers=["db"]),
            server(command="db"),
            "weaker added mcpServers",
        ),
        ({}, settings(enableAllProjectMcpServers=True), "weaker added enableAllProjectMcpServers: true"),
        (
            settings(enableAllProjectMcpServers=True),
            settings(enabledMcpjsonServers=["db"]),
            "stronger removed enableAll",
        ),
        ({}, settings(enabledPlugins={"a@b": True}), "unclear added enabledPlugins: a@b"),
        ({}, settings(env={"BASH_ENV": "x", "CI": "1"}), "unclear added env.BASH_ENV: set"),
        ({}, settings(model="opus", permissions={"defaultMode": "default", "additionalDirectories": ["src"]}), None),
        (
            {},
            settings(permissions={"defaultMode": "acceptEdits"}),
            "weaker added permissions.defaultMode: acceptEdits -> src/main.py",
        ),
        (
            {},
            settings(permissions={"defaultMode": "dontAsk"}),
            "stronger added permissions.defaultMode: dontAsk -> src/main.py",
        ),
        (
            {},
            settings(permissions={"additionalDirectories": ["../lib"]}),
            "weaker added permissions.additionalDirectories: ../lib -> ../lib/example.txt",
        ),
        ({}, hosts("*"), "stronger added sandbox.enabled: true"),
        (hosts("a.example"), settings(sandbox={"enabled": False}), "weaker removed sandbox.enabled: true"),
        (hosts("a.example"), hosts("*"), "weaker added sandbox.network.allowedDomains: *"),
        (hosts("*.a.example"), hosts("*.a.example", "b.a.example"), None),
        (sandbox(), sandbox(excludedCommands=["docker:*"]), "weaker added sandbox.excludedCommands: docker:*"),
        (
            sandbox(filesystem={"denyRead": ["~/"]}),
            sandbox(filesystem={"denyRead": ["~/.ssh"]}),
            "weaker removed sandbox.filesystem.denyRead: ~/",
        ),
        (sandbox(allowUnsandboxedCommands=False), sandbox(), "weaker removed sandbox.allowUnsandboxedCommands: false"),
        (sandbox(), sandbox(ignoreViolations={"*": ["/"]}), "unclear added sandbox.ignoreViolations"),
        (hooked("Bash|Edit"), hooked("Bash"), "weaker edited matcher of g"),
        (hooked("*"), hooked("Bash|Read|Write|Edit|NotebookEdit|WebFetch"), "weaker edited matcher of g"),
        (hooked("mcp__db__.*"), hooked("mcp__db__read"), "weaker edited matcher of g"),
        (hooked("Bash"), hooked("Bash", **{"if": "Bash(git *)"}), "weaker edited matcher of g"),
        (hooked("mcp__.*__(drop|write).*"), hooked("mcp__.*__drop.*"), "weaker edited matcher of g"),
        (hooked("Bash"), hooked("Bash|Read"), "stronger edited matcher of g"),
        (hooked("Write|Edit|MultiEdit"), hooked("^(Edit|Write)$"), None),
        (hooked("Bash", onFailure="block"), hooked("Bash"), "weaker edited onFailure of g"),
        (hooked("Bash", type="prompt", prompt="Safe?"), {}, "weaker removed hooks.PreToolUse: a hook of type prompt"),
    ],
)
def test_what_a_project_grants_claude_code(before, after, expected, tmp_path):
    summaries = [summary(change)[: len(expected or "")] for change in changed_grants(tmp_path, before, after)]
    assert summaries == ([expected] if expected else [])


def cursor_hook(**keys):
    return {".cursor/hooks.json": {"version": 1, "hooks": {"beforeShellExecution": [{"command": "g"} | keys]}}}


def gemini_server(**keys):
    return {GEMINI: {"mcpServers": {"db": {"command": "db"} | keys}}}


@pytest.mark.parametrize(
    ("agent", "before", "after", "expected"),
    [
        (
            "codex",
            {CODEX: 'approval_policy = "untrusted"'},
            {CODEX: 'approval_policy = "never"'},
            ("weaker", "untrusted", "never"),
        ),
        ("codex", {}, {CODEX: 'sandbox_mode = "danger-full-access"'}, ("weaker", None, "danger-full-access")),
        (
            "codex",
            {CODEX: 'sandbox_mode = "workspace-write"'},
            {CODEX: 'sandbox_mode = "read-only"'},
            ("stronger", "workspace-write", "read-only"),
        ),
        ("codex", {}, {CODEX: "[sandbox_workspace_write]\nnetwork_access = true"}, ("weaker", None, "true")),
        ("codex", {}, {CODEX: "[mcp_servers.db]\ncommand = 'db'"}, ("weaker", None, "db (db)")),
        ("gemini", {}, {GEMINI: {"general": {"defaultApprovalMode": "auto_edit"}}}, ("weaker", None, "auto_edit")),
        (
            "gemini",
            {GEMINI: {"tools": {"sandbox": True}}},
            {GEMINI: {"tools": {"sandbox": False}}},
            ("weaker", "true", "false"),
        ),
        ("gemini", gemini_server(), gemini_server(trust=True), ("weaker", None, "true")),
        ("gemini", gemini_server(includeTools=["read"]), gemini_server(), ("weaker", None, "every tool")),
        ("cursor", cursor_hook(failClosed=True), cursor_hook(), ("weaker", "failing closed", "failing open")),
        ("cursor", cursor_hook(matcher="curl|wget"), cursor_hook(matcher="curl"), ("weaker", "curl|wget", "curl")),
        ("cursor", {}, {".cursor/permissions.json": {"terminalAllowlist": ["git"]}}, ("weaker", None, "git")),
        ("copilot", {}, page("allowed-tools: shell", ".github/skills/a/SKILL.md"), ("weaker", None, "shell")),
    ],
)
def test_a_change_that_no_call_shows_has_its_old_and_new_value(agent, before, after, expected, tmp_path):
    changes = changed_grants(tmp_path, before, after, agent)
    assert [(change.direction, change.before, change.after) for change in changes] == [expected]


def test_a_skills_grant_has_its_line_and_is_known_to_be_out_of_a_replays_sight(tmp_path):
    (change,) = changed_grants(tmp_path, {}, page("allowed-tools:\n  - Task\n  - Bash(make)"))
    assert (change.file, change.line, change.verdicts, change.is_measured) == (SKILL, 6, ("auth", "pass"), False)


def test_a_linked_skill_is_read_and_a_loop_of_links_ends(tmp_path):
    skills = write_files(tmp_path / "head", page("allowed-tools: Bash", "shared/SKILL.md")) / ".claude/skills"
    skills.mkdir(parents=True)
    (skills / "ship").symlink_to("../../shared")
    (skills / "loop").symlink_to(".")
    assert [change.file for change in changed_grants(tmp_path, {}, {})] == [SKILL]


def test_what_runs_in_the_sandbox_is_told_from_what_does_not(tmp_path):
    before = sandbox(autoAllowBashIfSandboxed=False)
    (inside,) = changed_grants(tmp_path, before, sandbox(autoAllowBashIfSandboxed=True))
    (outside,) = changed_grants(tmp_path, before, sandbox(autoAllowBashIfSandboxed=False, excludedCommands=["git"]))
    assert [(each.direction, each.is_sandboxed) for each in (inside, outside)] == [("weaker", True), ("weaker", False)]


@pytest.mark.parametrize(
    ("agent", "files", "is_found"),
    [
        ("claude_code", page("allowed-tools: Bash"), True),
        ("claude_code", server(command="db"), True),
        ("claude_code", page("name: a") | page("tools: Read", AGENT), False),
        ("claude_code", settings(model="opus"), False),
        ("codex", {CODEX: 'sandbox_mode = "read-only"'}, True),
        ("gemini", gemini_server(), True),
        ("cursor", {".cursor/cli.json": {"permissions": {"allow": ["Shell(ls)"]}}}, True),
        ("copilot", hooked("Bash"), False),
    ],
)
def test_a_project_with_just_one_grant_is_found(agent, files, is_found, tmp_path):
    assert bool(load_kind(agent).layer_found(write_files(tmp_path, files), None)) is is_found
