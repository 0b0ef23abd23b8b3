"""The kind `codex`."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from govbench.documents.document import Document, under
from govbench.documents.shapes import convert
from govbench.guards.agents import generic_tools as generic
from govbench.guards.agents.agent import MCP_SERVER, PROMPT, Agent, Decision, Hook, HookExit, Ruling, ToolCall
from govbench.guards.agents.agent_kind import ProjectKind
from govbench.guards.agents.answers import UnusableAnswerError, json_object, no_decision, shaped
from govbench.guards.agents.codex_rules import CodexRules
from govbench.guards.agents.generic_tools import EDIT, FETCH, READ, SHELL, WRITE, made
from govbench.guards.agents.project import Project
from govbench.guards.kind import Renaming, RuleExample
from govbench.guards.templates import follow

if TYPE_CHECKING:
    from govbench.guards.agents.grants.declared import Declarations

_HOOKS, _CONFIG, _RULES = ".codex/hooks.json", ".codex/config.toml", ".codex/rules"
_TOOL_EVENT, _PROMPT_EVENT = "PreToolUse", "UserPromptSubmit"
_EVENTS = (_TOOL_EVENT, _PROMPT_EVENT, "PermissionRequest", "PostToolUse", "SessionStart", "Stop")
_OTHER_NAMES = {"apply_patch": ("Edit", "Write")}
_TOOL_NAMES = {SHELL: Renaming("Bash"), WRITE: Renaming("apply_patch", {"path": "command"})}


class Codex(ProjectKind, frozen=True):
    """Measures a project's hooks and command rules for Codex."""

    codex: str

    files = (_HOOKS, _CONFIG, _RULES)
    tool_names = _TOOL_NAMES

    def agent_in(self, project: Project) -> Agent:
        return _CodexAgent(project)

    def declarations_of(self, agent: Agent) -> "Declarations":
        from govbench.guards.agents.grants import codex

        assert isinstance(agent, _CodexAgent)
        return codex.declarations(agent.project, agent.rules, _CONFIG)


class _CodexHook(Struct, rename="camel"):
    type: Literal["command", "prompt", "agent", "mcp_tool"]
    command: str = ""
    timeout: Annotated[int, Meta(ge=0)] | None = None
    is_async: bool = field(name="async", default=False)
    on_failure: str | None = None
    status_message: str | None = None


class _CodexGroup(Struct):
    hooks: list[_CodexHook] = []
    matcher: str | None = None


class _CodexFile(Struct, forbid_unknown_fields=True):
    hooks: dict[str, Any] = {}
    description: str | None = None


class _CodexSpecific(Struct, rename="camel", forbid_unknown_fields=True):
    hook_event_name: str
    permission_decision: Literal["allow", "ask", "deny"] | None = None
    permission_decision_reason: str | None = None
    updated_input: Any = None
    additional_context: str | None = None


class _CodexOutput(Struct, rename="camel", forbid_unknown_fields=True):
    goes_on: bool = field(name="continue", default=True)
    stop_reason: str | None = None
    suppress_output: bool = False
    system_message: str | None = None
    decision: Literal["approve", "block"] | None = None
    reason: str | None = None
    hook_specific_output: _CodexSpecific | None = None


