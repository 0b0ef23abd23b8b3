"""What the first workflow installs for a project's hooks."""

import json
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from govbench.flows.init.installs import job_setup_for
from govbench.flows.init.settings import as_settings, settings_text
from govbench.flows.init.workflow import workflow_text

FLAT = {"pyproject.toml": '[project]\ndependencies = ["pyyaml>=6"]', "api/a.py": "", "web/a.py": ""}
BUN_WORKSPACE = {"package.json": '{"workspaces": ["packages/*"]}', "bun.lock": ""}
OWN_LIST = "#!/usr/bin/env -S uv run --script\n# /// script\n# dependencies = ['rich']\n# ///\nimport rich"
NEW_PYTHON = {"pyproject.toml": '[project]\nrequires-python = ">=3.13"'}
OLD_PYTHON = {"pyproject.toml": '[project]\nrequires-python = ">=3.8,<3.11"'}
SCRIPT = '"$CLAUDE_PROJECT_DIR"/h'


@pytest.fixture
def job_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def job(command, files, event="PreToolUse", matcher="Bash"):
        hooks = {event: [{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]} if command else {}
        for name, text in (files | {".claude/settings.json": json.dumps({"hooks": hooks})}).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        return job_setup_for(as_settings(settings_text(["builtin:smoke@1"], [{"claude_code": "."}])))

    return job


def steps_of(job):
    steps = YAML().load(workflow_text("govbench", "a/b@c", job, "."))["jobs"]["govbench"]["steps"][1:-1]
    return [
        each.get("run")
        or " ".join([each["uses"].split("/")[1].split("@")[0], *map(str, each.get("with", {}).values())])
        for each in steps
    ]


@pytest.mark.parametrize(
    ("command", "files", "steps"),
    [
        (None, FLAT | BUN_WORKSPACE, []),
        (f"{SCRIPT}.sh", FLAT | BUN_WORKSPACE | {"h.sh": "#!/bin/bash\njq . # uv is not used"}, []),
        (f"python3 {SCRIPT}.py", FLAT | {"h.py": "import json, beside", "beside.py": "import re"}, []),
        (f"python3 {SCRIPT}.py", NEW_PYTHON, ["setup-python 3.13"]),
        (f"python3 {SCRIPT}.py", OLD_PYTHON, ["setup-python 3.10"]),
        (
            f"python3 {SCRIPT}.py",
            FLAT | {"h.py": "import beside", "beside.py": "import yaml", ".python-version": "3.12.4"},
            ["setup-python 3.12", "setup-uv", "uv pip install --system -r pyproject.toml"],
        ),
        (f"uv run {SCRIPT}.py", FLAT | {"h.py": "import yaml", "uv.lock": ""}, ["setup-uv", "uv sync --frozen"]),
        (f"{SCRIPT}.py", FLAT | {"h.py": OWN_LIST}, ["setup-uv", "uv sync --script h.py"]),
        (f"{SCRIPT}.sh", {"h.sh": '#!/bin/sh\n. "$(dirname "$0")/lib.sh"', "lib.sh": "exec uvx x"}, ["setup-uv"]),
        (
            '"$CLAUDE_PROJECT_DIR"/.venv/bin/python -m guard',
            FLAT,
            ["python -m venv .venv && .venv/bin/pip install 'pyyaml>=6'"],
        ),
        (f"bun {SCRIPT}.ts", BUN_WORKSPACE | {"h.ts": "import type { A } from 'a'\nimport 'node:fs'"}, ["setup-bun"]),
        (
            f"bun {SCRIPT}.ts",
            BUN_WORKSPACE | {"h.ts": "import { z } from 'zod'"},
            ["setup-bun", "bun install --frozen-lockfile"],
        ),
        (f"node {SCRIPT}.js", {"h.js": "require('fs')", "package.json": "{}", ".nvmrc": "v22.1"}, ["setup-node 22"]),
        (
            "pnpm exec guard",
            {"package.json": "{}", "pnpm-lock.yaml": ""},
            ["setup-node 24", "corepack enable", "corepack pnpm install --frozen-lockfile"],
        ),
    ],
)
def test_it_installs_what_the_hooks_need_and_nothing_else(job_for, command, files, steps):
    job = job_for(command, files)
    assert (steps_of(job), job.left_to_the_user) == (steps, [])


def test_a_formatter_that_no_case_reaches_needs_nothing(job_for):
    assert steps_of(job_for("pnpm prettier", BUN_WORKSPACE, event="PostToolUse", matcher="Edit|Write")) == []


def test_what_it_cannot_install_is_named(job_for):
    files = {"h.py": "import yaml"}
    job = job_for(f"check() {{ gitleaks stdin; }}; check && python3 {SCRIPT}.py", files)
    assert job.left_to_the_user == ["gitleaks", "the Python module yaml"]
