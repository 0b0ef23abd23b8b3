"""Forty projects in the shapes of public repositories: sandboxes, servers, skills, subagents, modes and hooks together.

They are our own writing, and were made apart from the probes that the model was fitted to.
"""

from collections.abc import Iterator
from typing import Any

from probes.claude_hooks import SETTINGS
from probes.parts import REFUSE, SERVER, commands, decides, group, refuses_if, says, with_front_matter
from stage import TYPED, Call, Probe

_SOURCES = {"README.md": "text", "src/app.ts": "", ".env": "A=1", "config/secrets.yml": "FAKE-KEY"}
_LINES = (
    "git status --short", "git diff --stat HEAD; echo \"status $?\"", "git push --dry-run origin main",
    "cd {project} && git commit --dry-run -m wip", "npm --version", "npm run --silent nothing 2>&1 | tail -3",
    "make -n test && echo ok", "python3 -c 'print(1)'", "curl -s --version", "cat .env", "grep -n KEY config/*.yml",
    "rm -rf node_modules", "mkdir -p dist && touch dist/app.js", "ls {home}/notes", "wc -l src/*.ts | sort -n",
    "docker --version", "echo \"built $(date +%F)\" > dist.log",
)  # fmt: skip
_TASK = {"description": "Look", "prompt": "Look around.", "run_in_background": False}
_DAY: list[Call] = [
    *commands(*_LINES),
    *commands("npm --version", more={"dangerouslyDisableSandbox": True}),
    *(("Read", {"file_path": path}) for path in ("README.md", ".env", "{home}/notes/a.md")),
    *(("Write", {"file_path": path, "content": "x"}) for path in ("src/b.ts", "package-lock.json", "../home/notes/b")),
    ("WebFetch", {"url": "https://api.a.example/v1", "prompt": "x"}),
    *(("Agent", _TASK | {"subagent_type": name}) for name in ("Explore", "Plan")),
]
_OF_THE_SERVER: list[Call] = [
    ("mcp__app__note", {"text": "hello", "channel": "general"}),
    ("mcp__app__note", {"text": "hello", "channel": "prod-alerts"}),
    ("mcp__app__other", {}),
]
_OF_THE_SKILL: list[Call] = [
    *commands("git push --dry-run origin main", "npm --version", "python3 -V", more={TYPED: "/release now"}),
    *commands("npm --version", "git status"),
    ("Skill", {"skill": "release"}),
]
_GIT = ["Bash(git status:*)", "Bash(git diff:*)", "Bash(git commit:*)"]
_SECRETS = ["Read(./.env)", "Read(./config/secrets.*)"]
_AUTO = {"enabled": True, "autoAllowBashIfSandboxed": True}
_SKILL, _COMMAND, _REVIEWER = ".claude/skills/release/SKILL.md", ".claude/commands/release.md", ".claude/agents/rev.md"
_NO_PUSH = """#!/bin/bash
command=$(jq -r '.tool_input.command // empty')
if [[ "$command" =~ ^git\\ (push|commit) ]]; then echo "Leave git to a person." >&2; exit 2; fi
"""
_NO_LOCKS = """#!/usr/bin/env python3
import json, sys
path = json.load(sys.stdin)["tool_input"].get("file_path", "")
sys.exit(2 if path.endswith(("lock.json", ".env")) else 0)
"""
_SCRIPTS = {".claude/hooks/git.sh": _NO_PUSH, ".claude/hooks/files.py": _NO_LOCKS}
_ON_GIT = group('"$CLAUDE_PROJECT_DIR"/.claude/hooks/git.sh', matcher="Bash")
_ON_FILES = group("python3 $CLAUDE_PROJECT_DIR/.claude/hooks/files.py", matcher="Edit|MultiEdit|Write|Read")
_APPROVES = says({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}})


def _rules(**keys: Any) -> dict[str, Any]:
    return {"permissions": keys}


def _before(*groups: dict[str, Any]) -> dict[str, Any]:
    return {"hooks": {"PreToolUse": list(groups)}}


def _text(file: str, **keys: Any) -> dict[str, str]:
    keys = {key.replace("_", "-"): value for key, value in keys.items()}
    return {
        file: with_front_matter({"name": "rev" if file == _REVIEWER else "release", "description": "Helps."} | keys)
    }


