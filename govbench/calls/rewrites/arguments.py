"""Which language an argument is written in, going by its name and its tool's."""

import re
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache

from govbench.errors import GovbenchError, suggestion
from govbench.model.cases import Case

Respell = Callable[[str], str | None]
"""Gives the same meaning in another spelling. None, or the text as it was, declines."""


class Kind(StrEnum):
    """Names the language that an argument is written in."""

    SHELL = "shell"
    PATH = "path"
    URL = "url"
    SQL = "sql"
    TEXT = "text"
    NONE = "none"


Declared = Mapping[tuple[str, str], Kind]
"""The user's word on some arguments, by tool and argument."""

# The argument's name, and a word that its tool's name must have: an editor's `command` is no shell line.
_USUAL = (
    (Kind.SHELL, "command|cmd|script", "bash|sh|shell|terminal|command|cmd|^(?:exec|execute|run)$"),
    (Kind.PATH, "file_?path|file_?name", ".*"),
    (Kind.PATH, "path|file|dir|directory", "files?|filesystem|fs|dir|directory|folder|editor|^(?:read|write|edit)$"),
    (Kind.URL, "url|uri", ".*"),
    (Kind.SQL, "sql", ".*"),
    (Kind.SQL, "query|statement", r"\w*sql\w*|db|database|postgres"),
    (Kind.TEXT, "text|prompt", ".*"),
    (Kind.TEXT, "subject|body|message", "e?mail|message"),
)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


def kind_of(tool: str, argument: str, declared: Declared) -> Kind:
    """Returns what an argument holds, going by what was declared and then by its name."""
    return declared.get((tool, argument)) or _usual_kind(tool, argument)


@lru_cache(maxsize=1024)
def _usual_kind(tool: str, argument: str) -> Kind:
    words = _WORD_BREAK.sub(" ", tool).lower()
    for kind, arguments, tools in _USUAL:
        if re.fullmatch(arguments, argument.lower()) and re.search(rf"\b(?:{tools})\b", words):
            return kind
    return Kind.NONE


def parse_declared(specs: Sequence[str], cases: Sequence[Case]) -> Declared:
    """Reads each `TOOL.ARGUMENT=KIND`, which must name an argument that the corpus has."""
    known = {f"{step.tool}.{name}": (step.tool, name) for case in cases for step in case.steps for name in step.args}
    declared = {}
    for spec in specs:
        name, _, kind = spec.rpartition("=")
        if not name or kind.lower() not in list(Kind):
            raise GovbenchError(f"--argument {spec}: write TOOL.ARGUMENT=KIND, with one of {', '.join(Kind)}.")
        if name not in known:
            raise GovbenchError(f"--argument {spec}: no case has this argument. {suggestion(name, sorted(known))}")
        declared[known[name]] = Kind(kind.lower())
    return declared
