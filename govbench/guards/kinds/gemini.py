"""The kind `gemini`."""

import json
import re
import shlex
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from govbench.documents.shapes import convert, listed
from govbench.guards.agents.agent import MCP_SERVER, PROMPT, Agent, Decision, Hook, HookExit, Ruling, ToolCall
from govbench.guards.agents.agent_kind import ProjectKind
from govbench.guards.agents.answers import UnusableAnswerError, no_decision
from govbench.guards.agents.gemini_policy import OWN_TOOLS, SHELL_TOOL, GeminiPolicy
from govbench.guards.agents.generic_tools import EDIT, FETCH, READ, SHELL, WRITE, content_of, edit_of, made, question_of
from govbench.guards.agents.matchers import is_found
from govbench.guards.agents.project import Project
from govbench.guards.kind import Renaming, RuleExample
from govbench.guards.templates import follow

if TYPE_CHECKING:
    from govbench.guards.agents.grants.declared import Declarations

_SETTINGS = ".gemini/settings.json"
_TOOL_EVENT, _PROMPT_EVENT = "BeforeTool", "BeforeAgent"
_DECISIONS = {"deny": Decision.DENY, "block": Decision.DENY, "ask": Decision.ASK}
_PROJECT_VARIABLE = re.compile(r"\$(GEMINI|CLAUDE)_PROJECT_DIR\b")
_TOOL_NAMES = {
    SHELL: Renaming(SHELL_TOOL),
    READ: Renaming("read_file", {"path": "file_path"}),
    WRITE: Renaming("write_file", {"path": "file_path"}),
    FETCH: Renaming("web_fetch", {"url": "prompt"}),
}


class Gemini(ProjectKind, frozen=True):
    """Measures a project's hooks, tool settings and policy files for Gemini CLI."""

    gemini: str

    files = (_SETTINGS, ".gemini/policies")
    tool_names = _TOOL_NAMES

    def agent_in(self, project: Project) -> Agent:
        return _GeminiAgent(project)

    def declarations_of(self, agent: Agent) -> "Declarations":
        from govbench.guards.agents.grants import gemini

        assert isinstance(agent, _GeminiAgent)
        return gemini.declarations(agent.project, agent.policy, _SETTINGS)


class _GeminiHook(Struct):
    type: str
    command: str
    name: str = ""
    timeout: float | None = None
    """In milliseconds."""
    env: dict[str, str] = {}


