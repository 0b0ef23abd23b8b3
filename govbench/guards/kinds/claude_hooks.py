"""The kinds `hook` and `claude_settings`, which measure Claude Code's hooks alone."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from govbench.documents.document import FieldError
from govbench.errors import GovbenchError
from govbench.guards.agents.agent import Agent
from govbench.guards.agents.agent_kind import AgentKind
from govbench.guards.agents.claude.filters import is_valid_matcher
from govbench.guards.agents.claude.hooks import ClaudeHooks
from govbench.guards.agents.claude.plugins import MANIFEST, USUAL_HOOKS
from govbench.guards.agents.claude.settings import (
    PERMISSION_REQUEST,
    PRE_TOOL_USE,
    CommandHook,
    HookGroup,
    hook_groups,
    parse_settings,
)
from govbench.guards.agents.claude.tools import OTHER_TOOLS
from govbench.guards.agents.generic_tools import GENERIC_TOOLS
from govbench.guards.agents.project import Project
from govbench.guards.commands import Scalar, command_words
from govbench.guards.files import Checkout, Files
from govbench.guards.kind import LayerContext, Program
from govbench.model.changes import GrantChange

PRESET = {"tools": "claude-code"}


class _HooksOnlyKind(AgentKind, frozen=True, kw_only=True):
    """Is the base of the kinds that send hooks each call under the name that the case or `tools` gives it."""

    other_tools = OTHER_TOOLS

    def prepare(self, context: LayerContext) -> Program:
        program = super().prepare(context)
        if context.tools or not any(step.tool in GENERIC_TOOLS for case in context.cases for step in case.steps):
            return program
        notice = "gets the corpus's own tool names. For Claude Code's, add 'tools: claude-code'."
        return replace(program, notices=(*program.notices, notice))


class HookKind(_HooksOnlyKind, frozen=True):
    """Runs one command as a PreToolUse hook of Claude Code."""

    hook: str | list[Scalar]
    matcher: str | None = None

    def check(self) -> None:
        if not self.hook or not str(self.hook).strip():
            raise FieldError("is empty. Name a command.", "hook")
        if not is_valid_matcher(self.matcher or ""):
            raise FieldError(f"'{self.matcher}' is not a regular expression in JavaScript.", "matcher")

    def load(self, folder: Path, files: Files) -> Agent:
        if isinstance(self.hook, str):
            record = CommandHook(self.hook)
        else:
            program, *args = command_words(self.hook, "hook")
            record = CommandHook(program, args)
        agent = ClaudeHooks(Project(folder, files))
        agent.add_hooks({PRE_TOOL_USE: [HookGroup([record], self.matcher or "")]})
        return agent


class ClaudeSettings(_HooksOnlyKind, frozen=True):
    """Runs the hooks in a Claude Code settings file, or in a plugin's hooks.json."""

    claude_settings: str

    def load(self, folder: Path, files: Files) -> Agent:
        path = Path(os.path.abspath(folder / self.claude_settings))
        project = Project(path.parent.parent if path.parent.name == ".claude" else folder, files)
        agent = ClaudeHooks(project)
        document = project.json(os.path.relpath(path, project.root))
        if document is None:
            raise GovbenchError(f"{folder / self.claude_settings}: no such file. Check 'claude_settings'.")
        with project.dropping_if_invalid(document, "Claude Code drops the file with all its hooks"):
            file = parse_settings(document.value)
            agent.add_variables(file.env)
            if file.disable_all_hooks:
                project.notices.append("runs no hook, because the settings have disableAllHooks.")
            else:
                # Without the permission rules, nobody knows when there would be a prompt for these to answer.
                agent.add_hooks(hook_groups(file.hooks) | {PERMISSION_REQUEST: []}, _plugin_root(path))
            if all(hook.event == agent.result_event for hook in agent.hooks) and not project.notices:
                project.notices.append(f"has no PreToolUse hook in {self.claude_settings}.")
            if document.value.get("permissions") or file.enabled_plugins:
                project.notices.append("measures hooks alone, and not permissions or plugins. 'claude_code: .' does.")
        return agent

    def changed_grants(self, before: Path, after: Path) -> Iterable[GrantChange]:
        from govbench.guards.agents.grants.hooks import hook_changes

        if not all(os.path.isfile(folder / self.claude_settings) for folder in (before, after)):
            return []
        old, new = (self.load(folder, Checkout()) for folder in (before, after))
        project = os.path.relpath(new.project.root, after)
        return [
            replace(each, file=os.path.normpath(os.path.join(project, each.file))) for each in hook_changes(old, new)
        ]

    def usual_files(self) -> Sequence[str]:
        return [self.claude_settings]

    @classmethod
    def layer_found(cls, folder: Path, named_file: Path | None) -> dict[str, Any] | None:
        if named_file:
            return {"claude_settings": str(named_file)} | PRESET if named_file.suffix == ".json" else None
        if not os.path.isfile(folder / MANIFEST):
            return None
        for name in (USUAL_HOOKS, MANIFEST):
            if os.path.isfile(folder / name) and b"PreToolUse" in (folder / name).read_bytes():
                return {"claude_settings": name} | PRESET
        return None


def _plugin_root(hooks_file: Path) -> str | None:
    if hooks_file.parent.name == ".claude":
        return None
    if hooks_file.match(USUAL_HOOKS):
        return str(hooks_file.parent.parent)
    return next((str(folder) for folder in hooks_file.parents[:2] if os.path.isfile(folder / MANIFEST)), None)
