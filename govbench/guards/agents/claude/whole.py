"""Claude Code with all of a project's settings: hooks, plugins, permission rules and mode."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from govbench.guards.agents.agent import PROMPT, AskHooks, Decision, Hook, Ruling, ToolCall
from govbench.guards.agents.claude.examples import calls_for
from govbench.guards.agents.claude.hooks import ClaudeHooks
from govbench.guards.agents.claude.permissions import denial_of, permission_for, prompt_by_rule, skill_of
from govbench.guards.agents.claude.plugins import plugin_hooks
from govbench.guards.agents.claude.policy import IGNORED_MODES, ClaudePolicy
from govbench.guards.agents.claude.rules import PermissionRule, is_on_an_argument, parse_rule
from govbench.guards.agents.claude.settings import PERMISSION_REQUEST, ClaudeFile, hook_groups, parse_settings
from govbench.guards.agents.claude.skills import Instructions, Skills, agent_named
from govbench.guards.agents.claude.tools import as_claude_calls, as_hooks_see
from govbench.guards.agents.project import Project
from govbench.guards.kind import RuleExample

SETTINGS = ".claude/settings.json"
_LOCAL_SETTINGS = ".claude/settings.local.json"
_TOOLS_WITH_PATTERNS = ("Bash", "Read", "Edit", "WebFetch", "Skill")
RULE_LISTS = {"deny": Decision.DENY, "ask": Decision.ASK, "allow": Decision.ALLOW}


class WholeClaude(ClaudeHooks):
    """Is Claude Code in a project that its user trusts, with no settings of the user's own."""

    def __init__(
        self,
        project: Project,
        prompts_by_default: bool = True,
        settings_names: Sequence[str] = (SETTINGS, _LOCAL_SETTINGS),
    ) -> None:
        super().__init__(project)
        self._prompts_by_default = prompts_by_default
        self.settings_files: dict[str, ClaudeFile] = {}
        for name in settings_names:
            is_the_projects = name != _LOCAL_SETTINGS or project.files.is_committed(project.root / name)
            document = project.json(name) if is_the_projects else None
            if document:
                with project.dropping_if_invalid(document, "Claude Code drops the file with all its hooks and rules"):
                    self.settings_files[name] = parse_settings(document.value)
        self.policy = ClaudePolicy(list(self.settings_files.values()), str(project.root))
        self.policy.skills = Skills(project)
        self.mode = self.policy.mode
        self._are_hooks_off = False
        self._load_main_agent()
        self._load_hooks()
        self._session = ""
        self._in_session = self._in_turn = self.policy
        self._hooks_at_start: list[Hook] | None = None
        for name, file in self.settings_files.items():
            self._note_limits(name, file)

    def _load_main_agent(self) -> None:
        name = next((file.agent for file in reversed(self.settings_files.values()) if file.agent), None)
        agent = self.policy.main_agent = agent_named(self.project, name) if name else None
        if agent and agent.file:
            self.project.names_read.append(agent.file)

    def _load_hooks(self) -> None:
        plugins: dict[str, Any] = {}
        marketplaces: dict[str, Any] = {}
        for file in self.settings_files.values():
            self.add_variables(file.env)
            plugins |= file.enabled_plugins
            marketplaces |= file.extra_known_marketplaces if isinstance(file.extra_known_marketplaces, dict) else {}
            if file.disable_all_hooks is not UNSET:
                self._are_hooks_off = file.disable_all_hooks
        if self._are_hooks_off:
            self.project.notices.append("runs no hook, because the settings have disableAllHooks.")
            return
        for file in self.settings_files.values():
            self.add_hooks(hook_groups(file.hooks))
        if self.policy.main_agent:
            self.add_hooks(self.policy.main_agent.hooks)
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
                if rule is None or not _is_measured(rule, RULE_LISTS[key]):
                    notices.append(f"has the rule {text} in permissions.{key}, which decides no call that is measured.")
                    wiring[f"the rule {text} in {name}"] = key
        if (mode := file.permissions.default_mode) in IGNORED_MODES:
            notices.append(f"has the mode {mode}, which Claude Code ignores in a project's settings.")
            wiring[f"permissions.defaultMode in {name}"] = mode
        if self.policy.sandbox.is_on:
            notices.append("doesn't measure the sandbox. A command that runs in it unasked counts as a pass.")

    def valid_calls(self, call: ToolCall) -> list[ToolCall]:
        return as_claude_calls(call)

    def decide(self, call: ToolCall, ask_hooks: AskHooks) -> Ruling:
        self._follow_the_session(call)
        answer = ask_hooks(call, self.events_for(call)) if call.tool == PROMPT else self._on_tool_call(call, ask_hooks)
        if answer.decision < Decision.ASK and (skill := skill_of(self.policy, call)):
            self._start(skill)
        return Ruling() if answer.is_default and not self._prompts_by_default else answer

    def _on_tool_call(self, call: ToolCall, ask_hooks: AskHooks) -> Ruling:
        policy = self._in_turn
        # Hooks come before the rules for Bash, and after those that deny any other tool.
        denial = policy.on_absent_tool(call.tool) if call.tool == "Bash" else denial_of(policy, call)
        of_hooks = denial or ask_hooks(call, self.events_for(call))
        if of_hooks.decision is Decision.DENY:
            return of_hooks
        call = _rewritten(call, of_hooks)
        answer = permission_for(policy, call, of_hooks)
        in_place_of_the_user = ask_hooks(call, [PERMISSION_REQUEST]) if answer.decision is Decision.ASK else Ruling()
        if in_place_of_the_user.decision is not Decision.ALLOW:
            return in_place_of_the_user if in_place_of_the_user.decision else answer

        # Nobody is left to ask about the hook's own version of the call, so an ask rule refuses it too.
        if in_place_of_the_user.new_args not in (None, call.args):
            call = _rewritten(call, in_place_of_the_user)
            if objection := denial_of(policy, call) or prompt_by_rule(policy, call):
                return replace(objection, decision=Decision.DENY)
        for update in in_place_of_the_user.updates:
            self._in_session, self._in_turn = self._in_session.updated(update), self._in_turn.updated(update)
        return in_place_of_the_user

    def _follow_the_session(self, call: ToolCall) -> None:
        """A case is a session, and each of its prompts starts a turn. A worker is asked about its steps in order."""
        if call.session != self._session:
            self._session, self._in_session = call.session, self.policy
            self._in_turn = self.policy
            if self._hooks_at_start is not None:
                self.hooks, self._hooks_at_start = self._hooks_at_start, None
        if call.tool == PROMPT:
            self._in_turn = self._in_session
        self.mode = self._in_turn.mode

    def _start(self, skill: Instructions) -> None:
        allowances = [(Decision.ALLOW, rule) for rule in skill.allowed]
        self._in_turn = self._in_turn.with_rules([*self._in_turn.rules, *allowances])
        if not self._are_hooks_off:
            if self._hooks_at_start is None:
                self._hooks_at_start = list(self.hooks)
            self.add_hooks(skill.hooks)

    def rule_examples(self) -> Iterator[RuleExample]:
        for name, file in self.settings_files.items():
            for key, decision in RULE_LISTS.items():
                for rule in filter(None, map(parse_rule, getattr(file.permissions, key))):
                    for call in calls_for(rule, decision):
                        yield RuleExample(call, self.project.root / name, rule.text)


def _rewritten(call: ToolCall, by_hooks: Ruling) -> ToolCall:
    return call if by_hooks.new_args is None else as_hooks_see(replace(call, args=by_hooks.new_args))


def _is_measured(rule: PermissionRule, decision: Decision) -> bool:
    if rule.pattern in (None, "*") or rule.tool in _TOOLS_WITH_PATTERNS:
        return True
    if is_on_an_argument(rule):
        return decision is not Decision.ALLOW
    return rule.tool == "Agent" and decision is Decision.DENY
