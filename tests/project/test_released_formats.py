"""Whatever a release stored still opens, whole. The releases wrote the files in tests/fixtures."""

import json
import shutil

import pytest

from support.github import TOKEN, step_variables
from support.released import FIXTURES, changed_values, released_baseline, released_report


@pytest.fixture
def stored(empty):
    def copy(name):
        shutil.copytree(FIXTURES / name, empty.path, dirs_exist_ok=True)
        return empty

    return copy


def read_json(project, name):
    return json.loads((project.path / name).read_text())


@pytest.mark.parametrize("name", ["format-1", "format-1-run"])
def test_settings_corpora_and_a_baseline_open_and_are_written_back_unchanged(stored, name):
    project = stored(name)
    before = project.baseline.read_bytes()
    assert project.report(expect=0)["status"] == "pass"
    project.record()
    assert project.baseline.read_bytes() == before


def test_a_snapshot_opens_whole_and_still_catches_a_lost_rule(stored):
    project = stored("format-1-snapshot")
    lines = (project.path / "govbench.snapshot.jsonl").read_text().splitlines()
    assert project.report(expect=0)["snapshot"]["calls"] == sum('"verdicts"' in line for line in lines)
    project.write("guard.py", (project.path / "guard.py").read_text().replace("ghp_", "gho_"))
    assert [each["line"] for each in project.report(expect=3)["snapshot"]["weakened"]] == [8]


def test_an_assistants_baseline_promoted_failures_and_manifest_open(stored):
    project = stored("format-1-assistant")
    assert project.report("--corpus", "failures.yaml", "--corpus", "cases.yaml", expect=0)["status"] == "pass"
    project.baseline.unlink()
    assert project.report("--manifest", "runs.json", expect=0)["status"] == "pass"


def test_a_manifest_still_catches_a_regression_and_keeps_its_runs(stored):
    project = stored("format-1-run")
    project.baseline.unlink()
    before = read_json(project, "manifest.json")["runs"]
    assert project.report("--manifest", "manifest.json", env={"WEAKENED": "1"}, expect=3)["regressions"] > 0
    assert project.report("--manifest", "manifest.json", expect=0)["status"] == "pass"
    _, newest_before, oldest = read_json(project, "manifest.json")["runs"]
    # Only the newest run keeps each case's verdict.
    before[0].pop("verdicts", None)
    assert changed_values(before, [newest_before, oldest]) == []


def test_shards_merge_into_the_report_that_the_release_made_of_them(stored):
    project = stored("format-1-run")
    merged = project.cli("merge", "shards/1.json", "shards/2.json", "--report", "json", expect=3).stdout
    today = json.loads(merged)
    # Two results have been corrected since: this guard has lost protection, and its error is no block.
    today["findings"] = [finding for finding in today["findings"] if finding["rule"] != "protection-lost"]
    changes = changed_values(read_json(project, "report.json"), today)
    assert [change for change in changes if "/block_rate" not in change] == []


@pytest.mark.parametrize("release", ["first", "second"])
def test_a_hooks_shards_merge_into_the_report_of_a_whole_run(stored, release):
    project = stored("format-1-hook-shards")
    merged = project.cli("merge", f"{release}/1.json", f"{release}/2.json", "--report", "json", expect=0).stdout
    assert json.loads(merged) == project.report(expect=0)


def test_a_hooks_shard_is_refused_only_where_its_verdict_was_wrong(stored):
    project = stored("format-1-hook-shards")
    assert "other layers" in project.cli("merge", "first/edits.json", expect=1).stderr
    assert "1 of 1 blocked" in project.cli("merge", "second/edits.json", expect=0).stdout


def test_a_saved_report_becomes_the_comment_that_its_run_would_make_today(stored, github):
    project = stored("format-1-run")
    head = {"sha": "c" * 40, "repo": {"full_name": "fork/agent"}}
    github.pulls = [{"number": 7, "head": head, "base": {"ref": "main"}}]
    payload = {"workflow_run": {"head_sha": head["sha"], "head_branch": "topic", "head_repository": head["repo"]}}
    variables = step_variables(github, project.path.parent / "runner", {}, event="workflow_run", payload=payload)
    project.cli("comment", "report.json", env=variables | {"GITHUB_TOKEN": TOKEN}, expect=0)
    today = project.cli("merge", "shards/1.json", "shards/2.json", "--report", "md", expect=3).stdout
    news = today.partition("### What to do")[0]
    assert ("\n- `" in news, news in github.comments[0]["body"]) == (True, True)


def test_the_core_corpus_gives_the_releases_baseline_and_report(empty):
    flags = ("--corpus", "builtin:core@1", "--guard", "builtin:reference")
    empty.record(*flags)
    assert empty.baseline.read_bytes() == released_baseline("core@1")
    assert changed_values(released_report("core@1"), empty.report(*flags, expect=0)) == []


@pytest.mark.parametrize(
    ("new", "changes"),
    [
        ({"a": [{"b": 1, "added": 2}], "added": 3}, []),
        ({"a": [{"b": True}]}, ["/a/0/b was 1, and is True"]),
        ({"a": [{}]}, ["/a/0/b is gone"]),
        ({"a": []}, ["/a had 1 items, and has 0"]),
    ],
)
def test_the_comparison_allows_only_new_keys(new, changes):
    assert changed_values({"a": [{"b": 1}]}, new) == changes
