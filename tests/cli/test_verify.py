"""The in-toto statement of a run, and `govbench verify`."""

import json
from hashlib import sha256

import pytest
from google.protobuf import json_format
from in_toto_attestation.predicates.test_result.v0 import test_result_pb2
from in_toto_attestation.v1 import statement_pb2
from in_toto_attestation.v1.resource_descriptor import ResourceDescriptor
from in_toto_attestation.v1.statement import Statement

from support.git import commit, git
from support.github import run_action
from support.project import cases

OUTS = ("--out", "out/r.json", "--out", "out/r.intoto.json")
GUARD = """
import json
def build():
    return lambda call: call.args["name"] in json.load(open("rules/names.json"))
"""


@pytest.fixture
def attested(empty):
    empty.write("cases/a.json", json.dumps(cases(2, 1)))
    empty.write("src/plug/__init__.py", GUARD)
    empty.write("rules/names.json", '["a0", "a1"]')
    empty.write("govbench.yml", "corpus: cases\nimport_path: src\nguard: {adapter: 'plug:build', inputs: [rules]}")
    empty.record()
    empty.cli("snapshot", expect=0)
    git(empty, "init", "-q")
    commit(empty)
    empty.cli("run", *OUTS, expect=0)
    return empty


def statement(project):
    return json.loads((project.path / "out/r.intoto.json").read_text())


def verify(project, expect):
    return project.cli("verify", "out/r.intoto.json", expect=expect).stdout


def test_the_statement_validates_with_in_totos_library_and_names_the_report(attested):
    written = statement(attested)
    Statement.copy_from_pb(json_format.ParseDict(written, statement_pb2.Statement())).validate()
    predicate = json_format.ParseDict(written["predicate"], test_result_pb2.TestResult())
    for resource in predicate.configuration:
        ResourceDescriptor.copy_from_pb(resource).validate()
    digest = sha256((attested.path / "out/r.json").read_bytes()).hexdigest()
    subjects = {each["name"]: each["digest"] for each in written["subject"]}
    assert subjects == {"commit": {"gitCommit": git(attested, "rev-parse", "HEAD")}, "out/r.json": {"sha256": digest}}
    assert predicate.result == "PASSED"
    assert "holds: the run passed" in verify(attested, 0)


def test_editing_removing_or_adding_any_bound_file_is_named(attested):
    bound = ["govbench.yml", "cases/a.json", "govbench.baseline.jsonl", "govbench.snapshot.jsonl"]
    for name in (*bound, "src/plug/__init__.py", "rules/names.json", "out/r.json"):
        path = attested.path / name
        before = path.read_bytes()
        for edit in (before + b"\n", b"{broken"):
            path.write_bytes(edit)
            assert name in verify(attested, 3)
        path.unlink()
        assert name in verify(attested, 3)
        path.write_bytes(before)
    for name in ("cases/b.json", "rules/more.json"):
        path = attested.write(name, "[]")
        assert f"{name}, " in verify(attested, 3)
        path.unlink()
    verify(attested, 0)
    git(attested, "commit", "-q", "--allow-empty", "-m", "Later")
    assert "The commit differs" in verify(attested, 3)


def test_a_module_that_the_guard_imports_and_any_uncommitted_change_are_bound(attested):
    attested.write("src/plug/__init__.py", f"from . import more{GUARD}")
    attested.write("src/plug/more.py", "")
    attested.write("notes.md", "one")
    git(attested, "add", "notes.md")
    attested.cli("run", *OUTS, expect=0)
    assert "These had uncommitted changes: notes.md, src/plug/__init__.py." in verify(attested, 0)
    attested.write("src/plug/more.py", "x = 1")
    attested.write("notes.md", "two")
    said = verify(attested, 3)
    assert ("src/plug/more.py, a source of the guard, differs" in said, "notes.md differs" in said) == (True, True)


def test_a_statement_whose_subject_is_only_the_report_still_verifies(attested):
    written = statement(attested)
    commit_resource = written["subject"].pop(0)
    written["predicate"]["configuration"].remove(commit_resource)
    written["predicate"]["configuration"].append({key: commit_resource[key] for key in ("name", "digest")})
    attested.write("out/r.intoto.json", json.dumps(written))
    assert "doesn't say whether the run's tree was as committed" in verify(attested, 0)


def test_only_a_pass_verifies_even_if_the_result_is_edited(attested):
    attested.write("rules/names.json", "[]")
    attested.cli("run", *OUTS, expect=3)
    assert "its result is FAILED" in verify(attested, 3)
    path = attested.path / "out/r.intoto.json"
    path.write_text(path.read_text().replace("FAILED", "PASSED"))
    assert "is not of a pass" in verify(attested, 3)
    attested.cli("run", "--corpus", "absent", *OUTS, expect=1)
    assert "its result is FAILED" in verify(attested, 3)


def test_a_run_without_a_baseline_has_not_passed(project):
    project.cli("run", *OUTS, expect=0)
    assert "its result is WARNED" in verify(project, 3)


def test_flags_are_remembered_and_said(recorded):
    (recorded.path / "govbench.yml").rename(recorded.path / "other.yml")
    recorded.cli("run", "--config", "other.yml", "--drift-threshold", "1", "--out", "out/r.intoto.json", expect=0)
    said = verify(recorded, 0)
    assert ('"drift_threshold":"1"' in said, "saved no JSON report" in said) == (True, True)


def test_the_actions_statement_names_its_report(recorded, github):
    run_action(recorded, github, args="--out out/r.intoto.json")
    assert [each["name"] for each in statement(recorded)["subject"]] == ["govbench-report/report.json"]
    verify(recorded, 0)


@pytest.mark.parametrize("text", ["", "[]", '{"_type": "x"}'])
def test_a_file_that_is_no_statement_is_an_error(empty, text):
    empty.write("out/r.intoto.json", text)
    assert "r.intoto.json" in empty.cli("verify", "out/r.intoto.json", expect=1).stderr
