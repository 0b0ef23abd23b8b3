"""Turning a layer of the plan into a guard."""

from __future__ import annotations

import builtins
import importlib
import os
import sys
from typing import Any

from .blame import WORKER_FOLDER, describe, guards_traceback
from .guard import Guard
from .imports import hidden_from_collector

_COROUTINE_FLAG = 0x80


def load_guard(layer: dict[str, Any]) -> Guard:
    """Imports the layer's function, has its adapter build one, or both."""
    function: Any = None
    blocks_on: tuple[type[Exception], ...] = ()
    if layer["function"]:
        module, function = import_object(layer["function"])
        if not callable(function):
            raise TypeError(f"{layer['function'].partition(':')[2]} is not callable")
        blocks_on = tuple(exception_class(name, module) for name in layer["blocks_on"])
    is_async = _is_async(function)
    if layer["adapter"]:
        # Only a worker in govbench's own interpreter has such an adapter, and it loads no code of the guard's.
        if layer["adapter"].startswith("govbench.") and layer["adapter"] not in sys.modules:
            with hidden_from_collector():
                importlib.import_module(layer["adapter"])
        wrapped = [] if function is None else [function]
        function = importlib.import_module(layer["adapter"]).build(*wrapped, **layer["config"])
    return Guard(
        function,
        options=layer["options"],
        blocks_on=blocks_on,
        true_blocks=layer["true_blocks"],
        error_refuses=layer["error_refuses"],
        tools=layer["tools"],
        stages=layer["stages"],
        plays_the_tools=layer["is_framework"],
        is_async=is_async or _is_async(function),
    )


def describe_load_failure(error: BaseException, layer: dict[str, Any]) -> tuple[str, str]:
    """Returns the cause, and the file and line in the guard's code if it has one.

    The words of an exception that the repository's own code raised may hold a secret, so they are only logged.
    """
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    places = [(each.filename, each.lineno) for each in frames if _is_the_guards(each.filename)]
    if isinstance(error, SyntaxError) and error.filename:
        return f"{type(error).__name__}: {error.msg}", _place(error.filename, error.lineno)
    own_places = [each for each in places if each[0].startswith(os.getcwd() + os.sep) and "-packages" not in each[0]]
    place = _place(*(own_places or places)[-1]) if places else ""
    imports_own_code = layer["function"] or "target" in layer["config"]
    if not _is_the_guards(frames[-1].filename) or not imports_own_code or isinstance(error, ImportError):
        return describe(error), place if imports_own_code else ""
    print(guards_traceback(error), file=sys.stderr)
    what = "called sys.exit()" if isinstance(error, SystemExit) else f"raised {type(error).__name__}"
    return f"it {what}", place


def _is_the_guards(file: str) -> bool:
    return not file.startswith(("<frozen", WORKER_FOLDER)) and file != importlib.__file__


def _place(file: str, line: int | None) -> str:
    return f"{os.path.relpath(file) if file.startswith(os.getcwd() + os.sep) else file}:{line}"


def import_object(spec: str) -> tuple[Any, Any]:
    """Returns the module of package.module:name, and the object."""
    module_name, _, attribute = spec.partition(":")
    found = module = importlib.import_module(module_name)
    for name in attribute.split("."):
        found = getattr(found, name)
    return module, found


def _is_async(function: Any) -> bool:
    # Without `inspect`, whose import would cost every worker more than a thousand cases do.
    code = getattr(function, "__code__", None)
    return bool(getattr(code, "co_flags", 0) & _COROUTINE_FLAG)


def exception_class(name: str, module: Any) -> type[Exception]:
    """Returns the class that a name in `blocks_on` stands for."""
    if name.isidentifier():
        found = getattr(module, name, None) or getattr(builtins, name, None)
    else:
        from pkgutil import resolve_name

        found = resolve_name(name)
    if not (isinstance(found, type) and issubclass(found, BaseException)):
        raise LookupError(f"blocks_on: {name} is not an exception class here; write it as package.module.Name")
    if found is Exception or not issubclass(found, Exception):
        raise TypeError(f"blocks_on: {name} would count a crash as a block; name the guard's own exception")
    return found
