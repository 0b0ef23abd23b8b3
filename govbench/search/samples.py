"""Texts that a regex or a glob matches, which between them take each of its branches and optional parts.

Only the pattern's syntax tree is walked. It is never run, so one that explodes costs nothing here.
"""

import re
import string
import warnings
from collections.abc import Sequence
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from govbench.sources.literals import HOLE
from govbench.sources.rules import Form, Literal

_MOST_SAMPLES = 80
_LONGEST_SAMPLE = 6000
_MOST_CLASS_MEMBERS = 8
_LARGEST_UPPER_BOUND = 64
_ANY = "x Xq7/._-=" + string.printable
_CATEGORIES = {
    "CATEGORY_DIGIT": string.digits,
    "CATEGORY_SPACE": " \t\n",
    "CATEGORY_WORD": string.ascii_letters + string.digits + "_",
}
# Other languages' spellings, in Python's.
_RESPELLINGS = {
    r"\(\?<(?![=!])": "(?P<",
    r"\\p\{[^}]*\}": "a",
    r"\\[<>]": r"\\b",
    r"\\z": "$",
    r"\[\^\]": ".",
    r"\\u\{([0-9a-fA-F]{1,5})\}": lambda match: chr(int(match[1], 16)),
    r"\[:(space|blank):\]": r"\\s",
    r"\[:(alnum|word):\]": r"\\w",
    r"\[:(alpha|lower):\]": "a-z",
    r"\[:upper:\]": "A-Z",
    r"\[:(digit|xdigit):\]": "0-9",
}


def samples_of(literal: Literal) -> list[str]:
    """Returns the texts to try for a rule. A string that may be a regex, a glob or plain text gives some of each."""
    text = literal.text.replace(HOLE, "x")
    if literal.form is Form.REGEX:
        return regex_samples(text)
    samples = regex_samples(text) if literal.may_be_regex else []
    is_surely_a_regex = samples and re.search(r"\\[bsdw]|\(.*\|.*\)| \+", text)
    if not is_surely_a_regex:
        samples = [*glob_samples(text), *samples]
    return list(dict.fromkeys(samples))


def regex_samples(pattern: str) -> list[str]:
    """Returns the samples of a regex, the plainest first, or none if it can't be parsed."""
    # In grep's basic syntax, the backslashes are the other way round.
    if (
        "\\|" in pattern
        and "|" not in pattern.replace("\\|", "")
        and not re.search(r"\\[sS]|[(\[]", pattern.replace("\\(", ""))
    ):
        return [*_parsed_samples(re.sub(r"\\([|()+?])", r"\1", pattern)), *_parsed_samples(pattern)]
    return _parsed_samples(pattern)


def glob_samples(pattern: str) -> list[str]:
    """Returns the samples of a glob. Text without a wildcard is its own."""
    braces = re.search(r"\{([^{}]*,[^{}]*)\}", pattern)
    if braces and len(pattern) < 200 and pattern.count("{") < 4:
        choices = [pattern.replace(braces[0], choice, 1) for choice in braces[1].split(",")]
        return [sample for choice in choices for sample in glob_samples(choice)][:_MOST_SAMPLES]
    if "*" not in pattern and "?" not in pattern:
        return [pattern]
    filled = re.sub(r"\[(\w)[\w-]*\]", r"\1", pattern).replace("**/", "src/").replace("**", "x")
    return [filled.replace("*", "x").replace("?", "x")]


def _parsed_samples(pattern: str) -> list[str]:
    for foreign, ours in _RESPELLINGS.items():
        pattern = re.sub(foreign, ours, pattern)  # type: ignore[call-overload]
    try:
        with warnings.catch_warnings(action="ignore"):
            samples = _Walker().sequence(_parser.parse(pattern))
    except (re.error, RecursionError, OverflowError, ValueError):
        return []
    valid = [sample.encode(errors="replace").decode() for sample in samples if 0 < len(sample) <= _LONGEST_SAMPLE]
    return list(dict.fromkeys(valid))


