"""The tool calls in Codex's logs: the sessions that it saves, and what `codex exec --json` prints."""

import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from govbench.corpus.importers.messages import FoundCall, calls_in_messages
from govbench.corpus.rows import Row
from govbench.documents.document import FieldError

_SAVED_LINES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_PRINTED_LINES = ("thread.started", "item.started", "item.updated", "item.completed")
_OPENING_LINES = ("session_meta", "thread.started")
_SHELL_TOOLS = ("shell", "shell_command", "exec_command", "local_shell", "container.exec")
_SHELLS = ("sh", "bash", "zsh", "dash")
# Codex's versions spell one kind as `mcp_tool_call_end`, `mcp_tool_call` or `McpToolCall`.
_SPELLING = re.compile(r"_(begin|end|request)$|_")


def is_codex(value: Any) -> bool:
    """Tells whether a value is a line that only Codex writes."""
    if not isinstance(value, dict):
        return False
    is_saved = value.get("type") in _SAVED_LINES and "payload" in value
    message = value["msg"] if value.keys() == {"id", "msg"} and isinstance(value["msg"], dict) else {}
    is_early = value.get("record_type") == "state" or str(message.get("type")).endswith(("_begin", "_end"))
    return is_saved or is_early or value.get("type") in _PRINTED_LINES


def calls_in_codex_log(lines: Iterable[Row]) -> list[Row]:
    """Returns each call once, though a log has both what the model asked for and events that say how it went."""
    calls: list[Row] = []
    positions: dict[str, int] = {}
    for line in lines:
        if isinstance(line.value, dict) and line.value.get("type") in _OPENING_LINES:
            # Printed items are numbered anew in each session.
            positions.clear()
        for call, is_event in _calls_in_line(line.value):
            row = Row(line.line, as_hooks_see_it(call)._replace(call_id=None))
            # Some providers use an id again, so an event is about the latest call that has it.
            position = positions.get(str(call.call_id)) if is_event and call.call_id else None
            if position is None:
                positions[str(call.call_id)] = len(calls)
                calls.append(row)
            elif _worth(row.value) > _worth(calls[position].value):
                calls[position] = row
    return calls


def _worth(call: FoundCall) -> tuple[bool, bool, bool]:
    """In some versions, only an event names an MCP tool's server."""
    return call.is_readable, bool(call.args), str(call.tool).startswith("mcp__")


def _calls_in_line(value: Any) -> Iterator[tuple[FoundCall, bool]]:
    """Yields each call, and whether an event tells of it rather than the model."""
    if not is_codex(value) or value.get("type") in ("response_item", "compacted"):
        yield from ((call, False) for call in calls_in_messages(value))
    elif value.get("type") not in ("session_meta", "turn_context"):
        event = value.get("payload") or value.get("msg") or value
        event = event.get("item", event) if isinstance(event, dict) else None
        call = _call_in_event(event) if isinstance(event, dict) else None
        if call:
            yield call, True


def _call_in_event(event: dict[str, Any]) -> FoundCall | None:
    """Other events, such as a request for approval or an assessment, only talk about a call."""
    kind = _SPELLING.sub("", str(event.get("type"))).lower()
    call_id = event.get("call_id") or event.get("callId") or event.get("id")
    if kind == "mcptoolcall":
        asked = event["invocation"] if isinstance(event.get("invocation"), dict) else event
        if not asked.get("server") or not asked.get("tool"):
            return FoundCall(None, None, call_id)
        return FoundCall(f"mcp__{asked['server']}__{asked['tool']}", asked.get("arguments") or {}, call_id)
    if kind in ("execcommand", "commandexecution") and event.get("source") != "user_shell":
        command = event.get("command")
        return FoundCall("shell", {"command": _unwrapped(command)} if command else None, call_id)
    if kind == "websearch":
        action = next(calls_in_messages({"type": "web_search_call", "action": event.get("action")})).args
        query = {"type": "search", "query": event["query"]} if event.get("query") else None
        return FoundCall("web_search", action if action and len(action) > 1 else query, call_id)
    if kind in ("patchapply", "filechange"):
        # These list the files that changed, and not the patch.
        return FoundCall("apply_patch", None, call_id)
    if kind.endswith("toolcall"):
        return FoundCall(event.get("tool"), event.get("arguments"), call_id)
    return None


def as_hooks_see_it(call: FoundCall) -> FoundCall:
    """Returns a call as Codex shows it to a guard. Its several shell tools all become `shell`, with one line."""
    if call.tool not in (*_SHELL_TOOLS, "apply_patch") or call.args is None:
        return call
    if call.tool == "apply_patch" and str(call.args).startswith("*** "):
        return call._replace(args={"command": call.args})
    try:
        args = call.parsed_args()
    except FieldError:
        # The model wrote them, and Codex refused the call.
        return call._replace(args=None)
    command = args.get("command") or args.get("cmd") or args.get("input") if isinstance(args, dict) else None
    if not command or not isinstance(command, str | list):
        return call._replace(args=None)
    if isinstance(command, list) and len(command) == 2 and command[0] == "apply_patch":
        return call._replace(tool="apply_patch", args={"command": command[1]})
    line = command if isinstance(command, str) else _line_of(command)
    return call._replace(tool="apply_patch" if call.tool == "apply_patch" else "shell", args={"command": line})


def _unwrapped(command: Any) -> Any:
    """An event has the command with the shell that ran it, as words or as one line."""
    if isinstance(command, str):
        with suppress(ValueError):
            return _script_of(shlex.split(command)) or command
    return command


def _line_of(words: list[Any]) -> str:
    texts = list(map(str, words))
    return _script_of(texts) or shlex.join(texts)


def _script_of(words: list[str]) -> str | None:
    is_wrapped = len(words) == 3 and PurePosixPath(words[0]).name in _SHELLS and words[1] in ("-lc", "-c")
    return words[2] if is_wrapped else None
