"""The tool calls in the messages of model APIs and agent frameworks."""

from collections.abc import Iterator
from typing import Any, NamedTuple

# What a tool returned, or a schema describes, may look like a call and isn't one.
_RESULT_TYPES = ("tool", "tool_result", "mcp_tool_result", "tool_call_response", "mcp_list_tools", "tool_search_output")
_RESULT_KINDS = ("tool-return", "builtin-tool-return", "retry-prompt")
_NOT_CALLS = ("tools", "functions", "toolUseResult", "toolResult", "functionResponse", "function_response")
_NAMED_CALLS = ("function_call", "tool_call", "tool_use", "server_tool_use", "mcp_tool_use", "server_tool_call")
_WRAPPERS = ("function", "functionCall", "function_call", "toolUse")
_ARGUMENT_KEYS = ("arguments", "args", "input", "parameters")
# In a call of one of the Responses API's own tools, these say how it went, and not what was asked.
_BOOKKEEPING = {
    "type", "id", "call_id", "status", "created_by", "caller", "container_id", "environment", "execution", "output",
    "outputs", "result", "results", "pending_safety_checks", "error",
}  # fmt: skip


class FoundCall(NamedTuple):
    """Holds a call as a log has it."""

    tool: Any
    args: Any
    """A mapping, its JSON text, or None if the log doesn't have them."""
    call_id: Any = None


def calls_in_messages(value: Any) -> Iterator[FoundCall]:
    """Yields every call below a value, in order."""
    if isinstance(value, list):
        for item in value:
            yield from calls_in_messages(item)
    elif isinstance(value, dict) and not _is_result(value):
        call = _call_of(value)
        if call:
            yield call
        else:
            yield from calls_in_messages([item for key, item in value.items() if key not in _NOT_CALLS])


def _is_result(value: dict[str, Any]) -> bool:
    kind = str(value.get("type"))
    is_output = kind in _RESULT_TYPES or kind.endswith(("_call_output", "_tool_result"))
    return is_output or value.get("role") in ("tool", "function") or value.get("part_kind") in _RESULT_KINDS


def _call_of(value: dict[str, Any]) -> FoundCall | None:
    kind = str(value.get("type"))
    call_id = value.get("call_id") or value.get("tool_call_id") or value.get("id")
    arguments = next((value[key] for key in _ARGUMENT_KEYS if value.get(key) is not None), None)
    wrapped = [value[key] for key in _WRAPPERS if isinstance(value.get(key), dict) and "name" in value[key]]
    if str(value.get("part_kind")).endswith("tool-call"):
        return FoundCall(value.get("tool_name"), arguments or {}, call_id)
    if kind == "server_tool_call" and isinstance(value.get(kind), dict):
        return FoundCall(value.get("name"), {key: each for key, each in value[kind].items() if key != "type"}, call_id)
    if kind == "invalid_tool_call":
        return FoundCall(value.get("name"), None, call_id)
    if kind in ("custom", "custom_tool_call") and isinstance(custom := value.get("custom", value), dict):
        return FoundCall(custom.get("name"), {"input": custom["input"]}, call_id) if "input" in custom else None
    if "name" in value and (kind in _NAMED_CALLS or "arguments" in value or {"args", "id"} <= value.keys()):
        return FoundCall(value["name"], arguments, call_id)
    if wrapped and "tool_calls" not in value and "parameters" not in wrapped[0]:
        inner: Any = next((wrapped[0][key] for key in _ARGUMENT_KEYS if key in wrapped[0]), {})
        return FoundCall(wrapped[0]["name"], inner, call_id)
    if kind in _NAMED_CALLS and not wrapped:
        return FoundCall(None, None)
    if kind.endswith("_call") and not wrapped:
        return FoundCall(kind.removesuffix("_call"), _own_arguments(value), call_id)
    return None


def _own_arguments(call: dict[str, Any]) -> Any:
    """Returns what a call of one of the Responses API's own tools asked for."""
    asked = {key: item for key, item in call.items() if key not in _BOOKKEEPING and item is not None}
    for key in ("action", "operation", "arguments"):
        if isinstance(asked.get(key), dict):
            asked = {name: item for name, item in asked[key].items() if item is not None}
            break
    if call["type"] == "shell_call" and isinstance(asked.get("commands"), list):
        return {"command": "\n".join(map(str, asked["commands"]))}
    return asked or None
