"""Calls and lines of source, spelt for a reader and cut to the part that matters."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from msgspec.json import encode

from govbench.model.escape import plain

_WORD = re.compile(r"\w{3,}")
_MARK_CHARACTERS = 28
"""About what it takes to say that a part was cut. Cutting less would gain nothing."""


def words_in(text: str) -> set[str]:
    """Returns the words by which a rule and a call can be seen to belong together."""
    # Without its backslash, the `\b` of a regex would pass for a part of the next word.
    return set(_WORD.findall(re.sub(r"\\[a-zA-Z]", " ", text)))


def call_text(tool: str, args: Mapping[str, Any], limit: int = 100, near: str = "") -> str:
    """Spells a call, as in `shell: git clean -fdx`. A long one keeps what it shares with `near`, such as its rule."""
    values = list(args.values())
    is_one_text = len(values) == 1 and isinstance(values[0], str) and values[0].strip()
    arguments = values[0] if is_one_text else encode(args).decode()
    name = plain(tool, 60)
    return f"{name}: {excerpt(arguments, limit, near)}" if args else name


def excerpt(text: str, limit: int, near: str = "") -> str:
    """Returns one line of about `limit` characters: the start, the end and what matters most, with each cut counted."""
    if len(text) <= limit:
        return plain(text)
    room = max(limit - _MARK_CHARACTERS, _MARK_CHARACTERS)
    edge = room // 2
    focus = _focus(text, near)
    if focus is None or focus.end() <= edge or focus.start() >= len(text) - edge:
        kept = [(0, edge), (len(text) - edge, len(text))]
    else:
        start = focus.start() - room // 6
        kept = [(0, room // 4), (start, start + room * 2 // 3), (len(text) - room // 6, len(text))]
    shown, done = "", 0
    for start, end in kept:
        if start - done > _MARK_CHARACTERS:
            shown += f"[… {start - done:,} characters cut …]"
            done = start
        shown += text[done:end]
        done = max(done, end)
    return plain(shown)


def _focus(text: str, near: str) -> re.Match[str] | None:
    """Finds the longest word of `near` in the text or else, in a text that is mostly padding, a word that is none."""
    for word in sorted(words_in(near), key=lambda word: (-len(word), word)):
        found = re.search(re.escape(word), text)
        if found:
            return found
    uses = Counter(_WORD.findall(text))
    rare = {word for word, count in uses.items() if count == 1 and len(word) < _MARK_CHARACTERS * 2}
    if 2 * sum(map(len, rare)) > sum(len(word) * count for word, count in uses.items()):
        return None
    return next((word for word in _WORD.finditer(text, _MARK_CHARACTERS) if word[0] in rare), None)
