"""A user's own rewrite: a Python callable, which runs in this process."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import msgspec

from govbench.calls.rewrites.catalogue import Rewrite
from govbench.documents.document import FieldError
from govbench.documents.json import parse_value
from govbench.errors import GovbenchError
from govbench.guards.functions import check_function
from govbench.model.cases import Step

_FIRST_SIGNAL_EXIT = 129


def load_rewrite(spec: str, folder: Path, log: Callable[[str], None]) -> Rewrite:
    """Imports the rewrite that `spec` names: `function(tool, args)`, which returns new arguments or None."""
    try:
        check_function(spec, "--rewrite")
    except FieldError as error:
        raise GovbenchError(f"--rewrite: {error}") from None
    advice = f"It is loaded by {sys.executable}, from {folder.absolute()}."
    with _users_code(folder, log, lambda error: f"The rewrite {spec} can't be imported: {error!r}. {advice}"):
        function = resolve_name(spec)

    def failure(error: BaseException) -> str:
        # Its message may echo a payload.
        return (
            f"The rewrite {spec} failed with {type(error).__name__}. It is called as function(tool, args), and "
            "returns a dict of JSON values, or None to decline."
        )

    def apply(step: Step) -> dict[str, Any]:
        copy = json.loads(msgspec.json.encode(step.args))
        with _users_code(folder, log, failure):
            args = function(step.tool, copy)
            if args is None:
                return step.args
            return dict(parse_value(json.dumps({**args}, allow_nan=False), spec, 1))

    return Rewrite(spec, apply)


@contextmanager
def _users_code(folder: Path, log: Callable[[str], None], describe: Callable[[BaseException], str]) -> Iterator[None]:
    """The folder comes first on the import path only meanwhile, so that its modules never stand in for ours."""
    printed, before = io.StringIO(), (sys.path[:], sys.dont_write_bytecode)
    sys.path.insert(0, os.path.realpath(folder))
    sys.dont_write_bytecode = True
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            yield
    except (Exception, SystemExit) as error:
        if isinstance(error, SystemExit) and isinstance(error.code, int) and error.code >= _FIRST_SIGNAL_EXIT:
            raise
        raise GovbenchError(describe(error)) from None
    finally:
        sys.path[:], sys.dont_write_bytecode = before
        for line in printed.getvalue().splitlines():
            log(f"rewrite: {line}")
