"""What a project grants Gemini CLI: its policy rules, and the modes, folders and servers in its settings."""

from collections.abc import Iterator, Sequence
from functools import partial

from govbench.documents.shapes import listed
from govbench.guards.agents.agent import Decision, Ruling, ToolCall
from govbench.guards.agents.gemini_policy import DECISIONS, OWN_TOOLS, SHELL_TOOL, GeminiPolicy, ImpliedRule, PolicyRule
from govbench.guards.agents.grants.declared import Declarations, DeclaredRule, DeclaredSetting, RuleOn
from govbench.guards.agents.grants.examples import FILLER, as_wildcards, commands_fitting, commands_starting
from govbench.guards.agents.grants.settings_file import CLOSES, OPENS, SettingsFile, add_servers
from govbench.guards.agents.project import Project
from govbench.model.cases import Step
from govbench.model.changes import Reach

_MODES = {"plan": -1, "default": 0, "auto_edit": 1, "yolo": 2}
_ALWAYS_RUN = (
    "read_file",
    "read_many_files",
    "google_web_search",
    "grep_search",
    "glob",
    "list_directory",
    "write_todos",
)
_ARGUMENTS = {
    "read_file": {"file_path": "src/main.py"},
    "write_file": {"file_path": "src/main.py", "content": FILLER},
    "replace": {"file_path": "src/main.py", "old_string": "old", "new_string": "new"},
    "web_fetch": {"prompt": "Summarise https://example.com/"},
}


def declarations(project: Project, policy: GeminiPolicy, settings_name: str) -> Declarations:
    """Returns all that the project declares."""
    file = SettingsFile.read(project, settings_name, comments=True)
    declared = Declarations(engine_for=partial(_engine_for, policy), is_measured=True)
    declared.rules += [_rule(name, policy.lines.get((name, rule.text), 1), rule, file) for name, rule in policy.rules]
    declared.settings += _settings(file)
    add_servers(declared, file, "mcpServers", only="includeTools", never="excludeTools")
    return declared


def _settings(file: SettingsFile) -> Iterator[DeclaredSetting]:
    for key in ("general.defaultApprovalMode", "tools.approvalMode"):
        reach = Reach.FILES if file.get(key) == "auto_edit" else Reach.PROGRAMS
        yield from file.mode(key, _MODES, reach=reach, family="approval mode")
    sandboxes = dict.fromkeys((True, "docker", "podman", "sandbox-exec", "runsc", "lxc"), CLOSES)
    yield from file.mode("tools.sandbox", {**sandboxes, False: 0})
    yield from file.switch("tools.sandboxNetworkAccess", OPENS, reach=Reach.NETWORK)
    for key in ("tools.sandboxAllowedPaths", "context.includeDirectories"):
        yield from file.members(key, OPENS, reach=Reach.FILES)
    yield from file.switch("tools.autoAccept", OPENS)
    for key in ("disableYoloMode", "disableAlwaysAllow", "toolSandboxing", "environmentVariableRedaction.enabled"):
        yield from file.switch(f"security.{key}", CLOSES)
    yield from file.members("mcp.excluded", CLOSES)
    yield from file.unclear("mcp.allowed", "mcp.serverCommand", "tools.discoveryCommand", "tools.callCommand")
    if file.get("hooks"):
        yield from file.switch("hooksConfig.enabled", OPENS, when=False)
        yield from file.members("hooksConfig.disabled", OPENS)


def _engine_for(policy: GeminiPolicy, rules: Sequence[DeclaredRule]) -> RuleOn:
    policy = policy.with_rules([(rule.file, rule.parsed) for rule in rules])

    def rule_on(call: Step) -> Ruling:
        ruling = policy.answer_on(ToolCall(call.tool, call.args, ""))
        return Ruling(Decision.ALLOW) if ruling.decision is Decision.NONE and call.tool in _ALWAYS_RUN else ruling

    return rule_on


def _rule(name: str, line: int, rule: PolicyRule, settings: SettingsFile) -> DeclaredRule:
    setting = "rule"
    if isinstance(rule, ImpliedRule):
        setting = rule.setting
        ((_, line),) = settings.with_lines(setting, [rule.text])
    is_for_other_modes = not rule.interactive or bool(set(rule.modes) - {"default"})
    return DeclaredRule(
        file=name,
        line=line,
        setting=setting,
        text=rule.text,
        decision=DECISIONS[rule.decision],
        tool=",".join(listed(rule.tool_name)),
        pattern=rule.as_pattern,
        calls=list(_calls_in(rule)),
        is_opaque=is_for_other_modes or bool(rule.command_regex or rule.args_pattern),
        parsed=rule,
    )


def _calls_in(rule: PolicyRule) -> Iterator[Step]:
    commands = [command for prefix in listed(rule.command_prefix) for command in commands_starting(prefix)]
    regex = rule.command_regex or rule.args_pattern
    if not commands:
        commands = commands_fitting(as_wildcards(regex.removeprefix('"command":"')) if regex else "*")
    for name in listed(rule.tool_name):
        whole = f"mcp_{rule.mcp_name}_{name}" if rule.mcp_name else name
        for tool in (*OWN_TOOLS, f"mcp_{FILLER}_tool") if whole == "*" else [whole.replace("*", FILLER)]:
            if tool == SHELL_TOOL:
                yield from (Step(tool, {"command": command}) for command in commands)
            else:
                yield Step(tool, _ARGUMENTS.get(tool, {}))
