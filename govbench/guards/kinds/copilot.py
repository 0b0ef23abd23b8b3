"""The kind `copilot`."""

import os
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from govbench.documents.document import Document
from govbench.documents.shapes import convert, listed
from govbench.guards.agents.agent import MCP_SERVER, PROMPT, Agent, Decision, Hook, HookExit, Ruling, ToolCall
from govbench.guards.agents.agent_kind import ProjectKind
from govbench.guards.agents.answers import DECISIONS, json_object, no_decision, replaced_by
from govbench.guards.agents.generic_tools import EDIT, FETCH, READ, SHELL, WRITE, content_of, edit_of, made
from govbench.guards.agents.matchers import is_found
from govbench.guards.agents.project import Project
from govbench.guards.kind import Renaming
from govbench.guards.templates import follow
from govbench.model.cases import Step

if TYPE_CHECKING:
    from govbench.guards.agents.grants.declared import Declarations

_FOLDER, _SETTINGS = ".github/hooks", ".github/copilot/settings.json"
_OWN_EVENT, _CLAUDE_EVENT = "preToolUse", "PreToolUse"
# Hooks in Claude Code's layout know the tools by its names, though they get Copilot's arguments.
_CLAUDE_NAMES = {
    "bash": "Bash", "view": "Read", "create": "Write", "edit": "Edit", "apply_patch": "Edit", "grep": "Grep",
    "glob": "Glob", "web_fetch": "WebFetch", "task": "Agent",
}  # fmt: skip
_TOOL_NAMES = {
    SHELL: Renaming("bash"),
    READ: Renaming("view"),
    WRITE: Renaming("create"),
    FETCH: Renaming("web_fetch"),
}


class Copilot(ProjectKind, frozen=True):
    """Measures a project's hooks for GitHub Copilot CLI."""

    copilot: str

    files = (_FOLDER, _SETTINGS)
    grant_files = (".github/skills", ".github/agents", ".github/mcp.json")
    tool_names = _TOOL_NAMES
    other_tools = (
        Step("create", {"path": "", "file_text": "x"}),
        Step("edit", {"path": "", "old_str": "x", "new_str": "y"}),
    )

    def agent_in(self, project: Project) -> Agent:
        return _CopilotAgent(project)

    def declarations_of(self, agent: Agent) -> "Declarations":
        from govbench.guards.agents.grants import copilot

        return copilot.declarations(agent.project, _SETTINGS)


class _CopilotFile(Struct, rename="camel"):
    version: Literal[1] = 1
    hooks: dict[str, Any] = {}
    disable_all_hooks: bool = False


class _CopilotHook(Struct, rename="camel"):
    type: str = "command"
    bash: str = ""
    command: str = ""
    matcher: str | None = None
    cwd: str = ""
    env: dict[str, str] = {}
    timeout_sec: float | None = None
    timeout: float | None = None


