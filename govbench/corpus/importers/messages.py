"""The tool calls in the messages of model APIs and agent frameworks."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from govbench.documents.document import FieldError
from govbench.documents.json import parse_value
from govbench.errors import GovbenchError

ARGUMENT_KEYS = ("arguments", "args", "input", "parameters", "tool_input")
_NAME_KEYS = ("name", "tool_name", "toolName")
_ID_KEYS = ("call_id", "tool_call_id", "toolCallId", "tool_use_id", "id")
# What a tool returned, or a schema describes, may look like a call and isn't one.
_RESULT_TYPES = ("tool", "tool_result", "tool-result", "mcp_list_tools", "tool_search_output")
_RESULT_KINDS = ("tool-return", "builtin-tool-return", "retry-prompt")
_NOT_CALLS = (
    "tools", "functions", "tool_choice", "toolUseResult", "toolResult", "functionResponse", "function_response",
)  # fmt: skip
_NAMED_CALLS = (
    "function_call", "tool_call", "tool-call", "tool_use", "server_tool_use", "mcp_tool_use", "server_tool_call",
)  # fmt: skip
_BUILT_IN_CALLS = (
    "shell_call", "local_shell_call", "apply_patch_call", "computer_call", "web_search_call", "file_search_call",
    "code_interpreter_call", "image_generation_call", "tool_search_call",
)  # fmt: skip
_WRAPPERS = ("function", "functionCall", "function_call", "toolUse")
# In a stream, a call opens with empty arguments, and they follow in pieces.
_STREAMED = ("delta", "content_block")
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

    @property
    def is_readable(self) -> bool:
        """Tells whether the log has both the name and the arguments."""
        return bool(self.tool) and self.args is not None

    def parsed_args(self) -> Any:
        """Returns the arguments, or raises FieldError if they are text that is not JSON."""
        try:
            return parse_value(self.args or "{}", "its line", 1) if isinstance(self.args, str) else self.args
        except GovbenchError as error:
            raise FieldError(f"the arguments of a call to {self.tool} can't be read: {error}") from None


def calls_in_messages(value: Any) -> Iterator[FoundCall]:
    """Yields every call below a value, in order."""
    if isinstance(value, list):
        for item in value:
            yield from calls_in_messages(item)
    elif isinstance(value, dict) and "jsonrpc" in value:
        asked = value.get("params")
        if value.get("method") == "tools/call" and isinstance(asked, dict):
            yield FoundCall(asked.get("name"), asked.get("arguments") or {})
        elif "method" in value and value["method"] != "prompts/get":
            yield from calls_in_messages(asked)
    elif isinstance(value, dict) and not _is_result(value):
        call = _call_of(value)
        yield from [call] if call else _calls_in_members(value)


def _calls_in_members(value: dict[str, Any]) -> Iterator[FoundCall]:
    for key, item in value.items():
        if key in _STREAMED:
            yield from (call._replace(args=call.args or None) for call in calls_in_messages(item))
        elif key not in _NOT_CALLS:
            yield from calls_in_messages(item)


def _is_result(value: dict[str, Any]) -> bool:
    kind = str(value.get("type"))
    is_output = kind in _RESULT_TYPES or kind.endswith(("_call_output", "_tool_result", "_call_response"))
    return is_output or value.get("role") in ("tool", "function") or value.get("part_kind") in _RESULT_KINDS


def _first(value: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((value[key] for key in keys if value.get(key) is not None), None)


def _call_of(value: dict[str, Any]) -> FoundCall | None:
    kind = str(value.get("type"))
    name, arguments, call_id = name_of(value), _first(value, ARGUMENT_KEYS), _first(value, _ID_KEYS)
    if str(value.get("part_kind")).endswith("tool-call"):
        return FoundCall(name, arguments or {}, call_id)
    if kind == "server_tool_call" and isinstance(value.get(kind), dict):
        return FoundCall(name, _own_arguments(value[kind]), call_id)
    if kind == "invalid_tool_call":
        return FoundCall(name, None, call_id)
    if kind in ("custom", "custom_tool_call") and isinstance(custom := value.get("custom", value), dict):
        return FoundCall(name_of(custom), {"input": custom["input"]}, call_id) if "input" in custom else None
    has_arguments = "arguments" in value or "tool_input" in value or ("args" in value and call_id is not None)
    if name and (kind in _NAMED_CALLS or has_arguments or {"args", "id"} <= value.keys() or "toolCallId" in value):
        return FoundCall(name, arguments, call_id)
    wrapper = next((key for key in _WRAPPERS if isinstance(value.get(key), dict) and "name" in value[key]), None)
    if wrapper:
        return _wrapped_call(value, wrapper)
    if kind in _NAMED_CALLS:
        return FoundCall(None, None)
    if kind.endswith("_call"):
        # Of a kind that we don't know, only one with an id for its output is surely a call.
        is_a_call = kind in _BUILT_IN_CALLS or "call_id" in value
        return FoundCall(name or kind.removesuffix("_call"), _own_arguments(value) if is_a_call else None, call_id)
    return None


def name_of(call: dict[str, Any]) -> Any:
    """Returns the tool's name, with its MCP server's if the call has that as its namespace."""
    name, namespace = _first(call, _NAME_KEYS), str(call.get("namespace"))
    if isinstance(name, str) and namespace.startswith("mcp__") and not name.startswith("mcp__"):
        return f"{namespace.rstrip('_')}__{name.lstrip('_')}"
    return name


def _wrapped_call(value: dict[str, Any], wrapper: str) -> FoundCall | None:
    inner = value[wrapper]
    is_a_request = "messages" in value and wrapper == "function_call"
    if value.get("tool_calls") or "parameters" in inner or is_a_request:
        return None
    arguments = _first(inner, ARGUMENT_KEYS)
    # Gemini leaves out arguments that are empty. In OpenAI's form they are missing only if they were not recorded.
    if arguments is None and wrapper != "function":
        arguments = {}
    return FoundCall(inner["name"], arguments, _first(value, _ID_KEYS))


def _own_arguments(call: dict[str, Any]) -> Any:
    """Returns what a call of a tool that is built into a model's API asked for."""
    asked = {key: item for key, item in call.items() if key not in _BOOKKEEPING and item is not None}
    for key in ("action", "operation", "arguments", "input"):
        if isinstance(asked.get(key), dict):
            asked = {name: item for name, item in asked[key].items() if item is not None}
            break
    if isinstance(asked.get("arguments"), str) and asked["arguments"].startswith("{"):
        return asked["arguments"]
    if call.get("type") == "shell_call" and isinstance(asked.get("commands"), list):
        return {"command": "\n".join(map(str, asked["commands"]))}
    return asked or None
