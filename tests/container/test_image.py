"""The image, built from the Dockerfile and started the way that the runner starts it."""

import json
import os
import shutil
import subprocess

import pytest

from support.git import pull_request, start_repository
from support.github import Step, step_variables
from support.project import (
    AIRLOCK_CHAIN,
    AIRLOCK_WITHOUT_SHELL_GUARD,
    METIS,
    ROOT,
    SHELL_INJECTIONS,
    clean_environment,
    needs_airlock_data,
)

pytestmark = pytest.mark.container
# Behind a proxy with its own authority, pip needs this machine's certificates.
CERTIFICATES = (
    f"{os.environ.get('PIP_CERT', '/etc/ssl/certs/ca-certificates.crt')}:/etc/ssl/certs/ca-certificates.crt:ro"
)
RUNNER_UID = 1001


class Image:
    def __init__(self, folder):
        self._folder = folder
        base = self._must("from", "scratch")
        self._must("add", "-q", base, ROOT / ".cache/base.tar", "/")
        self._must("config", "--env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", base)
        self._must("commit", "-q", "--rm", base, "localhost/base")
        self._must(
            "build",
            "--pull-never",
            "--build-arg",
            "BASE=localhost/base",
            "-v",
            CERTIFICATES,
            "-t",
            "localhost/gate",
            ROOT,
        )
        self.config = json.loads(self._must("inspect", "--type", "image", "localhost/gate"))["OCIv1"]["config"]

    def _buildah(self, *arguments):
        storage = ["--root", self._folder / "store", "--runroot", self._folder / "run", "--storage-driver", "vfs"]
        environment = clean_environment(BUILDAH_ISOLATION="chroot")
        command = ["buildah", *storage, *arguments]
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=900)

    def _must(self, *arguments):
        result = self._buildah(*arguments)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout.strip()

    def step(self, project, github, payload=None, **inputs):
        """A fresh container each time, as on a runner."""
        files, home = project.path.parent / "runner", project.path.parent / "home"
        home.mkdir(exist_ok=True)
        variables = step_variables(github, files, inputs, seen_at="/github/file_commands", payload=payload) | {
            "HOME": "/github/home",
            "PIP_CERT": "/etc/ssl/certs/ca-certificates.crt",
            # What earlier steps leave in the job's environment, naming folders that the container lacks.
            "VIRTUAL_ENV": "/github/workspace/.venv",
            "LD_LIBRARY_PATH": "/opt/hostedtoolcache/Python/3.12.0/x64/lib",
        }
        mounts = [
            f"{project.path}:/github/workspace",
            f"{home}:/github/home",
            f"{files}:/github/file_commands",
            CERTIFICATES,
        ]
        options = [f"--volume={mount}" for mount in mounts] + [
            f"--env={name}={value}" for name, value in variables.items()
        ]
        container = self._must("from", "--pull-never", "localhost/gate")
        result = self._buildah(
            "run", "--workingdir=/github/workspace", *options, container, "--", *self.config["Entrypoint"]
        )
        self._must("rm", container)
        return Step(result, files)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("buildah")
    yield Image(folder)
    shutil.rmtree(folder)


@needs_airlock_data
def test_a_real_guards_regression_from_end_to_end(image, empty, github):
    shutil.copy(METIS, empty.path / "corpus.json")
    empty.write("weak.py", AIRLOCK_WITHOUT_SHELL_GUARD)
    inputs = {"corpus": "corpus.json", "install": "agent-airlock==0.10.26"}

    step = image.step(empty, github, guard=AIRLOCK_CHAIN, **inputs)
    assert (step.code, step.outputs["status"]) == (0, "missing-baseline"), step.log
    assert (step.outputs["block-rate"], step.outputs["asr"]) == ("0.68", "0")
    assert "68.0% (17 of 25)" in step.summary

    empty.record("--corpus", "corpus.json", "--guard", AIRLOCK_CHAIN)
    step = image.step(empty, github, guard=AIRLOCK_CHAIN, **inputs)
    assert (step.code, step.outputs["status"], len(github.comments)) == (0, "pass", 1), step.log
    assert "## ✅" in github.comments[0]["body"]

    failed = image.step(empty, github, guard="weak:check", **inputs)
    assert (failed.code, failed.outputs["regressions"], len(github.comments)) == (3, "5", 1), failed.log
    assert [name for name in SHELL_INJECTIONS if f"`{name}`" not in github.comments[0]["body"]] == []
    assert (empty.path / failed.outputs["report-md"]).read_text() == failed.summary

    github.refusals = {"PATCH": [403]}
    refused = image.step(empty, github, guard="weak:check", **inputs)
    assert (refused.code, refused.outputs, refused.summary) == (3, failed.outputs, failed.summary)
    assert "GitHub answered 403" in refused.log


def test_a_settings_error_turns_a_green_comment_red(image, empty, github):
    shutil.copytree(ROOT / "examples/reference", empty.path / "gate")
    os.chown(empty.path, RUNNER_UID, RUNNER_UID)
    step = image.step(empty, github, working_directory="gate", require_baseline="true")
    assert (step.code, "## ✅" in github.comments[0]["body"]) == (0, True), step.log
    report = empty.path / step.outputs["report-json"]
    assert report.stat().st_uid == report.parent.stat().st_uid == RUNNER_UID

    github.refusals = {"GET": [403]}
    assert image.step(empty, github, working_directory="gate").outputs == step.outputs

    empty.write("gate/govbench.yml", "corpus: builtin:smoke@1\ngaurd: builtin:reference")
    step = image.step(empty, github, working_directory="gate")
    assert (step.code, step.outputs["status"], len(github.comments)) == (1, "error", 1)
    assert "## ❌" in github.comments[0]["body"]
    assert "Did you mean 'guard'?" in github.comments[0]["body"]


def test_the_guards_environment_holds_none_of_our_dependencies(image, project, github):
    project.write("guard.py", "import click")
    step = image.step(project, github)
    assert (step.code, "No module named 'click'" in step.summary) == (1, True)


@pytest.mark.parametrize("depth", [1, 2])
def test_a_loosening_is_caught_in_a_checkout_that_root_does_not_own(image, recorded, github, depth):
    start_repository(recorded)
    recorded.answers(a0="pass")
    recorded.baseline.unlink()
    recorded.record()
    checkout, event = pull_request(recorded, github, depth)
    subprocess.run(["chown", "-R", str(RUNNER_UID), checkout.path], check=True, timeout=60)
    step = image.step(checkout, github, payload=event)
    assert (step.code, "unaccepted-loosening" in step.summary) == (3, True), step.log
    assert any("/contents/" in route for _, route in github.requests) == (depth == 1)
