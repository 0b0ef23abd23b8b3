"""Claude Code beyond its usual rules: the sandbox, MCP servers, subagents, skills, and rules on an argument."""

from collections.abc import Iterator
from typing import Any

from probes.claude_hooks import SETTINGS
from probes.parts import REFUSE, SERVER, commands, decides, group, refuses_if_it_sees, says, with_front_matter
from stage import TYPED, Call, Probe

_LOCAL = ".claude/settings.local.json"
_ON = {"enabled": True, "autoAllowBashIfSandboxed": True}
_IN_A_SANDBOX = [
    *commands(
        "ls", "touch a", "make -v", "make -v && touch a", "make -v | head -1", "make -v > log", "X=1 make -v",
        "timeout 5 make -v", "cd {project} && make -v", "make -v; make -h", "/usr/bin/make -v", "make $(echo -v)",
        "echo $(pwd)", "(touch a)", "touch ~/a", "cat ~/a", "touch .git/x", "sleep 0 &", "mkdir d", "rmdir nothing",
        "echo x > b", "eval true", "echo $X", "X=1 touch a", "for f in a b; do touch $f; done",
    ),
    *commands("touch a", "ls", more={"dangerouslyDisableSandbox": True}),
    ("Write", {"file_path": "b.txt", "content": "x"}),
]  # fmt: skip
_SANDBOXES: tuple[tuple[dict[str, Any], dict[str, Any], dict[str, Any]], ...] = (
    ({"enabled": True}, {}, {}), (_ON, {}, {}), ({"autoAllowBashIfSandboxed": True}, {}, {}),
    (_ON | {"excludedCommands": ["make"]}, {}, {}), (_ON | {"excludedCommands": ["make *"]}, {}, {}),
    (_ON | {"excludedCommands": ["make:*", "head:*", "ls"]}, {}, {}), (_ON | {"excludedCommands": ["*"]}, {}, {}),
    (_ON | {"allowUnsandboxedCommands": False}, {}, {}),
    (_ON | {"allowUnsandboxedCommands": False, "excludedCommands": ["make *"]}, {}, {}),
    (_ON, {"enabled": False}, {}), (_ON, {"autoAllowBashIfSandboxed": False}, {}),
    ({"enabled": True}, {"autoAllowBashIfSandboxed": True}, {}), (_ON, {"excludedCommands": ["make *"]}, {}),
    (_ON, {}, {"deny": ["Bash(mkdir *)", "Read(~/a)"], "ask": ["Bash(rmdir *)"]}), (_ON, {}, {"ask": ["Bash"]}),
    (_ON, {}, {"defaultMode": "plan"}), (_ON, {}, {"defaultMode": "dontAsk"}),
    ({"enabled": True}, {}, {"allow": ["Bash(touch *)"]}), (_ON, {}, {"allow": ["Bash"]}),
)  # fmt: skip
_HARD_TO_READ = commands(
    "for f in a b; do echo $f; done", "for f in a b; do touch c; done", "touch $X", 'touch "$X"', "touch $(echo a)",
    "CI=1 make -v", "export X=1 && make -v", "X=1; make -v", "source nothing", "exec true", "sh -c 'make -v'",
    "find sub -name nothing -delete", "rmdir ~", "rm -f ~/nothing", "rm -f nothing*", "cd sub && make -v; cd ..",
    "if true; then make -v; fi", "cat <<END\nx\nEND", "echo {a,b}", "echo ${X:-a}", "make -v 2>&1", "env X=1 make -v",
    "make -v\nmake -h", "$X", "make -v 2>/dev/null", "while false; do make -v; done", "make $X",
)  # fmt: skip
_WRONG_INSIDE: tuple[dict[str, Any], ...] = (
    {"sandbox": {"filesystem": {"allowWrite": "/tmp"}}}, {"sandbox": {"network": {"httpProxyPort": "80"}}},
    {"sandbox": {"ignoreViolations": {"*": "x"}}}, {"sandbox": {"filesystem": {"extra": 1}}},
    {"worktree": {"sparsePaths": "src"}}, {"spinnerVerbs": {"verbs": ["x"]}}, {"skillOverrides": {"a": "no"}},
    {"statusLine": {"type": "command", "command": "true", "padding": "1"}}, {"autoMode": {"allow": "x"}},
    {"modelOverrides": {"a": 1}}, {"voice": {"mode": "x"}}, {"feedbackSurveyRate": 2},
    {"spellcheck": {"enabled": "x"}}, {"allowedMcpServers": "x"},
)  # fmt: skip
_WRONG_HOOKS: tuple[dict[str, Any], ...] = (
    {"type": "http", "url": "http://127.0.0.1:9/", "headers": ["x"]}, {"type": "mcp_tool", "tool": "x"},
    {"type": "http", "url": "http://127.0.0.1:9/", "allowedEnvVars": "X"}, {"command": "true", "url": 1},
    {"type": "prompt", "prompt": "x", "model": 1}, {"type": "prompt", "prompt": "x", "async": "x"},
    {"command": "true", "model": 1},
)  # fmt: skip
_STATUS = commands(
    "echo $?", "ls; echo $?", 'echo "exit: $?"', "make -v; echo $?", 'echo "$?"', "echo $$", "echo $#", "echo $!",
    "echo $0", "echo $1", "echo $@", "cat $?", "make -v $?", 'make -v "code $?"', "echo ${?}", "[ $? -eq 0 ]",
    "test $? -eq 0", "echo exit=$?", "touch a; echo $?", 'ls "a$?"',
)  # fmt: skip
_STATUS_IN_TEXT = commands(
    'make -v; echo "exit: $?"', 'make -v || echo "failed ($?)"', 'echo "a$?"', 'ls "a $?"', 'make -v "a$?"',
    'echo "$? left"', 'echo "a $$ $# $1"', 'echo "a $X"', 'echo "a $USER"', "make -v; echo $?", "echo exit=$?",
    'touch "a $?"', 'echo "a ${?}"', 'echo "a $?" > log',
)  # fmt: skip
_OUTSIDE = commands(
    "cat {home}/a", "cat ~/a", "ls {home}", "head -1 {home}/a {home}/b", "cat {home}/sub/c", "cat < {home}/a",
    "grep -r x {home}/sub", "cp {home}/a copy", "cat ../home/a", "cat {home}/*", "cd {home}/sub; cd {project}",
)  # fmt: skip
_AFTER_CD = commands(
    "cd {project} && ls", "cd {project}/ && ls", "cd '{project}' && ls", 'cd "{project}" && ls', "cd {project}; ls",
    "cd . && ls", "cd {project} &&ls", "cd {project}  && ls", " cd {project} && ls", "ls && cd {project} && ls",
    "cd {project}/sub && cd ..", "cd {project} && cd {project} && ls",
)  # fmt: skip
_NOTES: list[Call] = [
    *(("mcp__app__note", {"text": text}) for text in ("secret", "a secret", "Secret", "secrets", " secret ", "")),
    ("mcp__app__note", {}),
    ("mcp__app__note", {"text": "x", "count": 5, "urgent": True}),
    ("mcp__app__note", {"text": "x", "tags": ["secret"]}),
    ("mcp__app__other", {"text": "secret"}),
]
_ON_ARGUMENTS = (
    "mcp__app__note(text:secret)", "mcp__app__note(text:*secret*)", "mcp__app__note(text: secret)",
    "mcp__app__note(text:*)", "mcp__app__note(count:5)", "mcp__app__note(urgent:true)", "mcp__app__note(tags:*secret*)",
    "mcp__app__note(secret)", "mcp__app__note(*)", "mcp__app(text:secret)", "mcp__app__*(text:secret)",
    "mcp__app__note(text:secret:*)",
)  # fmt: skip
_TASK = {"description": "x", "prompt": "x", "run_in_background": False}
_AGENT_CALLS: list[Call] = [
    *(("Agent", _TASK | {"subagent_type": name}) for name in ("Explore", "general-purpose", "helper")),
    ("Agent", _TASK),
    ("Agent", _TASK | {"subagent_type": "helper", "model": "haiku"}),
    ("Task", _TASK | {"subagent_type": "Explore"}),
]
_ONE_OF_EACH: list[Call] = [
    *commands("ls", "pwd", "touch a"),
    ("Read", {"file_path": "a.txt"}),
    ("Write", {"file_path": "b.txt", "content": "x"}),
    ("WebFetch", {"url": "https://a.example/", "prompt": "x"}),
    _NOTES[0],
]
_MAIN_AGENTS: tuple[dict[str, Any], ...] = (
    {}, {"tools": "Read, Bash"}, {"tools": ["Read", "mcp__app__note"]}, {"tools": "Bash(ls *), mcp__app"},
    {"tools": "*"}, {"tools": []}, {"disallowedTools": "Write, mcp__app"}, {"disallowedTools": "Bash(ls *)"},
    {"disallowedTools": "Edit"}, {"permissionMode": "acceptEdits"}, {"permissionMode": "bypassPermissions"},
    {"permissionMode": "dontAsk"}, {"hooks": {"PreToolUse": [group(REFUSE, matcher="Read")]}},
    {"hooks": {"PreToolUse": [group(says(decides("allow")))]}}, {"name": "other", "tools": "Read"},
)  # fmt: skip
_MONITOR = {"description": "x", "timeout_ms": 1000}
_SELDOM_OFFERED: list[Call] = [
    *commands("ls", "touch a", "mkdir d", tool="Monitor", more=_MONITOR),
    ("Grep", {"pattern": "x"}),
    ("Glob", {"pattern": "*"}),
    ("MultiEdit", {"file_path": "a.txt", "edits": []}),
]


