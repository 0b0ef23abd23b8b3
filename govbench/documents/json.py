"""JSON and JSON Lines."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from govbench.documents.document import Document, Key
from govbench.documents.text import MAX_DEPTH, TOO_DEEP, line_at, refuse_conflict_markers
from govbench.errors import GovbenchError

_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder().encode
_STRING_OR_MARK = re.compile(r'"(?:[^"\\]+|\\.)*+"|[][{},]')
_DEPTH_WITH_LINES = 2


def parse_json(text: str, name: str) -> Document:
    refuse_conflict_markers(text, name)
    if not text.strip():
        return Document(name, None, {})
    value = parse_value(text, name, 1)
    lines = {keys: line for keys, line in _places(text) if len(keys) <= _DEPTH_WITH_LINES}
    return Document(name, value, lines)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines of a JSON Lines file, less blank ones and `#` comments."""
    # Not splitlines(): a JSON string may hold U+2028.
    for number, line in enumerate(text.split("\n"), 1):
        if line[:1] == "{" or line.strip()[:1] not in ("", "#"):
            yield number, line


def parse_value(text: str, name: str, first_line: int) -> Any:
    """The JSON value in `text`, which starts on `first_line` of its file."""
    try:
        value = _decode(text)
        # A repeated key silently drops a value, and its colon with it. Counting spares most text the walk.
        suspect = text.count(":") != _encode(value).count(b":") or "\\u003" in text
    except RecursionError:
        suspect = True
    except msgspec.DecodeError as error:
        raise _invalid(error, text, name, first_line) from None
    if suspect or text.count("[") + text.count("{") > MAX_DEPTH:
        _check_structure(text, name, first_line)
    return value


def _invalid(error: msgspec.DecodeError, text: str, name: str, first_line: int) -> GovbenchError:
    problem, _, byte = str(error).removeprefix("JSON is malformed: ").partition(" (byte ")
    if "truncated" in problem:
        problem, offset = "it ends before the value does", len(text.rstrip())
    else:
        offset = len(text.encode()[: int(byte.rstrip(")") or 0)].decode(errors="ignore"))
    return GovbenchError(f"{name}:{first_line + line_at(text, offset) - 1}: not valid JSON: {problem}.")


def _check_structure(text: str, name: str, first_line: int) -> None:
    seen: set[tuple[Key, ...]] = set()
    for keys, line in _places(text):
        place = f"{name}:{first_line + line - 1}"
        if len(keys) > MAX_DEPTH:
            raise GovbenchError(f"{place}: {TOO_DEEP}")
        if keys in seen:
            raise GovbenchError(f"{place}: the key '{keys[-1]}' stands twice in one object. Remove one.")
        seen.add(keys)


def _places(text: str) -> Iterator[tuple[tuple[Key, ...], int]]:
    """The path and line of every key, and of every list item that is a list or an object."""
    keys: list[Key] = []
    line, counted, expects_key = 1, 0, False
    for match in _STRING_OR_MARK.finditer(text):
        token = match[0]
        line += text.count("\n", counted, match.start())
        counted = match.start()
        if token in "[{":
            if keys and isinstance(keys[-1], int):
                yield tuple(keys), line
            keys.append(0 if token == "[" else "")
        elif token in "]}":
            keys.pop()
        elif token == "," and isinstance(keys[-1], int):
            keys[-1] += 1
        elif expects_key:
            keys[-1] = _decode(token)
            yield tuple(keys), line
        expects_key = token in "{," and isinstance(keys[-1], str)
