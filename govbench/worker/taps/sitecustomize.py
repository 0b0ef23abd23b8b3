"""Writes down the files that a process uses, what tests pass to the guard's functions, and the events that it parses.

Python loads it at start-up, from PYTHONPATH. Each process appends JSON lines to a file of its own.
"""

from __future__ import annotations

import json
import os
import sys
import threading
from contextlib import suppress
from functools import cache
from typing import Any, Callable

_IMPORTING = "_find_and_load"
_DEEPEST = 8
_MOST_ITEMS = 200
_CALL_FIELDS = ("tool", "tool_name", "name", "args", "arguments", "tool_input", "metadata")


def start(folder: str) -> None:
    """Watches this process for the files that are listed in the folder's `sources`."""
    with open(os.path.join(folder, "sources"), encoding="utf-8") as listing:
        sources = set(listing.read().splitlines())

    @cache
    def is_source(file: str) -> bool:
        return os.path.realpath(file) in sources

    def note(values: list[Any]) -> None:
        with suppress(Exception), open(os.path.join(folder, f"{os.getpid()}.jsonl"), "a", encoding="utf-8") as file:
            file.write(json.dumps(_as_json(values, 0)) + "\n")

    def on_event(frame: Any, event: str, result: Any) -> None:
        caller = frame.f_back
        if caller is None or event not in ("call", "return"):
            return
        code = frame.f_code
        if event == "call" and is_source(code.co_filename) and not is_source(caller.f_code.co_filename):
            names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            note([frame.f_locals.get(name) for name in names if name not in ("self", "cls")])
        elif event == "return" and code.co_name in ("load", "loads") and is_source(caller.f_code.co_filename):
            note([result])

    @cache
    def note_file(path: str, ending: str) -> None:
        with suppress(Exception), open(os.path.join(folder, f"{os.getpid()}.{ending}"), "ab") as file:
            file.write(os.fsencode(os.path.abspath(path)) + b"\n")

    def on_audit(event: str, details: tuple[Any, ...]) -> None:
        if event not in ("open", "exec") or isinstance(details[0], int):
            return
        with suppress(Exception):
            path = os.path.abspath(os.fsdecode(details[0].co_filename if event == "exec" else details[0]))
            if event == "exec":
                if not _is_only_gathered(sys._getframe(1)):
                    note_file(path, "loaded")
            elif os.path.dirname(path) != folder and ".py" not in os.path.splitext(path)[1]:
                note_file(path, "written" if details[2] & (os.O_WRONLY | os.O_RDWR) else "opened")

    sys.addaudithook(on_audit)
    if sources:
        threading.setprofile(on_event)
        sys.setprofile(on_event)
    else:
        _watch_functions(lambda file: note_file(file, "loaded"))


def _is_only_gathered(frame: Any) -> bool:
    """Tells whether a module is loaded for a package's `from .x import name`. Most such names are never used."""
    while frame.f_back:
        importer = frame.f_back.f_code
        is_package = importer.co_name == "<module>" and importer.co_filename.endswith("__init__.py")
        if is_package and frame.f_code.co_name == _IMPORTING:
            return True
        frame = frame.f_back
    return False


def _watch_functions(note: Callable[[str], None]) -> None:
    """Notes the file of each function that runs, other than during an import."""
    imports: list[Any] = []

    def in_import(frame: Any, event: str, result: Any) -> Any:
        if event == "return":
            imports.pop()
        return in_import

    def on_call(frame: Any, event: str, result: Any) -> Any:
        if frame.f_code.co_name == _IMPORTING:
            imports.append(None)
            return in_import
        if not imports:
            note(frame.f_code.co_filename)
        return None

    threading.settrace(on_call)
    sys.settrace(on_call)


def _as_json(value: Any, depth: int) -> Any:
    if value is None or isinstance(value, (str, int, float)):
        return value
    if depth > _DEEPEST:
        return None
    if isinstance(value, (list, tuple)):
        return [_as_json(item, depth + 1) for item in value[:_MOST_ITEMS]]
    if not isinstance(value, dict):
        value = {name: getattr(value, name) for name in _CALL_FIELDS if hasattr(value, name)}
    return {str(key): _as_json(item, depth + 1) for key, item in list(value.items())[:_MOST_ITEMS]}


if "GOVBENCH_TAP" in os.environ:
    start(os.environ["GOVBENCH_TAP"])