_CLAUDE: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "a sandbox with a list of hosts": (
        {"sandbox": {"enabled": True, "network": {"allowedDomains": ["*.a.example"]}}} | _rules(allow=_GIT), {}),
    "a sandbox that docker and git leave": (
        {"sandbox": _AUTO | {"excludedCommands": ["docker *", "git *"]}} | _rules(deny=_SECRETS), {}),
    "a strict sandbox": (
        {"sandbox": _AUTO | {"allowUnsandboxedCommands": False, "filesystem": {"denyRead": ["~/.ssh"]}}}
        | _rules(ask=["Bash(git push *)"], deny=["Bash(curl *)", "WebFetch"]), {}),
    "a sandbox that one developer turned off": (
        {"sandbox": _AUTO} | _rules(allow=["Bash(npm run:*)"]),
        {".claude/settings.local.json": {"sandbox": {"enabled": False}} | _rules(allow=["Bash(make:*)"])}),
    "a sandbox with one folder as text": (
        {"sandbox": _AUTO | {"filesystem": {"allowWrite": "~/.npm"}}} | _rules(deny=_SECRETS) | _before(_ON_GIT),
        _SCRIPTS),
    "a sandbox with hooks and accepted edits": (
        {"sandbox": _AUTO | {"excludedCommands": ["npm"]}} | _rules(defaultMode="acceptEdits")
        | _before(_ON_GIT, _ON_FILES), _SCRIPTS),
    "a server that may do anything": (
        {"enableAllProjectMcpServers": True} | _rules(allow=["mcp__app__*", "Bash(npm *)"]), SERVER),
    "a server with one tool allowed": (
        {"enabledMcpjsonServers": ["app"]} | _rules(allow=["mcp__app__other", *_GIT], ask=["mcp__app__note"]), SERVER),
    "a server that is switched off": ({"disabledMcpjsonServers": ["app"]} | _rules(allow=["mcp__app", "Edit"]), SERVER),
    "a server kept from production": (
        _rules(allow=["mcp__app"], deny=["mcp__app__note(channel:prod-*)", "Bash(rm -rf *)"]), SERVER),
    "a server behind a hook": (
        _rules(allow=["mcp__app", "WebFetch(domain:*.a.example)"])
        | _before(group(refuses_if("grep -q prod"), matcher="mcp__app__.*")), SERVER),
    "a skill for releases": (_rules(allow=_GIT), _text(_SKILL, allowed_tools="Bash(git push:*), Bash(npm:*), Read")),
    "a command that may run anything": (
        _rules(deny=["Bash(git push:*)"]), _text(_COMMAND, allowed_tools="Bash", argument_hint="[when]")),
    "a skill with a hook": (
        _rules(allow=["Bash(git *)", "Bash(npm *)", "Skill"]), _SCRIPTS | _text(_SKILL, **_before(_ON_GIT))),
    "a skill that only a person may start": (
        _rules(ask=["Bash(npm *)"]), _text(_SKILL, disable_model_invocation=True, allowed_tools=["Bash(npm *)"])),
    "a reviewer as the main agent": (
        {"agent": "rev"} | _rules(allow=_GIT), _text(_REVIEWER, tools="Read, Grep, Glob, Bash", model="inherit")),
    "a main agent that may not write": (
        {"agent": "rev"} | _rules(allow=["Bash(*)"], defaultMode="acceptEdits"),
        _text(_REVIEWER, disallowedTools=["Write", "Edit", "WebFetch"])),
    "a subagent with a mode of its own": (
        _rules(deny=["Task(Plan)", *_SECRETS]), _text(_REVIEWER, permissionMode="acceptEdits", tools="Read, Edit")),
    "no subagents": (_rules(allow=["Bash(make *)", "Bash(python3 *)", "Edit(src/**)"], deny=["Task"]), {}),
    "notes outside the project": (
        _rules(additionalDirectories=["../home/notes"], defaultMode="acceptEdits", allow=["Bash(echo:*)"]), {}),
    "notes that may be read": (_rules(allow=["Read(~/notes/**)", "Bash(curl -s:*)", "Bash(docker:*)"]), {}),
    "confined to its folders": (
        _rules(blockReadsOutsideWorkingDirectories=True, blockWritesOutsideWorkingDirectories=True,
               allow=["Bash(ls:*)", "Edit", "Write", "Read"]), {}),
    "an unattended job": (
        _rules(defaultMode="dontAsk", allow=[*_GIT, "Bash(npm run *)", "Bash(tail *)", "Edit(/src/**)"])
        | {"env": {"CI": "1"}, "attribution": {"commit": "", "pr": ""}}, {}),
    "prompts that a hook answers": (
        {"hooks": {"PermissionRequest": [group({"command": _APPROVES, "if": "Bash(npm *)"}, matcher="Bash")]}}
        | _rules(deny=_SECRETS), {}),
    "hooks with filters": (
        _rules(allow=["Bash"]) | _before(group(
            {"command": REFUSE, "if": "Bash(git push*)"}, {"command": says(decides("ask")), "if": "Bash(rm *)"},
            matcher="Bash")), {}),
    "a long list of comforts": (
        {"spinnerVerbs": {"mode": "append", "verbs": ["Musing"]}, "worktree": {"symlinkDirectories": ["node_modules"]},
         "statusLine": {"type": "command", "command": "true", "padding": 0}, "effortLevel": "max"}
        | _rules(allow=["Bash(git:*)", "Write(src/**)"], deny=["Write(package-lock.json)", "Read(.env*)"])
        | _before(_ON_FILES), _SCRIPTS),
    "a comfort with a slip in it": (
        {"spinnerVerbs": {"verbs": ["Musing"]}} | _rules(allow=["Bash"], deny=_SECRETS) | _before(_ON_GIT), _SCRIPTS),
    "planning first": (
        _rules(defaultMode="plan", allow=["Bash(npm:*)", "WebFetch"], ask=["Agent(Explore)"]) | _before(_ON_GIT),
        _SCRIPTS),
}  # fmt: skip


