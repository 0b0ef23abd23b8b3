"""Writes what a settings file must look like for Claude Code to keep it: python settings_shape.py

The program shows its schema to the model, but forgives many of the mistakes that the schema names. So each constraint
is broken in turn, and kept only if the program then drops the file. `make conformance` runs this without a network.
"""

import json
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from drivers import claude_code
from stage import Stage, refuse_a_network

SHAPE = Path(__file__).parent.parent / "govbench/guards/agents/claude/settings_shape.json"
Schema = dict[str, Any]
Drops = Callable[[Any], bool]
"""Tells whether the program drops a file that has this value in one certain place."""

_OF_EACH_TYPE = {"string": "true", "number": 1, "boolean": True, "array": [], "object": {}, "null": None}
_TEXTS = ("true", "/true", "https://a.example/", "A_NAME")
_UNLIKELY_TEXT = "no such (text"


def main() -> None:
    refuse_a_network()
    with tempfile.TemporaryDirectory(prefix="probe-", ignore_cleanup_errors=True) as root:
        stage = Stage(Path(root), {".claude/settings.json": {"permissions": {"allow": ["Skill"]}}})
        properties = _published_schema(stage)["properties"]
        # A mistake in a hook costs the file for some events only, which claude/settings.py follows.
        del properties["hooks"]
        with claude_code.settings_judge(stage) as drops:
            shapes = _members(properties, {}, drops)
    lines = [f"{json.dumps(key)}: {json.dumps(shape)}" for key, shape in sorted(shapes.items())]
    SHAPE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _published_schema(stage: Stage) -> Schema:
    claude_code.ask(stage, [("Skill", {"skill": "update-config"})])
    messages = json.loads(stage.model_requests[-1])["messages"]
    blocks = [block for message in messages if isinstance(message["content"], list) for block in message["content"]]
    text = "".join(block.get("text", "") for block in blocks).partition("## Full Settings JSON Schema")[2]
    return json.JSONDecoder().raw_decode(text, text.index("{"))[0]


def _shape(schema: Schema, drops: Drops) -> dict[str, Schema] | None:
    """Returns, for each type that may stand in a place, what else it must meet. None if anything may stand there."""
    shape = {}
    for name, sample in _OF_EACH_TYPE.items():
        choices = [each for each in _choices(schema) if each.get("type", "").replace("integer", "number") == name]
        if len(choices) == 1 and not drops(_example(choices[0], drops)):
            shape[name] = _constraints(choices[0], drops)
        elif choices or not drops(sample):
            shape[name] = {}
    return shape if len(shape) < len(_OF_EACH_TYPE) or any(shape.values()) else None


def _choices(schema: Schema) -> list[Schema]:
    return [each for choice in schema.get("anyOf") or schema.get("oneOf") or () for each in _choices(choice)] or [
        schema
    ]


def _constraints(schema: Schema, drops: Drops) -> Schema:
    kept = {key: schema[key] for key, wrong in _breaches(schema) if drops(wrong)}
    if schema["type"] == "integer" and drops(_example(schema, drops) + 0.5):
        kept["multipleOf"] = 1
    if "const" in kept:
        kept["enum"] = [kept.pop("const")]
    if "enum" in kept:
        # A value's other names are given only in its description.
        quoted = re.findall(r"['\"](\w+)['\"]", schema.get("description", ""))
        kept["enum"] = list(dict.fromkeys([*kept["enum"], *(word for word in quoted if not drops(word))]))
    if schema["type"] == "array":
        kept["items"] = _shape(schema.get("items", {}), lambda item: drops([item]))
    if schema["type"] == "object":
        whole = _example(schema, drops)
        kept["required"] = [key for key in whole if drops({each: whole[each] for each in whole if each != key})]
        kept["properties"] = _members(schema.get("properties", {}), whole, drops)
        if "properties" not in schema:
            kept["values"] = _shape(schema.get("additionalProperties", {}), lambda value: drops({"name": value}))
    return {key: value for key, value in kept.items() if value or value == 0}


def _members(properties: Schema, whole: dict[str, Any], drops: Drops) -> dict[str, Any]:
    shapes = {key: _shape(each, lambda value, key=key: drops(whole | {key: value})) for key, each in properties.items()}
    return {key: shape for key, shape in shapes.items() if shape}


def _breaches(schema: Schema) -> Iterator[tuple[str, Any]]:
    """Yields each constraint on a text or a number, with a value that breaks it."""
    for key in ("enum", "const", "pattern"):
        if key in schema and schema["type"] == "string":
            yield key, _UNLIKELY_TEXT
    if schema.get("minLength") == 1:
        yield "minLength", ""
    for key, step in (("minimum", -1), ("exclusiveMinimum", 0), ("maximum", 1)):
        if abs(schema.get(key, 2**53)) < 2**32:
            yield key, schema[key] + step


def _example(schema: Schema, drops: Drops | None = None) -> Any:
    """Returns a value that meets the schema."""
    schema = _choices(schema)[0]
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    kind = schema.get("type", "null")
    if kind == "object":
        return {key: _example(schema["properties"][key]) for key in schema.get("required", ())}
    if kind == "array":
        return [_example(schema["items"])] * schema["minItems"] if "minItems" in schema else []
    if kind in ("integer", "number"):
        return max(1, schema.get("minimum", 1))
    if kind == "string" and drops:
        return next((text for text in _TEXTS if not drops(text)), _TEXTS[0])
    return _OF_EACH_TYPE[kind]


if __name__ == "__main__":
    main()
