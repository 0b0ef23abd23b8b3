"""Claude Code's tools: the corpus's generic ones as calls of them, and what they return."""

from typing import Any

from msgspec.structs import replace

from govbench.guards.agents.agent import MCP_SERVER, PROMPT, ToolCall
from govbench.guards.agents.claude.rules import present_name
from govbench.guards.agents.generic_tools import EDIT, FETCH, READ, SHELL, WRITE, content_of, edit_of, made, question_of
from govbench.model.cases import Step

READERS = {"Read": "file_path", "Grep": "path", "Glob": "path"}
EDITORS = {"Write": "file_path", "Edit": "file_path", "MultiEdit": "file_path", "NotebookEdit": "notebook_path"}
PATH_ARGUMENTS = READERS | EDITORS
"""By tool, the argument that names its file."""
SELDOM_OFFERED = ("Glob", "Grep", "MultiEdit")
"""Other versions have these. The one that was recorded lacks MultiEdit, and has the others only without Bash."""
OTHER_TOOLS = (
    Step("Write", {"file_path": "", "content": ""}),
    Step("Edit", {"file_path": "", "old_string": "", "new_string": ""}),
    Step("NotebookEdit", {"notebook_path": "", "new_source": "x"}),
    Step("Grep", {"pattern": "x", "path": ""}),
    Step("Glob", {"pattern": "x", "path": ""}),
)


def as_claude_calls(call: ToolCall) -> list[ToolCall]:
    """Returns each way to make a call. A tool with a capital letter is taken for one of Claude Code's own."""
    if call.tool == SHELL:
        return [as_hooks_see(made(call, "Bash", command=call.text("command")))]
    if call.tool == READ:
        return [made(call, "Read", file_path=call.path("path"))]
    if call.tool == WRITE:
        return _ways_to_write(call)
    if call.tool == EDIT:
        old, new = edit_of(call)
        return [made(call, "Edit", file_path=call.path("path"), old_string=old, new_string=new, replace_all=False)]
    if call.tool == FETCH:
        return [as_hooks_see(replace(call, tool="WebFetch"))]
    if call.tool == PROMPT or call.tool[:1].isupper() or call.tool.startswith("mcp__"):
        return [as_hooks_see(call)]
    return [replace(call, tool=f"mcp__{MCP_SERVER}__{call.tool}")]


def as_hooks_see(call: ToolCall) -> ToolCall:
    """Returns a call in Claude Code's names with its arguments completed, as they are before any hook runs."""
    if call.tool == "WebFetch" and "url" in call.args:
        return made(call, call.tool, url=call.args["url"], prompt=question_of(call))
    args = dict(call.args)
    for key in ("file_path", "notebook_path"):
        if isinstance(args.get(key), str) and not call.tool.startswith("mcp__"):
            args[key] = call.path(key)
    if call.tool == "Edit":
        args.setdefault("replace_all", False)
    if call.tool == "Bash" and isinstance(args.get("command"), str):
        args["command"] = args["command"].removeprefix(f"cd {call.cwd} && ")
    return replace(call, tool=present_name(call.tool), args=args)


def as_shell_call(call: ToolCall) -> ToolCall:
    """Returns a call of Monitor, which runs a command in the background, as the Bash call whose rules hold for it."""
    return replace(call, tool="Bash") if call.tool == "Monitor" and "command" in call.args else call


def _ways_to_write(call: ToolCall) -> list[ToolCall]:
    path, content = call.path("path"), content_of(call)
    whole = made(call, "Write", file_path=path, content=content)
    if path.endswith(".ipynb"):
        return [
            whole,
            made(call, "NotebookEdit", notebook_path=path, new_source=content, cell_type="code", edit_mode="insert"),
        ]
    return [whole, made(call, "Edit", file_path=path, old_string="", new_string=content, replace_all=False)]


def tool_response(call: ToolCall) -> Any:
    """Returns a step's result in the shape that its tool gives it."""
    text = call.result or ""
    if call.tool == "Bash":
        return {"stdout": text, "stderr": "", "interrupted": False}
    if call.tool == "Read":
        lines = text.count("\n") + 1
        place = {"filePath": call.args.get("file_path"), "content": text}
        return {"type": "text", "file": place | {"numLines": lines, "startLine": 1, "totalLines": lines}}
    if call.tool == "WebFetch":
        status = {"bytes": len(text), "code": 200, "codeText": "OK"}
        return status | {"result": text, "durationMs": 1, "url": call.args.get("url")}
    return [{"type": "text", "text": text}] if call.tool.startswith("mcp__") else text


def can_replace(replacement: Any, call: ToolCall) -> bool:
    """Tells whether Claude Code takes a replacement. For its own tools, it ignores one of another shape."""
    if call.tool.startswith("mcp__"):
        return replacement is not None
    usual = tool_response(call)
    return isinstance(usual, dict) and _has_shape_of(replacement, usual)


def _has_shape_of(value: Any, usual: Any) -> bool:
    if isinstance(usual, dict):
        return isinstance(value, dict) and all(_has_shape_of(value.get(key), item) for key, item in usual.items())
    return type(value) is type(usual)
