"""composite/action.yml under act."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.git import start_repository
from support.github import EVENT, TOKEN
from support.project import ROOT, clean_environment

pytestmark = pytest.mark.container
WORKFLOW = """
on: pull_request
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: |
          {python} -m venv "$RUNNER_TEMP/job"
          echo "$RUNNER_TEMP/job/bin" >>"$GITHUB_PATH"
      - id: gate
        uses: ./action/composite
        with:
          install: agent-airlock
          drift-threshold: 0
      - if: always()
        run: |
          echo '${{{{ toJSON(steps.gate.outputs) }}}}' >{results}/outputs.json
          python -m pip freeze >{results}/packages
"""
GUARD = """
from agent_airlock import EvalRCEGuard

def check(call):
    return EvalRCEGuard().evaluate(call.args)
"""


def act(project, github, wheels=ROOT / ".cache/wheels"):
    # act looks for a route to the internet when it starts.
    assert len(Path("/proc/net/route").read_text().splitlines()) <= 1, "run this through `make test-container`"
    results = project.path.parent
    project.write(".github/workflows/gate.yml", WORKFLOW.format(python=sys.executable, results=results))
    project.write("event.json", json.dumps(EVENT))
    variables = {
        "GITHUB_API_URL": github.url,
        "GITHUB_REPOSITORY": "acme/agent",
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": wheels,
    }
    command = [ROOT / ".cache/tools/bin/act", "pull_request", "-e", "event.json", "-P", "ubuntu-latest=-self-hosted"]
    command += [
        "--action-offline-mode",
        "--no-cache-server",
        "--container-daemon-socket",
        "-",
        "-s",
        f"GITHUB_TOKEN={TOKEN}",
    ]
    command += [f"--env={name}={value}" for name, value in variables.items()]
    environment = clean_environment(
        ACT_DISABLE_VERSION_CHECK="1", DOCKER_HOST=f"unix://{results}/none.sock", HOME=str(results / "home")
    )
    result = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=600)
    return result.returncode, result.stdout + result.stderr, json.loads((results / "outputs.json").read_text())


@pytest.fixture
def workspace(empty):
    for name in ("composite", "govbench", "corpora"):
        shutil.copytree(ROOT / name, empty.path / "action" / name)
    for name in ("entrypoint.py", "requirements.txt"):
        shutil.copy(ROOT / name, empty.path / "action")
    empty.write("govbench.yml", "corpus: builtin:smoke@1\nguard: guard:check\ngate: {drift_threshold: 1}")
    empty.write("guard.py", GUARD)
    empty.record()
    start_repository(empty)
    return empty


def test_the_guard_runs_in_the_jobs_python_and_a_regression_fails_the_job(workspace, github):
    code, log, outputs = act(workspace, github)
    assert (code, outputs["status"], outputs["report-md"]) == (0, "pass", "govbench-report/report.md"), log
    assert "## ✅ govbench passed" in log, "act prints the summary"
    packages = {line.split("==")[0] for line in (workspace.path.parent / "packages").read_text().split()}
    assert "agent-airlock" in packages
    assert not packages & {"click", "msgspec", "ruamel.yaml", "tabulate", "urllib3"}

    workspace.write("guard.py", "import agent_airlock\ndef check(call): return 'pass'")
    code, log, outputs = act(workspace, github)
    assert (code, outputs["status"], outputs["asr"]) == (1, "fail", "1"), log
    assert "exit status 3" in log
    (comment,) = github.comments
    assert "`smoke/eval-import`" in comment["body"]


def test_a_failed_set_up_is_an_error_and_says_so(workspace, github):
    code, log, outputs = act(workspace, github, wheels=workspace.path)
    assert (code, outputs["status"]) == (1, "error"), log
    assert "could not be installed" in log
