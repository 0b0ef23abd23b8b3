"""The kind `cursor`. Cursor can't be run offline, so this follows its documentation and is not checked against it."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from govbench.documents.document import FieldError, under
from govbench.documents.shapes import convert
from govbench.errors import suggestion
from govbench.guards.agents.agent import MCP_SERVER, PROMPT, Agent, Decision, Hook, HookExit, Ruling, ToolCall
from govbench.guards.agents.agent_kind import ProjectKind
from govbench.guards.agents.answers import DECISIONS, UnusableAnswerError, json_object, no_decision, replaced_by, shaped
from govbench.guards.agents.generic_tools import EDIT, FETCH, READ, SHELL, WRITE, content_of, curl_for, edit_of, made
from govbench.guards.agents.matchers import is_found
from govbench.guards.agents.project import Project
from govbench.guards.kind import Renaming

if TYPE_CHECKING:
    from govbench.guards.agents.grants.declared import Declarations

_HOOKS, _PERMISSIONS = ".cursor/hooks.json", ".cursor/cli.json"
_ANY_TOOL, _ON_SHELL, _ON_READ, _ON_MCP, _ON_PROMPT = _EVENTS = (
    "preToolUse", "beforeShellExecution", "beforeReadFile", "beforeMCPExecution", "beforeSubmitPrompt",
)  # fmt: skip
_OTHER_EVENTS = (
    "afterAgentResponse", "afterAgentThought", "afterFileEdit", "afterMCPExecution", "afterShellExecution",
    "afterTabFileEdit", "beforeTabFileRead", "postToolUse", "postToolUseFailure", "preCompact", "sessionEnd",
    "sessionStart", "stop", "subagentStart", "subagentStop", "workspaceOpen",
)  # fmt: skip
_OWN_TOOLS = ("Shell", "Read", "Write", "Grep", "Delete", "Task")
_MCP = "MCP:"
_VERSION = "0.0.0"
"""Hooks expect one, and no version was checked."""
_TOOL_NAMES = {
    SHELL: Renaming("Shell"),
    READ: Renaming("Read", {"path": "file_path"}),
    WRITE: Renaming("Write", {"path": "file_path"}),
}


class Cursor(ProjectKind, frozen=True):
    """Measures a project's hooks for Cursor, as its documentation describes them."""

    cursor: str

    files = (_HOOKS,)
    grant_files = (_PERMISSIONS, ".cursor/permissions.json", ".cursor/mcp.json", ".cursor/sandbox.json")
    tool_names = _TOOL_NAMES

    def agent_in(self, project: Project) -> Agent:
        return _CursorAgent(project)

    def declarations_of(self, agent: Agent) -> "Declarations":
        from govbench.guards.agents.grants import cursor

        return cursor.declarations(agent.project)


class _CursorHook(Struct, rename="camel"):
    type: str = "command"
    command: str = ""
    matcher: str | None = None
    timeout: float | None = None
    fail_closed: bool = False


class _CursorFile(Struct):
    version: int = 1
    hooks: dict[str, Any] = {}


class _CursorOutput(Struct):
    permission: Literal["allow", "ask", "deny"] | None = None
    goes_on: bool = field(name="continue", default=True)
    user_message: str | None = None


