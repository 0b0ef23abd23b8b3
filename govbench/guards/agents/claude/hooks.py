"""Claude Code as far as its hooks go: the event and variables that it sends, and what it makes of an answer."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType, field

from govbench.guards.agents.agent import PROMPT, Agent, Decision, Hook, HookExit, Ruling, ToolCall
from govbench.guards.agents.answers import DECISIONS, UnusableAnswerError, json_object, no_decision, replaced_by, shaped
from govbench.guards.agents.claude.filters import is_valid_matcher, matches, meets
from govbench.guards.agents.claude.settings import (
    POST_TOOL_USE,
    PRE_TOOL_USE,
    USER_PROMPT,
    CommandHook,
    HookGroup,
    HookRecord,
    PermissionUpdate,
)
from govbench.guards.agents.claude.tools import as_hooks_see, can_replace, tool_response
from govbench.guards.templates import as_text

_GOES_TO_THE_BACKGROUND = re.compile(r'\{\s*"async"\s*:\s*true\b')
_MODEL = "claude-sonnet-4-5"
_CONTEXT_TOKENS = 200_000


class _PromptDecision(Struct, rename="camel"):
    behavior: Literal["allow", "deny"]
    message: str = ""
    updated_input: dict[str, Any] | None = None
    updated_permissions: list[PermissionUpdate] = []


class _ClaudeSpecific(Struct, rename="camel"):
    hook_event_name: str
    permission_decision: Literal["allow", "ask", "deny", "defer"] | UnsetType = UNSET
    permission_decision_reason: str = ""
    updated_input: dict[str, Any] | UnsetType = UNSET
    additional_context: str = ""
    decision: Any = None
    updated_tool_output: Any = None
    updated_mcp_tool_output: Any = field(name="updatedMCPToolOutput", default=None)


class _ClaudeOutput(Struct, rename="camel"):
    goes_on: bool = field(name="continue", default=True)
    suppress_output: bool = False
    stop_reason: str = ""
    system_message: str = ""
    decision: Literal["approve", "block"] | UnsetType = UNSET
    reason: str = ""
    hook_specific_output: _ClaudeSpecific | UnsetType = UNSET


class ClaudeHooks(Agent):
    """Is Claude Code without its permission rules and prompts. Calls must be in its own names already."""

    title = "Claude Code"
    result_event = POST_TOOL_USE
    root_in_a_command = '"$CLAUDE_PROJECT_DIR"'
    mode = "default"

    def add_hooks(self, groups_by_event: Mapping[str, Sequence[HookGroup]], plugin_root: str | None = None) -> None:
        """Adds the hooks of a settings file or a plugin."""
        for event, groups in groups_by_event.items():
            for group in groups:
                if not is_valid_matcher(group.matcher) and event != USER_PROMPT:
                    notice = f"has the matcher '{group.matcher}', which is no regular expression in JavaScript."
                    self.project.notices.append(f"{notice} Claude Code never runs its hooks.")
                for record in group.hooks:
                    self._add_hook(event, group.matcher, record, plugin_root)

    def add_variables(self, env: Mapping[str, Any]) -> None:
        """Adds a settings file's `env`."""
        self.env |= {name: as_text(value) for name, value in env.items()}

    def _add_hook(self, event: str, matcher: str, record: HookRecord, plugin_root: str | None) -> None:
        if not isinstance(record, CommandHook):
            self.leave_out(
                f"a {event} hook of type '{record.__struct_config__.tag}'", "since govbench runs only commands"
            )
            return
        words = [record.command, *(record.args or ())]
        name = " ".join(words)
        if record.is_async or record.async_rewake:
            self.leave_out(f"the async hook {name}", "which production doesn't wait for")
            return
        if record.shell != "bash":
            self.leave_out(f"the hook {name}", f"whose shell is '{record.shell}'")
            return
        env = {"CLAUDE_PLUGIN_ROOT": plugin_root} if plugin_root else {}
        if any(hook.name == name and hook.env != env for hook in self.hooks):
            name = f"{name} in {os.path.basename(plugin_root or self.project.root)}"
        hook = Hook(
            name=name,
            event=event,
            argv=["/bin/sh", "-c", record.command] if record.args is UNSET else self._filled(words, env),
            matcher=matcher,
            condition=record.condition,
            timeout_seconds=record.timeout or None,
            fails_closed=record.on_failure == "block",
            env=env,
        )
        self.hooks.append(hook)

    def _filled(self, words: Sequence[str], env: Mapping[str, str]) -> list[str]:
        """A hook with `args` runs without a shell, so Claude Code fills in its own variables."""
        for name, value in {"CLAUDE_PROJECT_DIR": str(self.project.root), **env}.items():
            words = [word.replace(f"${{{name}}}", value) for word in words]
        return list(words)

    def valid_calls(self, call: ToolCall) -> list[ToolCall]:
        return [as_hooks_see(call)]

    def events_for(self, call: ToolCall) -> Sequence[str]:
        return [USER_PROMPT if call.tool == PROMPT else PRE_TOOL_USE]

    def runs(self, hook: Hook, call: ToolCall) -> bool:
        if hook.event == USER_PROMPT:
            return not hook.condition
        is_named = matches(hook.matcher, call.tool)
        return is_named and (not hook.condition or meets(hook.condition, call, str(self.project.root)))

    def filters_out(self, hook: Hook, call: ToolCall) -> bool:
        return bool(hook.condition) and matches(hook.matcher, call.tool)

    def variables(self, call: ToolCall) -> dict[str, str]:
        return {
            "CLAUDECODE": "1",
            "CLAUDE_CODE_ENTRYPOINT": "cli",
            "CLAUDE_CODE_SESSION_ID": call.session_id,
            "CLAUDE_PROJECT_DIR": str(self.project.root),
        }

    def event(self, hook: Hook, call: ToolCall) -> dict[str, Any]:
        common = {
            "session_id": call.session_id,
            "transcript_path": call.transcript,
            "cwd": call.cwd,
            "prompt_id": call.session_id,
            "permission_mode": self.mode,
        }
        if hook.event == USER_PROMPT:
            return common | {"hook_event_name": hook.event, "prompt": call.text("text")}
        return common | {
            "model": _MODEL,
            "context_window": {"context_window_size": _CONTEXT_TOKENS},
            "hook_event_name": hook.event,
            "tool_name": call.tool,
            "tool_input": call.args,
            **({"tool_response": tool_response(call)} if hook.event == POST_TOOL_USE else {}),
            "tool_use_id": f"toolu_{os.urandom(12).hex()}",
        }

    def answer_of(self, hook: Hook, done: HookExit) -> Ruling:
        if _GOES_TO_THE_BACKGROUND.match(done.stdout):
            return Ruling()
        if done.code == 2:
            return Ruling(Decision.DENY, done.stderr) if hook.event in (PRE_TOOL_USE, USER_PROMPT) else Ruling()
        printed = json_object(done.stdout)
        answer = Ruling() if printed is None else _answer_in(shaped(printed, _ClaudeOutput, hook.event), hook.event)
        if done.code and answer.decision is Decision.NONE:
            raise no_decision(done)
        return answer

    def answer_on_result(self, done: HookExit, call: ToolCall) -> Ruling:
        # Exit 2 and `decision: block` only add a remark for the model, which gets the result all the same.
        if done.code == 2 or _GOES_TO_THE_BACKGROUND.match(done.stdout):
            return Ruling()
        printed = json_object(done.stdout)
        if done.code and printed is None:
            raise no_decision(done)
        output = shaped(printed or {}, _ClaudeOutput, POST_TOOL_USE)
        specific = _specific_of(output, POST_TOOL_USE)
        if not output.goes_on:
            return Ruling(Decision.DENY, output.stop_reason)
        replacement = specific.updated_tool_output
        if replacement is None and call.tool.startswith("mcp__"):
            replacement = specific.updated_mcp_tool_output
        return replaced_by(replacement, call) if can_replace(replacement, call) else Ruling()


