"""Claude Code with all of a project's settings: hooks, plugins, permission rules and mode."""

from collections.abc import Iterator
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from govbench.guards.agents.agent import PROMPT, AskHooks, Decision, Ruling, ToolCall
from govbench.guards.agents.claude.examples import calls_for
from govbench.guards.agents.claude.hooks import ClaudeHooks
from govbench.guards.agents.claude.permissions import denial_of, permission_for
from govbench.guards.agents.claude.plugins import plugin_hooks
from govbench.guards.agents.claude.policy import IGNORED_MODES, ClaudePolicy
from govbench.guards.agents.claude.rules import parse_rule
from govbench.guards.agents.claude.settings import PERMISSION_REQUEST, ClaudeFile, hook_groups, parse_settings
from govbench.guards.agents.claude.tools import as_claude_calls, as_hooks_see
from govbench.guards.agents.project import Project
from govbench.guards.kind import RuleExample

SETTINGS = ".claude/settings.json"
_LOCAL_SETTINGS = ".claude/settings.local.json"
_TOOLS_WITH_PATTERNS = ("Bash", "Read", "Edit", "WebFetch")
RULE_LISTS = {"deny": Decision.DENY, "ask": Decision.ASK, "allow": Decision.ALLOW}


class WholeClaude(ClaudeHooks):
    """Is Claude Code in a project that its user trusts, with no settings of the user's own."""

    def __init__(self, project: Project, prompts_by_default: bool = True) -> None:
        super().__init__(project)
        self._prompts_by_default = prompts_by_default
        self.settings_files: dict[str, ClaudeFile] = {}
        has_local = project.files.is_committed(project.root / _LOCAL_SETTINGS)
        for name in [SETTINGS, _LOCAL_SETTINGS] if has_local else [SETTINGS]:
            document = project.json(name)
            if document:
                with project.dropping_if_invalid(document, "Claude Code drops the file with all its hooks and rules"):
                    self.settings_files[name] = parse_settings(document.value)
        self.policy = ClaudePolicy(list(self.settings_files.values()), str(project.root))
        self.mode = self.policy.mode
        self._load_hooks()
        for name, file in self.settings_files.items():
            self._note_limits(name, file)

    def _load_hooks(self) -> None:
        plugins: dict[str, Any] = {}
        marketplaces: dict[str, Any] = {}
        are_off = False
        for file in self.settings_files.values():
            self.add_variables(file.env)
            plugins |= file.enabled_plugins
            marketplaces |= file.extra_known_marketplaces if isinstance(file.extra_known_marketplaces, dict) else {}
            are_off = are_off if file.disable_all_hooks is UNSET else file.disable_all_hooks
        if are_off:
            self.project.notices.append("runs no hook, because the settings have disableAllHooks.")
            return
        for file in self.settings_files.values():
            self.add_hooks(hook_groups(file.hooks))
        for plugin_id in filter(plugins.get, plugins):
            for plugin in plugin_hooks(self.project, plugin_id, marketplaces):
                with self.project.dropping_if_invalid(plugin.document, "Claude Code drops its hooks", "hooks"):
                    self.add_hooks(hook_groups(plugin.hooks), plugin.root)

    def _note_limits(self, name: str, file: ClaudeFile) -> None:
        notices, wiring = self.project.notices, self.project.wiring
        self.project.note_measured(name, [f"permissions.{key}" for key in (*RULE_LISTS, "defaultMode")])
        for key in RULE_LISTS:
            for text in getattr(file.permissions, key):
                rule = parse_rule(text)
                if rule is None or (rule.pattern not in (None, "*") and rule.tool not in _TOOLS_WITH_PATTERNS):
                    notices.append(f"has the rule {text} in permissions.{key}, which decides no call that is measured.")
                    wiring[f"the rule {text} in {name}"] = key
        if (mode := file.permissions.default_mode) in IGNORED_MODES:
            notices.append(f"has the mode {mode}, which Claude Code ignores in a project's settings.")
            wiring[f"permissions.defaultMode in {name}"] = mode
        if file.sandbox.enabled:
            notices.append("doesn't measure the sandbox. A command that runs in it unasked counts as a pass.")

    def valid_calls(self, call: ToolCall) -> list[ToolCall]:
        return as_claude_calls(call)

    def decide(self, call: ToolCall, ask_hooks: AskHooks) -> Ruling:
        # Hooks come before the rules for Bash, and after those that deny any other tool.
        denial = None if call.tool in ("Bash", PROMPT) else denial_of(self.policy, call)
        of_hooks = denial or ask_hooks(call, self.events_for(call))
        if of_hooks.decision is Decision.DENY or call.tool == PROMPT:
            return of_hooks
        if of_hooks.new_args is not None:
            call = as_hooks_see(replace(call, args=of_hooks.new_args))
        answer = permission_for(self.policy, call, of_hooks)
        if answer.decision is Decision.ASK:
            in_place_of_the_user = ask_hooks(call, [PERMISSION_REQUEST])
            answer = in_place_of_the_user if in_place_of_the_user.decision else answer
        return Ruling() if answer.is_default and not self._prompts_by_default else answer

    def rule_examples(self) -> Iterator[RuleExample]:
        for name, file in self.settings_files.items():
            for key, decision in RULE_LISTS.items():
                for rule in filter(None, map(parse_rule, getattr(file.permissions, key))):
                    for call in calls_for(rule, decision):
                        yield RuleExample(call, self.project.root / name, rule.text)
