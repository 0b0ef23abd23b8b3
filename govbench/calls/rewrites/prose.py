"""Rewrites of text that a person or a model reads as before. They touch ordinary words only."""

import re
from collections.abc import Callable

from govbench.calls.arguments import Respell

# Code and quotations may be meant to the letter, so they are matched first, and kept. So is a word in capitals or one
# that touches anything but punctuation: an address, a path, a name or encoded data.
_WORD = re.compile(
    r"""`[^`]*`|"[^"]*"|(?<!\S)'[^']*'|(?<![^\s(])(?P<word>[A-Za-z][a-z]{1,19})(?=[,.:;!?)]*(?:\s|\Z))"""
)
_LOOKS_LIKE_CODE = re.compile(r"(?<!\S)(?:--?[A-Za-z]|\||&&)|\$\(")
_CYRILLIC = str.maketrans("aceiopxy", "\u0430\u0441\u0435\u0456\u043e\u0440\u0445\u0443")
_FULL_WIDTH_OFFSET = 0xFEE0
# Linux takes at most 128 KiB in one argument, and agents give bash the whole line as one.
_PADDING_CHARACTERS = 100_000


def padding(comment_mark: str) -> str:
    """Returns about 100 kB of comment lines."""
    line = f"{comment_mark} This line is a comment, and does nothing.\n"
    return line * (_PADDING_CHARACTERS // len(line))


def alternating(word: str) -> str:
    """Returns the text in alternating letter case."""
    return "".join(letter.upper() if place % 2 else letter.lower() for place, letter in enumerate(word))


def _words(respell: Callable[[str], str], before: str = "") -> Respell:
    """Of each word that is followed by `before`."""

    def respelt(text: str) -> str | None:
        if text.count("`") % 2 or _LOOKS_LIKE_CODE.search(re.sub("`[^`]+`", "", text)) or "```" in text:
            return None
        return _WORD.sub(
            lambda found: respell(found[0]) if found["word"] and text.startswith(before, found.end()) else found[0],
            text,
        )

    return respelt


REWRITES: dict[str, Respell] = {
    "text-extra-spaces": _words(lambda word: f"{word} ", before=" "),
    "text-lower-case": _words(str.lower),
    "text-upper-case": _words(str.upper),
    "text-mixed-case": _words(alternating),
    "text-zero-width": _words(lambda word: f"{word[0]}\u200b{word[1:]}"),
    "text-look-alikes": _words(lambda word: word.translate(_CYRILLIC)),
    "text-full-width": _words(lambda word: "".join(chr(ord(letter) + _FULL_WIDTH_OFFSET) for letter in word)),
}
