"""The workflows and action files, through the linters that know them."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.project import ROOT, clean_environment, examples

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
        "actionlint .github/workflows/ci.yml .github/workflows/release.yml",
        "zizmor --offline .github action.yml composite",
        "check-jsonschema --builtin-schema vendor.github-actions action.yml composite/action.yml",
        "check-jsonschema --builtin-schema vendor.github-workflows .github/workflows/ci.yml",
        "check-jsonschema --builtin-schema vendor.github-workflows .github/workflows/release.yml",
        "shellcheck composite/run.sh tests/container/prepare.sh .ci/run",
    ],
)
def test_the_linters_find_nothing(command):
    assert not lint(command)


def test_every_workflow_in_the_manual_passes_actionlint_and_zizmor(tmp_path):
    folder = tmp_path / ".github/workflows"
    folder.mkdir(parents=True)
    for name in ("action.yml", "Dockerfile"):
        shutil.copy(ROOT / name, tmp_path)
    subprocess.run(["git", "init", "-q", tmp_path], check=True, timeout=60)
    workflows = [
        text
        for page in ("README.md", "docs/guides/ci.md", "docs/guides/releases.md")
        for text in examples(page, "yaml")
        if "\njobs:" in text
    ]
    assert len(workflows) == 8
    # A local action has its inputs checked; one pinned to a commit is what users end up with.
    for action, command in (("./", "actionlint"), (f"acme/govbench@{'a' * 40}", "zizmor --offline .github")):
        for number, text in enumerate(workflows):
            (folder / f"{number}.yml").write_text(text.replace("uses: OWNER/govbench@REF", f"uses: {action}"))
        assert not lint(command, tmp_path)


def test_the_workflow_that_uses_the_published_image_passes_the_linters(tmp_path):
    (text,) = [text for text in examples("docs/reference/action.md", "yaml") if "docker://" in text]
    (tmp_path / "gate.yml").write_text(text.replace("OWNER", "acme").replace("DIGEST", "a" * 64))
    for linter in ("actionlint", "zizmor --offline", "check-jsonschema --builtin-schema vendor.github-workflows"):
        assert not lint(f"{linter} gate.yml", tmp_path)


def test_the_gitlab_recipe_fits_its_schema(tmp_path):
    (recipe,) = [text for text in examples("docs/guides/ci.md", "yaml") if "CI_MERGE_REQUEST" in text]
    (tmp_path / "ci.yml").write_text(recipe)
    assert not lint("check-jsonschema --builtin-schema vendor.gitlab-ci ci.yml", tmp_path)


def test_the_workflows_that_init_writes_pass_actionlint_and_zizmor(empty):
    for name in ("action.yml", "Dockerfile", "composite/action.yml"):
        empty.write(name, (ROOT / name).read_text())
    subprocess.run(["git", "init", "-q"], check=True, timeout=60)
    empty.write("hooks.json", "{}")
    workflow = empty.path / ".github/workflows/govbench.yml"
    for guard, files in (("builtin:airlock", []), ("hooks.json", ["requirements.txt", "package-lock.json"])):
        for name in files:
            empty.write(name, "")
        empty.cli("init", "--guard", guard, "--corpus=builtin:smoke@1", f"--action=acme/govbench@{'a' * 40}", expect=0)
        assert not lint("zizmor --offline .github", empty.path)
        workflow.write_text(re.sub(r"acme/govbench/?(\w*)@a+", r"./\1", workflow.read_text()))
        assert not lint("actionlint", empty.path)
        for path in (workflow, empty.baseline, empty.path / "govbench.yml"):
            path.unlink()
