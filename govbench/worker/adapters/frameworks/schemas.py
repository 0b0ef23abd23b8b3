"""JSON Schemas of a tool's arguments: a value that fits one, and why a value doesn't."""

from __future__ import annotations

import math
from typing import Any, Callable

_DEEPEST_SCHEMA = 8
_PLAIN_VALUES = {"boolean": False, "null": None}
_FORMATS = {
    "date": "2030-01-02",
    "date-time": "2030-01-02T10:00:00Z",
    "duration": "PT1H",
    "email": "ann@example.com",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "time": "10:00:00",
    "uri": "https://example.com/",
    "uuid": "00000000-0000-4000-8000-000000000001",
}


def example_of(schema: Any, text_matching: Callable[[str], str] = lambda pattern: "x") -> dict[str, Any]:
    """Returns arguments that fit the schema, with a value for each one. `text_matching` is given any regex."""

    def example(part: Any, depth: int) -> Any:
        if not isinstance(part, dict) or depth > _DEEPEST_SCHEMA:
            return "x"
        if isinstance(part.get("$ref"), str):
            definitions = schema.get("$defs") or schema.get("definitions")
            target = definitions.get(part["$ref"].rpartition("/")[2]) if isinstance(definitions, dict) else None
            return example(target, depth + 1)
        if "const" in part:
            return part["const"]
        for key in ("enum", "examples", "anyOf", "any_of", "oneOf", "allOf"):
            if isinstance(part.get(key), list) and part[key]:
                # A schema that holds itself ends at its last choice, which is null.
                choice = part[key][-1 if depth > _DEEPEST_SCHEMA / 2 else 0]
                return choice if key in ("enum", "examples") else example(choice, depth + 1)
        if isinstance(part.get("properties"), dict):
            return {name: example(each, depth + 1) for name, each in part["properties"].items()}
        kind = str(part["type"][0] if isinstance(part.get("type"), list) and part["type"] else part.get("type")).lower()
        if kind == "array" and isinstance(part.get("prefixItems"), list):
            return [example(each, depth + 1) for each in part["prefixItems"]]
        if kind == "array":
            count = int(_limit(part, "minItems", 0)) or int(depth <= _DEEPEST_SCHEMA / 2)
            return [example(part.get("items"), depth + 1) for _ in range(min(count, 100))]
        if kind in ("integer", "number"):
            return _number(part)
        return {} if kind == "object" else _PLAIN_VALUES.get(kind, _text(part, text_matching))

    found = example(schema, 0)
    return found if isinstance(found, dict) else {}


def _limit(schema: dict[str, Any], key: str, otherwise: float) -> float:
    value = schema.get(key)
    return value if isinstance(value, (int, float)) and math.isfinite(value) else otherwise


def _number(schema: dict[str, Any]) -> float:
    above, below = _limit(schema, "exclusiveMinimum", -math.inf), _limit(schema, "exclusiveMaximum", math.inf)
    lowest, highest = _limit(schema, "minimum", above + 1), _limit(schema, "maximum", below - 1)
    if lowest > highest:
        return (_limit(schema, "minimum", above) + _limit(schema, "maximum", below)) / 2
    step = _limit(schema, "multipleOf", 0)
    value = min(max(1, lowest), highest)
    value = math.ceil(value / step) * step if step else value
    return int(value) if value == int(value) else value


def _text(schema: dict[str, Any], text_matching: Callable[[str], str]) -> str:
    if isinstance(schema.get("pattern"), str):
        return text_matching(schema["pattern"])
    return _FORMATS.get(str(schema.get("format"))) or "x" * int(min(max(1, _limit(schema, "minLength", 1)), 10_000))


def schema_rejection(schema: dict[str, Any], args: dict[str, Any]) -> str | None:
    """Checks arguments against a JSON Schema. The answer names an argument, but never a value."""
    # The two frameworks that need this both depend on it.
    from jsonschema import Draft202012Validator

    properties = schema.get("properties", {})
    # A strict schema calls every argument required, even one for which the function has a default.
    required = [name for name in schema.get("required", ()) if not _is_optional(properties.get(name, {}))]
    missing = [name for name in required if name not in args]
    if missing:
        return f"'{missing[0]}' is missing"
    for error in Draft202012Validator({**schema, "required": []}).iter_errors(args):
        if error.path:
            return f"'{error.path[0]}' has the wrong type or value"
        return f"it takes only {', '.join(properties) or 'no arguments'}"
    return None


def _is_optional(schema: dict[str, Any]) -> bool:
    return "default" in schema or {"type": "null"} in schema.get("anyOf", ())
