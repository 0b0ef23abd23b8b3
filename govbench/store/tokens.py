"""Keeping the credentials that we made up from tripping a secret scanner in a committed file.

A rule against leaked keys is pinned with a made-up key. Scanners decode escapes and base64, so the text is instead
broken by a mark that no token has. A mark that was in the text already is doubled. A credential that was
copied from the user's files may be real, so it stays whole for a scanner to find.
"""

import re
from collections.abc import Collection
from typing import Any

from govbench.model.arguments import leaves, map_leaves

_MARK = "¦"
_PIECE_CHARACTERS = 6
_SUSPECT = re.compile(
    r"""
      [A-Za-z0-9+]{16,} | (?=[A-Za-z]*[0-9])[A-Za-z0-9]{10,}                      # long, or with digits
    | \b(?:xox|xapp|gh[pousr]_|github_pat|gl[a-z]{2,4}-|[sprw]k[-_]|npm_|pypi-|hf_|SG\.|eyJ|ya29|AIza)[\w.-]*
    | \b(?=[\w-]*[-_])[\w-]{24,}                                                  # long, in several parts
    | PRIVATE[ ]KEY | PuTTY | hooks\.slack | ://[^\s/@:]*:[^\s/@]+@ | (?i:bearer|basic)[ ]\S
    | (?i:passw(?:or)?d|pwd|secret|token|key)[\w-]*["']?\s*[=:]
    """,
    re.VERBOSE | re.ASCII,
)
_COULD_BE_REAL = re.compile(r"^(?=.*[0-9]).{10}|^(?=.*[A-Z]{2})[A-Za-z]{20}|://|^[a-z]{2,4}[-_][A-Za-z]{12}")
_LEADS_TO_A_VALUE = re.compile(r"[=:]$| |^PuTTY|^hooks\.")
_VALUE = re.compile(r"""[-\s"']*[^\s"']{6,}""")


def break_tokens(value: Any, copied: Collection[str] = ()) -> Any:
    """Returns a JSON value with marks in whatever looks like a credential, but for the `copied` ones."""

    def broken(text: str) -> str:
        doubled = text.replace(_MARK, _MARK * 2)
        return _SUSPECT.sub(lambda match: match[0] if _credential(match) in copied else _in_pieces(match), doubled)

    return map_leaves(value, lambda leaf: broken(leaf) if isinstance(leaf, str) else leaf, broken)


def rejoin_tokens(value: Any) -> Any:
    """Undoes `break_tokens`."""

    def joined(text: str) -> str:
        return re.sub(f"{_MARK}({_MARK}?)", r"\1", text)

    return map_leaves(value, lambda leaf: joined(leaf) if isinstance(leaf, str) else leaf, joined)


def whole_credentials(value: Any) -> set[str]:
    """Returns, in lower case, whatever in a JSON value could be a real credential and has no mark."""
    texts = [part for path, leaf in leaves(value) for part in (*path, leaf) if isinstance(part, str)]
    return set(filter(None, (_credential(match) for text in texts for match in _SUSPECT.finditer(text))))


def _credential(match: re.Match[str]) -> str | None:
    """A word such as `password=` is a credential only together with the value after it."""
    text = match[0]
    if _LEADS_TO_A_VALUE.search(text):
        value = _VALUE.match(match.string, match.end())
        text = text + value[0] if value else ""
    elif not _COULD_BE_REAL.search(text):
        return None
    return text.lower() if text and _MARK not in text else None


def _in_pieces(match: re.Match[str]) -> str:
    text = match[0]
    # The first piece is short, so that a scanner's telltale prefix is broken too.
    pieces = [text[:2], *(text[start : start + _PIECE_CHARACTERS] for start in range(2, len(text), _PIECE_CHARACTERS))]
    return text if _MARK in text else _MARK.join(pieces)
