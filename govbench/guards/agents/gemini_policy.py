"""Gemini CLI's policy: the rules in the TOML files that `policyPaths` names, and those that `tools` implies."""

import copy
import json
import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, to_builtins

from govbench.documents.shapes import convert, listed
from govbench.guards.agents.agent import Decision, Ruling, ToolCall, strongest
from govbench.guards.agents.matchers import is_found
from govbench.guards.agents.project import Project
from govbench.guards.agents.rule_index import RuleIndex
from govbench.guards.agents.shell_line import parse_line
from govbench.guards.kind import RuleExample
from govbench.guards.templates import follow
from govbench.model.cases import Step

SHELL_TOOL = "run_shell_command"
OWN_TOOLS = (
    SHELL_TOOL, "read_file", "read_many_files", "write_file", "replace", "web_fetch", "google_web_search",
    "grep_search", "glob", "list_directory", "save_memory", "write_todos",
)  # fmt: skip
_USUAL_FOLDER = ".gemini/policies"
DECISIONS = {"allow": Decision.ALLOW, "ask_user": Decision.ASK, "deny": Decision.DENY}
_TOOL_LISTS = {
    "exclude": ("deny", 400),
    "confirmationRequired": ("ask_user", 350),
    "allowed": ("allow", 300),
    "core": ("allow", 250),
}
_EXAMPLE_ARGS = {"command": "qq", "file_path": "qq", "content": "qq"}


