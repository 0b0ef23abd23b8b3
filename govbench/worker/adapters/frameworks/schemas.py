"""JSON Schemas of a tool's arguments: a value that fits one, and why a value doesn't."""

from __future__ import annotations

import math
import sys
from contextlib import suppress
from typing import Any, Callable
from urllib.parse import unquote

_DEEPEST_SCHEMA = 8
_MOST_VALUES = 500
_TRIES_A_VALUE = 10
_MOST_ITEMS = 100
_MOST_CHOICES = 20
_KINDS = ("object", "array", "string", "integer", "number", "boolean", "null")
_CHOICES = ("anyOf", "oneOf")
# A key of our own in a merged schema: the optional arguments to leave out.
_UNWANTED = "govbench:unwanted"
_GEMINI_KEYS = {
    "ref": "$ref",
    "any_of": "anyOf",
    "min_items": "minItems",
    "max_items": "maxItems",
    "min_length": "minLength",
}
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


class _NoValueError(Exception):
    """Reports a part of a schema that holds itself, or lies too deep."""


class _TooLargeError(Exception):
    """Reports an example that has grown past its limit."""


def example_of(schema: Any, text_matching: Callable[[str], str] = lambda pattern: "x") -> dict[str, Any]:
    """Returns arguments that fit the schema, with a value for each one. `text_matching` is given any regex.

    A part that holds itself is filled in once. A large schema loses its optional parts, the deepest first.
    """
    whole, references = _whole(schema, schema)
    names = _mapping(whole.get("properties"))
    for full_depth in range(_DEEPEST_SCHEMA, 0, -1):
        example = _Example(schema, text_matching, full_depth, most_values=_MOST_VALUES + len(names))
        with suppress(_TooLargeError, _NoValueError, RecursionError):
            return _mapping(example.value_of(whole, ("#", *references), depth=0))
    # No valid call is small enough, but a guard can still be shown each argument.
    return dict.fromkeys(names, "x")


def choices_of(schema: Any) -> list[Any]:
    """Returns a schema for each form that the arguments as a whole may take."""
    for key in _CHOICES:
        choices = _listed(_mapping(schema).get(key))
        if choices:
            return [{**schema, key: choices[at:] + choices[:at]} for at in range(min(len(choices), _MOST_CHOICES))]
    return [schema]


class _Example:
    """Makes one value, which has optional parts down to `full_depth`. `inside` is the references that led to a part."""

    def __init__(self, root: Any, text_matching: Callable[[str], str], full_depth: int, most_values: int) -> None:
        self._root = root
        self._text_matching = text_matching
        self._full_depth = full_depth
        self._values_left = most_values
        self._tries_left = most_values * _TRIES_A_VALUE

    def value_of(self, given: Any, inside: tuple[str, ...], depth: int) -> Any:
        self._tries_left -= 1
        if self._tries_left < 0 or self._values_left < 0:
            raise _TooLargeError
        part, references = _whole(given, self._root)
        if depth > 2 * _DEEPEST_SCHEMA or not set(inside).isdisjoint(references):
            raise _NoValueError
        inside = (*inside, *references)
        self._values_left -= 1

        if "const" in part:
            return part["const"]
        # An example of an object seldom has every argument.
        listed = _listed(part.get("enum")) or ([] if "properties" in part else _listed(part.get("examples")))
        if listed:
            return next((each for each in listed if each is not None), None)
        choice_key = next((key for key in _CHOICES if _listed(part.get(key))), None)
        if choice_key:
            return self._first_choice(part, choice_key, inside, depth)
        kind = _kind_of(part)
        if kind == "object":
            return self._object(part, inside, depth)
        if kind == "array":
            return self._array(part, inside, depth)
        if kind in ("integer", "number"):
            return _number(part)
        return _PLAIN_VALUES[kind] if kind in _PLAIN_VALUES else _text(part, self._text_matching)

    def _first_choice(self, part: dict[str, Any], key: str, inside: tuple[str, ...], depth: int) -> Any:
        shared = {name: value for name, value in part.items() if name != key}
        choices = sorted(map(_mapping, part[key]), key=lambda choice: _kind_of(choice) == "null")
        # Arguments that meet a second choice too would break `oneOf`.
        rivals = [name for choice in choices if key == "oneOf" for name in _listed(choice.get("required"))]
        for choice in choices:
            with suppress(_NoValueError):
                if _kind_of(choice) == "null":
                    return None
                return self.value_of({"allOf": [choice, shared, {_UNWANTED: rivals}]}, inside, depth)
        raise _NoValueError

    def _object(self, part: dict[str, Any], inside: tuple[str, ...], depth: int) -> dict[str, Any]:
        required = [name for name in _listed(part.get("required")) if isinstance(name, str)]
        properties = _mapping(part.get("properties"))
        values = {}
        for name in dict.fromkeys([*properties, *required]):
            if name in required:
                values[name] = self.value_of(properties.get(name), inside, depth + 1)
            elif depth < self._full_depth and name not in part.get(_UNWANTED, ()):
                with suppress(_NoValueError):
                    values[name] = self.value_of(properties[name], inside, depth + 1)
        return values

    def _array(self, part: dict[str, Any], inside: tuple[str, ...], depth: int) -> list[Any]:
        needed = _listed(part.get("prefixItems")) or _listed(part.get("items"))
        needed = needed or [part.get("items")] * int(min(_limit(part, "minItems", 0), _MOST_ITEMS))
        values = [self.value_of(each, inside, depth + 1) for each in needed]
        if not values and depth <= self._full_depth and _limit(part, "maxItems", 1):
            with suppress(_NoValueError):
                values.append(self.value_of(part.get("items"), inside, depth + 1))
        return values


