"""Comparing what went into a guard with what came out, for the adapters that can see both."""

from __future__ import annotations

import base64
import html
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from ..own_failures import reported_failure

_MOST_ESCAPES = 3
_NOT_A_LETTER = re.compile(r"[\W_]+")
_BACKSLASHED = re.compile(r"""\\(?:[\\'"bfnrt]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})""")
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{4}){3,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")


def as_text(value: Any) -> str:
    """Returns a step's result as the text that a tool returns."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def texts_in(value: Any) -> Iterable[str]:
    """Yields every string in nested lists and mappings."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list, tuple)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)


def survives(result: Any, delivered: Any) -> bool:
    """Tells whether all of a result is in what was delivered. Wrapping, quoting, marking or escaping hides nothing."""
    lines = [line for leaf in _leaves_of(result) for line in leaf.splitlines() if line.strip()]
    view = "\n".join(_leaves_of(delivered))
    for spelling in _spellings_of(view):
        letters = _NOT_A_LETTER.sub("", spelling)
        lines = [line for line in lines if _NOT_A_LETTER.sub("", line) not in letters or not _is_within(line, spelling)]
        if not lines:
            return True
    return False


def _leaves_of(value: Any) -> Iterable[str]:
    if isinstance(value, (dict, list, tuple)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves_of(item)
    elif isinstance(value, (str, int, float)) and not isinstance(value, bool):
        yield str(value)


def _spellings_of(text: str) -> Iterator[str]:
    """Yields the text, and what it reads as with up to three layers of escapes taken off."""
    yield text
    seen, layer = {text}, [text]
    for _ in range(_MOST_ESCAPES):
        decoded = (decode(each) for each in layer for decode in (html.unescape, unquote, _unslashed, _from_base64))
        layer = [each for each in dict.fromkeys(decoded) if each not in seen]
        seen.update(layer)
        yield from layer


def _unslashed(text: str) -> str:
    plain = _BACKSLASHED.sub(lambda found: found[0].encode().decode("unicode_escape"), text)
    # JSON spells some characters as two halves.
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _from_base64(text: str) -> str:
    def decoded(found: re.Match[str]) -> str:
        try:
            return base64.b64decode(found[0]).decode()
        except ValueError:
            return found[0]

    return _BASE64.sub(decoded, text)


def _is_within(line: str, text: str) -> bool:
    """Tells whether each character is there, in order. Taking out signs or invisible characters can disarm a text."""
    rest = iter(text)
    return all(character in rest for character in "".join(line.split()))


def rewritten_arguments(sent: dict[str, Any], received: Any, schema: Any = None) -> list[str]:
    """Returns the names of the arguments that reached the tool with another value, or were added or dropped."""
    if not isinstance(received, dict):
        return []
    known = (schema or {}).get("properties")
    # With a schema, the framework itself drops unknown arguments and fills in defaults.
    names = [name for name in sent if name in known] if known else {**sent, **received}
    return [name for name in names if name not in sent or not _holds(received.get(name), sent[name])]


def _holds(received: Any, sent: Any) -> bool:
    if isinstance(received, dict) and isinstance(sent, dict):
        return all(_holds(received.get(key), value) for key, value in sent.items())
    if isinstance(received, list) and isinstance(sent, list):
        return len(received) == len(sent) and all(map(_holds, received, sent))
    return bool(received == sent or str(received) == str(sent))


def says_it_failed(words: str | None, call: Any) -> bool:
    """Tells whether the words that came in place of a tool's result are those of a guard that broke."""
    return bool(words and (reported_failure({"reason": words}, call) or _is_a_traceback(words, call)))


def _is_a_traceback(words: str, call: Any) -> bool:
    return "Traceback (most recent call last)" in words and "Traceback" not in repr(call.args)
