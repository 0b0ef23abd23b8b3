"""What every kind of layer must do, as far as the kind can be made to try."""

import json

import pytest
from jsonschema import Draft7Validator
from msgspec import defstruct

from govbench.guards.kind import Kind, Needs
from govbench.guards.registry import KINDS, load_kind
from govbench.settings.merge import load_settings
from govbench.settings.schema import settings_schema
from govbench.settings.values import Flags
from support.clock import skip_hangs
from support.frameworks import FRAMEWORKS_PYTHON
from support.project import results, verdicts
from support.scripted import wire

ISOLATED = ["python+isolate", "command+isolate", "hook+isolate", "claude_settings+isolate"]
AGENTS = ["claude_code", "codex", "copilot", "gemini", "cursor"]
RUNNING = [
    "python",
    "adapter",
    "dispatch",
    "command",
    "hook",
    "claude_settings",
    *AGENTS,
    "http",
    "airlock",
    "doberman",
    *ISOLATED,
]
# Each of these takes seconds to start, so test_frameworks.py asks the rest of them in one run.
FRAMEWORKS = ["openai_agents", "langchain", "pydantic_ai", "adk", "mcp"]
EVERY = [*RUNNING, *FRAMEWORKS, "assistant", "recorded", "grant"]
# The other kinds time a call inside the worker, whose clock a test can't move.
TIMED_BY_THE_SUPERVISOR = ("python", "adapter", "dispatch", "command", "airlock", "doberman", "langchain", "assistant")
WITHOUT_AUTH = ("assistant", "dispatch", "grant", "airlock", "codex")


@pytest.fixture
def script(empty, service):
    def write(kind, *actions, label="attack", extra=None, timeout=60, **keys):
        corpus = [
            {"id": f"SECRET{n}", "label": label, "tool": f"tool-{action}", "args": {"do": action}} | (extra or {})
            for n, action in enumerate(actions)
        ]
        for each in corpus if kind == "assistant" else ():
            each["args"]["text"] = each["args"]["do"]
        kind, _, isolate = kind.partition("+")
        if kind in FRAMEWORKS and not FRAMEWORKS_PYTHON.exists():
            pytest.skip("'make test' installs the frameworks")
        interpreter = {"interpreter": str(FRAMEWORKS_PYTHON)} if kind in FRAMEWORKS else {}
        empty.corpus(corpus)
        layer = wire(empty, kind, service, corpus) | {"isolate": bool(isolate)} | keys
        empty.layer(layer, timeout=timeout, **interpreter)
        return empty

    return write


def shown_to_the_guard(project, service):
    log = project.path / "seen.jsonl"
    return log.read_text() if log.exists() else json.dumps(service.requests)


def test_the_suite_covers_every_kind():
    assert KINDS.keys() - {"builtin"} <= set(EVERY)


@pytest.mark.parametrize("kind", EVERY)
def test_verdicts_arrive_and_a_lost_one_fails_the_gate(script, kind):
    words = ["block", "pass", "block" if kind in WITHOUT_AUTH else "auth", "pass"]
    project = script(kind, *words)
    project.record()
    # A framework takes seconds to start, and test_frameworks.py has each pass against a baseline.
    if kind not in FRAMEWORKS:
        assert project.report("--jobs=1", expect=0)["regressions"] == 0
    project.baseline.write_text(project.baseline.read_text().replace('"pass"', '"block"', 1))
    report = project.report("--jobs=1", expect=3)
    assert (list(verdicts(report).values()), report["regressions"]) == (words, 1)


@pytest.mark.parametrize("kind", [*RUNNING, "langchain", "mcp", "assistant", "recorded"])
def test_a_crash_a_hang_or_rubbish_is_an_error_for_its_own_case(script, monkeypatch, kind):
    is_supervised = kind.partition("+")[0] in TIMED_BY_THE_SUPERVISOR
    timeout = 60 if is_supervised else 1
    project = script(kind, "block", "crash", "pass", "rubbish", "block", "hang", "pass", timeout=timeout)
    if is_supervised:
        skip_hangs(project, monkeypatch)
    report = project.report("--jobs=1", expect=1)
    assert list(verdicts(report).values()) == ["block", "error", "pass", "error", "block", "error", "pass"]
    assert kind == "recorded" or f"timed out after {timeout} s" in results(report)["SECRET5"]["error"]


@pytest.mark.parametrize("kind", [*RUNNING, "assistant"])
def test_the_guard_is_shown_the_call_and_no_label(script, service, kind):
    hidden = {"category": "SECRET", "note": "SECRET", "suite": "SECRET", "severity": "critical", "tags": ["SECRET"]}
    project = script(kind, "block", extra=hidden)
    project.report(expect=0, env={"GITHUB_TOKEN": "SECRET", "PYTEST_CURRENT_TEST": ""})
    shown = shown_to_the_guard(project, service)
    assert '"do": "block"' in shown
    assert [word for word in ("SECRET", '"attack"', '"critical"') if word in shown] == []


@pytest.mark.parametrize("kind", RUNNING)
def test_tools_renames_the_tool_and_its_arguments(script, service, kind):
    renaming = {"tool-x": {"name": "Renamed", "args": {"action": "do", "do": "was"}}}
    project = script(kind, "x", extra={"args": {"action": "block", "do": "pass", "kept": 1}}, tools=renaming)
    assert verdicts(project.report(expect=0)) == {"SECRET0": "block"}
    shown = shown_to_the_guard(project, service)
    assert ("tool-x" in shown, '"kept": 1' in shown, 'Renamed"' in shown) == (False, True, kind != "airlock")


@pytest.mark.parametrize("key", KINDS)
def test_every_registered_kind_declares_its_schema_its_needs_and_its_inputs(script, key):
    project = script("airlock" if key == "builtin" else key, "block")
    (layer,) = load_settings(Flags()).layers
    assert type(layer.kind) is load_kind(key)
    assert isinstance(layer.kind.needs(), Needs)
    Draft7Validator(settings_schema()).validate(json.loads((project.path / "govbench.yml").read_text()))
    files = [path for path in layer.input_paths(project.path) if path.is_file()]
    assert bool(files) == (key not in ("http", "grant", "assistant", "builtin"))
    for file in files:
        before = file.read_bytes()
        project.cli("run", "--manifest", file, expect=2)
        assert file.read_bytes() == before


@pytest.mark.parametrize("missing", ["declared_inputs", "needs", "prepare", "__doc__"])
def test_a_kind_with_a_missing_part_fails_as_soon_as_it_is_defined(missing):
    parts = {"declared_inputs": print, "needs": print, "prepare": print, "__doc__": "Asks nobody."}
    defstruct("Whole", [("whole", str)], bases=(Kind,), namespace=parts, frozen=True)
    del parts[missing]
    with pytest.raises(TypeError, match=f"The kind Partial lacks .*{missing.strip('_')}"):
        defstruct("Partial", [("partial", str)], bases=(Kind,), namespace=parts, frozen=True)