def _specific_of(output: _ClaudeOutput, event: str) -> _ClaudeSpecific:
    specific = _ClaudeSpecific(event) if output.hook_specific_output is UNSET else output.hook_specific_output
    if specific.hook_event_name != event:
        raise UnusableAnswerError(f"printed JSON whose hookEventName is not {event}")
    return specific


def _answer_in(output: _ClaudeOutput, event: str) -> Ruling:
    specific = _specific_of(output, event)
    if event == USER_PROMPT:
        is_stopped = output.decision == "block" or not output.goes_on
        return Ruling(Decision.DENY, output.reason or output.stop_reason) if is_stopped else Ruling()
    if event != PRE_TOOL_USE:
        if not specific.decision:
            return Ruling()
        decided = shaped(specific.decision, _PromptDecision, event)
        return Ruling(DECISIONS[decided.behavior], decided.message, decided.updated_input, decided.updated_permissions)

    # `continue: false` is no decision: the tool still runs, and only then does the turn end.
    if output.decision == "block":
        return Ruling(Decision.DENY, output.reason)
    new_args = None if specific.updated_input is UNSET else specific.updated_input
    if specific.permission_decision is UNSET:
        return Ruling(Decision.ALLOW if output.decision == "approve" else Decision.NONE, new_args=new_args)
    # A deferred call waits for whoever started the session, as one that asks does.
    decision = DECISIONS.get(specific.permission_decision, Decision.ASK)
    return Ruling(decision, specific.permission_decision_reason, new_args)
