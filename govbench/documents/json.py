"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import msgspec

from govbench.documents.document import Document, Key
from govbench.documents.text import MAX_DEPTH, TOO_DEEP, line_at, refuse_conflict_markers
from govbench.errors import GovbenchError
from govbench.model.arguments import map_leaves

T = TypeVar("T")

_ONE_BRACKET = bytes.maketrans(b"{", b"[")
_NO_MARK = bytes(set(range(256)) - set(b"[{:\\\n"))
_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder().encode
_STRING_OR_MARK = re.compile(r'"(?:[^"\\]+|\\.)*+"|[][{},]')
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_BRACKETS = re.compile(r'(?:"(?:[^"\\]+|\\.)*+"|[^][{}"]+)++')


def parse_json(text: str, name: str) -> Document:
    """Parses a JSON file's text. Errors call the file `name`."""
    refuse_conflict_markers(text, name)
    if not text.strip():
        return Document(name, None, {})
    return Document(name, parse_value(text, name, 1), dict(_member_lines(_harmless(text).encode(), 1)))


def _member_lines(data: bytes, line: int, keys: tuple[Key, ...] = ()) -> Iterator[tuple[tuple[Key, ...], int]]:
    """The line of each member, and of the members of a top-level key's value: enough to place every case."""
    members: Iterable[tuple[Key, msgspec.Raw]] = ()
    opening = data.lstrip()[:1]
    if opening == b"[":
        members = enumerate(msgspec.json.decode(data, type=list[msgspec.Raw]))
    elif opening == b"{":
        members = msgspec.json.decode(data, type=dict[str, msgspec.Raw]).items()
    start = end = 0
    for key, raw in members:
        member = bytes(raw)
        previous_start = start
        start = data.find(member, end)
        end = start + len(member)
        line += data.count(b"\n", previous_start, start)
        yield (*keys, key), line
        if not keys and isinstance(key, str):
            yield from _member_lines(member, line, (key,))


def numbered_lines(text: str, first_line: int = 1) -> Iterator[tuple[int, str]]:
    """Yields the lines of a JSON Lines file, less blank ones and `#` comments."""
    # Not splitlines(): a JSON string may hold U+2028.
    for number, line in enumerate(text.split("\n"), first_line):
        if line[:1] == "{" or line.strip()[:1] not in ("", "#"):
            yield number, line


def typed_lines(block: str, decoder: msgspec.json.Decoder[T]) -> list[T] | None:
    """Decodes a block of clean lines at once. Returns None if any might need `parse_value` to name a flaw."""
    data = block.encode()
    marks = data.translate(_ONE_BRACKET, _NO_MARK)
    may_escape_a_colon = b"\\" in marks and "\\u003" in block
    may_be_too_deep = b"[" * MAX_DEPTH in marks.translate(None, b":\\")
    if may_escape_a_colon or may_be_too_deep:
        return None
    try:
        values = decoder.decode_lines(data)
    except msgspec.DecodeError:
        return None
    has_one_value_a_line = len(values) == marks.count(b"\n") + 1
    return values if has_one_value_a_line and _no_key_was_dropped(marks.count(b":"), values) else None


def _no_key_was_dropped(colons_in_text: int, value: Any) -> bool:
    """A repeated key silently drops a value, and its colon with it. Counting is far quicker than a second parse."""
    return colons_in_text == _encode(value).count(b":")


def parse_value(text: str, name: str, first_line: int) -> Any:
    """Parses the JSON value in `text`, which starts on `first_line` of its file."""
    try:
        value = _decode(text)
        suspect = not _no_key_was_dropped(text.count(":"), value) or "\\u003" in text
    except RecursionError:
        suspect = True
    except msgspec.DecodeError as error:
        if not _SURROGATE_ESCAPE.search(text):
            raise _invalid(error, text, name, first_line) from None
        value, suspect = _with_half_characters(text, name, first_line), False
    if suspect or (text.count("[") + text.count("{") > MAX_DEPTH and _is_too_deep(text)):
        _check_structure(text, name, first_line)
    return value


def _harmless(text: str) -> str:
    """The same structure on the same lines, without surrogates."""
    return _SURROGATE_ESCAPE.sub(r"\\u00", text)


def _is_too_deep(text: str) -> bool:
    brackets = _NOT_BRACKETS.sub("", text).replace("{", "[").replace("}", "]")
    for _ in range(MAX_DEPTH):
        brackets = brackets.replace("[]", "")
    return bool(brackets)


def _with_half_characters(text: str, name: str, first_line: int) -> Any:
    """Attack corpora hold lone surrogates on purpose. UTF-8 can't, so such a string is kept as JSON."""

    def keep(value: Any) -> Any:
        is_half = isinstance(value, str) and _SURROGATE.search(value)
        return msgspec.Raw(json.dumps(value).encode()) if is_half else value

    # First, all the usual checks.
    parse_value(_harmless(text), name, first_line)
    try:
        return map_leaves(json.loads(text), keep, change_key=lambda key: key.encode().decode())
    except UnicodeEncodeError:
        raise GovbenchError(f"{name}:{first_line}: a key holds half a character (a lone surrogate).") from None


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
            keys[-1] = json.loads(token)
            yield tuple(keys), line
        expects_key = token in "{," and isinstance(keys[-1], str)
