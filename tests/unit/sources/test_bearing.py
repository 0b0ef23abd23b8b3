"""Which changed files make `diff` ask the guard."""

import pytest

from govbench.sources.bearing import files_that_may_matter

SOURCES = {"guard.py", "security/checks/shell.py"}
TEXT = 'open("blocked.txt"); Path("policies").glob("*.cedar")'


@pytest.mark.parametrize(
    ("name", "may_matter"),
    [
        ("guard.py", True),
        ("security/checks/new.py", True),
        ("config/blocked.txt", True),
        ("policies/any.txt", True),
        ("elsewhere/a.cedar", True),
        ("uv.lock", True),
        ("web/package-lock.json", True),
        ("requirements-dev.txt", True),
        (".claude/skills/a/SKILL.md", True),
        (".mcp.json", True),
        ("README.md", False),
        ("shop/cart.py", False),
        ("security/README.md", False),
        (".github/workflows/ci.yml", False),
        ("govbench.baseline.jsonl", False),
    ],
)
def test_a_changed_file_may_matter(name, may_matter):
    assert files_that_may_matter([name], SOURCES, TEXT) == [name] * may_matter
