"""A project's permission rules and mode, and what they say about one tool or file."""

import os
from collections.abc import Sequence

from govbench.guards.agents.agent import Decision, Ruling, absolute
from govbench.guards.agents.claude.paths import fits_path, is_below, is_protected
from govbench.guards.agents.claude.rules import PermissionRule, fits_command, names_tool, parse_rule
from govbench.guards.agents.claude.settings import ClaudeFile

ALLOWED = Ruling(Decision.ALLOW)
# A project's own settings can't switch prompts off: only a user's or an administrator's can.
IGNORED_MODES = ("bypassPermissions", "auto")


def prompt(why: str) -> Ruling:
    """Returns the answer that Claude Code asks by itself. A hook's `allow` overrides it."""
    return Ruling(Decision.ASK, f"Claude Code asks, because {why}.", is_default=True)


class ClaudePolicy:
    """Holds the permissions of all the settings files together."""

    def __init__(self, files: Sequence[ClaudeFile], project: str) -> None:
        self.project = project
        self.rules: dict[Decision, list[PermissionRule]] = {Decision.DENY: [], Decision.ASK: [], Decision.ALLOW: []}
        self.mode = "default"
        self.folders = [project]
        self.sandboxes_commands = any(
            file.sandbox.enabled and file.sandbox.auto_allow_bash_if_sandboxed for file in files
        )
        permissions = [file.permissions for file in files]
        self.blocks_outside_reads = any(each.block_reads_outside_working_directories for each in permissions)
        self.blocks_outside_writes = any(each.block_writes_outside_working_directories for each in permissions)
        for each in permissions:
            for decision, texts in zip(self.rules, (each.deny, each.ask, each.allow), strict=True):
                self.rules[decision] += filter(None, map(parse_rule, texts))
            self.folders += [absolute(folder, project) for folder in each.additional_directories]
            if each.default_mode and each.default_mode not in IGNORED_MODES:
                self.mode = "default" if each.default_mode == "manual" else each.default_mode

    def patterns(self, decision: Decision, tool: str) -> list[str]:
        """Returns the patterns of the tool's rules with this decision."""
        return [rule.pattern for rule in self.rules[decision] if rule.tool == tool and rule.pattern]

    def on_tool(self, decision: Decision, tool: str) -> Ruling | None:
        """Returns the answer of a rule with this decision that is about every call of the tool."""
        rules = (rule for rule in self.rules[decision] if names_tool(rule, tool, decision is Decision.ALLOW))
        return next((by_rule(decision, rule.text) for rule in rules), None)

    def on_command(self, decision: Decision, spellings: Sequence[str]) -> Ruling | None:
        """Returns the answer of a Bash rule with this decision that fits one of a command's spellings."""
        patterns = self.patterns(decision, "Bash")
        fitting = (pattern for spelling in spellings for pattern in patterns if fits_command(pattern, spelling))
        return next((by_rule(decision, f"Bash({pattern})") for pattern in fitting), None)

    def on_path(self, decision: Decision, tool: str, path: str, cwd: str) -> Ruling | None:
        """Returns the answer of the Read or Edit rules with this decision, if they cover the file."""
        is_allowing = decision is Decision.ALLOW
        patterns = self.patterns(decision, tool)
        if not fits_path(patterns, path, self.project, cwd, is_allowing):
            return None
        pattern = next(each for each in patterns if fits_path([each], path, self.project, cwd, is_allowing))
        return by_rule(decision, f"{tool}({pattern})")

    def is_inside(self, path: str) -> bool:
        """Tells whether a file is in one of the working folders."""
        return any(is_below(path, folder) for folder in self.folders)

    def on_protected_file(self, path: str) -> Ruling | None:
        """Returns the prompt for writing a protected file, which neither a rule nor a hook can spare."""
        return prompt(f"it protects {os.path.basename(path)}") if is_protected(path, self.project) else None


def by_rule(decision: Decision, rule: str) -> Ruling:
    """Returns a rule's answer. Only a stop has a reason."""
    reason = None if decision is Decision.ALLOW else f"{rule} is in permissions.{decision.name.lower()}."
    return Ruling(decision, reason, rule=rule)
