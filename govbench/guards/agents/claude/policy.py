"""A project's permission rules and mode, and what they say about one tool or file."""

import copy
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from govbench.documents.shapes import listed
from govbench.guards.agents.agent import Decision, Ruling, ToolCall, absolute
from govbench.guards.agents.answers import DECISIONS
from govbench.guards.agents.claude.paths import fits_path, is_below, is_protected
from govbench.guards.agents.claude.rules import PermissionRule, fits_argument, fits_command, names_tool, parse_rule
from govbench.guards.agents.claude.sandbox import ClaudeSandbox
from govbench.guards.agents.claude.settings import ClaudeFile, PermissionUpdate
from govbench.guards.agents.claude.skills import Instructions, Skills
from govbench.guards.agents.claude.tools import PATH_ARGUMENTS
from govbench.guards.agents.rule_index import RuleIndex
from govbench.guards.templates import follow

ALLOWED = Ruling(Decision.ALLOW)
# A project's own settings can't switch prompts off: only a user's or an administrator's can.
IGNORED_MODES = ("bypassPermissions", "auto")
_WHOLE_TOOLS = ""


def prompt(why: str) -> Ruling:
    """Returns the answer that Claude Code asks by itself. A hook's `allow` overrides it."""
    return Ruling(Decision.ASK, f"Claude Code asks, because {why}.", is_default=True)


