"""How a worker imports a guard: where it looks, which bytecode it trusts, and how it loads a changed one."""

from __future__ import annotations

import gc
import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from typing import Any

from . import call


def set_up(folders: Sequence[str]) -> None:
    """Prepares this process to import guards, which are looked for in these folders first."""
    sys.path[:0] = folders
    _distrust_stale_bytecode()
    # `govbench.Call` is then the class of the calls that guards get, whether or not govbench is installed here.
    sys.modules["govbench.worker.call"] = call
    sys.meta_path.append(_StandInForGovbench())


@contextmanager
def hidden_from_collector() -> Iterator[None]:
    """Loads libraries without the garbage collector, which then ignores every object that exists by now.

    It would spend up to a third of a worker's time on them. Use this only before a guard's own code is loaded, since
    a file that such code leaves open might never be flushed.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def forget_modules(places: Sequence[str]) -> None:
    """Makes the next import load afresh every module that is in one of these folders."""
    _remember_compiled_code()
    # An adapter for a known package holds on to that package's modules.
    adapters = os.path.join(os.path.dirname(__file__), "adapters")
    prefixes = tuple(place + os.sep for place in (*places, adapters))
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(".py") and file.startswith(prefixes):
            del sys.modules[name]
    importlib.invalidate_caches()


class _StandInForGovbench:
    """Lets a typed guard say `from govbench import Call`. It is asked last, so an installed govbench wins."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name == "govbench" else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        module.Call = call.Call


def _distrust_stale_bytecode() -> None:
    """Python checks cached bytecode by size and whole seconds, so a quick edit can leave the old guard running."""
    read = SourceFileLoader.get_data

    def get_data(loader: Any, path: str) -> bytes:
        if path.endswith(".pyc") and os.stat(path).st_mtime_ns < os.stat(loader.path).st_mtime_ns:
            raise OSError("older than its source")
        return read(loader, path)

    SourceFileLoader.get_data = get_data  # type: ignore[assignment,method-assign]


@cache
def _remember_compiled_code() -> None:
    """Of a guard's many modules only one changes at a time, so the others need not be compiled again."""
    compile_source = SourceFileLoader.source_to_code
    newest: dict[str, tuple[bytes, Any]] = {}

    def source_to_code(loader: Any, data: bytes, path: str, *arguments: Any, **options: Any) -> Any:
        if path not in newest or newest[path][0] != data:
            newest[path] = (data, compile_source(loader, data, path, *arguments, **options))
        return newest[path][1]

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[assignment,method-assign]
