"""Filling `{{name}}` and `${NAME}` in the strings of a JSON value."""

import json
import re
from collections.abc import Callable
from typing import Any

PLACEHOLDER = re.compile(r"\{\{\s*([\w.-]+)\s*\}\}")
VARIABLE = re.compile(r"\$\{(\w+)\}")


def fill(template: Any, pattern: re.Pattern[str], lookup: Callable[[re.Match[str]], Any]) -> Any:
    """A string that is one placeholder becomes the value itself; inside a longer one, the value is text."""
    if isinstance(template, dict):
        return {key: fill(value, pattern, lookup) for key, value in template.items()}
    if isinstance(template, list):
        return [fill(value, pattern, lookup) for value in template]
    if not isinstance(template, str):
        return template
    if whole := pattern.fullmatch(template):
        return lookup(whole)
    return pattern.sub(lambda match: as_text(lookup(match)), template)


def names_in(template: Any, pattern: re.Pattern[str]) -> list[str]:
    names: list[str] = []
    fill(template, pattern, lambda match: names.append(match[1]))
    return names


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def follow(value: Any, path: str) -> Any:
    """What a dotted path such as `results.0.action` leads to, or None."""
    for key in path.split("."):
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value
