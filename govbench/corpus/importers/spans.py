"""The tool calls in OpenTelemetry spans and logs, as OTLP JSON and as the SDK prints them."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from govbench.corpus.importers.messages import FoundCall, calls_in_messages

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
_MESSAGES = (
    "gen_ai.input.messages", "gen_ai.output.messages", "pydantic_ai.all_messages", "events", "all_messages_events",
)  # fmt: skip
_FLATTENED_NAME = re.compile(r"(.*\.tool_calls\.\d+\..*)name")


def is_telemetry(value: Any) -> bool:
    """Tells whether a value is an OTLP export or one span."""
    if not isinstance(value, dict):
        return False
    is_span = "attributes" in value and not value.keys().isdisjoint({"context", "spanId", "span_id"})
    return is_span or any(key in value for key in _OTLP_ROOTS)


def calls_in_spans(value: Any) -> Iterator[FoundCall]:
    """Yields the calls that the spans below a value ran or quote."""
    if isinstance(value, list):
        for item in value:
            yield from calls_in_spans(item)
    elif isinstance(value, dict):
        yield from _calls_in_attributes(_as_mapping(value.get("attributes")))
        yield from calls_in_spans([item for key, item in value.items() if key != "attributes"])


def _calls_in_attributes(attributes: Mapping[str, Any]) -> Iterator[FoundCall]:
    tool = next((attributes[key] for key in _TOOL_NAMES if key in attributes), None)
    if tool:
        arguments = next((attributes[key] for key in _TOOL_ARGUMENTS if key in attributes), None)
        yield FoundCall(tool, arguments, attributes.get("gen_ai.tool.call.id"))
    for key, value in attributes.items():
        flattened = _FLATTENED_NAME.fullmatch(key)
        if flattened:
            yield FoundCall(value, attributes.get(f"{flattened[1]}arguments"))
        elif key in _MESSAGES:
            yield from _calls_in_text(value) if isinstance(value, str) else calls_in_messages(value)


def _calls_in_text(text: str) -> Iterator[FoundCall]:
    try:
        yield from calls_in_messages(json.loads(text))
    except (ValueError, RecursionError):
        # An exporter cuts long attributes short.
        if "tool_call" in text:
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
