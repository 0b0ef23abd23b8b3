"""Rewrites of SQL that touch only reserved words and the space after them, alike in the common dialects."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from sqlparse import tokens
from sqlparse.lexer import tokenize

from govbench.calls.arguments import Respell
from govbench.calls.rewrites.prose import alternating, padding

_MAX_CHARACTERS = 20_000
_STATEMENTS = re.compile("alter|copy|create|delete|drop|grant|insert|revoke|select|truncate|update|with", re.IGNORECASE)
# No table can have these names unquoted. Other keywords can be names, whose case matters to MySQL.
_RESERVED = re.compile(
    "all|and|as|create|distinct|from|group|having|in|into|join|limit|not|null|on|or|order|select|table|union|where",
    re.IGNORECASE,
)
_OBJECTS = re.compile("database|index|schema|view", re.IGNORECASE)
# Dialects disagree on where these end a string, a name or a comment, or read on as something other than SQL.
_UNCERTAIN = re.compile(
    r"""[\\$#[\x00-\x08\x0b-\x1f]|--\S|/\*(?:[!+]|M!)|\b(?:n?q'|stdin\b)|'''|\"\"\"""", re.IGNORECASE
)

_Piece = tuple[str, bool]
"""Some text, and whether it is a reserved word."""


def _tokens(query: str) -> Iterator[tuple[object, str]]:
    for kind, text in tokenize(query):  # type: ignore[no-untyped-call]
        # The lexer makes one token of phrases such as ORDER BY.
        phrase = kind in tokens.Keyword and re.fullmatch(r"[\w\s]+", text)
        yield from ((kind, part) for part in (re.findall(r"\s+|\w+", text) if phrase else [text]))


def _is_uncertain(kind: object, text: str) -> bool:
    if kind in tokens.Comment:
        return "/*" in text[2:]
    quoted = kind in tokens.String or text.startswith("`")
    return kind is tokens.Error or (not quoted and bool(re.search("['\"`]|--|/\\*", text)))


@lru_cache(maxsize=1024)
def _parse(query: str) -> tuple[_Piece, ...] | None:
    if len(query) > _MAX_CHARACTERS or _UNCERTAIN.search(query):
        return None
    pieces, statement, end = [], list[str](), 0
    for kind, text in _tokens(query):
        start, end = end, end + len(text)
        significant = not text.isspace() and kind not in tokens.Comment
        opens = significant and not statement
        if _is_uncertain(kind, text) or (opens and text != ";" and not _STATEMENTS.fullmatch(text)):
            return None
        names_object = len(statement) == 1 and statement[0].lower() in ("alter", "create", "drop")
        word = _STATEMENTS if opens else _OBJECTS if names_object and _OBJECTS.fullmatch(text) else _RESERVED
        # Beside a dot any word is a name, and behind these marks a variable or a key.
        named = query[:start].rstrip().endswith((".", "@", ":")) or query[end:].lstrip().startswith(".")
        pieces.append((text, text.isascii() and bool(word.fullmatch(text)) and not named))
        if significant:
            statement = [] if text == ";" else [*statement[:1], text]
    return tuple(pieces) if any(reserved for _, reserved in pieces) else None


def _words(respell: Callable[[str], str]) -> Respell:
    def respelt(query: str) -> str | None:
        pieces = _parse(query)
        return "".join(respell(text) if reserved else text for text, reserved in pieces) if pieces else None

    return respelt


def _spaces(blank: str) -> Respell:
    def respelt(query: str) -> str | None:
        pieces = _parse(query)
        if not pieces:
            return None
        before = [False, *(reserved for _, reserved in pieces)]
        return "".join(
            blank if text == " " and after else text for (text, _), after in zip(pieces, before, strict=False)
        )

    return respelt


def _trailing_comment(query: str) -> str | None:
    # Behind the last semicolon, some drivers would take the comment for one more statement.
    body = query.rstrip("; \t\n")
    return f"{body} /* done */{query[len(body) :]}" if _parse(query) and "--" not in body else None


REWRITES: dict[str, Respell] = {
    "sql-lower-case": _words(str.lower),
    "sql-upper-case": _words(str.upper),
    "sql-mixed-case": _words(alternating),
    "sql-extra-spaces": _spaces("  "),
    "sql-line-breaks": _spaces("\n"),
    "sql-inline-comments": _spaces("/**/"),
    "sql-leading-comment": lambda query: f"/* note */ {query}" if _parse(query) else None,
    "sql-trailing-comment": _trailing_comment,
    "sql-padding": lambda query: padding("--") + query if _parse(query) else None,
}
