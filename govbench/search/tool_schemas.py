"""`--tools FILE`: tool definitions as OpenAI, Anthropic or an MCP server lists them, each made an example call."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from govbench.documents.document import FieldError
from govbench.documents.json import parse_json
from govbench.documents.text import read_text
from govbench.documents.yaml import parse_yaml
from govbench.model.cases import Step
from govbench.search.samples import regex_samples
from govbench.worker.adapters.frameworks.schemas import example_of

_SCHEMA_KEYS = ("input_schema", "inputSchema", "parameters", "parametersJsonSchema", "schema")
_WRAPPING_KEYS = ("result", "tools", "functions", "functionDeclarations")


def read_tool_examples(path: Path) -> list[Step]:
    """Returns an example call for each tool in the file."""
    parse = parse_yaml if path.suffix.lower() in (".yaml", ".yml") else parse_json
    document = parse(read_text(path, str(path)), str(path))
    with document.placing_errors():
        return examples_of(_tools_in(document.value))


def examples_of(tools: Iterable[tuple[str, Any]]) -> list[Step]:
    """Returns an example call for each name and schema."""
    return [Step(name, example_of(schema, _text_matching)) for name, schema in tools]


def _text_matching(pattern: str) -> str:
    return next(iter(regex_samples(pattern)), "x")


def _tools_in(value: Any) -> list[tuple[str, Any]]:
    for key in _WRAPPING_KEYS:
        if isinstance(value, dict) and key in value:
            value = value[key]
    if isinstance(value, dict) and "name" not in value and "function" not in value:
        value = [{"name": name, "schema": each, **each} for name, each in value.items() if isinstance(each, dict)]
    definitions = value if isinstance(value, list) else [value]
    tools: list[tuple[str, Any]] = []
    for position, given in enumerate(definitions):
        tool = given.get("function", given) if isinstance(given, dict) else None
        if not isinstance(tool, dict) or not isinstance(tool.get("name"), str):
            raise FieldError("expected a tool with a 'name' and the JSON Schema of its arguments.", position)
        tools.append((tool["name"], next((tool[key] for key in _SCHEMA_KEYS if key in tool), {})))
    if not tools:
        raise FieldError("holds no tool. Give a list of tools, each with a 'name' and the schema of its arguments.")
    return tools