class ClaudePolicy:
    """Holds the permissions of all the settings files together."""

    def __init__(self, files: Sequence[ClaudeFile], project: str) -> None:
        self.project = project
        rules: list[tuple[Decision, PermissionRule]] = []
        self.mode = "default"
        self.folders = [project]
        self.sandbox = ClaudeSandbox(files)
        self.main_agent: Instructions | None = None
        self.skills: Skills | None = None
        self._servers_off, self._only_servers = _server_limits(files)
        permissions = [file.permissions for file in files]
        self.blocks_outside_reads = any(each.block_reads_outside_working_directories for each in permissions)
        self.blocks_outside_writes = any(each.block_writes_outside_working_directories for each in permissions)
        for each in permissions:
            for decision, texts in ((Decision.DENY, each.deny), (Decision.ASK, each.ask), (Decision.ALLOW, each.allow)):
                rules += [(decision, rule) for rule in map(parse_rule, texts) if rule]
            self.folders += [absolute(folder, project) for folder in each.additional_directories]
            if each.default_mode and each.default_mode not in IGNORED_MODES:
                self.mode = "default" if each.default_mode == "manual" else each.default_mode
        self._set_rules(rules)

    def with_rules(self, rules: Sequence[tuple[Decision, PermissionRule]]) -> "ClaudePolicy":
        """Returns the same mode and folders with other rules."""
        other = copy.copy(self)
        other._set_rules(rules)
        return other

    def updated(self, update: PermissionUpdate) -> "ClaudePolicy":
        """Returns the permissions after a hook's `updatedPermissions`."""
        decision = DECISIONS.get(update.behavior, Decision.NONE)
        named = [(decision, rule) for rule in map(parse_rule, update.rule_texts) if rule]
        other = self.with_rules([*self.rules, *named] if update.type in ("addRules", "replaceRules") else self.rules)
        if update.type == "setMode" and update.mode not in IGNORED_MODES:
            other.mode = update.mode
        if update.type == "addDirectories":
            other.folders = [*self.folders, *(absolute(folder, self.project) for folder in update.directories)]
        return other

    def _set_rules(self, rules: Sequence[tuple[Decision, PermissionRule]]) -> None:
        self.rules = rules
        self._by_argument: dict[tuple[Decision, str, str], list[PermissionRule]] = {}
        groups = defaultdict(list)
        for decision, rule in rules:
            if rule.pattern in (None, "*"):
                groups[decision, _WHOLE_TOOLS].append((rule, rule.tool))
            if rule.pattern:
                groups[decision, rule.tool].append((rule, rule.pattern.removeprefix("domain:")))
                argument = rule.pattern.partition(":")[0].strip()
                self._by_argument.setdefault((decision, rule.tool, argument), []).append(rule)
        self._indexes = {key: RuleIndex(group) for key, group in groups.items()}

    def rules_for(self, decision: Decision, tool: str, text: str) -> list[PermissionRule]:
        """Returns the tool's rules with this decision whose patterns could fit the text."""
        index = self._indexes.get((decision, tool))
        return index.candidates(text) if index else []

    def all_rules_for(self, decision: Decision, tool: str) -> list[PermissionRule]:
        """Returns the tool's rules with this decision that have a pattern."""
        index = self._indexes.get((decision, tool))
        return index.rules if index else []

    def on_absent_tool(self, tool: str) -> Ruling | None:
        """Returns the refusal of a tool that the settings take from the model: with its server, or by `agent`."""
        server = tool.split("__")[1] if tool.startswith("mcp__") else None
        is_unlisted = self._only_servers is not None and server not in self._only_servers
        if server and (server in self._servers_off or is_unlisted):
            return Ruling(Decision.DENY, f"The settings switch off the server {server}.")
        agent = self.main_agent
        if agent and ((agent.tools is not None and not _has(agent.tools, tool)) or _has(agent.without_tools, tool)):
            return Ruling(Decision.DENY, f"The main agent has no tool {tool}.", rule=f"agent: {agent.names[0]}")
        return None

    def on_arguments(self, decision: Decision, call: ToolCall) -> Ruling | None:
        """Returns the answer of a deny or ask rule such as `mcp__app__note(text:secret)`."""
        # A tool's main argument has rules of its own, and WebFetch has no others.
        main = "command" if call.tool == "Bash" else PATH_ARGUMENTS.get(call.tool)
        args = {name: value for name, value in call.args.items() if name != main and call.tool != "WebFetch"}
        rules = [rule for name in args for rule in self._by_argument.get((decision, call.tool, name), ())]
        return first_of(decision, (rule for rule in rules if fits_argument(rule.pattern or "", args)))

    def on_tool(self, decision: Decision, tool: str) -> Ruling | None:
        """Returns the answer of a rule with this decision that is about every call of the tool."""
        rules = self.rules_for(decision, _WHOLE_TOOLS, tool)
        return first_of(decision, (rule for rule in rules if names_tool(rule, tool, decision is Decision.ALLOW)))

    def on_command(self, decision: Decision, spellings: Sequence[str]) -> Ruling | None:
        """Returns the answer of a Bash rule with this decision that fits one of a command's spellings."""
        pairs = ((rule, each) for each in spellings for rule in self.rules_for(decision, "Bash", each))
        return first_of(decision, (rule for rule, spelling in pairs if fits_command(rule.pattern or "", spelling)))

    def on_path(self, decision: Decision, tool: str, path: str, cwd: str) -> Ruling | None:
        """Returns the answer of the Read or Edit rules with this decision, if they cover the file."""

        def fit(*rules: PermissionRule) -> bool:
            patterns = [rule.pattern or "" for rule in rules]
            return fits_path(patterns, path, self.project, cwd, decision is Decision.ALLOW)

        rules = self.rules_for(decision, tool, path)
        return first_of(decision, filter(fit, rules)) if fit(*rules) else None

    def is_inside(self, path: str) -> bool:
        """Tells whether a file is in one of the working folders."""
        return any(is_below(path, folder) for folder in self.folders)

    def on_protected_file(self, path: str) -> Ruling | None:
        """Returns the prompt for writing a protected file, which neither a rule nor a hook can spare."""
        return prompt(f"it protects {os.path.basename(path)}") if is_protected(path, self.project) else None


def _has(tools: Iterable[PermissionRule], tool: str) -> bool:
    """An agent has a tool whole or not at all, so a pattern in its list counts for nothing."""
    return any(names_tool(PermissionRule(each.text, each.tool, None), tool, is_allowing=False) for each in tools)


def _server_limits(files: Sequence[ClaudeFile]) -> tuple[list[Any], list[Any] | None]:
    """Returns the names of the servers that are switched off and, if only some may run, of those."""
    off = [name for file in files for name in listed(file.disabled_mcpjson_servers)]
    off += [follow(entry, "serverName") for file in files for entry in listed(file.denied_mcp_servers)]
    lists = [file.allowed_mcp_servers for file in files if isinstance(file.allowed_mcp_servers, list)]
    only = [follow(entry, "serverName") for entries in lists for entry in entries]
    # An entry that names a command or an address could be about any server.
    return off, only if lists and all(only) else None


def first_of(decision: Decision, rules: Iterable[PermissionRule]) -> Ruling | None:
    """Returns the answer of the first of the rules, if there is one. Only a stop has a reason."""
    rule = next(iter(rules), None)
    if rule is None:
        return None
    reason = None if decision is Decision.ALLOW else f"{rule.text} is in permissions.{decision.name.lower()}."
    return Ruling(decision, reason, rule=rule.text)
