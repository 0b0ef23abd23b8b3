"""JSON Schemas of the settings and of corpora, made from the records that read them.

Words are in their usual spelling only, though the readers take any letter case.
"""

from typing import Any

import msgspec
from msgspec import Struct

from govbench.corpus.layouts import CorpusRecord
from govbench.corpus.records import CaseRecord, StepRecord
from govbench.corpus.sources import builtin_folders
from govbench.documents.hints import reference
from govbench.guards.functions import FUNCTION_PATTERN
from govbench.guards.kind import Kind, Renaming
from govbench.guards.kinds.builtin import BUILTIN_NAMES
from govbench.guards.registry import all_kinds
from govbench.guards.templates import PLACEHOLDER
from govbench.guards.tools import TOOL_PRESETS
from govbench.settings.file import FileRecord, OverrideRecord
from govbench.settings.layers import CommonRecord

Schema = dict[str, Any]

# The draft that editors know best.
_DRAFT = "http://json-schema.org/draft-07/schema#"
_TEXT = {"type": "string"}
_SWEEP = {"type": "object", "additionalProperties": {"type": "array", "minItems": 1}, "minProperties": 1}


def corpus_schema() -> Schema:
    """Returns the schema of a corpus file in our own layout."""
    definitions = _definitions(CorpusRecord, CaseRecord, StepRecord)
    definitions["CaseRecord"] |= _exactly_one_of("tool", "text", "steps")
    definitions["StepRecord"] |= _exactly_one_of("tool", "text")
    bare_list = {"type": "array", "items": reference("CaseRecord"), "minItems": 1}
    return {
        "$schema": _DRAFT,
        "title": "A govbench corpus",
        "anyOf": [reference("CorpusRecord"), bare_list],
        "definitions": definitions,
    }


def settings_schema() -> Schema:
    """Returns the schema of govbench.yml."""
    kinds = list(dict.fromkeys(all_kinds().values()))
    definitions = _definitions(*kinds, CommonRecord)
    common = definitions.pop("CommonRecord")["properties"]
    for kind in kinds:
        definitions[kind.__name__]["properties"] |= common
    for record in definitions.values():
        _allow_placeholders(record)
    for kind in kinds:
        _complete_layer(definitions[kind.__name__], kind)

    definitions |= _definitions(FileRecord, OverrideRecord, Renaming)
    definitions["OverrideRecord"]["minProperties"] = 1
    definitions |= {
        "Layer": _any_layer(),
        "Tools": _tools(),
        "CorpusName": {"anyOf": [_TEXT | {"pattern": "^(?!builtin:)"}, {"enum": list(builtin_folders())}]},
        "Placeholder": _TEXT | {"pattern": PLACEHOLDER.pattern, "description": "A {{name}} that the sweep fills."},
    }
    return {
        **definitions.pop("FileRecord"),
        "$schema": _DRAFT,
        "title": "govbench.yml",
        "not": {"allOf": [_has("guard"), _has("layers")]},
        "definitions": definitions,
    }


def _definitions(*records: type[Struct]) -> dict[str, Schema]:
    _, definitions = msgspec.json.schema_components(records, ref_template="#/definitions/{name}")
    for definition in definitions.values():
        for field in definition["properties"].values():
            _accept_null_in_place(field)
    return definitions


def _accept_null_in_place(field: Schema) -> None:
    """With no alternatives to choose from, a validator can name the very key that is wrong."""
    alternatives = field.get("anyOf", [])
    others = [each for each in alternatives if each != {"type": "null"}]
    if len(alternatives) == 2 and len(others) == 1:
        del field["anyOf"]
        field |= {"if": {"not": {"type": "null"}}, "then": others[0]}


def _has(key: str) -> Schema:
    return {"required": [key], "properties": {key: {"not": {"type": "null"}}}}


def _exactly_one_of(*keys: str) -> Schema:
    return {"oneOf": [_has(key) for key in keys], "if": _has("args"), "then": _has("tool")}


def _allow_placeholders(record: Schema) -> None:
    """A sweep may fill any of a layer's fields."""
    for name, field in record["properties"].items():
        default = {"default": field.pop("default")} if "default" in field else {}
        record["properties"][name] = {"anyOf": [field, reference("Placeholder")]} | default


def _complete_layer(layer: Schema, kind: type[Kind]) -> None:
    layer["properties"]["sweep"] = _SWEEP
    if kind.schema_conditions():
        layer["allOf"] = kind.schema_conditions()


def _any_layer() -> Schema:
    """The key that names the kind chooses the schema, so that a mistake is held against that kind alone."""
    kinds = all_kinds()
    mapping = {
        "properties": {key: {"description": kind.__doc__} for key, kind in kinds.items()},
        "anyOf": [_has(key) for key in kinds],
        "allOf": [{"if": {"required": [key]}, "then": reference(kind.__name__)} for key, kind in kinds.items()],
    }
    short_forms = [_TEXT | {"pattern": FUNCTION_PATTERN}, {"enum": [f"builtin:{name}" for name in BUILTIN_NAMES]}]
    return {"if": {"type": "object"}, "then": mapping, "else": {"anyOf": short_forms}}


def _tools() -> Schema:
    renamings = {"type": "object", "additionalProperties": {"anyOf": [_TEXT, reference("Renaming")]}}
    one = {"anyOf": [{"enum": list(TOOL_PRESETS)}, renamings]}
    return {"anyOf": [one, {"type": "array", "items": one}]}
