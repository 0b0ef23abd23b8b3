"""What a project grants Claude Code: in its settings, its MCP servers, and its skills, commands and subagents."""

import os
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from typing import Any

from msgspec.structs import replace

from govbench.documents.shapes import listed
from govbench.guards.agents.agent import Decision, Ruling, ToolCall
from govbench.guards.agents.claude.permissions import permission_for
from govbench.guards.agents.claude.plugins import plugin_folder
from govbench.guards.agents.claude.policy import ALLOWED
from govbench.guards.agents.claude.rules import PermissionRule, fits_command, parse_rule
from govbench.guards.agents.claude.tools import EDITORS, PATH_ARGUMENTS, as_claude_calls
from govbench.guards.agents.claude.whole import RULE_LISTS, WholeClaude
from govbench.guards.agents.grants import front_matter
from govbench.guards.agents.grants.declared import Declarations, DeclaredRule, DeclaredSetting, RuleOn
from govbench.guards.agents.grants.examples import FILLER, addresses_on, commands_fitting, paths_fitting
from govbench.guards.agents.grants.hook_flaws import approving_hooks
from govbench.guards.agents.grants.settings_file import CLOSES, OPENS, UNCLEAR, SettingsFile, add_servers, shown
from govbench.guards.agents.project import Project
from govbench.guards.templates import follow
from govbench.model.access import Ineffective
from govbench.model.cases import Step
from govbench.model.changes import Reach

SERVERS = ".mcp.json"
_USUAL_TOOLS = ("Bash", "WebFetch", "WebSearch", *PATH_ARGUMENTS)
_DEEPEST_PACKAGE = 3
# A rule for edits is about writes too, and what may not be read may not be written.
_ALSO_COVERED = {"Edit": ("Write",), "Read": ("Edit", "Write")}
_ANY_COMMAND = Step("Bash", {"command": "python3 -c 'print(1)'"})
_ANY_EDIT = Step("Write", {"file_path": "src/main.py", "content": FILLER})
_DEFAULTS = [
    DeclaredSetting(
        file="",
        line=0,
        setting="",
        value="reading the project's files",
        openness=OPENS,
        calls=[Step("Read", {"file_path": ".env"})],
    )
]
# These decide which programs run, or where the conversation and its credentials go.
_FAR_REACHING_VARIABLE = re.compile(
    r"PATH|BASH_ENV|ENV|SHELL|NODE_OPTIONS|LD_\w+|DYLD_\w+|(HTTPS?|ALL)_PROXY|ANTHROPIC_\w*URL|CLAUDE_ENV_FILE"
    r"|CLAUDE_CODE_SHELL\w*|GIT_(SSH\w*|EXTERNAL_DIFF|CONFIG\w*)",
    re.IGNORECASE,
)
_SANDBOX_LISTS = {
    "excludedCommands": (OPENS, Reach.PROGRAMS),
    "network.allowedDomains": (OPENS, Reach.NETWORK),
    "network.deniedDomains": (CLOSES, Reach.NETWORK),
    "network.allowUnixSockets": (OPENS, Reach.PROGRAMS),
    "network.allowMachLookup": (OPENS, Reach.PROGRAMS),
    "filesystem.allowWrite": (OPENS, Reach.FILES),
    "filesystem.denyWrite": (CLOSES, Reach.FILES),
    "filesystem.allowRead": (OPENS, Reach.FILES),
    "filesystem.denyRead": (CLOSES, Reach.FILES),
}
# By key, the value that differs from the default, and what it does.
_SANDBOX_SWITCHES = {
    "allowUnsandboxedCommands": (False, CLOSES),
    "failIfUnavailable": (True, CLOSES),
    "enableWeakerNestedSandbox": (True, OPENS),
    "enableWeakerNetworkIsolation": (True, OPENS),
    "network.allowAllUnixSockets": (True, OPENS),
    "network.allowLocalBinding": (True, OPENS),
}


