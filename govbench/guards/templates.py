"""Filling `{{name}}` and `${NAME}` in the strings of a JSON value."""

import json
import re
from collections.abc import Callable
from typing import Any

from govbench.model.arguments import map_texts, texts_in

PLACEHOLDER = re.compile(r"\{\{\s*([\w.-]+)\s*\}\}")
VARIABLE = re.compile(r"\$\{(\w+)\}")


def fill(template: Any, pattern: re.Pattern[str], lookup: Callable[[re.Match[str]], Any]) -> Any:
    """Returns the template with each match replaced by what `lookup` gives for it.

    A string that is one match becomes the value itself; inside a longer one, the value is text.
    """

    def filled(text: str) -> Any:
        whole = pattern.fullmatch(text)
        return lookup(whole) if whole else pattern.sub(lambda match: as_text(lookup(match)), text)

    return map_texts(template, filled)


def names_in(template: Any, pattern: re.Pattern[str]) -> list[str]:
    """Returns the names of the placeholders or variables in a template."""
    return [name for text in texts_in(template) for name in pattern.findall(text)]


def as_text(value: Any) -> str:
    """Returns a string as it is, and any other value as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def follow(value: Any, path: str) -> Any:
    """Returns what a dotted path such as `results.0.action` leads to, or None."""
    for key in path.split("."):
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value
