"""Telling whether a hook's command does nothing but start Python or Node."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from govbench.system.git import repository_root

_SHELLS = ("sh", "bash")
_PYTHON = re.compile(r"python[\d.]*")
_MENTIONS_PYTHON = re.compile(r"\bpython[\d.]*(?:\s|$)|\.py\b")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
# -E, -I and -S would keep our file from being loaded, and -i and - would read the call as code.
_PYTHON_FLAGS = re.compile(r"-[bBOPqsu]+|-[WX].+")
_UV_FLAGS = re.compile(
    r"-[qs]|--(?:active|frozen|locked|no-dev|no-project|no-sync|offline|quiet|script)|--(?:project|python|with)=.+"
)
_UV_FLAGS_WITH_VALUE = ("-p", "--directory", "--extra", "--group", "--project", "--python", "--with")

_ROOT = r"\$\(git rev-parse --show-toplevel(?: 2> ?/dev/null)?(?: \|\| pwd)?\)"
_EXPANSION = rf"\$(?P<name>[A-Za-z_]\w*)|\$\{{(?P<braced>[A-Za-z_]\w*)(?::-(?P<default>[\w./-]*|\$PWD))?\}}|{_ROOT}"
_UNNAMED_EXPANSION = re.sub(r"\?P<\w+>", "?:", _EXPANSION)
_PART = rf"""[\w@%+=:,./~-]|'[^']*'|"(?:[^"$`\\]|\\.|{_UNNAMED_EXPANSION})*+"|\\.|{_UNNAMED_EXPANSION}"""
_WORD = rf"(?:{_PART})++"
_PLAIN_LINE = re.compile(rf"\s*(?:cd +(?P<folder>{_WORD}) *&& *)?(?P<command>{_WORD}(?:[ \t]+{_WORD})*+)\s*")


class UnsureError(Exception):
    """Says why a hook that seems to be Python must be started for each call, in words that follow "because"."""


class Launch(Struct, frozen=True):
    """Describes a command that only starts a program. The command itself is still what runs."""

    words: Sequence[str]
    """The program and its arguments. For a script with a `#!` line, they begin with that line's."""
    variables_read: frozenset[str] = frozenset()

    @property
    def is_node(self) -> bool:
        """Tells whether the program is Node."""
        return os.path.basename(self.words[0]) == "node"


def launch_of(argv: Sequence[str], folder: str, environment: Mapping[str, str]) -> Launch | None:
    """Returns what the command starts, or None if it does more than that, as a pipe or a condition does."""
    words, variables_read = list(argv), frozenset[str]()
    if len(argv) == 3 and os.path.basename(argv[0]) in _SHELLS and argv[1] == "-c":
        line = _PLAIN_LINE.fullmatch(argv[2])
        # Bash would run the file that BASH_ENV names, for each call.
        if not line or "BASH_ENV" in environment:
            return None
        if line["folder"]:
            folder = os.path.join(folder, _expanded(line["folder"], folder, environment))
        words = [_expanded(word, folder, environment) for word in re.findall(_WORD, line["command"])]
        variables_read = frozenset(re.findall(r"\$\{?(\w+)", argv[2]))
    words = _without_prefixes(words)
    if not words:
        return None
    if not _PYTHON.fullmatch(os.path.basename(words[0])):
        found = (
            os.path.join(folder, words[0]) if "/" in words[0] else shutil.which(words[0], path=environment.get("PATH"))
        )
        words = _without_prefixes([*_first_line_of(found), *words])
    return Launch(words, variables_read)


def python_program(argv: Sequence[str], launch: Launch | None) -> str | None:
    """Returns the `sys.argv[0]` that the hook starts with, or None if it is not Python. Raises UnsureError."""
    if launch is None:
        if _MENTIONS_PYTHON.search(" ".join(argv)):
            raise UnsureError("its command does more than start Python")
        return None
    program, *arguments = launch.words
    if os.path.basename(program) == "uv" and arguments[:1] == ["run"]:
        program, *arguments = _after_flags_of_uv(arguments[1:])
        if not _PYTHON.fullmatch(program):
            return program
    if _PYTHON.fullmatch(os.path.basename(program)):
        return _after_flags_of_python(arguments)
    return python_program(argv, None)


def _after_flags_of_python(arguments: list[str]) -> str:
    while arguments and (arguments[0] in ("-W", "-X") or _PYTHON_FLAGS.fullmatch(arguments[0])):
        arguments = arguments[2 if arguments[0] in ("-W", "-X") else 1 :]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-c", "-m")):
        raise UnsureError("Python is given an option that rules that out")
    return arguments[0]


def _after_flags_of_uv(arguments: list[str]) -> list[str]:
    while arguments and (arguments[0] in _UV_FLAGS_WITH_VALUE or _UV_FLAGS.fullmatch(arguments[0])):
        arguments = arguments[2 if arguments[0] in _UV_FLAGS_WITH_VALUE else 1 :]
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "-m"):
        raise UnsureError("uv is given an option that govbench doesn't know")
    return arguments


def _without_prefixes(words: list[str]) -> list[str]:
    """Leaves out what only sets variables or hands over to the next word."""
    while words and (words[0] in ("exec", "env", "/usr/bin/env") or _ASSIGNMENT.match(words[0])):
        words = words[2 if words[1:2] == ["-S"] else 1 :]
    return words


def _first_line_of(script: str | None) -> list[str]:
    try:
        with open(script or "", "rb") as file:
            line = file.readline(256)
    except (OSError, ValueError):
        return []
    return os.fsdecode(line[2:]).split() if line.startswith(b"#!") else []


def _expanded(word: str, folder: str, environment: Mapping[str, str]) -> str:
    """Returns a word nearly as the shell makes it. That is enough to find a script, and the shell starts it."""

    def value_of(match: re.Match[str]) -> str:
        name = match["name"] or match["braced"]
        if not name:
            return str(repository_root(Path(folder)) or folder)
        return environment.get(name) or (match["default"] or "").replace("$PWD", folder)

    if word.startswith("~/"):
        word = "$HOME" + word[1:]
    parts = []
    for part in re.findall(_PART, word):
        if part[0] in "'\\":
            parts.append(part[1:].removesuffix("'") if part[0] == "'" else part[1:])
        else:
            parts.append(re.sub(_EXPANSION, value_of, part.removeprefix('"').removesuffix('"')))
    return "".join(parts)