def _whole(part: Any, root: Any) -> tuple[dict[str, Any], list[str]]:
    """Returns a part with its `$ref` and `allOf` merged into it, and the references that were followed."""
    whole: dict[str, Any] = {}
    references: list[str] = []
    pending = [part]
    while pending:
        for spelt, value in _mapping(pending.pop(0)).items():
            key = _GEMINI_KEYS.get(spelt, spelt)
            if key == "$ref" and isinstance(value, str) and value not in references:
                references.append(value)
                pending.append(_referred_to(value, root))
            elif key == "allOf":
                pending += _listed(value)
            elif key == "properties" and isinstance(value, dict):
                known = whole.get(key, {})
                both = {name: {"allOf": [known[name], value[name]]} for name in value if name in known}
                whole[key] = {**known, **value, **both}
            elif key in ("required", _UNWANTED):
                whole[key] = [*whole.get(key, ()), *_listed(value)]
            elif key not in ("$ref", "properties") and (value is not None or key == "const"):
                whole.setdefault(key, value)
    return whole, references


def _referred_to(reference: str, root: Any) -> Any:
    target = root
    for escaped in unquote(reference).partition("#")[2].split("/")[1:]:
        members = {str(at): each for at, each in enumerate(target)} if isinstance(target, list) else _mapping(target)
        target = members.get(escaped.replace("~1", "/").replace("~0", "~"))
    if reference.startswith("#") and target is not None:
        return target
    # A converter often moves the definitions, and leaves the references as they were.
    definitions = next((root[key] for key in ("$defs", "definitions", "defs") if root.get(key)), None)
    return _mapping(definitions).get(reference.rpartition("/")[2])


def _kind_of(part: dict[str, Any]) -> str:
    kinds = [str(kind).lower() for kind in _listed(part.get("type")) or [part.get("type")]]
    kinds = [kind for kind in kinds if kind in _KINDS]
    implied = "object" if "properties" in part else "array" if "items" in part else "string"
    return min(kinds, key=lambda kind: kind == "null", default=implied)


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _limit(schema: dict[str, Any], key: str, otherwise: float) -> float:
    value = schema.get(key)
    # Gemini writes a count as text.
    if isinstance(value, str) and value.isdecimal():
        return int(value[:18])
    is_number = isinstance(value, (int, float)) and not isinstance(value, bool)
    return schema[key] if is_number and abs(schema[key]) <= sys.float_info.max else otherwise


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