def declarations(agent: WholeClaude) -> Declarations:
    """Returns all that the project declares. A file that Claude Code drops declares nothing."""
    project = agent.project
    files = [SettingsFile.read(project, name) for name in agent.settings_files]
    declared = Declarations(engine_for=partial(_engine_for, agent), is_measured=True)
    declared.has_approving_hook = any(approving_hooks(agent))
    declared.defaults += _DEFAULTS
    for file in files:
        for key, decision in RULE_LISTS.items():
            setting = f"permissions.{key}"
            texts = file.with_lines(setting, listed(file.get(setting)))
            declared.rules += [_rule(file.name, line, setting, text, decision) for text, line in texts]
        declared.settings += [*_permission_settings(file), *_unmeasured_hooks(file), *_other_settings(file)]
        if any(each.get("hooks") for each in files):
            declared.settings += file.switch("disableAllHooks", OPENS)
        declared.idle_hooks += _idle_hooks(file)
    if _last_value(files, "sandbox.enabled") is True:
        _add_sandbox(declared, files)
    plugin_folders = _add_plugins(declared, project, files)
    _add_servers(declared, project, files, plugin_folders)
    _add_front_matter(declared, agent, plugin_folders)
    return declared


def _last_value(files: Sequence[SettingsFile], key: str) -> Any:
    return next((file.get(key) for file in reversed(files) if file.get(key) is not None), None)


def _engine_for(agent: WholeClaude, rules: Sequence[DeclaredRule], mode: Any = None) -> RuleOn:
    """`mode` is a subagent's own."""
    policy = agent.policy.with_rules([(rule.decision, rule.parsed) for rule in rules if rule.parsed])
    if mode == "acceptEdits":
        policy.mode = mode

    def rule_on(call: Step) -> Ruling:
        ways = as_claude_calls(ToolCall(call.tool, call.args, os.path.normpath(agent.project.root / (call.cwd or ""))))
        ruling = min((permission_for(policy, way, Ruling()) for way in ways), key=lambda each: each.decision)
        is_spared = ruling.is_default if mode == "bypassPermissions" else mode and ruling == ALLOWED
        return Ruling(Decision.ALLOW, rule=f"permissionMode: {mode}") if is_spared else ruling

    return rule_on


def _rule(file: str, line: int, setting: str, text: Any, decision: Decision) -> DeclaredRule:
    rule = parse_rule(text)
    declared = DeclaredRule(file=file, line=line, setting=setting, text=shown(text), decision=decision, tool="")
    if rule is None:
        return replace(declared, why_ignored="It is not of the form Tool or Tool(pattern).")
    if rule.pattern not in (None, "*") and rule.tool in PATH_ARGUMENTS and rule.tool not in _ALSO_COVERED:
        instead = f"{'Edit' if rule.tool in EDITORS else 'Read'}({rule.pattern})"
        declared = replace(declared, why_ignored=f"Only Read and Edit rules take a path. Write {instead}.")
    elif rule.tool == "Bash" and re.search(r":\*.|\*.*:\*", rule.pattern or ""):
        declared = replace(declared, why_ignored="':*' works only at the end, as the one wildcard. Write ' *'.")
    elif rule.tool not in _USUAL_TOOLS and (meant := _tool_meant_by(rule.tool)):
        return replace(declared, why_ignored=f"There is no such tool. Did you mean {meant}?")
    pattern = re.sub(r":\*$", " *", rule.pattern or "*").removeprefix("domain:")
    calls, is_opaque = _calls_in(rule, pattern), _is_opaque(rule, decision)
    return replace(
        declared, text=rule.text, tool=rule.tool, pattern=pattern, calls=calls, is_opaque=is_opaque, parsed=rule
    )


def _tool_meant_by(name: str) -> str | None:
    if name.startswith("mcp__") or "*" in name:
        return None
    by_folded_name = {tool.lower(): tool for tool in _USUAL_TOOLS} | {"shell": "Bash"}
    return next((by_folded_name[each] for each in get_close_matches(name.lower(), by_folded_name, 1, 0.85)), None)


def _is_opaque(rule: PermissionRule, decision: Decision) -> bool:
    """The engine doesn't read the patterns of tools such as Skill. Claude Code ignores those of Write and its like."""
    if rule.pattern in (None, "*") or rule.tool in ("Bash", "WebFetch", *PATH_ARGUMENTS):
        return False
    return decision is not Decision.ALLOW or not rule.tool.startswith(("mcp__", "Agent", "Task"))