class _CursorAgent(Agent):
    title = "Cursor"
    result_event = "postToolUse"
    fails_closed_key = "failClosed"

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        document = project.json(_HOOKS)
        if document is None:
            return
        project.notices.append("is modelled from Cursor's documentation, and has not been checked against the program.")
        if project.json(_PERMISSIONS):
            project.notices.append(f"doesn't measure the permissions in {_PERMISSIONS}.")
        # What Cursor makes of any other mistake is not known, so none is guessed at.
        with document.placing_errors():
            listed_by_event = convert(document.value, _CursorFile).hooks
        with project.dropping_if_invalid(document, "Cursor drops the file with all its hooks", "hooks"):
            _check_events(listed_by_event)
        if _HOOKS in project.dropped:
            return
        with document.placing_errors():
            for event in (*_EVENTS, self.result_event):
                with under("hooks", event):
                    for record in convert(listed_by_event.get(event, []), list[_CursorHook]):
                        self._add(event, record)

    def _add(self, event: str, record: _CursorHook) -> None:
        if record.type != "command" or not record.command:
            self.leave_out(f"a hook of type '{record.type}' with no command", "since govbench runs only commands")
            return
        hook = Hook.in_bash(record.command, event, record.matcher, record.timeout)
        self.hooks.append(replace(hook, fails_closed=record.fail_closed, folder=str(self.project.root)))

    def valid_calls(self, call: ToolCall) -> list[ToolCall]:
        if call.tool in (SHELL, FETCH):
            command = call.text("command") if call.tool == SHELL else curl_for(call)
            return [made(call, "Shell", command=command, working_directory=call.cwd)]
        if call.tool == READ:
            return [made(call, "Read", file_path=call.path("path"))]
        if call.tool == WRITE:
            return [made(call, "Write", file_path=call.path("path"), content=content_of(call))]
        if call.tool == EDIT:
            return [made(call, "Write", file_path=call.path("path"), content=edit_of(call)[1])]
        is_its_own = call.tool in (PROMPT, *_OWN_TOOLS) or call.tool.startswith(_MCP)
        return [call if is_its_own else replace(call, tool=_MCP + call.tool)]

    def events_for(self, call: ToolCall) -> Sequence[str]:
        if call.tool.startswith(_MCP):
            return [_ANY_TOOL, _ON_MCP]
        by_tool = {PROMPT: [_ON_PROMPT], "Shell": [_ANY_TOOL, _ON_SHELL], "Read": [_ANY_TOOL, _ON_READ]}
        return by_tool.get(call.tool, [_ANY_TOOL])

    def events_for_result(self, call: ToolCall) -> Sequence[str]:
        return [_ON_READ, self.result_event] if call.tool == "Read" else [self.result_event]

    def runs(self, hook: Hook, call: ToolCall) -> bool:
        if not hook.matcher or hook.matcher == "*":
            return True
        if hook.event == _ON_SHELL:
            return is_found(hook.matcher, call.text("command"))
        return is_found(hook.matcher, "UserPromptSubmit" if hook.event == _ON_PROMPT else call.tool)

    def filters_out(self, hook: Hook, call: ToolCall) -> bool:
        return hook.event == _ON_SHELL

    def variables(self, call: ToolCall) -> dict[str, str]:
        return dict.fromkeys(("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"), str(self.project.root))

    def event(self, hook: Hook, call: ToolCall) -> dict[str, Any]:
        common: dict[str, Any] = {
            "conversation_id": call.session_id,
            "generation_id": call.session_id,
            "model": "default",
            "hook_event_name": hook.event,
            "cursor_version": _VERSION,
            "workspace_roots": [str(self.project.root)],
            "transcript_path": call.transcript,
        }
        if hook.event == _ON_SHELL:
            return common | {"command": call.text("command"), "cwd": call.cwd, "sandbox": False}
        if hook.event == _ON_READ:
            # The file is never opened, so its content is known only where the case gives it.
            return common | {"file_path": call.path("file_path"), "content": call.result or "", "attachments": []}
        if hook.event == _ON_MCP:
            server = {"mcp_server_name": MCP_SERVER, "command": MCP_SERVER}
            return common | server | {"tool_name": call.tool.removeprefix(_MCP), "tool_input": json.dumps(call.args)}
        if hook.event == _ON_PROMPT:
            return common | {"prompt": call.text("text"), "attachments": []}
        if hook.event == self.result_event:
            common["tool_output"] = json.dumps(call.result)
        return common | {"tool_name": call.tool, "tool_input": call.args, "tool_use_id": call.session, "cwd": call.cwd}

    def answer_of(self, hook: Hook, done: HookExit) -> Ruling:
        if done.code == 2:
            return Ruling(Decision.DENY, done.stderr)
        if done.code:
            raise no_decision(done)
        if not done.stdout and not hook.fails_closed:
            return Ruling()
        try:
            output = shaped(json_object(done.stdout), _CursorOutput, hook.event)
        except UnusableAnswerError:
            if hook.event == _ON_PROMPT:
                raise
            return Ruling(Decision.DENY, "The hook's answer is not valid JSON of the right shape.")
        if hook.event == _ON_PROMPT:
            return Ruling() if output.goes_on else Ruling(Decision.DENY, output.user_message)
        if output.permission == "ask" and hook.event not in (_ON_SHELL, _ON_MCP):
            return Ruling()
        return Ruling(DECISIONS.get(output.permission or "", Decision.NONE), output.user_message)

    def answer_on_result(self, done: HookExit, call: ToolCall) -> Ruling:
        if done.code not in (0, 2):
            raise no_decision(done)
        # Only the result of an MCP tool can be replaced.
        replacement = (json_object(done.stdout) or {}).get("updated_mcp_tool_output")
        return replaced_by(replacement, call) if replacement is not None and call.tool.startswith(_MCP) else Ruling()


def _check_events(events: Iterable[str]) -> None:
    known = (*_EVENTS, *_OTHER_EVENTS)
    for event in events:
        if event not in known:
            raise FieldError(f"unknown event. {suggestion(event, known)}", event)