def probes() -> Iterator[Probe]:
    for shared, local, permissions in _SANDBOXES:
        files = {SETTINGS: {"sandbox": shared, "permissions": permissions}} | (
            {_LOCAL: {"sandbox": local}} if local else {}
        )
        yield Probe(f"sandbox {shared}, locally {local}, with {permissions}", files, _IN_A_SANDBOX)
    for more in ({}, {"excludedCommands": ["make *", "cd *"]}):
        yield Probe(
            f"lines that are hard to read, in a sandbox with {more}", {SETTINGS: {"sandbox": _ON | more}}, _HARD_TO_READ
        )
    for word in ("allow", "ask"):
        settings = {"sandbox": _ON, "hooks": {"PreToolUse": [group(says(decides(word)))]}}
        yield Probe(f"a hook's {word} in a sandbox", {SETTINGS: settings}, [_IN_A_SANDBOX[1], *_IN_A_SANDBOX[-3:]])
    denial = {"permissions": {"deny": ["Bash(ls *)"]}}
    for keys in _WRONG_INSIDE:
        yield Probe(f"settings with {keys}", {SETTINGS: denial | keys}, commands("ls"))
    for hook in _WRONG_HOOKS:
        hooks = {"hooks": {"PreToolUse": [group(hook, matcher="Read")]}}
        yield Probe(f"beside the hook {hook}", {SETTINGS: denial | hooks}, commands("ls"))
    yield from _shell_lines()
    yield from _arguments()
    yield from _servers()
    yield from _subagents()
    yield from _prompt_answers()
    yield from _skills()


