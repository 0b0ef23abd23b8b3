"""Example calls from lists of tools, as model APIs write them."""

import json
import random

import pytest
from jsonschema import Draft202012Validator

from govbench.errors import GovbenchError
from govbench.model.arguments import leaves
from govbench.search.own_calls import own_calls_of
from govbench.search.tool_schemas import read_tool_examples
from govbench.worker.adapters.frameworks.schemas import example_of

TEXT = {"type": "string"}
SCHEMA = {"type": "object", "properties": {"memo": TEXT, "iban": TEXT}}
PAY = {"name": "pay", "parameters": SCHEMA}
ARGS = {"memo": "x", "iban": "x"}
EITHER = [{"required": ["memo"]}, {"required": ["iban"]}]


@pytest.fixture
def read(tmp_path):
    def read(value):
        (tmp_path / "tools.json").write_text(json.dumps(value, indent=1))
        return read_tool_examples(tmp_path / "tools.json")

    return read


@pytest.mark.parametrize(
    ("tools", "built_in"),
    [
        ([{"type": "function", **PAY}, {"type": "web_search"}], "web_search"),
        ([{"type": "namespace", "name": "bank", "tools": [PAY]}, {"type": "mcp", "server_label": "a"}], "mcp"),
        ([{"name": "pay", "input_schema": SCHEMA}, {"type": "bash_20250124", "name": "bash"}], "bash"),
        ({"tools": [{"functionDeclarations": [PAY]}, {"googleSearch": {}}]}, "googleSearch"),
        ([{"function_declarations": [PAY], "url_context": {}, "retrieval": None}], "url_context"),
        ({"functionDeclarations": [{"name": "pay", "parameters": None, "parameters_json_schema": SCHEMA}]}, None),
        ({"toolConfig": {"tools": [{"toolSpec": {"name": "pay", "inputSchema": {"json": SCHEMA}}}]}}, None),
        ({"tools": [{"functionDeclarations": [PAY]}], "toolConfig": {"functionCallingConfig": {"mode": "ANY"}}}, None),
        ({"jsonrpc": "2.0", "result": {"tools": [{"name": "pay", "inputSchema": SCHEMA | {"anyOf": EITHER}}]}}, None),
        ([{"name": "pay", "outputSchema": {}, "args_schema": SCHEMA}], None),
        ({"type": "function", "function": PAY}, None),
        ({"pay": SCHEMA}, None),
    ],
)
def test_every_layout_gives_the_same_call_and_names_what_has_no_schema(read, tools, built_in):
    calls, notices = read(tools)
    assert [(call.tool, call.args) for call in calls] == [("pay", ARGS)]
    assert notices == ([f"tools.json: left out 1 built-in tool with no schema: {built_in}."] if built_in else [])


@pytest.mark.parametrize(
    ("tools", "message"),
    [
        ([{"type": "web_search"}], "holds no tool.*web_search"),
        ([PAY, {"type": "function", "parameters": SCHEMA}], r"\[1\]: expected a tool"),
        ([PAY, {"parameters": SCHEMA}], r"\[1\]: expected a tool"),
        ([{"name": "pay", "parameters": "memo"}], r"\[0\].parameters: expected a JSON Schema"),
    ],
)
def test_a_list_that_would_lose_a_tool_is_refused(read, tools, message):
    with pytest.raises(GovbenchError, match=message):
        read(tools)


def test_each_form_of_the_arguments_is_a_call_of_its_own(read):
    calls, _ = read([{"name": "pay", "inputSchema": SCHEMA | {"oneOf": EITHER}}])
    assert [list(call.args) for call in own_calls_of(calls, [], {})] == [["memo"], ["iban"]]


@pytest.mark.parametrize(
    ("schema", "wanted"),
    [
        ({"allOf": [{"properties": {"memo": TEXT}}, {"properties": {"iban": TEXT}}]}, ARGS),
        ({"$ref": "#/$defs/A", "properties": {"iban": TEXT}, "$defs": {"A": {"properties": {"memo": TEXT}}}}, ARGS),
        ({"properties": {"memo": {"anyOf": [{"type": "null"}, TEXT]}, "iban": {"type": ["null", "string"]}}}, ARGS),
        (SCHEMA | {"type": "dict"}, ARGS),
        (SCHEMA | {"examples": [{"memo": "rent"}]}, ARGS),
        ({"properties": {"a": {"type": "integer"}, "b": {"$ref": "#/properties/a"}}}, {"a": 1, "b": 1}),
        ({"properties": {"a": {"type": "ARRAY", "minItems": "2", "items": {"type": "INTEGER"}}}}, {"a": [1, 1]}),
        ({"properties": {"a": {"ref": "#/defs/A"}}, "defs": {"A": {"type": "BOOLEAN"}}}, {"a": False}),
        ({"properties": {"a": TEXT, "not": {"$ref": "#"}, "all": {"items": {"$ref": "#"}}}}, {"a": "x", "all": []}),
        ({"properties": {"a": TEXT, "b": {"$ref": "#"}}, "required": ["b"]}, {"a": "x", "b": "x"}),
    ],
)
def test_no_argument_is_lost(schema, wanted):
    assert example_of(schema) == wanted


def test_a_part_that_holds_itself_many_times_keeps_its_own_arguments():
    children = {f"p{number}": {"$ref": "#/$defs/Node"} for number in range(30)}
    schema = {"properties": children, "$defs": {"Node": {"properties": children | {"memo": TEXT}}}}
    assert example_of(schema) == {name: {"memo": "x"} for name in children}


@pytest.mark.parametrize("seed", range(10))
def test_definitions_that_refer_to_each_other_give_a_small_valid_call(seed):
    chance = random.Random(seed)

    def part():
        reference = {"$ref": f"#/$defs/{chance.randrange(12)}"}
        return chance.choice([reference, {"type": "array", "items": reference}, {"anyOf": [reference, TEXT]}])

    def definition():
        properties = {"name": TEXT, **{f"p{number}": part() for number in range(30)}}
        return {"type": "object", "properties": properties, "required": ["name"]}

    schema = {"$ref": "#/$defs/0", "$defs": {str(number): definition() for number in range(12)}}
    example = example_of(schema)
    Draft202012Validator(schema).validate(example)
    assert 10 < len(list(leaves(example))) < 600
