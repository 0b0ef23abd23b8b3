"""The first workflow, with what its job must set up before the guard can run."""

import json
import os
import re
import sys
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from msgspec import Struct

from govbench.errors import GovbenchError
from govbench.flows.init.settings import inline_yaml
from govbench.settings.values import Settings

_NODE_INSTALLS = {
    "package-lock.json": "npm ci",
    "pnpm-lock.yaml": "corepack pnpm install --frozen-lockfile",
    "yarn.lock": "corepack yarn install",
    "package.json": "npm install",
}
PLACEHOLDER = "OWNER/govbench@REF"
DIFF_INPUT = "command: diff"
_GATE_INPUTS = ("require-baseline: true",)
_ACTION = re.compile(r"([\w.-]+/[\w.-]+)(?:/composite)?@([\w./-]+)", re.ASCII)
_ON_GITHUB = re.compile(r"github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?/?$")
_CHECKOUT = "actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0"
_SETUP_PYTHON = "actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0"
_SETUP_NODE = "actions/setup-node@48b55a011bda9f5d6aeb4c2d9c7362e8dae4041e # v6.4.0"

_WORKFLOW = f"""\
name: NAME
on: [pull_request, merge_group]
permissions: {{}}
concurrency:
  group: ${{{{ github.workflow }}}}-${{{{ github.ref }}}}
  cancel-in-progress: true
jobs:
  # Make this a required check. Give it no path filter and no `if`: a skipped job counts as passed.
  NAME:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps:
      - uses: {_CHECKOUT}
        with:
          persist-credentials: false
          fetch-depth: 2
"""


class JobSetup(Struct, frozen=True, kw_only=True):
    """Says what the workflow must do for the guard."""

    composite: bool
    python_install: str | None
    node_install: str | None
    packages: list[str]
    """For the action's `install` input."""
    variables: list[str]


def job_setup_for(settings: Settings) -> JobSetup:
    """Returns the set-up that meets every layer's needs, going by the files beside the settings."""
    needs = [layer.kind.needs() for layer in settings.layers]
    on_job_machine = any(each.job_machine for each in needs)
    python_install = _python_install() if any(each.project_dependencies for each in needs) else None
    fallback = sorted({package for each in needs for package in each.packages_if_none_are_listed})
    if fallback and not python_install:
        python_install = f"pip install {' '.join(fallback)}"
    node_install = _node_install() if any(each.job_machine and each.project_dependencies for each in needs) else None
    return JobSetup(
        composite=on_job_machine or python_install is not None,
        python_install=python_install,
        node_install=node_install,
        packages=sorted({package for each in needs for package in each.packages}),
        variables=sorted({name for each in needs for name in each.variables}),
    )


def _node_install() -> str | None:
    return next((command for name, command in _NODE_INSTALLS.items() if os.path.isfile(name)), None)


def _python_install() -> str | None:
    if os.path.isfile("requirements.txt"):
        return "pip install -r requirements.txt"
    with suppress(OSError, ValueError):
        # A pyproject.toml may hold only the settings of tools, and then there is nothing to install.
        if tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8")).keys() & {"project", "build-system"}:
            return "pip install ."
    return "pip install ." if os.path.isfile("setup.py") else None


def own_action() -> str:
    """Returns the repository and commit that this govbench was installed from, if that was GitHub."""
    try:
        origin = json.loads(metadata.distribution("govbench").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return PLACEHOLDER
    repository, commit = _ON_GITHUB.search(origin.get("url", "")), origin.get("vcs_info", {}).get("commit_id")
    return f"{repository[1]}@{commit}" if repository and commit else PLACEHOLDER


def workflow_file(root: Path, folder: str) -> Path:
    """Returns the workflow's path: govbench.yml, unless that is another folder's gate. Its stem names the check."""
    usual = root / ".github/workflows/govbench.yml"
    lines = usual.read_text(errors="replace").splitlines() if os.path.isfile(usual) else []
    folders = {line.partition(":")[2].strip(" \"'") for line in lines if line.strip().startswith("working-directory:")}
    if not lines or folder in (folders or {"."}):
        return usual
    return usual.with_stem(f"govbench-{re.sub(r'[^A-Za-z0-9]+', '-', folder).strip('-') or 'root'}")


def diff_inputs(guard: str | None, corpus: Sequence[str]) -> list[str]:
    """Returns the action's inputs for a check that only compares. With no settings, they must hold init's flags."""
    given = {"guard": guard, "corpus": "\n".join(corpus)}
    for name, value in given.items():
        if value and "${{" in value:
            raise GovbenchError(f"--{name}: a workflow would read '${{{{' in it as an expression.")
    return [DIFF_INPUT, *(f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in given.items() if value)]


def workflow_text(name: str, action: str, needs: JobSetup, folder: str, inputs: Sequence[str] = _GATE_INPUTS) -> str:
    """Returns the workflow's text. `folder` holds the settings, and is given from the repository's root."""
    match = _ACTION.fullmatch(action)
    if not match:
        raise GovbenchError(f"--action: write it like {PLACEHOLDER}.")
    if "${{" in folder:
        raise GovbenchError(f"{folder}: a workflow would read this folder's name as an expression. Rename it.")
    where = [] if folder == "." else [f"working-directory: {inline_yaml(folder)}"]
    inputs = [*inputs, *where]
    if needs.packages:
        inputs.append(f"install: {' '.join(needs.packages)}")
    gate = [f"uses: {match[1]}{'/composite' if needs.composite else ''}@{match[2]}", "with:", *_indented(inputs)]
    if needs.variables:
        gate += ["env:", *_indented([f"{name}: ${{{{ secrets.{name} }}}}" for name in needs.variables])]
    steps = [*_set_up(needs, where), gate]
    return _WORKFLOW.replace("NAME", name) + "".join(
        f"      {' ' if n else '-'} {line}\n" for step in steps for n, line in enumerate(step)
    )


def _set_up(needs: JobSetup, where: list[str]) -> Iterator[list[str]]:
    if needs.python_install:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        yield [f"uses: {_SETUP_PYTHON}", "with:", f'  python-version: "{version}"']
        yield [f"run: {needs.python_install}", *where]
    if needs.node_install:
        yield [f"uses: {_SETUP_NODE}", "with:", "  node-version: 24"]
        yield [f"run: {needs.node_install}", *where]


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]
