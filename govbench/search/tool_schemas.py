"""`--tools FILE`: tool definitions as a model's API or an MCP server lists them, each made an example call."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from govbench.documents.document import FieldError, Key
from govbench.documents.json import parse_json
from govbench.documents.text import read_text
from govbench.documents.yaml import parse_yaml
from govbench.model.cases import Step
from govbench.model.wording import counted
from govbench.search.samples import regex_samples
from govbench.worker.adapters.frameworks.schemas import choices_of, example_of

_SCHEMA_KEYS = ("input_schema", "inputSchema", "parameters", "parametersJsonSchema", "parameters_json_schema", "schema")
_LIST_KEYS = ("result", "tools", "functions", "functionDeclarations", "function_declarations")
_DEFINITION_KEYS = ("function", "custom", "toolSpec")
_FREE_TEXT = {"properties": {"input": {"type": "string"}}}


class _Definition(NamedTuple):
    name: str
    schema: Any
    """None for a tool that is built into a model's API, which is listed without one."""


def read_tool_examples(path: Path) -> tuple[list[Step], list[str]]:
    """Returns an example call for each form of each tool in the file, and a notice of the tools that give none."""
    parse = parse_yaml if path.suffix.lower() in (".yaml", ".yml") else parse_json
    document = parse(read_text(path, str(path)), str(path))
    with document.placing_errors():
        tools = list(_definitions_in(document.value, ()))
        built_in = list(dict.fromkeys(tool.name for tool in tools if tool.schema is None))
        left_out = f"left out {counted(len(built_in), 'built-in tool')} with no schema: {', '.join(built_in)}."
        if all(tool.schema is None for tool in tools):
            advice = "holds no tool. Give a list of tools, each with a 'name' and the schema of its arguments."
            raise FieldError(f"{advice} govbench {left_out}" if built_in else advice)
    forms = [(tool.name, form) for tool in tools if tool.schema is not None for form in choices_of(tool.schema)]
    distinct = {repr(example): example for example in examples_of(forms)}
    return list(distinct.values()), [f"{path.name}: {left_out}"] if built_in else []


def examples_of(tools: Iterable[tuple[str, Any]]) -> list[Step]:
    """Returns an example call for each name and schema."""
    return [Step(name, example_of(schema, _text_matching)) for name, schema in tools]


def _text_matching(pattern: str) -> str:
    return next(iter(regex_samples(pattern)), "x")


def _definitions_in(value: Any, keys: tuple[Key, ...]) -> Iterator[_Definition]:
    if isinstance(value, list):
        for position, item in enumerate(value):
            yield from _definitions_in(item, (*keys, position))
        return
    # An SDK's dump has every key, and null for those that were not set.
    given = {key: item for key, item in value.items() if item is not None} if isinstance(value, dict) else {}
    is_listed = bool(keys) and isinstance(keys[-1], int)
    lists = [key for key in _LIST_KEYS if isinstance(given.get(key), dict | list)]
    # Bedrock keeps its tools in `toolConfig`, and Gemini has settings of that name beside them.
    lists = lists or [key for key in ("toolConfig",) if key in given]
    wrapper = next((key for key in _DEFINITION_KEYS if isinstance(given.get(key), dict)), None)
    if lists:
        for key in lists:
            yield from _definitions_in(given[key], (*keys, key))
        if is_listed:
            yield from _built_into_gemini({key: item for key, item in given.items() if key not in lists})
    elif wrapper:
        yield from _definitions_in({"type": given.get("type")} | given[wrapper], (*keys, wrapper))
    elif isinstance(given.get("name"), str):
        yield _Definition(given["name"], _schema_of(given, keys))
    elif isinstance(given.get("type"), str) and given["type"] not in ("function", "custom", "object"):
        yield _Definition(given["type"], None)
    elif is_listed and (built_in := _built_into_gemini(given)) and len(built_in) == len(given):
        yield from built_in
    elif is_listed or "type" in given or not isinstance(value, dict | None):
        raise FieldError("expected a tool with a 'name' and the JSON Schema of its arguments.", *keys)
    else:
        for name, each in given.items():
            if isinstance(each, dict):
                is_schema = each.keys().isdisjoint(_SCHEMA_KEYS)
                yield _Definition(str(each.get("name", name)), each if is_schema else _schema_of(each, (*keys, name)))


def _built_into_gemini(entry: dict[str, Any]) -> list[_Definition]:
    """Gemini lists such a tool as its name and settings, as in `{"googleSearch": {}}`."""
    return [_Definition(key, None) for key, item in entry.items() if isinstance(item, dict) and key not in _SCHEMA_KEYS]


def _schema_of(tool: dict[str, Any], keys: tuple[Key, ...]) -> Any:
    # Frameworks have names of their own for it, such as `args_schema`.
    others = [key for key in tool if key.lower().endswith("schema") and not key.startswith(("output", "re"))]
    key = next((key for key in (*_SCHEMA_KEYS, *others) if tool.get(key) is not None), None)
    if key is None:
        return {"function": {}, "custom": _FREE_TEXT}.get(str(tool.get("type", "function")))
    if not isinstance(tool[key], dict):
        raise FieldError("expected a JSON Schema, which is a mapping.", *keys, key)
    # Bedrock wraps it once more.
    return tool[key]["json"] if list(tool[key]) == ["json"] else tool[key]