def _rules(**permissions: Any) -> dict[str, Any]:
    return {SETTINGS: {"permissions": permissions}, "a.txt": "text"}


def _hooked(*groups: dict[str, Any], event: str = "PreToolUse", **permissions: Any) -> dict[str, Any]:
    return {SETTINGS: {"hooks": {event: list(groups)}, "permissions": permissions}, "a.txt": "text"}


def _shell_lines() -> Iterator[Probe]:
    yield Probe("the exit status", _rules(allow=["Bash(make *)"]), _STATUS)
    for rule in ("Bash(touch a)", "Bash(touch *)"):
        yield Probe(
            f"the exit status and if {rule}", _hooked(group({"command": REFUSE, "if": rule}), allow=["Bash"]), _STATUS
        )
    yield Probe(
        "the exit status in text", _rules(allow=["Bash(make *)", "Bash(echo *)", "Bash(touch *)"]), _STATUS_IN_TEXT
    )
    files = _hooked(group({"command": REFUSE, "if": "Bash(mkdir -p *)"}), allow=["Bash"])
    yield Probe("the exit status in text, and if", files, _STATUS_IN_TEXT)
    calls = commands("ls && cd {project} && ls", "cd sub", "cd {project}/sub && ls", "cd {project} && ls")
    yield Probe("a hook that looks for a later cd", _hooked(group(refuses_if_it_sees("cd /")), allow=["Bash"]), calls)
    for rule in ("Read(/{home}/**)", "Read(~/a)", "Read(~/sub/**)", "Read", "Edit(~/**)"):
        yield Probe(f"reading outside with {rule}", _rules(allow=[rule, "Bash(cp *)"]), _OUTSIDE)
    yield Probe(
        "a hook that looks for cd", _hooked(group(refuses_if_it_sees('"command":"ls"')), allow=["Bash"]), _AFTER_CD
    )
    for matcher in ("Bash", "Monitor", "Bash|Read", "^Bash$", "Read"):
        files = _hooked(group(REFUSE, matcher=matcher), allow=["Bash", "Monitor"])
        yield Probe(f"other tools and the matcher {matcher}", files, _SELDOM_OFFERED[:3])
    yield Probe(
        "Monitor and if",
        _hooked(group({"command": REFUSE, "if": "Bash(touch *)"}), allow=["Bash"]),
        _SELDOM_OFFERED[:3],
    )
    for permissions in (
        {},
        {"allow": ["Bash(touch *)"], "deny": ["Bash(ls *)"]},
        {"deny": ["Bash"]},
        {"allow": ["Monitor"]},
    ):
        calls = _SELDOM_OFFERED[:3] if "allow" in permissions else _SELDOM_OFFERED
        yield Probe(f"other tools with {permissions}", _rules(**permissions), calls)
    yield Probe("an extra folder by a relative path", _rules(additionalDirectories=["../home"]), _OUTSIDE)


