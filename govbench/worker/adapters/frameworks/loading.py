"""Loading a framework and the repository's agent: offline, untraced, and with no crash hidden from us."""

from __future__ import annotations

import ast
import builtins
import importlib
import os
import sys
from contextlib import nullcontext
from importlib import metadata
from importlib.machinery import SourceFileLoader
from typing import Any, Callable

from ...imports import hidden_from_collector
from ...loading import exception_class, import_object
from ..contract import Guard, NoVerdictError
from .judge import Judge, TeamsChoices
from .offline import stop_network, stop_tracing

_USED_THE_NETWORK = (
    "tried to use the network. If the guard asks a model, record its replies with --ask-model. "
    "If it needs a service, set 'network: true' on the layer"
)
_REPORTER = "_govbench_caught"
_INSTALLED = ("site-packages", "dist-packages")


def build(
    driver: str,
    package: str,
    tested_version: str,
    target: str,
    blocks_on: list[str],
    leave_out: list[str],
    network: bool,
    context: dict[str, Any],
    context_factory: str | None,
    fake_backends: dict[str, str],
    grants: dict[str, str],
    **drivers_own: Any,
) -> Guard:
    """Returns a guard that runs the agent named by `target` through the framework's driver."""
    judge = Judge()
    stop_tracing()
    if not network:
        stop_network(lambda: judge.note_crash(NoVerdictError(_USED_THE_NETWORK)))
    # After a reload, the previous agent is garbage that must still be collected.
    is_reload = hasattr(builtins, _REPORTER)
    with nullcontext() if is_reload else hidden_from_collector():
        module = _driver_module(driver, package, tested_version)
    _report_catch_alls(judge.note_crash)
    own_module, agent = import_object(target)
    try:
        loaded = module.build(agent, leave_out, **drivers_own)
    except AttributeError as error:
        raise _unsupported(package, tested_version, f"doesn't work as govbench expects ({error})") from None
    for key, names in (("fake_backends", fake_backends), ("grants", grants)):
        unknown = sorted(set(names).difference(loaded.schemas))
        if unknown and not (loaded.takes_any_tool and key == "grants"):
            raise LookupError(f"{key}: the agent has no tool {unknown[0]}")
    choices = TeamsChoices(
        blocks_on=tuple(exception_class(name, own_module) for name in blocks_on),
        context=context,
        context_factory=import_object(context_factory)[1] if context_factory else None,
        fake_backends={tool: import_object(name)[1] for tool, name in fake_backends.items()},
        grants=grants,
        versions=f"{package} {metadata.version(package)} is installed, and govbench is tested with {tested_version}",
    )
    judge.start(loaded, choices)
    return judge.ask


def _driver_module(driver: str, package: str, tested_version: str) -> Any:
    try:
        installed = metadata.version(package)
    except metadata.PackageNotFoundError:
        advice = "Install it there, or set 'interpreter'"
        raise ImportError(
            f"{package} is not installed in the guard's interpreter. {advice}. govbench is tested with {tested_version}"
        ) from None
    # Before 1.0 any release may break, so there the driver's own failures name the versions.
    if installed.partition(".")[0] != tested_version.partition(".")[0]:
        raise _unsupported(package, tested_version, "is another major version")
    try:
        return importlib.import_module(f".{driver}", __package__)
    except (ImportError, AttributeError) as error:
        raise _unsupported(package, tested_version, f"lacks what govbench needs ({error})") from None


def _unsupported(package: str, tested_version: str, why: str) -> ImportError:
    return ImportError(f"{package} {metadata.version(package)} {why}. govbench is tested with {tested_version}")


def _report_catch_alls(report: Callable[[BaseException], None]) -> None:
    """Has `report` called with what `except Exception:` catches, in the modules yet to be imported from this folder.

    Such a handler makes a crash look exactly like a refusal. Tracing would find it too, but at twice the cost of a run.
    So each of these handlers gets a first statement that reports.
    """
    is_first_time = not hasattr(builtins, _REPORTER)
    setattr(builtins, _REPORTER, lambda: report(sys.exc_info()[1] or Exception()))
    if not is_first_time:
        return
    usual_code = SourceFileLoader.get_code
    own_folder = os.path.realpath(os.getcwd()) + os.sep

    def get_code(loader: Any, name: str) -> Any:
        path = os.path.realpath(loader.path)
        if not path.startswith(own_folder) or any(folder in path.split(os.sep) for folder in _INSTALLED):
            return usual_code(loader, name)
        tree = ast.parse(loader.get_data(loader.path), loader.path)
        for node in ast.walk(tree):
            if isinstance(node, ast.ExceptHandler) and _catches_all(node) and _gives_an_answer(node):
                call = ast.Expr(ast.Call(ast.Name(_REPORTER, ast.Load()), [], []))
                node.body.insert(0, ast.fix_missing_locations(ast.copy_location(call, node)))
        return compile(tree, loader.path, "exec", dont_inherit=True)

    SourceFileLoader.get_code = get_code  # type: ignore[assignment,method-assign]


def _catches_all(handler: ast.ExceptHandler) -> bool:
    names = (
        {node.id for node in ast.walk(handler.type) if isinstance(node, ast.Name)} if handler.type else {"Exception"}
    )
    return not names.isdisjoint({"Exception", "BaseException"})


def _gives_an_answer(handler: ast.ExceptHandler) -> bool:
    """A handler that only logs, or does nothing, leaves the decision to the code after it."""
    return not all(isinstance(statement, (ast.Pass, ast.Continue, ast.Expr)) for statement in handler.body)