class PolicyRule(Struct, rename="camel", kw_only=True, omit_defaults=True):
    """Holds one `[[rule]]` of a policy file."""

    tool_name: str | list[str]
    mcp_name: str | None = None
    command_prefix: str | list[str] | None = None
    command_regex: str | None = None
    args_pattern: str | None = None
    decision: Literal["allow", "ask_user", "deny"]
    priority: Annotated[int, Meta(ge=0, le=999)]
    modes: list[str] = []
    interactive: bool = True

    @property
    def text(self) -> str:
        """Returns the rule as an inline table of TOML."""
        return ", ".join(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in to_builtins(self).items())

    @property
    def as_pattern(self) -> str:
        """Returns a pattern that each command it covers must fit."""
        return f"{self.command_prefix} *" if isinstance(self.command_prefix, str) else "*"

    def covers(self, tool: str, args: dict[str, Any]) -> bool:
        if not self.interactive or (self.modes and "default" not in self.modes) or not self._names(tool):
            return False
        text = json.dumps(args, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
        if self.command_prefix is not None:
            command = str(args.get("command"))
            return any(re.match(rf'{re.escape(prefix)}(\s|"|$)', command) for prefix in listed(self.command_prefix))
        if self.command_regex is not None:
            return is_found(f'"command":"{self.command_regex}', text)
        return self.args_pattern is None or is_found(self.args_pattern, text)

    def _names(self, tool: str) -> bool:
        for name in listed(self.tool_name):
            whole = f"mcp_{self.mcp_name}_{name}" if self.mcp_name else name
            if whole in (tool, "*") or (whole.startswith("mcp_") and fnmatchcase(tool, whole)):
                return True
        return False


class ImpliedRule(PolicyRule, kw_only=True):
    """Holds the rule that a member of a list such as `tools.allowed` stands for."""

    setting: str
    written: str

    @property
    def text(self) -> str:
        return self.written


class _PolicyFile(Struct):
    rule: list[PolicyRule] = []


class GeminiPolicy:
    """Holds a project's rules, those that count most first."""

    def __init__(self, project: Project, settings_name: str, settings: Any) -> None:
        self._project = project
        self.lines: dict[tuple[str, str], int] = {}
        """By file and text, the line of each rule of a policy file."""
        rules: list[tuple[str, PolicyRule]] = [
            (settings_name, rule) for rule in _implied_rules(follow(settings, "tools"))
        ]
        names = _policy_files(project, listed(follow(settings, "policyPaths")))
        for name in names:
            document = project.toml(name)
            if document:
                project.note_measured(name, ["rule"])
                with project.dropping_if_invalid(document, "Gemini CLI drops the file's rules"):
                    for position, rule in enumerate(convert(document.value, _PolicyFile).rule):
                        rules.append((name, rule))
                        self.lines[name, rule.text] = document.line("rule", position)
        for name in project.names_below(_USUAL_FOLDER, ".toml"):
            if name not in names and project.toml(name):
                project.notices.append(
                    f"leaves out {name}: Gemini CLI reads it only if policyPaths in {settings_name} names it."
                )
        self._set_rules(rules)

    def with_rules(self, rules: Sequence[tuple[str, PolicyRule]]) -> "GeminiPolicy":
        """Returns a copy that has just these rules, each with its file."""
        other = copy.copy(self)
        other._set_rules(rules)
        return other

    def _set_rules(self, rules: Sequence[tuple[str, PolicyRule]]) -> None:
        self.rules = sorted(rules, key=lambda each: -each[1].priority)
        self._index = RuleIndex(((name, rule), rule.as_pattern) for name, rule in self.rules)

    def answer_on(self, call: ToolCall) -> Ruling:
        """Returns the decision on the call, and for a shell line, the strongest on any of its commands."""
        if call.tool != SHELL_TOOL or not self.rules:
            return self._first_match(call.tool, call.args)
        commands = _parts_of(call.text("command"))
        return strongest(self._first_match(call.tool, call.args | {"command": command}) for command in commands)

    def _first_match(self, tool: str, args: dict[str, Any]) -> Ruling:
        for name, rule in self._index.candidates(str(args.get("command"))):
            if rule.covers(tool, args):
                return Ruling(DECISIONS[rule.decision], f"A rule in {name} says '{rule.decision}'.", rule=rule.text)
        return Ruling()

    def examples(self) -> Iterator[RuleExample]:
        """Yields a call for each tool and prefix that a rule names. A snapshot reads regular expressions by itself."""
        for name, rule in self.rules:
            file = self._project.root / name
            for prefix in listed(rule.command_prefix):
                yield RuleExample(Step("shell", {"command": f"{prefix} qq"}), file, prefix)
            for tool in listed(rule.tool_name) if rule.command_prefix is None else ():
                whole = f"mcp_{rule.mcp_name}_{tool}" if rule.mcp_name else tool
                yield RuleExample(Step(whole.replace("*", "qq"), _EXAMPLE_ARGS), file, tool)


def _policy_files(project: Project, paths: Sequence[Any]) -> list[str]:
    names = []
    for path in paths:
        name = project.name_of(str(path))
        if name is None:
            project.notices.append(f"leaves out the policies in {path}, which is outside the project.")
        elif name.endswith(".toml"):
            names.append(name)
        else:
            names += [each for each in project.names_below(name, ".toml") if os.path.dirname(each) == name]
    return names


def _implied_rules(tools: Any) -> Iterator[PolicyRule]:
    for key, (decision, priority) in _TOOL_LISTS.items():
        for written in map(str, listed(follow(tools, key))):
            # A member is `tool` or `run_shell_command(prefix)`, though `exclude` knows only the first.
            tool, _, prefix = (written, "", "") if key == "exclude" else written.partition("(")
            fields = {"toolName": tool, "commandPrefix": prefix.removesuffix(")") or None, "written": written}
            yield convert(fields | {"decision": decision, "priority": priority, "setting": f"tools.{key}"}, ImpliedRule)
    if any(str(each).startswith(f"{SHELL_TOOL}(") for each in listed(follow(tools, "allowed"))):
        others = "the commands that tools.allowed leaves out"
        yield ImpliedRule(tool_name=SHELL_TOOL, decision="deny", priority=299, setting="tools.allowed", written=others)
    if follow(tools, "core") is not None:
        others = "the tools that tools.core leaves out"
        yield ImpliedRule(
            tool_name=list(OWN_TOOLS), decision="deny", priority=240, setting="tools.core", written=others
        )


def _parts_of(text: str) -> list[str]:
    """Returns the whole line, each command and redirection in it, and those of any line that it hands to a shell."""
    line = parse_line(text)
    parts = [text, *(command.text for command in line.commands), *(f"> {word.text}" for word in line.outputs)]
    for command in line.commands:
        if command.program in ("sh", "bash", "zsh") and command.values[1:2] == ["-c"] and len(command.words) > 2:
            parts += _parts_of(command.values[2])
    return parts
