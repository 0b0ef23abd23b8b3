"""Imports run one way, the core is pure, and the guard's interpreter needs nothing of ours."""

import ast
import subprocess
import sys

import pytest

from support.project import ROOT

PACKAGE = ROOT / "govbench"
ORDER = [
    "errors", "model", "scoring", "gate", "report", "console", "documents", "corpus", "guards", "settings",
    "replay", "store", "pipeline", "library", "github", "cli", "__init__", "__main__",
]  # fmt: skip
PURE = ("model", "scoring", "gate", "report")
HARMLESS = {
    "bisect", "collections", "enum", "fractions", "govbench", "hashlib", "html", "itertools", "math", "msgspec",
    "re", "tabulate", "typing",
}  # fmt: skip


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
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
    names = {node.id for path in pure for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Name)}
    assert not names & {"open", "print"}


@pytest.mark.parametrize("name", ["replay/worker.py", "guards/reference.py"])
def test_what_runs_in_the_guards_interpreter_needs_only_the_standard_library(name):
    assert {module.split(".")[0] for module in imports(PACKAGE / name)} <= sys.stdlib_module_names


def test_the_command_line_starts_without_the_heavy_dependencies():
    code = "import sys, govbench.cli.main; print(*{'msgspec', 'ruamel', 'tabulate', 'urllib3'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60) == "\n"