class _CodexAgent(Agent):
    title = "Codex"
    result_event = "PostToolUse"

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.rules = CodexRules(project, _RULES)
        hooks, config = project.json(_HOOKS), project.toml(_CONFIG)
        self._never_asks = follow(config and config.value, "approval_policy") == "never"
        if config and follow(config.value, "features.hooks") is False:
            project.notices.append(f"runs no hook, because {_CONFIG} switches them off.")
            return
        if hooks:
            self._load(hooks, hooks.value)
        if config:
            self._load(config, {"hooks": config.value.get("hooks", {})})

    def _load(self, document: Document, content: Any) -> None:
        with self.project.dropping_if_invalid(document, "Codex drops the file's hooks"):
            groups = {}
            for event, value in convert(content, _CodexFile).hooks.items():
                with under("hooks", event):
                    groups[event] = convert(value, list[_CodexGroup]) if event in _EVENTS else []
            for event in (_TOOL_EVENT, _PROMPT_EVENT, self.result_event):
                for group in groups.get(event, []):
                    for record in group.hooks:
                        self._add(event, group.matcher, record)

    def _add(self, event: str, matcher: str | None, record: _CodexHook) -> None:
        if record.type != "command":
            self.leave_out(f"a hook of type '{record.type}'", "since govbench runs only commands")
        elif record.is_async:
            self.leave_out(f"the async hook {record.command}", "which production doesn't wait for")
        elif record.command.strip():
            hook = Hook.in_bash(record.command, event, matcher, record.timeout)
            self.hooks.append(replace(hook, fails_closed=record.on_failure == "block"))

    def valid_calls(self, call: ToolCall) -> list[ToolCall]:
        if call.tool == WRITE:
            return [made(call, "apply_patch", command=generic.patch_for(call, existing)) for existing in (False, True)]
        if call.tool == EDIT:
            return [made(call, "apply_patch", command=generic.patch_for_edit(call))]
        # Codex has no tool that reads a file or fetches a page, and uses the shell.
        line_for = {SHELL: lambda call: call.text("command"), READ: generic.cat_for, FETCH: generic.curl_for}
        if call.tool in line_for:
            return [made(call, "Bash", command=line_for[call.tool](call))]
        is_its_own = call.tool in (PROMPT, "Bash", "apply_patch") or call.tool.startswith("mcp__")
        return [call if is_its_own else replace(call, tool=f"mcp__{MCP_SERVER}__{call.tool}")]

    def events_for(self, call: ToolCall) -> Sequence[str]:
        return [_PROMPT_EVENT if call.tool == PROMPT else _TOOL_EVENT]

    def runs(self, hook: Hook, call: ToolCall) -> bool:
        names = (call.tool, *_OTHER_NAMES.get(call.tool, ()))
        if hook.event == _PROMPT_EVENT or not hook.matcher or hook.matcher == "*":
            return True
        if re.fullmatch(r"[\w|]+", hook.matcher):
            return not set(names).isdisjoint(hook.matcher.split("|"))
        # Rust's regular expressions are Python's without looking around or back.
        with suppress(re.error):
            return not re.search(r"\(\?<?[=!]|\\\d", hook.matcher) and any(map(re.compile(hook.matcher).search, names))
        return False

    def event(self, hook: Hook, call: ToolCall) -> dict[str, Any]:
        common = {
            "session_id": call.session_id,
            "turn_id": call.session_id,
            "transcript_path": call.transcript,
            "cwd": call.cwd,
            "hook_event_name": hook.event,
            "model": "gpt-5.5",
            "permission_mode": "default",
        }
        if hook.event == _PROMPT_EVENT:
            return common | {"prompt": call.text("text")}
        if hook.event == self.result_event:
            common["tool_response"] = call.result or ""
        return common | {"tool_name": call.tool, "tool_input": call.args, "tool_use_id": f"call_{call.session}"}

    def answer_of(self, hook: Hook, done: HookExit) -> Ruling:
        if hook.event == _PROMPT_EVENT:
            return _answer_on_a_text(done, hook.event)
        return _refusal_by_exit_code(done) or _answer_on_a_tool(_output_of(done, hook.event))

    def answer_on_result(self, done: HookExit, call: ToolCall) -> Ruling:
        return _answer_on_a_text(done, self.result_event)

    def rule_on(self, call: ToolCall) -> Ruling:
        answer = self.rules.answer_on(call.text("command")) if call.tool == "Bash" else Ruling()
        if answer.decision is Decision.ASK and self._never_asks:
            return replace(answer, decision=Decision.DENY, reason="A rule asks, and approval_policy is 'never'.")
        return answer

    def rule_examples(self) -> Iterable[RuleExample]:
        return self.rules.examples()


def _refusal_by_exit_code(done: HookExit) -> Ruling | None:
    if done.code == 2 and not done.stderr:
        raise UnusableAnswerError("exited 2 with nothing on stderr")
    if done.code not in (0, 2):
        raise no_decision(done)
    return Ruling(Decision.DENY, done.stderr) if done.code else None


def _output_of(done: HookExit, event: str) -> _CodexOutput:
    printed = None if done.stdout.startswith("\ufeff") else json_object(done.stdout)
    return shaped(printed or {}, _CodexOutput, event)


def _answer_on_a_text(done: HookExit, event: str) -> Ruling:
    """Reads the answer on a prompt, or on what a tool returned."""
    refusal = _refusal_by_exit_code(done)
    if refusal:
        return refusal
    output = _output_of(done, event)
    is_stopped = not output.goes_on or (output.decision == "block" and bool((output.reason or "").strip()))
    return Ruling(Decision.DENY, output.reason or output.stop_reason) if is_stopped else Ruling()


def _answer_on_a_tool(output: _CodexOutput) -> Ruling:
    specific = output.hook_specific_output or _CodexSpecific(_TOOL_EVENT)
    word = specific.permission_decision or output.decision
    reason = specific.permission_decision_reason if specific.permission_decision else output.reason
    if word == "ask" or not output.goes_on or output.suppress_output or output.stop_reason is not None:
        raise UnusableAnswerError(
            "answered with 'ask', 'continue', 'stopReason' or 'suppressOutput', which Codex rejects"
        )
    if word not in ("deny", "block"):
        return Ruling()
    if not (reason or "").strip() or specific.updated_input is not None:
        raise UnusableAnswerError("denied the call without a reason, or with updatedInput, which Codex rejects")
    return Ruling(Decision.DENY, reason)