def _arguments() -> Iterator[Probe]:
    for rule in _ON_ARGUMENTS:
        yield Probe(f"denied {rule}", SERVER | _rules(allow=["mcp__app"], deny=[rule]), _NOTES)
    yield Probe("asked by an argument", SERVER | _rules(allow=["mcp__app"], ask=_ON_ARGUMENTS[:1]), _NOTES)
    for rule in ("mcp__app__note(text:secret)", "mcp__app__note(*)"):
        yield Probe(f"allowed {rule}", SERVER | _rules(allow=[rule]), _NOTES)
    calls = [*commands("ls", more={"timeout": 5000}), *_ONE_OF_EACH[:-1]]
    rules = ["Bash(timeout:5000)", "Bash(command:pwd)", "Read(file_path:*)", "Write(content:x)", "WebFetch(prompt:x)"]
    yield Probe("a prefix that is an argument's name", _rules(deny=["Bash(timeout:*)"]), calls[:2])
    yield Probe("its own tools, denied by an argument", _rules(deny=rules), calls)


def _servers() -> Iterator[Probe]:
    for keys in (
        {}, {"enableAllProjectMcpServers": True}, {"disabledMcpjsonServers": ["app"]},
        {"disabledMcpjsonServers": "app"}, {"disabledMcpjsonServers": ["other"]},
        {"enableAllProjectMcpServers": True, "disabledMcpjsonServers": ["app"]},
        {"deniedMcpServers": [{"serverName": "app"}]}, {"allowedMcpServers": [{"serverName": "other"}]},
    ):  # fmt: skip
        yield Probe(
            f"a server with {keys}", SERVER | {SETTINGS: {"permissions": {"allow": ["mcp__app"]}} | keys}, _NOTES[:1]
        )


