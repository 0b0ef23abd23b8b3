"""The workflows and action files, through the linters that know them."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.project import ROOT, clean_environment

pytestmark = pytest.mark.container
TOOLS = f"{ROOT}/.cache/tools/bin:{Path(sys.executable).parent}:/usr/bin:/bin"


def lint(command, folder=ROOT):
    result = subprocess.run(
        command.split(), cwd=folder, env=clean_environment(PATH=TOOLS), capture_output=True, text=True, timeout=120
    )
    return result.returncode and result.stdout + result.stderr


@pytest.mark.parametrize(
    "command",
    [
        "actionlint .github/workflows/ci.yml",
        "zizmor --offline .github action.yml composite",
        "check-jsonschema --builtin-schema vendor.github-actions action.yml composite/action.yml",
        "check-jsonschema --builtin-schema vendor.github-workflows .github/workflows/ci.yml",
        "shellcheck composite/run.sh tests/container/prepare.sh .ci/run",
    ],
)
def test_the_linters_find_nothing(command):
    assert not lint(command)


def test_the_readmes_workflow_is_valid(tmp_path):
    workflow = re.search(r"```yaml\n(name: .*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    (tmp_path / ".github/workflows").mkdir(parents=True)
    (tmp_path / ".github/workflows/gate.yml").write_text(workflow.replace("OWNER/govbench@REF", "./"))
    for name in ("action.yml", "Dockerfile"):
        shutil.copy(ROOT / name, tmp_path)
    subprocess.run(["git", "init", "-q", tmp_path], check=True, timeout=60)
    assert not lint("actionlint", tmp_path)
