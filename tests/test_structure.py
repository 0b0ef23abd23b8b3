"""Imports run one way, the core is pure, and the guard's interpreter needs nothing of ours."""

import ast
import subprocess
import sys

import pytest

from support.project import ROOT

PACKAGE = ROOT / "govbench"
ORDER = [
    "errors", "model", "scoring", "gate", "report", "console", "progress", "network", "documents", "corpus", "guards",
    "settings", "replay", "store", "separation", "pipeline", "shards", "probe", "explain", "adopt", "library",
    "testing", "schema", "version", "github", "cli", "__init__", "__main__",
]  # fmt: skip
PURE = ("model", "scoring", "gate", "report")
HARMLESS = {
    "base64", "bisect", "collections", "enum", "fractions", "functools", "govbench", "hashlib", "heapq", "html",
    "itertools", "jinja2", "math", "msgspec", "operator", "re", "shlex", "tabulate", "typing", "unicodedata", "urllib",
    "xml",
}  # fmt: skip


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    backwards = [
        (path.name, name)
        for path in PACKAGE.rglob("*.py")
        for name in imports(path)
        if name.startswith("govbench.") and ORDER.index(name.split(".")[1]) > ORDER.index(part_of(path))
    ]
    assert backwards == []


def test_the_core_touches_no_file_clock_environment_or_network():
    pure = [path for path in PACKAGE.rglob("*.py") if part_of(path) in PURE]
    assert {name.split(".")[0] for path in pure for name in imports(path)} <= HARMLESS
    assert {name for path in pure for name in imports(path) if name.startswith("urllib")} <= {"urllib.parse.quote"}
    names = {node.id for path in pure for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Name)}
    assert not names & {"open", "print"}


@pytest.mark.parametrize(
    "path", [PACKAGE / "replay/worker.py", *sorted(PACKAGE.glob("guards/adapters/*.py"))], ids=lambda path: path.name
)
def test_what_runs_in_the_guards_interpreter_needs_only_the_standard_library_and_the_guard(path):
    driven = {"airlock": "agent_airlock", "doberman": "doberman"}.get(path.stem)
    assert {module.split(".")[0] for module in imports(path)} - {driven} <= sys.stdlib_module_names


def test_the_command_line_starts_without_the_heavy_dependencies():
    code = "import sys, govbench.cli.main; print(*{'msgspec', 'ruamel', 'tabulate', 'urllib3'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60) == "\n"