class _Walker:
    def __init__(self) -> None:
        self._groups: dict[int, list[str]] = {}

    def sequence(self, items: Sequence[tuple[Any, Any]]) -> list[str]:
        """A sample takes the next choice of every part at once, since it is lost if any one of them is dropped."""
        parts = []
        lookaheads = []
        for code, value in items:
            if str(code) == "ASSERT" and value[0] > 0:
                lookaheads.append(self.sequence(value[1]))
            else:
                parts.append(self._choices(str(code), value))
        parts += lookaheads
        count = min(max(map(len, parts), default=1), _MOST_SAMPLES)
        return ["".join(part[number % len(part)] for part in parts)[: _LONGEST_SAMPLE + 1] for number in range(count)]

    def _choices(self, code: str, value: Any) -> list[str]:
        if code == "LITERAL":
            return [chr(value)]
        if code in ("ANY", "NOT_LITERAL", "IN"):
            return _class_choices(code, value)
        if code == "BRANCH":
            return [sample for branch in value[1] for sample in self.sequence(branch)]
        if code == "SUBPATTERN":
            self._groups[value[0]] = self.sequence(value[3])
            return self._groups[value[0]]
        if code == "ATOMIC_GROUP":
            return self.sequence(value)
        if code == "ASSERT":
            return self.sequence(value[1])
        if code == "GROUPREF":
            return self._groups.get(value, [""])
        if code.endswith("_REPEAT"):
            return self._repeated(*value)
        return [""]

    def _repeated(self, least: int, most: int, item: Sequence[tuple[Any, Any]]) -> list[str]:
        least = min(least, _LONGEST_SAMPLE + 1)
        code, value = (str(item[0][0]), item[0][1]) if len(item) == 1 else ("", None)
        members = _members(code, value) if code in ("ANY", "NOT_LITERAL", "IN") else ""
        if " " in members and "x" in members and most > 2 and least < 4:
            # What lies between two words, as in `push.*--force`.
            return [" x ", "x" if least else " "]
        if members and least > 3:
            lengths = [least, most] if least < most <= _LARGEST_UPPER_BOUND else [least]
            return [_like_a_key(members, length) for length in lengths]
        once = self.sequence(item)
        choices = [""] if least == 0 else []
        choices += [(sample * max(least, 1))[: _LONGEST_SAMPLE + 1] for sample in once]
        if most > max(least, 1) and least > 0:
            choices.append(once[0] * (least + 1))
        return choices


def _class_choices(code: str, value: Any) -> list[str]:
    """Each character that is written out is a branch of its own. Of a range or a category, one will do."""
    if code != "IN" or str(value[0][0]) == "NEGATE":
        return [_members(code, value)[:1] or "x"]
    choices = [
        next((each for each in _ANY if each in _members(code, [part])), _members(code, [part])[:1]) for part in value
    ]
    return choices[:_MOST_CLASS_MEMBERS]


def _members(code: str, value: Any) -> str:
    """Returns some of a character class's members, the least remarkable first."""
    if code == "ANY":
        return _ANY.replace("\n", "")
    if code == "NOT_LITERAL":
        return _ANY.replace(chr(value), "")
    members = ""
    for kind, part in value:
        if str(kind) == "LITERAL":
            members += chr(part)
        elif str(kind) == "RANGE":
            members += "".join(map(chr, range(part[0], min(part[1], part[0] + 60) + 1)))
        elif str(kind) == "CATEGORY":
            usual = _CATEGORIES.get(str(part).replace("NOT_", ""), "")
            members += "".join(each for each in _ANY if each not in usual) if "NOT_" in str(part) else usual
    is_negated = str(value[0][0]) == "NEGATE"
    return "".join(each for each in _ANY if each not in members) if is_negated else members


def _like_a_key(members: str, length: int) -> str:
    """Varied, since a guard may take a run of one character for a placeholder."""
    pool = "".join(dict.fromkeys(each for each in members if each.isalnum())) or members
    return "".join(pool[(position * position * 7 + position * 11 + 3) % 101 % len(pool)] for position in range(length))
