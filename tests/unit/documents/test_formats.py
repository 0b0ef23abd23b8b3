"""Each format's values, the lines that they stand on, and the place that an error names."""

import json

import msgspec
import pytest

from govbench.documents.json import numbered_lines, parse_json, typed_lines
from govbench.documents.toml import parse_toml
from govbench.documents.yaml import parse_yaml
from govbench.errors import GovbenchError

CONFLICT = "\n<<<<<<< HEAD\n"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a: 2022-01-01", {"a": "2022-01-01"}),
        ("[yes, no, on, TRUE, False, ~, 'null']", ["yes", "no", "on", True, False, None, "null"]),
        ("[1, -2.5, 1e3, 007, 0x10, 1e999, .inf]", [1, -2.5, 1000.0, "007", "0x10", "1e999", ".inf"]),
        ("version: 1.10\nother: 1.10", {"version": "1.10", "other": 1.1}),
        ("1: !!str 2", {"1": "2"}),
        ("[builtin:smoke@1]", ["builtin:smoke@1"]),
        ("a: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}", {"a": {"b": 1, "c": 2}, "d": {"b": 1, "c": 3}}),
        ("<<: [{a: 1}, {a: 2, b: 2}]", {"a": 1, "b": 2}),
        ("---\na: 1\n---\n", {"a": 1}),
        ("# nothing", None),
    ],
)
def test_yaml_gives_json_values_and_guesses_no_other_type(text, value):
    # As JSON, since Python takes 1, 1.0 and True for equal.
    assert json.dumps(parse_yaml(text, "f").value, sort_keys=True) == json.dumps(value, sort_keys=True)


def test_toml_gives_its_dates_as_text():
    assert parse_toml("day = 2022-01-01\n[a]\nb = [1]", "f").value == {"day": "2022-01-01", "a": {"b": [1]}}


@pytest.mark.parametrize(
    ("parse", "text", "lines"),
    [
        (parse_yaml, "name: x\ncases:\n  - id: a\n\n  - id: a\n", [3, 5]),
        (parse_json, '{"name": "x",\n"cases": [\n{"id": "a"},\n\n{"id": "a"}]}', [3, 5]),
        (parse_toml, 'name = "x"\n\n[[cases]]\nid = "a"\n[[cases]]\nid = "a"', [3, 5]),
    ],
)
def test_equal_items_have_their_own_lines_and_a_missing_key_has_its_items(parse, text, lines):
    document = parse(text, "f")
    assert [document.line("cases", position, "absent") for position in (0, 1)] == lines
    assert document.line("absent") == 1


@pytest.mark.parametrize(
    ("parse", "text", "start"),
    [
        (parse_yaml, "a: 1\na: 2", "f:2: the key 'a' stands twice"),
        (parse_yaml, "a: 1\n---\nb: 2", "f:2: a second YAML document"),
        (parse_yaml, "a: 1\nb: !!python/name:os.system ''", "f:2: the tag"),
        (parse_yaml, "a: &x [*x]", "f:1: the alias *x has no complete anchor"),
        (parse_yaml, "a: 1\n[b]: 2", "f:2: a key must be text"),
        (parse_yaml, "<<: 1", "f:1: << merges mappings only"),
        (parse_yaml, "a: 1\nb: \x00", "f:2: YAML can't hold this character"),
        (parse_yaml, "a:\n\tb: 1", "f:2: not valid YAML"),
        (parse_yaml, CONFLICT, "f:2: the file has merge-conflict markers"),
        (parse_json, '{"a": 1,\n"a": 2}', "f:2: the key 'a' stands twice"),
        (parse_json, '{"a": 1,\n"\\u0061": "\\u003a"}', "f:2: the key 'a' stands twice"),
        (parse_json, '["ééééé",\n,\n\n1]', "f:2: not valid JSON"),
        (parse_json, "[1,\n2\n\n", "f:2: not valid JSON: it ends before the value does"),
        (parse_json, '{"\\ud800": 1}', "f:1: a key holds half a character"),
        (parse_json, CONFLICT, "f:2: the file has merge-conflict markers"),
        (parse_toml, "a = 1\na = 2", "f: is not valid TOML"),
        (parse_toml, "a = nan", "f: is not valid TOML"),
        (parse_toml, CONFLICT, "f:2: the file has merge-conflict markers"),
    ],
)
def test_a_flaw_is_named_with_its_place(parse, text, start):
    with pytest.raises(GovbenchError) as raised:
        parse(text, "f")
    assert str(raised.value).startswith(start)


@pytest.mark.parametrize("parse", [parse_yaml, parse_json])
def test_values_may_be_nested_exactly_100_deep(parse):
    assert json.dumps(parse("[" * 100 + "]" * 100, "f").value) == "[" * 100 + "]" * 100
    with pytest.raises(GovbenchError, match="f:1: values are nested more than 100"):
        parse("[" * 102 + "]" * 102, "f")


def test_aliases_that_multiply_are_refused_before_they_are_expanded():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 12)]
    with pytest.raises(GovbenchError, match="aliases expand to more than 16 MiB"):
        parse_yaml("\n".join(["a0: &a0 x", *levels]), "f")


def test_half_a_character_in_a_json_value_is_kept():
    assert msgspec.json.encode(parse_json('["\\ud800", "x"]', "f").value) == b'["\\ud800","x"]'


def test_json_lines_are_numbered_past_comments_and_end_only_at_a_line_feed():
    assert list(numbered_lines('# title\n\n{"a": "\u2028"}\n [1]', 10)) == [(12, '{"a": "\u2028"}'), (13, " [1]")]


@pytest.mark.parametrize(
    ("block", "values"),
    [
        ('{"a": 1}\n{"a": ":"}', [{"a": 1}, {"a": ":"}]),
        ('{"a": 1, "a": 2}', None),
        ('{"a": 1} {"a": 2}', None),
        ('{"a": 1}\n\n{"a": 2}', None),
        ('{"a": ', None),
    ],
)
def test_the_quick_reader_takes_only_a_block_with_nothing_to_report(block, values):
    assert typed_lines(block, msgspec.json.Decoder()) == values