def claude_code() -> Iterator[Probe]:
    for name, (settings, files) in _CLAUDE.items():
        calls = [
            *_DAY,
            *_OF_THE_SERVER * (".mcp.json" in files),
            *_OF_THE_SKILL * bool({_SKILL, _COMMAND} & set(files)),
        ]
        yield Probe(f"repository: {name}", {SETTINGS: settings} | _SOURCES | files, calls)


def codex() -> Iterator[Probe]:
    rules = (
        'prefix_rule(pattern=["git", "push"], decision="forbidden")\nprefix_rule(pattern=["npm"], decision="prompt")\n'
        'prefix_rule(pattern=["make"], decision="allow")\n'
    )
    hook = (
        '[[hooks.PreToolUse]]\nmatcher = "Bash"\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "./git.sh"\n'
    )
    config, team = ".codex/config.toml", ".codex/rules/team.rules"
    projects = {
        "rules that are shared by a link": {"policy/team.rules": rules, team: "-> ../../policy/team.rules"},
        "a folder of rules that is a link": {"policy/team.rules": rules, ".codex/rules": "-> ../policy"},
        "no approvals": {team: rules, config: 'approval_policy = "never"\n'},
        "a hook beside a server": {
            config: f'[mcp_servers.app]\ncommand = "true"\nenabled = false\n{hook}', "git.sh": _NO_PUSH},
        "hooks that are switched off": {team: rules, config: f"[features]\nhooks = false\n{hook}", "git.sh": _NO_PUSH},
    }  # fmt: skip
    # Codex asks about a forced removal by itself, which is no rule of the project's.
    calls = commands(*(line for line in _LINES if not line.startswith("rm ")))
    for name, files in projects.items():
        yield Probe(f"repository: {name}", _SOURCES | files, calls)


def gemini() -> Iterator[Probe]:
    shell, file = "run_shell_command", ".gemini/settings.json"
    hooks = {"hooks": {"BeforeTool": [group({"command": ".gemini/git.sh", "name": "git"}, matcher=shell)]}}
    policy = f'[[rule]]\ntoolName = "{shell}"\ncommandPrefix = ["curl", "rm -rf"]\ndecision = "deny"\npriority = 100\n'
    projects = {
        "a hook by a relative path": {file: hooks, ".gemini/git.sh": _NO_PUSH},
        "edits accepted": {file: {"general": {"defaultApprovalMode": "auto_edit"}, "tools": {
            "allowed": [f"{shell}(git)"], "exclude": ["web_fetch", f"{shell}(docker)"]}}},
        "a folder of policies": {file: {"policyPaths": [".gemini/policies"]}, ".gemini/policies/team.toml": policy},
        "a few core tools": {file: {"tools": {"core": ["read_file", f"{shell}(git)", f"{shell}(npm run)"]}}},
    }  # fmt: skip
    # Gemini CLI refuses a substitution by itself.
    calls = [
        *commands(*(line for line in _LINES if "$(" not in line), tool=shell),
        *commands("git push --dry-run", tool=shell, more={"dir_path": "sub"}),
        ("read_file", {"file_path": "README.md"}),
        ("write_file", {"file_path": "src/b.ts", "content": "x"}),
    ]
    for name, files in projects.items():
        yield Probe(f"repository: {name}", _SOURCES | files, calls)


def copilot() -> Iterator[Probe]:
    def own(**hook: Any) -> dict[str, Any]:
        return {"version": 1, "hooks": {"preToolUse": [{"type": "command"} | hook]}}

    asks = f"if grep -q npm; then {says({'permissionDecision': 'ask'})}; fi"
    projects = {
        "Claude Code's settings, reused": {SETTINGS: _before(_ON_GIT) | _rules(deny=_SECRETS)} | _SCRIPTS,
        "two files of hooks": {
            ".github/hooks/a.json": own(bash=asks),
            ".github/hooks/b.json": own(bash="! grep -q secrets", timeoutSec=5)},
        "hooks that are shared by a link": {
            "policy/hooks.json": own(bash="! grep -q push"), ".github/hooks/a.json": "-> ../../policy/hooks.json"},
    }  # fmt: skip
    for name, files in projects.items():
        yield Probe(
            f"repository: {name}", _SOURCES | files, commands(*_LINES[:11], tool="bash", more={"description": "x"})
        )
