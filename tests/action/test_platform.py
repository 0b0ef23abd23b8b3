"""What GitHub's runner, checkout and API really do."""

import os
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace
from ruamel.yaml import YAML

from govbench.github.context import read_job
from support.git import git, pull_request, start_repository
from support.github import run_action
from support.project import Project, case


@pytest.fixture
def loosened(recorded, github):
    start_repository(recorded)
    recorded.answers(a0="pass")
    recorded.baseline.unlink()
    recorded.record()
    return pull_request(recorded, github, depth=2)


def test_an_archive_unpacked_below_the_workspace_is_still_compared_with_the_base(loosened, github, tmp_path):
    checkout, payload = loosened
    shutil.copytree(checkout.path, tmp_path / "workspace/app", ignore=shutil.ignore_patterns(".git"))
    step = run_action(Project(tmp_path / "workspace"), github, payload=payload, working_directory="app")
    assert (step.code, "Not accepted" in step.summary) == (3, True)


def test_files_that_a_blobless_clone_cannot_fetch_come_from_the_api(recorded, loosened, github, tmp_path):
    _, payload = loosened
    git(recorded, "config", "uploadpack.allowFilter", "true")
    git(recorded, "clone", "--filter=blob:none", "--branch=merged", recorded.path.as_uri(), tmp_path / "sparse")
    sparse = Project(tmp_path / "sparse")
    git(sparse, "remote", "set-url", "origin", (tmp_path / "gone").as_uri())
    step = run_action(sparse, github, payload=payload)
    assert (step.code, "Not accepted" in step.summary) == (3, True)


def test_init_writes_the_composite_for_a_guard_on_localhost_and_one_run_at_a_time(project, service):
    (project.path / "govbench.yml").unlink()
    project.corpus([case("a0")])
    service.answer = lambda body: (200, {}, {"verdict": "pass"})
    project.cli("init", "--guard", service.url, "--corpus", "cases.json", expect=0)
    workflow = YAML().load(project.path / ".github/workflows/govbench.yml")
    assert "/composite@" in workflow["jobs"]["govbench"]["steps"][-1]["uses"]
    assert workflow["concurrency"]["cancel-in-progress"] is True


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give files away")
def test_everything_that_the_step_writes_belongs_to_the_workspaces_owner(recorded, github):
    before = set(recorded.path.rglob("*"))
    os.chown(recorded.path, 1234, 1234)
    assert run_action(recorded, github, args="--out a/b/r.xml --manifest c/runs.json").code == 0
    new = set(recorded.path.rglob("*")) - before
    assert (len(new) >= 8, {path.stat().st_uid for path in new}) == (True, {1234})


def test_a_report_folder_outside_the_workspace_is_output_as_an_absolute_path(recorded, github, tmp_path):
    step = run_action(recorded, github, report_dir=str(tmp_path / "temp"))
    assert step.outputs["report-json"] == str(tmp_path / "temp/report.json")


def test_the_container_names_no_path_that_means_nothing_outside_it_and_knows_what_it_would_lose():
    job = replace(read_job({}), workspace=Path("/github/workspace"))
    files = [Path("/github/workspace/r.json"), Path("/github/runner_temp/r.json"), Path("/home/runner/_temp/r.json")]
    assert [job.path_for_later_steps(file) for file in files] == ["r.json", None, None]
    assert [job.would_lose(file) for file in files] == [False, False, True]


def test_an_apps_token_keeps_one_comment(recorded, github):
    github.login = "acme-gate[bot]"
    run_action(recorded, github)
    recorded.answers(a0="pass")
    run_action(recorded, github)
    assert ["govbench failed" in comment["body"] for comment in github.comments] == [True]


def test_an_older_run_leaves_a_newer_runs_comment_alone(recorded, github):
    recorded.answers(a0="pass")
    run_action(recorded, github, env={"GITHUB_RUN_ID": "100"})
    recorded.guard()
    for run_id, says_failed in (("99", True), ("100", False)):
        run_action(recorded, github, env={"GITHUB_RUN_ID": run_id})
        assert ["govbench failed" in comment["body"] for comment in github.comments] == [says_failed]
