"""Which changed files make `diff` ask the guard."""

import pytest

from govbench.sources.bearing import files_that_may_matter, may_load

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


@pytest.mark.parametrize(
    ("source", "may"),
    [
        ("sys.exit(2 * ('rm -rf /*' in command))", False),
        ('case "$line" in *mkfs*) exit 2 ;; esac', False),
        ("import other_hook", True),
        ('. "$here/other_hook.sh"', True),
        ("for name in os.listdir(here): load(name)", True),
        ("importlib.import_module(name)", True),
        ("require(path.join(here, name))", True),
        ('for file in "$here"/*; do . "$file"; done', True),
        ('find "$here" -type f', True),
        ("npm run check", True),
    ],
)
def test_code_may_load_a_file_that_it_names_or_could_come_across(source, may):
    assert may_load(source, ["hooks/other_hook.py"]) is may
