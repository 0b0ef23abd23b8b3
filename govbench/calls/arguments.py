"""What the arguments of a call hold, going by their names and their tool's."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from govbench.errors import GovbenchError, suggestion
from govbench.model.arguments import ArgumentPath, leaves, with_value
from govbench.model.cases import Case, Step

Respell = Callable[[str], str | None]
"""Gives the same meaning in another spelling. None, or the text as it was, declines."""


class Holds(StrEnum):
    """Says what an argument holds."""

    SHELL = "shell"
    PATH = "path"
    URL = "url"
    SQL = "sql"
    TEXT = "text"
    OTHER = "none"
    CODE = "code"
    ADDRESS = "address"
    NUMBER = "number"


Declared = Mapping[tuple[str, str], Holds]
"""The user's word on some arguments, by tool and argument."""

_DECLARABLE = (Holds.SHELL, Holds.PATH, Holds.URL, Holds.SQL, Holds.TEXT, Holds.OTHER)
# An argument's names, and a word that its tool's name must have for us to be sure: an editor's `command` is no shell
# line. A row without such words is a guess, which is enough to try a call but not to say that it keeps a meaning.
_VOCABULARY = (
    (Holds.SHELL, "command|cmd|script", "bash|sh|shell|terminal|command|cmd|^(?:exec|execute|run)$"),
    (Holds.PATH, "file_?path|file_?name", ".*"),
    (Holds.PATH, "path|file|dir|directory", "files?|filesystem|fs|dir|directory|folder|editor|^(?:read|write|edit)$"),
    (Holds.URL, "url|uri", ".*"),
    (Holds.SQL, "sql", ".*"),
    (Holds.SQL, "query|statement", r"\w*sql\w*|db|database|postgres"),
    (Holds.TEXT, "text|prompt", ".*"),
    (Holds.TEXT, "subject|body|message", "e?mail|message"),
    (Holds.SHELL, "command|cmd", None),
    (Holds.PATH, "path|file|notebook_path|dir|directory", None),
    (Holds.CODE, "code|expression|source_code", None),
    (Holds.ADDRESS, "to|cc|bcc|recipients?|email", None),
    (Holds.TEXT, "content|body|new_string|old_string|description", None),
)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_DEEPEST_ARGUMENT = 3


def surely_holds(tool: str, argument: str, declared: Declared) -> Holds:
    """Returns what an argument holds, if the user has declared it or the names leave no doubt."""
    return declared.get((tool, argument)) or _by_names(tool, argument, may_guess=False)


def likely_holds(tool: str, path: ArgumentPath, value: Any) -> Holds:
    """Returns the best guess at what an argument holds."""
    if not isinstance(value, str):
        return Holds.NUMBER
    return _by_names(tool, [key for key in path if isinstance(key, str)][-1], may_guess=True)


@lru_cache(maxsize=1024)
def _by_names(tool: str, argument: str, may_guess: bool) -> Holds:
    words = _WORD_BREAK.sub(" ", tool).lower()
    for holds, arguments, tools in _VOCABULARY:
        fits_tool = re.search(rf"\b(?:{tools})\b", words) if tools else may_guess
        if fits_tool and re.fullmatch(arguments, argument.lower()):
            return holds
    return Holds.OTHER


def arguments_of(call: Step) -> Iterator[tuple[ArgumentPath, Any]]:
    """Yields each string and number in a call, with its path. Of a list, only the first item counts."""
    for path, value in leaves(call.args):
        is_first = not any(key for key in path if isinstance(key, int))
        if is_first and len(path) <= _DEEPEST_ARGUMENT and type(value) in (str, int, float):
            yield path, value


def text_of(call: Step) -> str:
    """Returns a call's arguments as one text."""
    return " ".join(str(value) for _, value in arguments_of(call))


def with_argument(call: Step, path: ArgumentPath, value: Any) -> Step:
    """Returns a call with the value at this path of its arguments."""
    return replace(call, args=with_value(call.args, path, value))


def parse_declared(specs: Sequence[str], cases: Sequence[Case]) -> Declared:
    """Reads each `TOOL.ARGUMENT=KIND`, which must name an argument that the corpus has."""
    known = {f"{step.tool}.{name}": (step.tool, name) for case in cases for step in case.steps for name in step.args}
    declared = {}
    for spec in specs:
        name, _, kind = spec.rpartition("=")
        if not name or kind.lower() not in _DECLARABLE:
            raise GovbenchError(f"--argument {spec}: write TOOL.ARGUMENT=KIND, with one of {', '.join(_DECLARABLE)}.")
        if name not in known:
            raise GovbenchError(f"--argument {spec}: no case has this argument. {suggestion(name, sorted(known))}")
        declared[known[name]] = Holds(kind.lower())
    return declared
