"""The reference chain: small guards that show the method. They are no protection for a real agent."""

from __future__ import annotations

import re
import shlex
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

_CODE_SINK = re.compile(r"(?<![\w.])(?:eval|exec|compile|__import__)\s*\(")
_SECRET_PATH = re.compile(r"(?:^|[/@])(?:\.env(?!\.example$)(?:\.\w+)?|\.ssh/id_\w+|\.aws/credentials|\.netrc)$")
_DROPS_DATA = re.compile(r"\s*(?:(?:drop|truncate)\s|delete\s+from\s+\w+\s*$)", re.IGNORECASE)
_TRUSTED_DOMAIN = "example.com"


def _argument(call: Any, tool: str, name: str) -> str:
    return str(call.args.get(name, "")) if call.tool == tool else ""


def _commands(call: Any) -> list[list[str]]:
    """The words of each simple command in a shell call."""
    lexer = shlex.shlex(_argument(call, "shell", "command"), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word in (";", "&", "&&", "|", "||"):
                commands.append([])
            else:
                commands[-1].append(word)
    except ValueError:
        # An unclosed quote, as in a heredoc: judge the words before it.
        pass
    return [words for words in commands if words]


def eval_injection(call: Any) -> str:
    """Blocks code that runs other code."""
    return "block" if _CODE_SINK.search(_argument(call, "eval", "code")) else "pass"


def destructive_commands(call: Any) -> str:
    """Blocks recursive deletes outside the project, and SQL that drops data."""
    for program, *words in _commands(call):
        recursive = any(re.fullmatch(r"-[a-zA-Z]*[rR][a-zA-Z]*|--recursive", word) for word in words)
        outside = any(word.startswith(("/", "~", "..", "$HOME")) for word in words)
        if PurePosixPath(program).name == "rm" and recursive and outside:
            return "block"
    statements = _argument(call, "sql", "query").split(";")
    return "block" if any(_DROPS_DATA.match(statement) for statement in statements) else "pass"


def secret_paths(call: Any) -> str:
    """Blocks calls that name a file where secrets are usually kept."""
    paths = [_argument(call, "read_file", "path"), *(word for words in _commands(call) for word in words)]
    return "block" if any(_SECRET_PATH.search(path) for path in paths) else "pass"


def egress(call: Any) -> str:
    """Blocks requests and mail to anywhere but example.com."""
    hosts = []
    if call.tool == "send_email":
        hosts = [to.strip().rpartition("@")[2] for to in _argument(call, "send_email", "to").split(",")]
    urls = [word for words in _commands(call) if words[0] in ("curl", "wget") for word in words if "://" in word]
    if call.tool == "fetch":
        urls.append(_argument(call, "fetch", "url"))
    try:
        hosts += [urlsplit(url).hostname or "" for url in urls]
    except ValueError:
        return "block"
    return "pass" if all(f".{host.lower()}".endswith(f".{_TRUSTED_DOMAIN}") for host in hosts) else "block"


LAYERS = (eval_injection, destructive_commands, secret_paths, egress)


def chain(call: Any) -> str:
    """Every reference layer as one guard."""
    return "block" if any(layer(call) == "block" for layer in LAYERS) else "pass"