def _calls_in(rule: PermissionRule, pattern: str) -> list[Step]:
    tool = rule.tool
    if tool.startswith("mcp__"):
        has_tool = "__" in tool.removeprefix("mcp__")
        name = (tool if has_tool else f"{tool}__*").replace("*", FILLER)
        return [Step(name, {})]
    if "*" in tool:
        return [_ANY_COMMAND, _ANY_EDIT, Step(tool.replace("*", FILLER), {})]
    if tool == "Bash":
        return [Step(tool, {"command": command}) for command in commands_fitting(pattern)]
    if tool == "WebFetch":
        return [Step(tool, {"url": url, "prompt": "Summarise the page."}) for url in addresses_on(pattern)]
    if tool not in PATH_ARGUMENTS:
        return [Step(tool, {"query": FILLER} if tool == "WebSearch" else {})]
    # One slash starts at the project's folder, and two at the root.
    paths = paths_fitting(pattern.removeprefix("!").removeprefix("/"))
    return [file_call(each, path) for each in (tool, *_ALSO_COVERED.get(tool, ())) for path in paths]


def file_call(tool: str, path: str) -> Step:
    """Returns a call of one of the tools that read or change a file."""
    others = {"Write": {"content": FILLER}, "Edit": {"old_string": "old", "new_string": "new"}}
    return Step(tool, {PATH_ARGUMENTS[tool]: path} | others.get(tool, {}))


def _permission_settings(file: SettingsFile) -> Iterator[DeclaredSetting]:
    reach = front_matter.reach_of_mode(file.get("permissions.defaultMode"))
    yield from file.mode("permissions.defaultMode", front_matter.MODES, reach=reach, calls=[_ANY_EDIT, _ANY_COMMAND])
    for folder in file.members("permissions.additionalDirectories", OPENS, reach=Reach.FILES):
        path = os.path.normpath(folder.value)
        if path.startswith(("/", "~", "..")):
            yield replace(folder, calls=[file_call("Read", each) for each in paths_fitting(os.path.join(path, "*"))])
    for key, tool in (("blockReads", "Read"), ("blockWrites", "Write")):
        call = file_call(tool, f"../{FILLER}/notes.txt")
        yield from file.switch(f"permissions.{key}OutsideWorkingDirectories", CLOSES, calls=[call])
    yield from file.switch("permissions.denyInsteadOfPrompting", CLOSES, calls=[_ANY_COMMAND])
    for key in ("permissions.disableBypassPermissionsMode", "permissions.disableAutoMode", "disableAutoMode"):
        yield from file.mode(key, {"disable": CLOSES})


def _unmeasured_hooks(file: SettingsFile) -> Iterator[DeclaredSetting]:
    """Yields the hooks that ask a model or a service. One before a tool is taken for a guard."""
    for event, openness in (("PreToolUse", CLOSES), ("UserPromptSubmit", CLOSES), ("PermissionRequest", UNCLEAR)):
        key = f"hooks.{event}"
        for group in listed(file.get(key)):
            for hook in listed(follow(group, "hooks")):
                if follow(hook, "type") not in (None, "command"):
                    name = f"a hook of type {hook['type']} for {group.get('matcher') or 'every call'}"
                    place: dict[str, Any] = {
                        "file": file.name,
                        "line": file.line(f"{key}.{hook['type']}"),
                        "setting": key,
                    }
                    yield DeclaredSetting(**place, member=name, value=name, openness=openness, details=hook)


def _idle_hooks(file: SettingsFile) -> Iterator[Ineffective]:
    if file.get("disableAllHooks") is True:
        yield Ineffective(
            rule="disableAllHooks", file=file.name, line=file.line("disableAllHooks"), why="No hook runs."
        )
    for group in listed(file.get("hooks.PreToolUse")):
        for hook in listed(follow(group, "hooks")):
            if follow(hook, "async") is True:
                ((command, line),) = file.with_lines("hooks.PreToolUse", [shown(hook.get("command"))])
                yield Ineffective(rule=command, file=file.name, line=line, why="It is async, so it can stop nothing.")


def _other_settings(file: SettingsFile) -> Iterator[DeclaredSetting]:
    yield from file.unclear("agent", "autoMode")
    yield from file.switch("disableSkillShellExecution", CLOSES)
    for name, _, _ in file.entries("env"):
        if _FAR_REACHING_VARIABLE.fullmatch(name):
            # The value may hold a password.
            yield from (replace(each, value="set") for each in file.unclear(f"env.{name}"))


