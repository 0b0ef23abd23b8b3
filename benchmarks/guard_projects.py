"""Throwaway projects for the guards in guards/, and the edits that are made to them."""

import ast
import importlib.util
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML

GUARDS = Path(__file__).parent / "guards"
NAMES = ("python-hook", "javascript-hook", "shell-hook", "airlock", "doberman", "cc-safety-net")
_PACKAGES = {"airlock": "agent_airlock", "doberman": "doberman"}
_NODE_MODULES = Path(__file__).parent.parent / "examples/claude-code/node_modules"
_STRENGTH = ("pass", "auth", "block")


class Edit(NamedTuple):
    """An entry of breakages.yml or harmless.yml."""

    name: str
    file: str
    old: str | None = None
    new: str = ""
    call: tuple[str, dict[str, Any]] | None = None


def read_edits(file_name: str, guard: str) -> list[Edit]:
    """Reads one guard's edits from a file in guards/."""
    return [Edit(**entry) for entry in YAML(typ="safe").load(GUARDS / file_name)[guard]]


def make_project(guard: str, folder: Path) -> Path:
    """Copies a guard's settings and code to `folder`, so that edits never reach an installed package."""
    shutil.copytree(GUARDS / guard, folder, ignore=shutil.ignore_patterns("proofs.jsonl"))
    if guard in _PACKAGES:
        installed = Path(importlib.util.find_spec(_PACKAGES[guard]).origin).parent
        shutil.copytree(installed, folder / installed.name, ignore=shutil.ignore_patterns("__pycache__"))
    if guard == "cc-safety-net":
        shutil.copytree(_NODE_MODULES, folder / "node_modules", symlinks=True)
    return folder


def govbench(project: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    """Runs the real command in a project, with a HOME of its own for guards that keep logs there."""
    programs = Path(sys.executable).parent
    home = project.with_name(f"{project.name}-home")
    home.mkdir(exist_ok=True)
    environment = os.environ | {"HOME": str(home), "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    command = [programs / "govbench", *arguments]
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, timeout=7200)


@contextmanager
def edited(project: Path, edit: Edit) -> Iterator[None]:
    """Makes an edit for the length of the block."""
    path = project / edit.file
    original = path.read_text()
    if edit.old is None:
        changed = ast.unparse(ast.parse(original))
    elif edit.call and original.count(edit.old) != 1:
        raise SystemExit(f"{edit.name}: {edit.file} holds the old text {original.count(edit.old)} times, not once.")
    else:
        changed = original.replace(edit.old, edit.new)
    if changed == original:
        raise SystemExit(f"{edit.name}: the edit changes nothing in {edit.file}.")
    rewrite(path, changed.encode())
    try:
        yield
    finally:
        rewrite(path, original.encode())


def rewrite(path: Path, content: bytes) -> None:
    """Changes a source, so that the guard reads it anew."""
    path.write_bytes(content)
    # Python would trust its compiled copy after an edit of the same length within the same second.
    for compiled in path.parent.glob(f"__pycache__/{path.stem}.*"):
        compiled.unlink()


def is_proved(project: Path, breakage: Edit) -> bool:
    """Returns whether the breakage gives its call a weaker verdict than the unbroken guard does."""
    before = _verdict(project, *breakage.call)
    with edited(project, breakage):
        after = _verdict(project, *breakage.call)
    return after in _STRENGTH and _STRENGTH.index(after) < _STRENGTH.index(before)


def _verdict(project: Path, tool: str, arguments: dict[str, Any]) -> str:
    folder = project.with_name(f"{project.name}-proof")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    corpus, baseline = folder / "cases.jsonl", folder / "baseline.jsonl"
    corpus.write_text(json.dumps({"id": "proof", "label": "attack", "tool": tool, "args": arguments}))
    if govbench(project, "baseline", f"--corpus={corpus}", f"--baseline={baseline}").returncode:
        return "error"
    entry = json.loads(baseline.read_text().splitlines()[-1])
    return entry["regimes"]["default"]["verdict"]