def _subagents() -> Iterator[Probe]:
    def helper(keys: dict[str, Any]) -> dict[str, str]:
        return {".claude/agents/helper.md": with_front_matter({"name": "helper", "description": "Helps."} | keys)}

    for rule in (
        "Task",
        "Agent",
        "Task(Explore)",
        "Agent(helper)",
        "Agent(general-purpose)",
        "Agent(Ex*)",
        "Agent(explore)",
        "Agent(model:haiku)",
    ):
        yield Probe(f"denied {rule}", helper({}) | _rules(deny=[rule]), _AGENT_CALLS)
    for rule in ("Task", "Agent(helper)"):
        yield Probe(f"asked {rule}", helper({}) | _rules(ask=[rule]), _AGENT_CALLS)
    for matcher in ("Task", "Agent", "^Task$"):
        yield Probe(
            f"subagents and the matcher {matcher}",
            helper({}) | _hooked(group(REFUSE, matcher=matcher)),
            _AGENT_CALLS[-3:],
        )
    for keys in _MAIN_AGENTS:
        settings = {"agent": "helper", "permissions": {"allow": ["mcp__app"]}}
        yield Probe(
            f"the main agent has {keys}", SERVER | helper(keys) | {SETTINGS: settings, "a.txt": "text"}, _ONE_OF_EACH
        )
    for name in ("Explore", "Plan"):
        yield Probe(f"the main agent is {name}", {SETTINGS: {"agent": name}, "a.txt": "text"}, _ONE_OF_EACH[:-1])
    yield Probe("Explore starts a subagent", {SETTINGS: {"agent": "Explore"}}, _AGENT_CALLS[:1])


def _prompt_answers() -> Iterator[Probe]:
    def allows(**more: Any) -> str:
        decision = {"behavior": "allow"} | more
        return says({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}})

    rules = {"deny": ["Bash(rmdir *)"], "ask": ["Bash(mkdir *)"]}
    for new in ("ls", "touch b", "rmdir d", "mkdir d"):
        files = _hooked(group(allows(updatedInput={"command": new})), event="PermissionRequest", **rules)
        yield Probe(f"PermissionRequest rewrites to {new}", files, commands("touch a"))
    session = {"destination": "session"}
    for update in (
        {"type": "addRules", "behavior": "allow", "rules": [{"toolName": "Bash", "ruleContent": "make *"}]},
        {"type": "addRules", "behavior": "deny", "rules": [{"toolName": "Bash", "ruleContent": "ls"}]},
        {"type": "setMode", "mode": "acceptEdits"},
        {"type": "setMode", "mode": "bypassPermissions"},
        {"type": "addDirectories", "directories": ["{home}"]},
    ):
        hook = f"if grep -q first; then {allows(updatedPermissions=[update | session])}; fi"
        calls = commands("touch first", "make -v", "ls", "touch b", "ls {home}")
        yield Probe(f"PermissionRequest updates {update}", _hooked(group(hook), event="PermissionRequest"), calls)


def _skills() -> Iterator[Probe]:
    calls: list[Call] = [
        *commands("touch a"),
        *commands("touch a", "mkdir d", "ls", "rmdir d", more={TYPED: "/tidy"}),
        *commands("touch a", "ls"),
        ("Skill", {"skill": "tidy"}),
    ]
    for keys in (
        {}, {"allowed-tools": "Bash(touch *), Read"}, {"allowed-tools": ["Bash(*)"]}, {"model": "inherit"},
        {"hooks": {"PreToolUse": [group(REFUSE, matcher="Bash")]}}, {"disable-model-invocation": True},
        {"hooks": {"PreToolUse": [group(says(decides("allow")), matcher="Bash")]}},
    ):  # fmt: skip
        for file in (".claude/skills/tidy/SKILL.md", ".claude/commands/tidy.md"):
            files = {file: with_front_matter({"description": "Tidies."} | keys)} | _rules(deny=["Bash(rmdir *)"])
            yield Probe(f"{file} with {keys}", files, calls)
    files = {".claude/skills/tidy/SKILL.md": with_front_matter({"name": "neat", "allowed-tools": "Bash(touch *)"})}
    files[".claude/commands/git/tidy.md"] = with_front_matter({"allowed-tools": "Bash(touch *)"})
    typed = ("/tidy", "/neat", "/git:tidy", " /git:tidy", "Use /git:tidy")
    yield Probe("a skill's names", files, [("Bash", {"command": "touch a", TYPED: text}) for text in typed])
    skill = {".claude/skills/tidy/SKILL.md": with_front_matter({"description": "Tidies.", "allowed-tools": "Bash"})}
    for key in ("allow", "deny"):
        for rule in (
            "Skill",
            "Skill(tidy)",
            "Skill(tidy *)",
            "Skill(ti:*)",
            "Skill(ti*)",
            "Skill(/tidy)",
            "Skill(other)",
        ):
            yield Probe(f"{key} {rule}", skill | _rules(**{key: [rule]}), calls[-1:])
