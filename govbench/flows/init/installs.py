"""What a CI job must install before the guard can run, going by its hooks and by the files beside the settings."""

import os
import re
import shlex
import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from govbench.guards.agents.agent_kind import AgentKind
from govbench.guards.agents.hook_needs import HookNeeds
from govbench.guards.files import Checkout
from govbench.guards.kind import Renaming
from govbench.guards.templates import follow
from govbench.model.cases import Stage
from govbench.settings.values import Settings

_SETUP_PYTHON = "actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0"
_SETUP_NODE = "actions/setup-node@48b55a011bda9f5d6aeb4c2d9c7362e8dae4041e # v6.4.0"
_SETUP_UV = "astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1"
_SETUP_BUN = "oven-sh/setup-bun@0c5077e51419868618aeaa5fe8019c62421857d6 # v2.2.0"
_NODE_VERSION = "24"
_NODE_INSTALLS = {
    "bun.lock": "bun install --frozen-lockfile",
    "bun.lockb": "bun install --frozen-lockfile",
    "package-lock.json": "npm ci",
    "pnpm-lock.yaml": "corepack pnpm install --frozen-lockfile",
    "yarn.lock": "corepack yarn install",
    "package.json": "npm install",
}
_PACKAGE_RUNNERS = {"npm", "npx", "pnpm", "pnpx", "yarn", "bunx"}
_APT_PACKAGES = {"rg": "ripgrep", "shfmt": "shfmt", "zsh": "zsh"}
_SET_UP_HERE = {*_PACKAGE_RUNNERS, *_APT_PACKAGES, "node", "bun", "deno", "uv", "uvx", "poetry"}
_ON_EVERY_RUNNER = """awk base64 basename bash cat chmod cmp comm cp curl cut dash date diff dirname docker egrep env
    expr fgrep file find gh git grep head hostname id jq ln ls make md5sum mkdir mktemp mv nproc od paste perl pip pip3
    printenv ps readlink realpath rev rm rmdir ruby sed seq sh sha256sum shellcheck sleep sort stat tac tail tar tee
    timeout touch tput tr uname uniq wc which whoami xargs yq"""
_PYTHON = re.compile(r"python(3(\.\d+)?)?")
# setuptools passes over these when it looks for a project's one package.
_NO_PACKAGES = """benchmarks bin build ci conftest dist doc docs example examples manage news noxfile scripts setup
    tasks test tests tools util utils venv"""


class JobStep(Struct, frozen=True):
    """Holds one step of the job: an action with its inputs, or a command."""

    uses: str = ""
    inputs: Sequence[str] = ()
    run: str = ""


class JobSetup(Struct, frozen=True, kw_only=True):
    """Says what the workflow must do for the guard."""

    composite: bool
    steps: Sequence[JobStep]
    left_to_the_user: Sequence[str]
    """What the hooks need, and no step installs."""
    packages: list[str]
    """For the action's `install` input."""
    variables: list[str]


def job_setup_for(settings: Settings) -> JobSetup:
    """Returns the set-up that meets every layer's needs. Hooks are read for theirs; other code gets the project's."""
    hooks = HookNeeds()
    others = []
    for layer in settings.layers:
        if isinstance(layer.kind, AgentKind):
            _add_hooks_of(layer.kind, layer.tools, settings, hooks)
            continue
        others.append(layer.kind.needs())
        if others[-1].job_machine:
            hooks.commands += filter(None, layer.kind.declared_inputs(Path()).commands)

    needs = [layer.kind.needs() for layer in settings.layers]
    python = list(_python_steps(hooks, wants_project=any(each.project_dependencies for each in others)))
    fallback = sorted({package for each in others for package in each.packages_if_none_are_listed})
    if fallback and not python:
        python = [_setup_python(), JobStep(run=f"pip install {' '.join(fallback)}")]
    node = _node_steps(hooks, wants_project=any(each.job_machine and each.project_dependencies for each in others))
    apt = " ".join(package for name, package in _APT_PACKAGES.items() if name in hooks.programs)
    system = [JobStep(run=f"sudo apt-get update && sudo apt-get install --yes {apt}")] if apt else []
    return JobSetup(
        composite=any(each.job_machine for each in needs) or bool(python),
        steps=[*system, *python, *node],
        left_to_the_user=_not_installed(hooks),
        packages=sorted({package for each in needs for package in each.packages}),
        variables=sorted({name for each in needs for name in each.variables}),
    )


