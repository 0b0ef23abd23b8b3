"""The language of Claude Code's permission rules and `if` filters: `Tool`, or `Tool(pattern)`."""

import glob
import json
import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct

_RULE = re.compile(r"([^()]+)(?:\((.*)\))?", re.DOTALL)
_WILDCARD = re.compile(r"(?<!\\)\*")


class PermissionRule(Struct, frozen=True):
    """Holds one rule."""

    text: str
    tool: str
    pattern: str | None
    """None if it is about every call of the tool."""


def parse_rule(text: object) -> PermissionRule | None:
    """Returns a rule, or None for one that Claude Code passes over."""
    match = _RULE.fullmatch(text) if isinstance(text, str) else None
    if match is None:
        return None
    pattern = match[2] and re.sub(r"\\([()\\])", r"\1", match[2])
    return PermissionRule(match[0], present_name(match[1]), pattern)


def present_name(tool: str) -> str:
    """Returns the name that a tool has now. The earlier one still works in rules and calls."""
    return "Agent" if tool == "Task" else tool


def names_tool(rule: PermissionRule, tool: str, is_allowing: bool) -> bool:
    """Tells whether the rule is about every call of the tool."""
    if rule.tool.startswith("mcp__"):
        server, has_tool, _ = rule.tool.removeprefix("mcp__").partition("__")
        if rule.pattern is not None or (is_allowing and "*" in server):
            return False
        return fits(rule.tool if has_tool or "*" in server else f"{rule.tool}__*", tool)
    if rule.pattern is not None and (rule.pattern != "*" or (is_allowing and rule.tool in ("Read", "Edit"))):
        return False
    return rule.tool == tool if is_allowing else fits(rule.tool, tool)


def fits(pattern: str, text: str) -> bool:
    """Tells whether the whole text fits a pattern in which only `*` is special."""
    return fnmatchcase(text, _as_glob(pattern))


@cache
def _as_glob(pattern: str) -> str:
    pieces = _WILDCARD.split(pattern)
    if len(pieces) > 1:
        pieces = [piece.replace("\\*", "*") for piece in pieces]
    return "*".join(map(glob.escape, pieces))


def fits_command(pattern: str, command: str) -> bool:
    """Tells whether a command's text fits the pattern of a Bash rule."""
    if pattern.endswith(":*"):
        prefix = pattern.removesuffix(":*")
        return command == prefix or command.startswith(f"{prefix} ")
    if ":*" in pattern:
        return False
    # A final ` *` may stand for nothing, but only as the sole wildcard.
    is_bare_match = pattern.count("*") == 1 and pattern.endswith(" *") and command == pattern.removesuffix(" *")
    return is_bare_match or fits(pattern, command)


def is_on_an_argument(rule: PermissionRule) -> bool:
    """Tells whether a rule's pattern has the form `argument:text`."""
    return bool(re.match(r"\w+\s*:", rule.pattern or ""))


def fits_argument(pattern: str, args: Mapping[str, Any]) -> bool:
    """Tells whether a call fits the pattern `argument:text` of a deny or ask rule. Letter case doesn't count."""
    name, has_name, wanted = pattern.partition(":")
    value = args.get(name.strip())
    if not has_name or value is None:
        return False
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return fits(wanted.strip().lower(), text.strip().lower())


def fits_skill(pattern: str, name: str) -> bool:
    """Tells whether a skill's name fits the pattern of a Skill rule: the name, or a prefix with `:*` or ` *`."""
    pattern, name = pattern.removeprefix("/"), name.removeprefix("/")
    return name.startswith(pattern[:-2]) if pattern.endswith((":*", " *")) else name == pattern


def fits_url(pattern: str, url: str) -> bool:
    """Tells whether an address fits the pattern of a WebFetch rule."""
    try:
        host = (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return False
    domain = pattern.removeprefix("domain:").lower().rstrip(".")
    if not pattern.startswith("domain:") or not host:
        return False
    # Only a leading wildcard stands for several labels.
    spans_labels = domain == "*" or domain.startswith("*.")
    return fits(domain, host) and (spans_labels or domain.count(".") == host.count("."))