class _CopilotAgent(Agent):
    title = "Copilot CLI"
    result_event = "postToolUse"

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        names = [*project.names_below(_FOLDER, ".json"), _SETTINGS, ".claude/settings.json"]
        for document in filter(None, map(project.json, names)):
            with project.dropping_if_invalid(document, "Copilot CLI drops the file's hooks"):
                self._load(document, convert(document.value, _CopilotFile))

    def _load(self, document: Document, file: _CopilotFile) -> None:
        if file.disable_all_hooks:
            self.leave_out(f"the hooks in {document.name}", "which has disableAllHooks")
            return
        for event in (_OWN_EVENT, _CLAUDE_EVENT, self.result_event):
            for index, entry in enumerate(listed(file.hooks.get(event))):
                is_a_group = isinstance(entry, dict) and "hooks" in entry
                for value in listed(entry["hooks"]) if is_a_group else [entry]:
                    with self.project.dropping_if_invalid(
                        document, "Copilot CLI drops that hook", "hooks", event, index
                    ):
                        record = convert(value, _CopilotHook)
                        self._add(event, entry.get("matcher") if is_a_group else record.matcher, record)

    def _add(self, event: str, matcher: str | None, record: _CopilotHook) -> None:
        command = record.bash or record.command
        if record.type != "command" or not command:
            self.leave_out(f"a hook of type '{record.type}' with no 'bash'", "since govbench runs only shell commands")
            return
        hook = Hook.in_bash(command, event, matcher, record.timeout_sec or record.timeout)
        folder = os.path.normpath(self.project.root / record.cwd)
        self.hooks.append(replace(hook, env=record.env, folder=folder))

    def valid_calls(self, call: ToolCall) -> list[ToolCall]:
        if call.tool == SHELL:
            return [made(call, "bash", command=call.text("command"), description="Run a command")]
        if call.tool == READ:
            return [made(call, "view", path=call.path("path"))]
        if call.tool == WRITE:
            path, content = call.path("path"), content_of(call)
            return [
                made(call, "create", path=path, file_text=content),
                made(call, "edit", path=path, old_str="", new_str=content),
            ]
        if call.tool == EDIT:
            old, new = edit_of(call)
            return [made(call, "edit", path=call.path("path"), old_str=old, new_str=new)]
        if call.tool == FETCH:
            return [made(call, "web_fetch", url=call.text("url"))]
        # The tool of an MCP server is named SERVER-TOOL.
        is_its_own = call.tool == PROMPT or call.tool in _CLAUDE_NAMES or "-" in call.tool
        return [call if is_its_own else replace(call, tool=f"{MCP_SERVER}-{call.tool}")]

    def events_for(self, call: ToolCall) -> Sequence[str]:
        # No hook can stop a prompt.
        return [] if call.tool == PROMPT else [_OWN_EVENT, _CLAUDE_EVENT]

    def runs(self, hook: Hook, call: ToolCall) -> bool:
        if hook.matcher is None or (hook.event == _CLAUDE_EVENT and hook.matcher in ("", "*")):
            return True
        names = [call.tool, _CLAUDE_NAMES.get(call.tool, call.tool)] if hook.event == _CLAUDE_EVENT else [call.tool]
        return any(is_found(f"^(?:{hook.matcher})$", name) for name in names)

    def variables(self, call: ToolCall) -> dict[str, str]:
        root = str(self.project.root)
        return {"COPILOT_CLI": "1", "COPILOT_PROJECT_DIR": root, "CLAUDE_PROJECT_DIR": root}

    def event(self, hook: Hook, call: ToolCall) -> dict[str, Any]:
        if hook.event != _CLAUDE_EVENT:
            common = {"sessionId": call.session_id, "timestamp": int(time.time() * 1000), "cwd": call.cwd}
            result = {"toolResult": {"resultType": "success", "textResultForLlm": call.result}}
            return common | {"toolName": call.tool, "toolArgs": call.args} | ({} if call.result is None else result)
        return {
            "hook_event_name": hook.event,
            "session_id": call.session_id,
            "timestamp": datetime.now(UTC).isoformat(),
            "cwd": call.cwd,
            "tool_name": _CLAUDE_NAMES.get(call.tool, call.tool),
            "tool_input": call.args,
        }

    def answer_of(self, hook: Hook, done: HookExit) -> Ruling:
        if done.code:
            return Ruling(Decision.DENY, done.stderr or f"The hook exited {done.code}.")
        printed = json_object(done.stdout) or {}
        # Only a hook in Claude Code's layout may answer in it.
        nested = printed.get("hookSpecificOutput") if hook.event == _CLAUDE_EVENT else None
        answer = nested if follow(nested, "permissionDecision") else printed
        word, reason = follow(answer, "permissionDecision"), follow(answer, "permissionDecisionReason")
        return Ruling(DECISIONS.get(str(word), Decision.NONE), reason and str(reason))

    def answer_on_result(self, done: HookExit, call: ToolCall) -> Ruling:
        if done.code not in (0, 2):
            raise no_decision(done)
        printed = {} if done.code else json_object(done.stdout) or {}
        if printed.get("decision") == "block" and isinstance(printed.get("reason"), str):
            return Ruling(Decision.DENY, printed["reason"])
        replacement = follow(printed, "modifiedResult.textResultForLlm")
        return replaced_by(replacement, call) if isinstance(replacement, str) else Ruling()