def _add_hooks_of(kind: AgentKind, tools: Mapping[str, Renaming], settings: Settings, needs: HookNeeds) -> None:
    """A hook after a tool, such as a formatter, runs only if a case is about that tool's result."""
    agent = kind.load(Path(), Checkout())
    hooks = [hook for hook in agent.hooks if hook.event != agent.result_event]
    if hooks != agent.hooks and settings.corpus:
        results = [step for case in settings.whole_corpus().cases for step in case.steps if step.stage is Stage.RESULT]
        hooks += kind.hooks_run_for(results, tools, Path())
    needs.add(hooks, agent.project.root)


def _not_installed(hooks: HookNeeds) -> list[str]:
    programs = hooks.programs - _SET_UP_HERE - set(_ON_EVERY_RUNNER.split())
    names = [name for name in sorted(programs) if not _PYTHON.fullmatch(name)]
    if not _python_requirements():
        names += [f"the Python module {name}" for name in sorted(hooks.python_modules)]
    if not _node_install():
        names += [f"the Node package {name}" for name in sorted(hooks.node_packages)]
    return names


def _python_steps(hooks: HookNeeds, wants_project: bool) -> Iterator[JobStep]:
    programs = hooks.programs
    pythons = [name for name in programs if _PYTHON.fullmatch(name)]
    in_own_venv = any(".venv/bin/" in words[0] for words in hooks.commands)
    has_a_manager = bool(programs & {"uv", "poetry"}) or in_own_venv
    needs_packages = wants_project or (hooks.python_modules and (pythons or not has_a_manager))
    install = _python_install() if needs_packages else None
    syncs = _is_a_python_project() and (_runs_in_the_project(hooks) or (in_own_venv and os.path.isfile("uv.lock")))

    named = next((name.removeprefix("python") for name in sorted(pythons) if "." in name), None)
    if install or named or "poetry" in programs or ((pythons or in_own_venv) and _stated_python()):
        yield _setup_python(named)
    if programs & {"uv", "uvx"} or syncs or (install or "").startswith("uv "):
        yield JobStep(_SETUP_UV)
    if install:
        yield JobStep(run=install)
    # Left to the first call, these installs would outlast its time limit.
    if syncs:
        yield JobStep(run="uv sync --frozen" if os.path.isfile("uv.lock") else "uv sync")
    elif in_own_venv:
        yield JobStep(run=" && ".join(filter(None, ["python -m venv .venv", _install_in_venv()])))
    for script in hooks.self_contained_scripts if "uv" in programs else ():
        yield JobStep(run=f"uv sync --script {shlex.quote(os.path.relpath(script))}")
    if "poetry" in programs:
        yield JobStep(run="pipx install poetry && poetry install --no-root")


def _runs_in_the_project(hooks: HookNeeds) -> bool:
    """`uv run` installs the project first, unless it is told not to or its script lists its own dependencies."""
    apart = {"--no-project", "--script", *(script.name for script in hooks.self_contained_scripts)}
    runs = [words for words in hooks.commands if words[0] == "uv" and "run" in words]
    return any(apart.isdisjoint(map(os.path.basename, words)) for words in runs)


def _install_in_venv() -> str | None:
    requirements = _python_requirements()
    if requirements == "-r pyproject.toml":
        requirements = shlex.join(_pyproject()["project"]["dependencies"])
    return requirements and f".venv/bin/pip install {requirements}"


def _python_install() -> str | None:
    requirements = _python_requirements()
    # pip can't install a project's dependencies without building the project.
    installer = "uv pip install --system" if requirements == "-r pyproject.toml" else "pip install"
    return requirements and f"{installer} {requirements}"


