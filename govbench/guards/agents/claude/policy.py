"""A project's permission rules and mode, and what they say about one tool or file."""

import copy
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence

from govbench.guards.agents.agent import Decision, Ruling, absolute
from govbench.guards.agents.claude.paths import fits_path, is_below, is_protected
from govbench.guards.agents.claude.rules import PermissionRule, fits_command, names_tool, parse_rule
from govbench.guards.agents.claude.settings import ClaudeFile
from govbench.guards.agents.rule_index import RuleIndex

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
        self.sandboxes_commands = any(
            file.sandbox.enabled and file.sandbox.auto_allow_bash_if_sandboxed for file in files
        )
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

    def _set_rules(self, rules: Sequence[tuple[Decision, PermissionRule]]) -> None:
        groups = defaultdict(list)
        for decision, rule in rules:
            if rule.pattern in (None, "*"):
                groups[decision, _WHOLE_TOOLS].append((rule, rule.tool))
            if rule.pattern:
                groups[decision, rule.tool].append((rule, rule.pattern.removeprefix("domain:")))
        self._indexes = {key: RuleIndex(group) for key, group in groups.items()}

    def rules_for(self, decision: Decision, tool: str, text: str) -> list[PermissionRule]:
        """Returns the tool's rules with this decision whose patterns could fit the text."""
        index = self._indexes.get((decision, tool))
        return index.candidates(text) if index else []

    def all_rules_for(self, decision: Decision, tool: str) -> list[PermissionRule]:
        """Returns the tool's rules with this decision that have a pattern."""
        index = self._indexes.get((decision, tool))
        return index.rules if index else []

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


def first_of(decision: Decision, rules: Iterable[PermissionRule]) -> Ruling | None:
    """Returns the answer of the first of the rules, if there is one. Only a stop has a reason."""
    rule = next(iter(rules), None)
    if rule is None:
        return None
    reason = None if decision is Decision.ALLOW else f"{rule.text} is in permissions.{decision.name.lower()}."
    return Ruling(decision, reason, rule=rule.text)
