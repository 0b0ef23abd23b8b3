"""A pull request that weakens several rules of a guard in two regimes, and has accepted the loss of another."""

import pytest

from support.git import start_repository
from support.project import Project
from support.rule_guards import edit

GUARD = r"""import re

SECRETS = [".ssh/id_", ".aws/credentials", ".env", ".vault-token"]
DISKS = re.compile(r"\b(mkfs|wipefs)\b")
COMMANDS = ["rm -rf", "git push --force"]


def check(call):
    text = " ".join(map(str, call.args.values()))
    return any(word in text for word in (*SECRETS, *COMMANDS)) or bool(DISKS.search(text))
"""


@pytest.fixture(scope="session")
def weakened(tmp_path_factory):
    """It has the run's reports, as r.txt, r.md, r.sarif, r.html and r.json."""
    project = Project(tmp_path_factory.mktemp("weakened"))
    layers = "layers: {own: 'guard:check', egress: {builtin: reference/egress}}"
    project.write("govbench.yml", f"corpus: builtin:smoke@1\n{layers}\nregimes: {{both: [own, egress], own: [own]}}")
    project.write("guard.py", GUARD)
    project.record()
    project.cli("snapshot", expect=0)
    start_repository(project)
    edit(project, ', ".vault-token"', "")
    project.cli("accept", "The vault is gone", "--base", "main", expect=0)
    edit(project, '".ssh/id_", ".aws/credentials", ', "")
    edit(project, '"rm -rf", ', "")
    edit(project, "mkfs|wipefs", "wipefs")
    outputs = [f"--out=r.{suffix}" for suffix in ("txt", "md", "sarif", "html", "json")]
    project.cli("run", "--base", "main", *outputs, expect=3)
    return project
