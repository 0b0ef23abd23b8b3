"""The tool calls in OpenTelemetry spans and logs, as OTLP JSON and as the SDK prints them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from govbench.corpus.foreign_records import json_in
from govbench.corpus.importers.codex import as_hooks_see_it
from govbench.corpus.importers.messages import FoundCall, calls_in_messages, name_of

_OTLP_ROOTS = ("resourceSpans", "resource_spans", "resourceLogs", "resource_logs", "batches")
# The GenAI conventions come first, then older Pydantic AI, OpenInference and the Vercel AI SDK.
_TOOL_NAMES = ("gen_ai.tool.name", "tool.name", "ai.toolCall.name")
_TOOL_ARGUMENTS = (
    "gen_ai.tool.call.arguments",
    "tool_arguments",
    "input.value",
    "ai.toolCall.args",
    "ai.toolCall.input",
)
_CALL_IDS = ("gen_ai.tool.call.id", "ai.toolCall.id")
_MESSAGES = (
    "gen_ai.input.messages", "gen_ai.output.messages", "pydantic_ai.all_messages", "events", "all_messages_events",
    "ai.prompt.messages", "ai.response.toolCalls",
)  # fmt: skip
# Earlier conventions have an event for each message. A log has it as its body, and a span in one of these attributes.
_MODELS_EVENTS = ("gen_ai.choice", "gen_ai.assistant.message")
_EVENT_CONTENT = ("gen_ai.event.content", "message", "content", "tool_calls")
_FLATTENED_NAME = re.compile(r"(.*\.tool_calls\.\d+\..*)name")
_MENTION_OF_A_CALL = re.compile(r"tool[_-]?(call|use)|function_?call", re.IGNORECASE)
# What Claude Code puts in place of a value that is long or deep.
_SHORTENED = re.compile(r'…\[\d+ (chars|items)\]"|"<nested>"|"…":')


def is_telemetry(value: Any) -> bool:
    """Tells whether a value is an OTLP export, one span or one record of a log."""
    if not isinstance(value, dict):
        return False
    is_span = "attributes" in value and not value.keys().isdisjoint({"context", "spanId", "span_id"})
    is_event = "event.name" in _as_mapping(value.get("attributes"))
    return is_span or is_event or any(key in value for key in _OTLP_ROOTS)


def calls_in_spans(value: Any) -> Iterator[FoundCall]:
    """Yields the calls that the spans and the logs' records below a value ran or quote."""
    if isinstance(value, list):
        for item in value:
            yield from calls_in_spans(item)
    elif isinstance(value, dict):
        attributes = _as_mapping(value.get("attributes"))
        for call in (*_calls_in_attributes(attributes), *_calls_in_event(value, attributes)):
            # An exporter cuts long attributes short.
            arguments = json_in(call.args) if call.args != "" else {}
            yield call if isinstance(arguments, dict) else call._replace(args=None)
        yield from calls_in_spans([item for key, item in value.items() if key not in ("attributes", "body")])


def _calls_in_attributes(attributes: Mapping[str, Any]) -> Iterator[FoundCall]:
    tool = _first(attributes, _TOOL_NAMES)
    if tool:
        yield FoundCall(tool, _first(attributes, _TOOL_ARGUMENTS), _first(attributes, _CALL_IDS))
    for key, value in attributes.items():
        flattened = _FLATTENED_NAME.fullmatch(key)
        if flattened:
            yield FoundCall(value, attributes.get(f"{flattened[1]}arguments"))
        elif key in _MESSAGES:
            yield from _calls_in_content(value)


def _first(attributes: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    return next((attributes[key] for key in keys if key in attributes), None)


def _calls_in_event(record: Mapping[str, Any], attributes: Mapping[str, Any]) -> Iterator[FoundCall]:
    event = attributes.get("event.name") or record.get("eventName") or record.get("event_name") or record.get("name")
    if event in _MODELS_EVENTS:
        body = record.get("body")
        is_typed = isinstance(body, dict) and len(body) == 1 and next(iter(body)).lower().endswith("value")
        for content in (_plain(body) if is_typed else body, *map(attributes.get, _EVENT_CONTENT)):
            yield from _calls_in_content(content)
    elif event == "codex.tool_result":
        tool = name_of({"name": attributes.get("tool_name"), "namespace": attributes.get("tool_namespace")})
        yield as_hooks_see_it(FoundCall(tool, attributes.get("arguments")))
    elif event == "gemini_cli.tool_call":
        yield FoundCall(attributes.get("function_name"), attributes.get("function_args"))
    elif event in ("tool_result", "claude_code.tool_result"):
        yield _call_of_claude_code(attributes)


def _call_of_claude_code(attributes: Mapping[str, Any]) -> FoundCall:
    tool, arguments = attributes.get("tool_name"), attributes.get("tool_input")
    details = json_in(attributes.get("tool_parameters"))
    details = details if isinstance(details, dict) else {}
    if "mcp_server_name" in details and "mcp_tool_name" in details:
        tool = f"mcp__{details['mcp_server_name']}__{details['mcp_tool_name']}"
    if arguments is None or _SHORTENED.search(str(arguments)):
        arguments = {"command": details["full_command"]} if "full_command" in details else None
    return FoundCall(tool, arguments)


def _calls_in_content(content: Any) -> Iterator[FoundCall]:
    messages = json_in(content)
    if not isinstance(messages, str):
        yield from calls_in_messages(messages)
    elif messages.lstrip().startswith(("[", "{")) and _MENTION_OF_A_CALL.search(messages):
        yield FoundCall(None, None)


def _as_mapping(attributes: Any) -> Mapping[str, Any]:
    """OTLP has attributes as a list of keys with typed values, and the SDK as a plain mapping."""
    if isinstance(attributes, list):
        return {str(each.get("key")): _plain(each.get("value")) for each in attributes if isinstance(each, dict)}
    return attributes if isinstance(attributes, dict) else {}


def _plain(typed: Any) -> Any:
    if not isinstance(typed, dict) or not typed:
        return None
    kind, value = next(iter(typed.items()))
    values = value.get("values") or [] if isinstance(value, dict) else []
    if kind.startswith("kvlist"):
        return _as_mapping(values)
    if kind.startswith("array"):
        return list(map(_plain, values))
    return int(value) if kind.startswith("int") and re.fullmatch(r"-?\d{1,19}", str(value)) else value
