"""The values for which Claude Code drops a settings file, at any depth.

settings_shape.json is written by conformance/settings_shape.py, from the program's own schema. It gives each key's
*shape*: by each JSON type that may stand there, what else the value must meet. Any other key may have any value.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from govbench.documents.document import FieldError, under
from govbench.documents.shapes import convert
from govbench.errors import suggestion

Shape = Mapping[str, Mapping[str, Any]]

_JSON_TYPES = {str: "string", int: "number", float: "number", bool: "boolean", list: "array", dict: "object"}
_TYPE_WORDS = {
    "string": "text", "number": "a number", "boolean": "true or false", "array": "a list", "object": "a mapping",
    "null": "nothing",
}  # fmt: skip
_LIMITS = {"minimum": "ge", "exclusiveMinimum": "gt", "maximum": "le", "minLength": "min_length", "pattern": "pattern"}


def check_shape(settings: object) -> None:
    """Raises FieldError for the first value that makes Claude Code drop the file."""
    _check(settings, {"object": {"properties": _shapes_by_key()}})


@cache
def _shapes_by_key() -> Any:
    return json.loads(Path(__file__).with_suffix(".json").read_bytes())


def _check(value: Any, shape: Shape | None) -> None:
    if shape is None:
        return
    json_type = _JSON_TYPES.get(type(value), "null")
    if json_type not in shape:
        words = {each: "a whole number" if "multipleOf" in shape[each] else _TYPE_WORDS[each] for each in shape}
        expected = " or ".join(words[each] for each in shape if each != "null")
        raise FieldError(f"expected {expected}, got {_TYPE_WORDS[json_type]}.")
    demands = shape[json_type]
    if json_type == "object":
        _check_mapping(value, demands)
    elif json_type == "array":
        for index, item in enumerate(value if demands else ()):
            with under(index):
                _check(item, demands["items"])
    elif demands:
        _check_text_or_number(value, demands)


def _check_mapping(mapping: Mapping[str, Any], demands: Mapping[str, Any]) -> None:
    for key in demands.get("required", ()):
        if key not in mapping:
            raise FieldError(f"the key '{key}' is missing.")
    for key, value in mapping.items():
        with under(key):
            _check(value, demands.get("properties", {}).get(key, demands.get("values")))


def _check_text_or_number(value: str | float, demands: Mapping[str, Any]) -> None:
    if "enum" in demands and value not in demands["enum"]:
        raise FieldError(f"invalid value '{value}'. {suggestion(str(value), demands['enum'])}")
    if "multipleOf" in demands and not isinstance(value, str) and value % 1:
        raise FieldError("expected a whole number.")
    limits = Meta(**{name: demands[key] for key, name in _LIMITS.items() if key in demands})
    limited: Any = Annotated[str, limits] if isinstance(value, str) else Annotated[float, limits]
    convert(value, limited)
