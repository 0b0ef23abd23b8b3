"""The first workflow."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

from govbench.errors import GovbenchError
from govbench.flows.init.installs import JobSetup
from govbench.flows.init.settings import inline_yaml

PLACEHOLDER = "OWNER/govbench@REF"
DIFF_INPUT = "command: diff"
_GATE_INPUTS = ("require-baseline: true",)
_ACTION = re.compile(r"([\w.-]+/[\w.-]+)(?:/composite)?@([\w./-]+)", re.ASCII)
_PLAIN_COMMAND = re.compile(r"\w[\w ./&=-]*", re.ASCII)
_ON_GITHUB = re.compile(r"github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?/?$")
_CHECKOUT = "actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0"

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
    if any("${{" in step.run for step in needs.steps):
        raise GovbenchError("A hook's script or a dependency has '${{' in its name, which a workflow would evaluate.")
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
    for step in needs.steps:
        if step.run:
            yield [f"run: {step.run if _PLAIN_COMMAND.fullmatch(step.run) else json.dumps(step.run)}", *where]
        else:
            yield [f"uses: {step.uses}", *(["with:", *_indented(step.inputs)] if step.inputs else [])]


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]