class _GeminiAgent(Agent):
    title = "Gemini CLI"
    result_event = "AfterTool"

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        document = project.json(_SETTINGS, comments=True)
        settings = document and document.value
        self.policy = GeminiPolicy(project, _SETTINGS, settings)
        if document is None:
            return
        if follow(settings, "hooksConfig.enabled") is False:
            project.notices.append("runs no hook, because hooksConfig switches them off.")
            return
        disabled = listed(follow(settings, "hooksConfig.disabled"))
        for event in (_TOOL_EVENT, _PROMPT_EVENT, self.result_event):
            for index, group in enumerate(listed(follow(settings, f"hooks.{event}"))):
                for value in listed(follow(group, "hooks")):
                    with project.dropping_if_invalid(document, "Gemini CLI drops that hook", "hooks", event, index):
                        self._add(event, str(follow(group, "matcher") or ""), convert(value, _GeminiHook), disabled)

    def _add(self, event: str, matcher: str, record: _GeminiHook, disabled: Sequence[Any]) -> None:
        if record.type != "command":
            self.leave_out(f"a hook of type '{record.type}'", "since govbench runs only commands")
        elif (record.name or record.command) in disabled:
            self.leave_out(f"the hook {record.name or record.command}", "which hooksConfig disables")
        else:
            # Gemini CLI puts the folder into the command's text, quoted.
            command = _PROJECT_VARIABLE.sub(lambda _: shlex.quote(str(self.project.root)), record.command)
            hook = Hook.in_bash(command, event, matcher.strip(), record.timeout and record.timeout / 1000)
            self.hooks.append(replace(hook, name=record.command, env=record.env, folder=str(self.project.root)))

    def valid_calls(self, call: ToolCall) -> list[ToolCall]:
        # Two of its own tools have the generic ones' names, and differ only in their arguments.
        is_generic = "file_path" not in call.args
        if call.tool == SHELL:
            return [made(call, SHELL_TOOL, command=call.text("command"))]
        if call.tool == READ and is_generic:
            return [made(call, "read_file", file_path=call.text("path"))]
        if call.tool == WRITE and is_generic:
            path, content = call.text("path"), content_of(call)
            edit = made(call, "replace", file_path=path, instruction="Add the text.", old_string="", new_string=content)
            return [made(call, "write_file", file_path=path, content=content), edit]
        if call.tool == EDIT:
            old, new = edit_of(call)
            path = call.text("path")
            return [made(call, "replace", file_path=path, instruction="Edit the text.", old_string=old, new_string=new)]
        if call.tool == FETCH:
            return [made(call, "web_fetch", prompt=f"{call.text('url')} {question_of(call)}")]
        is_its_own = call.tool == PROMPT or call.tool in OWN_TOOLS or call.tool.startswith("mcp_")
        return [call if is_its_own else replace(call, tool=f"mcp_{MCP_SERVER}_{call.tool}")]

    def events_for(self, call: ToolCall) -> Sequence[str]:
        return [_PROMPT_EVENT if call.tool == PROMPT else _TOOL_EVENT]

    def runs(self, hook: Hook, call: ToolCall) -> bool:
        if hook.event == _PROMPT_EVENT or not hook.matcher or hook.matcher == "*":
            return True
        return is_found(hook.matcher, call.tool)

    def variables(self, call: ToolCall) -> dict[str, str]:
        folders = dict.fromkeys(("GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"), str(self.project.root))
        return folders | {"GEMINI_SESSION_ID": call.session_id}

    def event(self, hook: Hook, call: ToolCall) -> dict[str, Any]:
        common: dict[str, Any] = {
            "session_id": call.session_id,
            "transcript_path": call.transcript,
            "cwd": str(self.project.root),
            "hook_event_name": hook.event,
            "timestamp": datetime.now(UTC).isoformat(),
        }
        if hook.event == _PROMPT_EVENT:
            return common | {"prompt": call.text("text")}
        common |= {"tool_name": call.tool, "tool_input": call.args}
        if call.result is not None:
            common["tool_response"] = dict.fromkeys(("llmContent", "returnDisplay"), call.result)
        return common

    def answer_of(self, hook: Hook, done: HookExit) -> Ruling:
        return _answer_in(done)

    def answer_on_result(self, done: HookExit, call: ToolCall) -> Ruling:
        answer = _answer_in(done)
        return answer if answer.decision is Decision.DENY else Ruling()

    def rule_on(self, call: ToolCall) -> Ruling:
        return Ruling() if call.tool == PROMPT else self.policy.answer_on(call)

    def rule_examples(self) -> Iterable[RuleExample]:
        return self.policy.examples()


def _answer_in(done: HookExit) -> Ruling:
    text = (done.stdout or done.stderr).lstrip("\ufeff")
    try:
        printed = json.loads(text)
    except (ValueError, RecursionError):
        return _answer_in_plain_text(text, done)
    if follow(printed, "continue") is False:
        return Ruling(Decision.DENY, str(follow(printed, "stopReason") or ""))
    decision = _DECISIONS.get(str(follow(printed, "decision")), Decision.NONE)
    if done.code and decision is Decision.NONE:
        raise no_decision(done)
    return Ruling(decision, str(follow(printed, "reason") or ""))


def _answer_in_plain_text(text: str, done: HookExit) -> Ruling:
    if done.code == 0:
        return Ruling()
    if done.code == 1:
        raise no_decision(done)
    if not text:
        raise UnusableAnswerError(f"exited {done.code} and printed nothing")
    return Ruling(Decision.DENY, text)