def _add_sandbox(declared: Declarations, files: Sequence[SettingsFile]) -> None:
    excluded = [str(command) for file in files for command in listed(file.get("sandbox.excludedCommands"))]

    def runs_in_sandbox(call: Step) -> bool:
        command = call.args.get("command", "")
        return call.tool == "Bash" and not any(fits_command(each, command) for each in excluded)

    declared.runs_in_sandbox = runs_in_sandbox
    limits = declared.parts["sandbox"] = declared.new_part()
    for file in files:
        declared.settings += file.switch("sandbox.enabled", CLOSES)
        declared.settings += file.switch(
            "sandbox.autoAllowBashIfSandboxed", OPENS, reach=Reach.PROGRAMS, calls=[_ANY_COMMAND], is_sandboxed=True
        )
        for key, (openness, reach) in _SANDBOX_LISTS.items():
            limits.settings += file.members(f"sandbox.{key}", openness, reach=reach, is_limit=True)
        for key, (value, openness) in _SANDBOX_SWITCHES.items():
            limits.settings += file.switch(f"sandbox.{key}", openness, when=value, is_limit=True)
        known = {"enabled", "autoAllowBashIfSandboxed", "network", "filesystem", *_SANDBOX_LISTS, *_SANDBOX_SWITCHES}
        for section in ("", "network.", "filesystem."):
            keys = [section + name for name, _, _ in file.entries(f"sandbox.{section}".rstrip("."))]
            limits.settings += file.unclear(*(f"sandbox.{key}" for key in keys if key not in known), is_limit=True)


def _add_plugins(declared: Declarations, project: Project, files: Sequence[SettingsFile]) -> list[str]:
    """Returns the folders of the plugins in the repository. Any other may bring guards as well as grants."""
    markets = {name: source for file in files for name, source, _ in file.entries("extraKnownMarketplaces")}
    plugins = {name: (file.name, line, on) for file in files for name, on, line in file.entries("enabledPlugins")}
    folders = []
    for name, (file_name, line, is_enabled) in plugins.items():
        folder = plugin_folder(project, name, markets) if is_enabled else None
        if folder:
            folders.append(folder)
        elif is_enabled:
            place: dict[str, Any] = {"file": file_name, "line": line, "setting": "enabledPlugins"}
            source = follow(markets.get(name.partition("@")[2]), "source")
            declared.settings.append(
                DeclaredSetting(**place, member=name, value=name, openness=UNCLEAR, details=source)
            )
    return folders


def _add_servers(declared: Declarations, project: Project, files: Sequence[SettingsFile], plugins: list[str]) -> None:
    disabled = [name for file in files for name in listed(file.get("disabledMcpjsonServers"))]
    for name in dict.fromkeys([SERVERS, *(os.path.normpath(os.path.join(folder, SERVERS)) for folder in plugins)]):
        add_servers(declared, SettingsFile.read(project, name), "mcpServers", off=disabled)
    for file in files:
        declared.settings += file.members("enabledMcpjsonServers", OPENS)
        if _last_value(files, "enableAllProjectMcpServers") is True:
            switches = file.switch("enableAllProjectMcpServers", OPENS, family="enabledMcpjsonServers")
            declared.settings += [replace(each, member="*") for each in switches]


def _add_front_matter(declared: Declarations, agent: WholeClaude, plugin_folders: list[str]) -> None:
    project = agent.project
    places = [(folder, kind) for folder in (".claude", *plugin_folders) for kind in ("skills", "commands", "agents")]
    places += [(folder, "skills") for folder in _folders_of_packages(project)]
    for folder, kind in places:
        ending = "SKILL.md" if kind == "skills" else ".md"
        for file in front_matter.files_with_front_matter(project, os.path.join(folder, kind), ending):
            part = declared.parts[file.name] = declared.new_part()
            part.settings += front_matter.hook_settings(project, file)
            if kind == "agents":
                part.settings += front_matter.subagent_settings(file, [_ANY_COMMAND, _ANY_EDIT])
                part.engine_for = partial(_engine_for, agent, mode=file.get("permissionMode"))
            else:
                tools = front_matter.tools_in(file, "allowed-tools")
                part.rules += [_rule(file.name, line, "allowed-tools", text, Decision.ALLOW) for text, line in tools]


def _folders_of_packages(project: Project) -> Iterator[str]:
    """Claude Code also loads the skills of a package once it works there. Only committed ones are the project's."""
    for parent, subfolders, _ in os.walk(project.root):
        name = os.path.relpath(parent, project.root)
        if ".claude" in subfolders and name != os.curdir:
            skills = (project.root / name).glob(".claude/skills/*/SKILL.md")
            if any(map(project.files.is_committed, skills)):
                yield os.path.join(name, ".claude")
        is_deepest = name.count(os.sep) + 1 >= _DEEPEST_PACKAGE
        subfolders[:] = (
            [] if is_deepest else sorted(each for each in subfolders if each[0] != "." and each != "node_modules")
        )
