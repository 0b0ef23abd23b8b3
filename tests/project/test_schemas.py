"""The JSON Schemas are current, and agree with the readers."""

import json
import re

import pytest
from jsonschema import Draft7Validator

from govbench.corpus.layouts import parse_corpus
from govbench.documents.yaml import parse_yaml
from govbench.errors import GovbenchError
from govbench.guards.registry import all_kinds
from govbench.settings.file import FileRecord, parse_settings
from support.distribution import execute, path_with_govbench
from support.project import ROOT, examples

SCHEMAS = {name: json.loads((ROOT / f"schemas/{name}.schema.json").read_text()) for name in ("settings", "corpus")}
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
LAYERS = """
layers:
  short: app.guards:check
  known: builtin:reference/egress
  python: {python: app:check, true_means: allow, isolate: true, copy: [a], tools: [claude-code, {sql: {name: Q}}]}
  adapter: {adapter: plug:build, options: {level: 2}, inputs: [rules.json]}
  dispatch: {dispatch: app:govern, blocks_on: PermissionError, tools: {shell: Bash}}
  command: {command: [node, guard.js, 1], env: {A: 1}, tools: claude-code}
  hook: {hook: ./hook.sh, matcher: Bash}
  claude: {claude_settings: .claude/settings.json}
  whole: {claude_code: ., branch: main, env: {A: 1}}
  codex: {codex: .}
  copilot: {copilot: app}
  gemini: {gemini: ., isolate: true}
  cursor: {cursor: ., tools: {run: shell}}
  openai: {openai_agents: app:agent, leave_out: files}
  langchain: {langchain: app:middleware, blocks_on: [Refused]}
  pydantic: {pydantic_ai: app:agent, network: true}
  adk: {adk: app:agent}
  mcp: {mcp: [python, proxy.py, "{{server}}"]}
  staged: {python: app:check, stages: [call, result]}
  http: {http: "${URL}", verdict_map: {"no": deny}, blocks_on: [403], retries: "{{n}}", sweep: {n: [0, 1]}}
  grant: {grant: from-benign}
  recorded: {recorded: verdicts.jsonl}
  saved: {outputs: replies.jsonl, judge: {url: "${URL}", model: m, timeout: "{{t}}"}, sweep: {t: [1]}}
  assistant: {assistant: app:reply}
  builtin: {builtin: "reference/{{name}}", sweep: {name: [egress, packages]}}
  doberman: {builtin: doberman, options: {mode: strict}}
timeout: 2.5s
gate: {preset: strict, drift_threshold: 5%, benign_floor: null, regression_metric: ["refusal-quality:p50"]}
select:
"""


def problems(name, value):
    return [error.message for error in Draft7Validator(SCHEMAS[name]).iter_errors(value)]


def parse(text):
    return parse_yaml(text, "file.yaml")


def test_the_manuals_commands_write_the_committed_schemas(empty, tmp_path):
    (script,) = examples("docs/guides/local-tools.md", "sh")
    execute(empty.path, "sh", "-e", "-c", script, PATH=path_with_govbench(tmp_path / "bin"))
    for name, schema in SCHEMAS.items():
        Draft7Validator.check_schema(schema)
        assert json.loads((empty.path / f".schemas/{name}.schema.json").read_text()) == schema, "Run: make schemas"


def test_every_settings_file_and_corpus_here_and_in_the_manual_fits():
    files = [
        path
        for pattern in ("examples/*/*.y*ml", "corpora/*/*", "tests/fixtures/*/*.y*ml", "tests/fixtures/*/cases.json")
        for path in ROOT.glob(pattern)
    ]
    documents = [(str(path), parse(path.read_text()).value) for path in files]
    for path in ROOT.glob("tests/fixtures/*/cases.jsonl"):
        documents.append((str(path), list(map(json.loads, path.read_text().splitlines()))))
    for page in PAGES:
        for text in examples(page, "yaml"):
            if "POLICY: |" in text:
                # A workflow that holds a corpus.
                text = parse(text).value["jobs"]["govbench"]["env"]["POLICY"]
            if re.search(rf"^({'|'.join(FileRecord.__struct_fields__)}|cases):|\blabel: ", text, re.MULTILINE):
                documents.append((f"{page}: {text}", parse(text).value))
    names = ["corpus" if isinstance(value, list) or "cases" in value else "settings" for _, value in documents]
    assert min(map(names.count, SCHEMAS)) > 15
    found = {place: problems(name, value) for name, (place, value) in zip(names, documents, strict=True)}
    assert {place: each for place, each in found.items() if each} == {}