def _python_requirements() -> str | None:
    """Returns what to install for the project's own code to run, as arguments for an installer."""
    if os.path.isfile("requirements.txt"):
        return "-r requirements.txt"
    if os.path.isfile("setup.py") or (_is_a_python_project() and _can_be_built()):
        return "."
    return "-r pyproject.toml" if follow(_pyproject(), "project.dependencies") else None


def _pyproject() -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))
    return {}


def _is_a_python_project() -> bool:
    """A pyproject.toml may hold only the settings of tools."""
    return bool(_pyproject().keys() & {"project", "build-system"})


def _can_be_built() -> bool:
    """Left to itself, setuptools refuses a folder with several packages, or with none and several modules."""
    project = _pyproject()
    if False in (follow(project, "tool.uv.package"), follow(project, "tool.poetry.package-mode")):
        return False
    is_setuptools = "setuptools" in str(follow(project, "build-system.build-backend") or "setuptools")
    if not is_setuptools or follow(project, "tool.setuptools") or os.path.isdir("src") or os.path.isfile("setup.cfg"):
        return True
    paths = [path for path in Path().iterdir() if re.fullmatch(r"[A-Za-z]\w*(\.py)?", path.name)]
    paths = [path for path in paths if path.stem not in _NO_PACKAGES.split()]
    return len([path for path in paths if path.is_dir()] or [path for path in paths if path.suffix]) <= 1


def _setup_python(version: str | None = None) -> JobStep:
    version = version or _stated_python() or f"3.{sys.version_info.minor}"
    return JobStep(_SETUP_PYTHON, [f'python-version: "{version}"'])


def _stated_python() -> str | None:
    """Returns the version in .python-version, or else the nearest to ours that `requires-python` allows."""
    with suppress(OSError, ValueError):
        if pinned := re.search(r"^\s*(3\.\d+)", Path(".python-version").read_text(encoding="utf-8"), re.MULTILINE):
            return pinned[1]
    project = _pyproject()
    allowed = follow(project, "project.requires-python") or follow(project, "tool.poetry.dependencies.python")
    minor = sys.version_info.minor
    for operator, number, patch in re.findall(r"([<>=~^]+)\s*3\.(\d+)(\.[\d*]+)?", str(allowed)):
        is_exact = operator in ("==", "~") or (operator == "~=" and patch)
        if operator.startswith("<") or is_exact:
            minor = min(minor, int(number) - (operator == "<" and patch in ("", ".0")))
        if operator != "=" and not operator.startswith("<"):
            minor = max(minor, int(number))
    return f"3.{minor}" if allowed else None


def _node_steps(hooks: HookNeeds, wants_project: bool) -> Iterator[JobStep]:
    programs = hooks.programs
    starts_a_package = any("node_modules/" in word for words in hooks.commands for word in words[:2])
    needs_packages = wants_project or hooks.node_packages or starts_a_package or programs & _PACKAGE_RUNNERS
    install = _node_install() if needs_packages else None
    if install == "npm install" and programs & {"bun", "bunx"}:
        install = "bun install"
    installs_with_bun = (install or "").startswith("bun ")
    if programs & {"node", "deno", *_PACKAGE_RUNNERS} - {"bunx"} or (install and not installs_with_bun):
        yield JobStep(_SETUP_NODE, [f"node-version: {_stated_node() or _NODE_VERSION}"])
    if programs & {"bun", "bunx"} or installs_with_bun:
        yield JobStep(_SETUP_BUN)
    if programs & {"pnpm", "pnpx", "yarn"}:
        yield JobStep(run="corepack enable")
    if "deno" in programs:
        yield JobStep(run="npm install --global deno")
    if install:
        yield JobStep(run=install)


def _node_install() -> str | None:
    return next((command for name, command in _NODE_INSTALLS.items() if os.path.isfile(name)), None)


def _stated_node() -> str | None:
    for name in (".nvmrc", ".node-version"):
        with suppress(OSError, ValueError):
            if major := re.match(r"\s*v?(\d+)", Path(name).read_text(encoding="utf-8")):
                return major[1]
    return None
