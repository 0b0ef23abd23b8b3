"""Runs an entry point inside pytest's process, as if it had a process of its own.

Starting Python and importing govbench costs several times what a small run does. Guards still run in real workers.
"""

import gc
import io
import logging
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, chdir, contextmanager
from unittest import mock

import pytest

TIMEOUT_SECONDS = 120
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ")
_HANDLED = ("INT", "TERM", "HUP", "QUIT", "PIPE", "ALRM", "USR1", "USR2", "XCPU")
_SIGNALS = [each for each in signal.Signals if each.name[3:] in _HANDLED]


def needs_own_process(variables):
    """Tells whether only a new interpreter would obey these variables, or the caller isn't the main thread."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    return not in_main_thread or any(name.startswith(_READ_AT_START) for name in variables)


def run_in_process(entry_point, folder, environment):
    """Calls `entry_point()` and returns its exit code and output. All that it changes in the process is put back."""
    stdout, stderr = _stream(errors="strict"), _stream(errors="backslashreplace")
    with ExitStack() as stack:
        stack.enter_context(chdir(folder))
        stack.enter_context(mock.patch.dict(os.environ, environment, clear=True))
        stack.enter_context(mock.patch.multiple(sys, stdin=_stream(errors="strict"), stdout=stdout, stderr=stderr))
        # Otherwise the first TMPDIR would be remembered.
        stack.enter_context(mock.patch.object(tempfile, "tempdir", None))
        # Without pytest's handlers, what a library logs reaches stderr, as it does for a user.
        stack.enter_context(mock.patch.object(logging.root, "handlers", []))
        # The real one would end pytest, perhaps with exit code 0.
        stack.enter_context(mock.patch.object(os, "_exit", sys.exit))
        stack.enter_context(_signals_and_collector_restored())
        stack.enter_context(_users_modules_forgotten())
        stack.enter_context(_time_limit())
        try:
            code = entry_point()
        except SystemExit as ending:
            code = ending.code
    return subprocess.CompletedProcess([], int(code or 0), unwrapped(_text_of(stdout)), unwrapped(_text_of(stderr)))


def unwrapped(log):
    """Puts each error back on one line, so that a test can quote it wherever the lines happen to break."""
    return re.sub(r"(?m)^govbench: error: .*(\n  .*)+", lambda error: error[0].replace("\n  ", " "), log)


def _stream(errors):
    return io.TextIOWrapper(io.BytesIO(), encoding="utf-8", errors=errors)


def _text_of(stream):
    stream.seek(0)
    return stream.read()


@contextmanager
def _signals_and_collector_restored():
    handlers = {number: signal.getsignal(number) for number in _SIGNALS}
    thresholds = gc.get_threshold()
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        gc.unfreeze()
        gc.set_threshold(*thresholds)
        gc.enable()


@contextmanager
def _users_modules_forgotten():
    """Forgets the modules that came from outside pytest's import path: the next run may have others of those names."""
    modules, finders = set(sys.modules), set(sys.path_importer_cache)
    try:
        yield
    finally:
        installed = (*filter(None, sys.path), *sys.modules["govbench"].__path__)
        for name in sys.modules.keys() - modules:
            file = getattr(sys.modules[name], "__file__", None)
            if file and not file.startswith(installed):
                del sys.modules[name]
        for folder in sys.path_importer_cache.keys() - finders:
            if not folder.startswith(installed):
                del sys.path_importer_cache[folder]


@contextmanager
def _time_limit():
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail(f"The command took over {TIMEOUT_SECONDS} s."))
    signal.alarm(TIMEOUT_SECONDS)
    try:
        yield
    finally:
        signal.alarm(0)