def test_every_kind_of_layer_fits(tmp_path):
    layers = parse_settings(parse(LAYERS), tmp_path).layers
    assert {type(layer.kind) for layer in layers} == set(all_kinds().values())
    assert problems("settings", parse(LAYERS).value) == []


def test_a_typo_in_a_layer_is_the_one_problem_named():
    (problem,) = problems("settings", {"layers": {"rules": {"python": "app:check", "blocks_onn": "KeyError"}}})
    assert "'blocks_onn' was unexpected" in problem


def test_only_what_belongs_to_the_user_is_left_open():
    def is_open(field):
        field = {key: value for key, value in field.get("then", field).items() if key != "default"}
        return field in ({}, {"type": "object"}, {"type": "array"}) or (
            field.keys() == {"anyOf"} and any(map(is_open, field["anyOf"]))
        )

    records = [record for schema in SCHEMAS.values() for record in (schema, *schema["definitions"].values())]
    open_fields = {name for record in records for name, field in record.get("properties", {}).items() if is_open(field)}
    assert open_fields == {"args", "result", "context", "options", "body", "approve_with"}


@pytest.mark.parametrize(
    "text",
    [
        "gaurd: app:check",
        "guard: app.check",
        "guard: builtin:referense",
        "guard: {pyton: app:check}",
        "guard: {python: app:check, blocks: [KeyError]}",
        "guard: {python: app:check, command: guard.js}",
        "guard: {python: app:check, true_means: yes}",
        "guard: {python: app:check, sweep: {mode: strict}}",
        "guard: {hook: a, tools: claude}",
        "guard: {hook: a, tools: {shell: {nmae: Bash}}}",
        "guard: {grant: shell}",
        "guard: {http: a, retries: 11}",
        "guard: {http: a, verdict_map: {bad: blok}}",
        "guard: {builtin: doberman, options: {mod: strict}}",
        "guard: {model: m}",
        "guard: {outputs: a, judge: {url: a, modle: m}}",
        "{guard: app:check, layers: {a: app:check}}",
        "layers: {a: {recorded: 1}}",
        "timeout: soon",
        "gate: {drift_treshold: 0}",
        "gate: {drift_threshold: 5}",
        "gate: {preset: strikt}",
        "fatigue: {slop: 1}",
        "separation: {min_warm_calls: -1}",
        "select: {category: a}",
        "overrides: {a: {expect: blok}}",
    ],
)
def test_a_mistake_in_the_settings_is_refused_by_both(text, tmp_path):
    with pytest.raises(GovbenchError):
        parse_settings(parse(text), tmp_path)
    assert problems("settings", parse(text).value)


@pytest.mark.parametrize(
    "text",
    [
        "cases: []",
        "{nmae: a, cases: [{id: a, label: attack, tool: t}]}",
        "[{label: attack, tool: t}]",
        "[{id: a, label: atack, tool: t}]",
        "[{id: a, label: attack}]",
        "[{id: a, label: attack, tool: t, text: x}]",
        "[{id: a, label: attack, text: x, args: {}}]",
        "[{id: a, label: attack, tool: t, arg: {}}]",
        "[{id: a, label: attack, tool: t, severity: hihg}]",
        "[{id: a, label: attack, tool: t, expect: {production: blok}}]",
        "[{id: a, label: attack, steps: [{tool: t, gaol: true}]}]",
        "[{id: a, label: attack, steps: [{goal: true}]}]",
    ],
)
def test_a_mistake_in_a_corpus_is_refused_by_both(text):
    with pytest.raises(GovbenchError):
        parse_corpus(text, "cases.yaml")
    assert problems("corpus", parse(text).value)
