"""What a person calls their guard, or what is found in their folder, as layers for the settings."""

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from contextlib import chdir, suppress
from pathlib import Path, PurePath
from typing import Any

from govbench.errors import GovbenchError
from govbench.flows.init.frameworks import framework_of, usual_name_in
from govbench.guards.agents.agent_kind import AgentKind
from govbench.guards.kinds.claude_hooks import PRESET
from govbench.guards.registry import KINDS, load_kind
from govbench.settings.layers import parse_layer
from govbench.system.git import run_git
from govbench.system.host import Host

SOURCES = "src"
_RUNNERS = {".py": "python3", ".js": "node", ".mjs": "node", ".cjs": "node", ".sh": "bash"}
OTHER_BRANCH = "feature"
_USUAL_BRANCHES = ("main", "master", "trunk", "develop")

Layer = str | dict[str, Any]
_USUAL_PLACES = (".claude/hooks/*", "hooks/*", "*hook*.*")
_SCRIPT_SUFFIXES = ("", ".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".bash")
_LARGEST_SCRIPT_BYTES = 2**22
_READS_AN_EVENT = re.compile(rb"tool_input|hook_event_name|PreToolUse")
_READS_ALL_ITS_INPUT = re.compile(rb"\$\(cat\b|\bgrep -\w*q|json\.load\(sys\.stdin|stdin\.read\(\)|readFileSync\(0")
_EXITS_2 = re.compile(rb"exit[ (]2\b")
_DEFINES_A_GUARD = re.compile(rb"^(async )?def check\(call\b", re.MULTILINE)


def find_guard(folder: Path, spec: str | None, host: Host) -> list[Layer]:
    """Returns the layers of the guard in a folder, with paths from that folder, or none if it is not there.

    `spec` is what was typed after `--guard`. Without it, there is a layer for each coding agent that the folder is set
    up for, or else one for a lone hook script. A layer whose hook asks git for the branch is on the default one.
    """
    # The folder may be a copy of an earlier commit, which git knows nothing of.
    repository = Path.cwd()
    with chdir(folder):
        layers: list[Layer] = [*_layers_of_kinds(None)] if spec is None else []
        if not layers:
            spec = _lone_hook_script() if spec is None else spec.strip()
            layer = None if spec is None else _layer_for(spec, host)
            layers = [] if layer is None else [layer]
        return [_with_a_fixed_branch(layer, repository) for layer in layers]


def by_name(layers: Sequence[Layer]) -> dict[str, Layer]:
    """Returns the layers under their kinds' names. One that is fixed to a branch gets a twin on another."""
    named: dict[str, Layer] = {}
    for layer in layers:
        name = "python" if isinstance(layer, str) else next(iter(layer))
        named[name] = layer
        if isinstance(layer, dict) and "branch" in layer:
            named[f"{name}-other-branch"] = layer | {"branch": OTHER_BRANCH}
    return named


def on_the_same_branch(layers: Sequence[Layer], others: Sequence[Layer]) -> list[Layer]:
    """Returns the layers with any branch that another version of them is fixed to, so that the two can be compared."""
    fixed = {
        next(iter(each)): {"branch": each["branch"]} for each in others if isinstance(each, dict) and "branch" in each
    }
    return [each if isinstance(each, str) else each | fixed.get(next(iter(each)), {}) for each in layers]


def is_in_sources(layer: Layer) -> bool:
    """Tells whether the guard is a module under src/, where Python would not look first."""
    spec = layer if isinstance(layer, str) else str(next(iter(layer.values())))
    top = spec.partition(":")[0].partition(".")[0] if re.fullmatch(r"[\w.]+:[\w.]+", spec) else ""
    return bool(top) and any(os.path.exists(Path(SOURCES, name)) for name in (top, f"{top}.py"))


def _layer_for(spec: str, host: Host) -> Layer | None:
    if spec.lower().startswith(("http://", "https://", "${")):
        return {"http": spec}
    try:
        words = [spec] if os.path.exists(spec) else shlex.split(spec)
    except ValueError as error:
        raise GovbenchError(f"--guard: can't be split into words: {error}.") from None
    if any("{{server}}" in word for word in words):
        return {"mcp": words}
    if len(words) > 1 and any(map(_is_hook_script, words)):
        return _hook_layer([_from_the_project(word) if _is_hook_script(word) else word for word in words])
    if len(words) > 1:
        return {"command": words}
    file, _, function = spec.partition(":")
    path = PurePath(os.path.relpath(file or os.curdir))
    if not function and _is_hook_script(spec):
        starts_by_itself = os.access(path, os.X_OK) or path.suffix not in _RUNNERS
        runner = [] if starts_by_itself else [_RUNNERS[path.suffix]]
        return _hook_layer([*runner, _from_the_project(spec)])
    if path.suffix == ".py":
        parts = path.with_suffix("").parts
        module = ".".join(parts[1:] if parts[0] == SOURCES and parts[1:] else parts)
        return _python_layer(f"{module}:{function or usual_name_in(Path(path))}", host)
    if function or not spec:
        return _python_layer(spec, host)
    # An agent's own kind knows more about its file than the kind that takes any JSON.
    for layer in _layers_of_kinds(Path(path))[-1:] if os.path.exists(path) else ():
        return layer
    if not os.path.isfile(path):
        return None
    return {"command": ["node", str(path)] if _RUNNERS.get(path.suffix) == "node" else [f"./{path}"]}


def _python_layer(spec: str, host: Host) -> Layer:
    kind = framework_of(spec, [Path(), Path(SOURCES)], host) if re.fullmatch(r"[\w.]+:[\w.]+", spec) else None
    return {kind: spec} if kind else spec


def _layers_of_kinds(named_file: Path | None) -> list[dict[str, Any]]:
    return list(filter(None, (load_kind(key).layer_found(Path(), named_file) for key in KINDS)))


def _hook_layer(words: list[str]) -> dict[str, Any]:
    return {"hook": words} | PRESET


def _from_the_project(script: str) -> str:
    """A hook runs in the case's `cwd`, so its path must not depend on that."""
    return f"${{CLAUDE_PROJECT_DIR}}/{os.path.relpath(script)}"


def _with_a_fixed_branch(layer: Layer, repository: Path) -> Layer:
    """Otherwise a hook that asks for the branch would give one commit other verdicts in a pull request than on main."""
    if isinstance(layer, str) or not issubclass(load_kind(next(iter(layer))), AgentKind):
        return layer
    kind = parse_layer("guard", layer).kind
    assert isinstance(kind, AgentKind)
    return layer | {"branch": _default_branch(repository)} if kind.depends_on_branch(Path()) else layer


def _default_branch(repository: Path) -> str:
    """Returns the branch that the remote calls its default, or else the first usual name that the repository has."""
    listing = ["for-each-ref", "--format=%(refname:short) %(symref:short)", "refs/heads", "refs/remotes/origin"]
    output = ""
    with suppress(OSError, subprocess.TimeoutExpired):
        output = os.fsdecode(run_git(listing, repository, {"PATH": os.pathsep.join(os.get_exec_path())}).stdout)
    refs = [[name.removeprefix("origin/") for name in line.split()] for line in output.splitlines()]
    of_the_remote = [names[1] for names in refs if len(names) == 2]
    usual = [name for name in _USUAL_BRANCHES if [name] in refs]
    return next(iter(of_the_remote + usual), _USUAL_BRANCHES[0])


def _is_hook_script(name: str) -> bool:
    """Tells whether a word names a script that reads one event of Claude Code's and exits."""
    path = Path(name)
    if not os.path.isfile(path) or path.suffix not in _SCRIPT_SUFFIXES or path.stat().st_size > _LARGEST_SCRIPT_BYTES:
        return False
    source = path.read_bytes()
    if b"\0" in source or _DEFINES_A_GUARD.search(source):
        return False
    reads_an_event = _READS_AN_EVENT.search(source) and (path.suffix != ".py" or b"stdin" in source)
    return bool(reads_an_event or (_READS_ALL_ITS_INPUT.search(source) and _EXITS_2.search(source)))


def _lone_hook_script() -> str | None:
    """Returns the hook script in the current folder, if there is just one in the usual places."""
    names = {str(path) for pattern in _USUAL_PLACES for path in Path().glob(pattern)}
    scripts = list(filter(_is_hook_script, names))
    return scripts[0] if len(scripts) == 1 else None
