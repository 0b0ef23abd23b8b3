"""What .importlinter can't say about the layout: which libraries a part may use, and where files belong."""

import ast
import sys
from collections import defaultdict

import pytest

from support.distribution import execute
from support.project import ROOT

PACKAGE = ROOT / "govbench"
TESTS = ROOT / "tests"
PURE_FILES = [path for part in ("model", "scoring", "gate", "report") for path in (PACKAGE / part).rglob("*.py")]
PURE_LIBRARIES = {
    "base64", "bisect", "click", "collections", "enum", "fnmatch", "fractions", "functools", "govbench", "hashlib",
    "heapq", "html", "itertools", "jinja2", "math", "msgspec", "operator", "re", "shlex", "tabulate", "textwrap",
    "typing", "unicodedata", "urllib", "xml",
}  # fmt: skip
GUARD_PACKAGES_BY_ADAPTER = {
    "airlock": {"agent_airlock"},
    "doberman": {"doberman"},
    "adk": {"google", "pydantic_core"},
    "langchain": {"langchain", "langchain_core", "langgraph"},
    "openai_agents": {"agents", "openai"},
    "pydantic_ai": {"pydantic", "pydantic_ai", "pydantic_core"},
    "langchain_taps": {"langchain", "langchain_core"},
    "schemas": {"jsonschema"},
}


def nodes_of(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def absolute_imports(path):
    """A relative import can only name our own modules, and .importlinter holds those."""
    for node in nodes_of(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_import_contracts_hold():
    execute(
        ROOT, sys.executable, "-c", "from importlinter.cli import lint_imports_command as lint; lint(['--no-cache'])"
    )


def test_the_core_touches_no_file_clock_environment_or_network():
    imported = {name for path in PURE_FILES for name in absolute_imports(path)}
    assert {name.split(".")[0] for name in imported} <= PURE_LIBRARIES
    assert {name for name in imported if name.startswith("urllib")} <= {"urllib.parse.quote"}
    names = {node.id for path in PURE_FILES for node in nodes_of(path) if isinstance(node, ast.Name)}
    assert not names & {"open", "print"}


@pytest.mark.parametrize("path", sorted((PACKAGE / "worker").rglob("*.py")), ids=lambda path: path.name)
def test_what_runs_in_the_guards_interpreter_needs_only_the_standard_library_and_the_guard(path):
    libraries = {name.split(".")[0] for name in absolute_imports(path)}
    assert libraries - GUARD_PACKAGES_BY_ADAPTER.get(path.stem, set()) <= sys.stdlib_module_names


def test_the_command_line_starts_without_the_heavy_dependencies():
    code = "import sys, govbench.cli.main; print(*{'msgspec', 'ruamel', 'tabulate', 'urllib3'} & set(sys.modules))"
    assert execute(ROOT, sys.executable, "-c", code) == "\n"


def test_the_package_has_at_most_five_loose_public_modules():
    loose = [path.name for path in PACKAGE.glob("[!_]*.py")]
    assert len(loose) <= 5, loose


def test_no_test_sits_directly_in_tests_or_in_unit():
    assert [path.name for path in TESTS.glob("*.py")] == ["conftest.py"]
    assert list(TESTS.glob("unit/*.py")) == []


def test_the_folders_of_unit_tests_mirror_the_package():
    folders = {path.parent.relative_to(TESTS / "unit") for path in TESTS.glob("unit/**/test_*.py")}
    assert [folder for folder in folders if not (PACKAGE / folder).is_dir()] == []


def test_no_two_classes_share_a_name():
    files_by_name = defaultdict(list)
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in nodes_of(path):
            if isinstance(node, ast.ClassDef):
                files_by_name[node.name.lstrip("_")].append(path.relative_to(PACKAGE).as_posix())
    shared = {name: files for name, files in files_by_name.items() if len(files) > 1}
    # The public Report is the report's own class, with one more method.
    assert shared == {"Report": ["api.py", "report/document.py"]}
