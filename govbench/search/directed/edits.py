"""What changed in a guard's files: each run of changed lines, with the strings and regexes that came and went."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import takewhile

from msgspec import Struct

from govbench.search.samples import glob_samples, regex_samples, samples_of
from govbench.sources.files import SourceFile
from govbench.sources.literals import HOLE
from govbench.sources.rules import Form, Literal, looks_like_regex

_NEARBY_LINES = 10
_NEARBY_BYTES = 400
_LONGEST_WRITTEN_LINE = 1000
_COMMENT = re.compile(r"\s*(#|//|/\*|\*(\s|/|$)|$)")
_REGEX_CLASS = re.compile(r"\\[A-Za-z]|\[:\w+:\]")


def words_in(text: str) -> set[str]:
    """Returns the words of a call, a regex or a line of code, by which one is matched with another."""
    return set(re.findall(r"[a-z]{2,}", _REGEX_CLASS.sub(" ", text).lower()))


class FileVersion(Struct, frozen=True):
    """Holds one side's copy of a changed file."""

    name: str
    """From the repository's root."""
    lines: Sequence[str] = ()
    """With their ends. A file that this side lacks has none."""
    source: SourceFile | None = None
    """Without it, the file is plain text, and each line may be a rule."""


class Phrase(Struct, frozen=True, eq=False):
    """Holds a string, regex or number of a changed line."""

    text: str
    line: int
    samples: Sequence[str]
    literal: Literal | None = None

    @property
    def is_listed(self) -> bool:
        """Tells whether it is a pattern or a member of a list, and not just a word that some code compares with."""
        return self.literal is None or self.literal.is_listed or self.literal.may_be_regex or "*" in self.text

    @property
    def words(self) -> set[str]:
        """Returns the words of the texts that it matches."""
        return words_in(" ".join(self.samples))


class Lines(Struct, frozen=True, dict=True):
    """Holds the lines that one side has in the place of an edit."""

    file: FileVersion
    start: int
    end: int
    """Both count from 0, as a slice does."""
    span: tuple[int, int]
    """The bytes of the file from the first token that differs from the other side's to the last."""

    @property
    def texts(self) -> Sequence[str]:
        """Returns the lines."""
        return self.file.lines[self.start : self.end]

    @cached_property
    def is_minified(self) -> bool:
        """Tells whether a line is so long that most of it has nothing to do with the edit."""
        return self.file.source is not None and any(len(text) > _LONGEST_WRITTEN_LINE for text in self.texts)

    def text_around(self, lines: int, size: int) -> str:
        """Returns the text with this many lines on either side or, if it is minified, this many bytes."""
        if self.file.source and self.is_minified:
            start, end = self.span
            return self.file.source.root.source[max(0, start - size) : end + size].decode(errors="replace")
        return "".join(self.file.lines[max(0, self.start - lines) : self.end + lines])

    @cached_property
    def code(self) -> dict[int, str]:
        """Returns the lines that are neither empty nor comments, by their numbers."""
        numbered = enumerate(self.texts, self.start + 1)
        return {number: text.strip() for number, text in numbered if not _COMMENT.match(text)}

    @cached_property
    def phrases(self) -> list[Phrase]:
        """Returns the rules that lie on these lines."""
        if self.file.source is None:
            return [Phrase(text, number, _samples_of_line(text)) for number, text in self.code.items()]
        literals = [literal for literal in self.file.source.rules if self._touches(literal)]
        return [
            Phrase(_as_written(each), max(each.node.line, self.start + 1), samples_of(each), each) for each in literals
        ]

    def _touches(self, literal: Literal) -> bool:
        node = literal.node
        if self.is_minified:
            return node.start <= self.span[1] and self.span[0] <= node.end
        last_line = node.line + node.source.count(b"\n", node.start, node.end)
        return self.start < self.end and node.line <= self.end and last_line > self.start


class Edit(Struct, frozen=True, eq=False, dict=True):
    """Holds one run of changed lines."""

    before: Lines
    after: Lines

    @cached_property
    def removed(self) -> list[Phrase]:
        """Returns the phrases that only the base has here."""
        return _only_in(self.before, self.after)

    @cached_property
    def added(self) -> list[Phrase]:
        """Returns the phrases that only the head has here."""
        return _only_in(self.after, self.before)

    @property
    def is_only_comments(self) -> bool:
        """Tells whether it looks as if it could change no verdict."""
        return not (self.before.code or self.after.code or self.removed or self.added)

    @property
    def is_a_list(self) -> bool:
        """Tells whether its lines are mostly rules, each of which stands by itself, rather than a procedure."""
        sides = (self.before, self.after)
        with_rules = sum(len({phrase.line for phrase in side.phrases if phrase.is_listed}) for side in sides)
        return 2 * with_rules >= sum(len(side.code) for side in sides)

    @cached_property
    def words(self) -> set[str]:
        """Returns the words of its lines and phrases. Comments count, since they often quote a call."""
        phrases = (*self.removed, *self.added)
        return words_in(self.before.text_around(0, 0) + self.after.text_around(0, 0)).union(
            *(each.words for each in phrases)
        )

    @cached_property
    def nearby_words(self) -> set[str]:
        """Returns the words of the base's lines around it."""
        return words_in(self.before.text_around(_NEARBY_LINES, _NEARBY_BYTES))

    def is_near(self, file_name: str, line: int) -> bool:
        """Tells whether a line of the base is in or beside the edit."""
        is_close = self.before.start - _NEARBY_LINES < line <= self.before.end + _NEARBY_LINES
        return is_close and file_name == self.before.file.name

    @property
    def digest(self) -> str:
        """Returns a digest of its code, wherever that stands."""
        code = "\n".join([*self.before.code.values(), "\0", *self.after.code.values()])
        return hashlib.sha256(code.encode(errors="replace")).hexdigest()[:12]

    def undone(self) -> str:
        """Returns the head's file without this edit."""
        lines = self.after.file.lines
        return "".join([*lines[: self.after.start], *self.before.texts, *lines[self.after.end :]])


def edits_between(before: FileVersion, after: FileVersion) -> Iterator[Edit]:
    """Yields the edits that make one version of a file the other. Line ends and trailing blanks are no edit."""
    matcher = SequenceMatcher(None, [line.rstrip() for line in before.lines], [line.rstrip() for line in after.lines])
    for kind, base_start, base_end, head_start, head_end in matcher.get_opcodes():
        if kind != "equal":
            old, new = _tokens_of(before.lines[base_start:base_end]), _tokens_of(after.lines[head_start:head_end])
            yield Edit(
                Lines(before, base_start, base_end, _span(before.lines[:base_start], old, new)),
                Lines(after, head_start, head_end, _span(after.lines[:head_start], new, old)),
            )


def _tokens_of(lines: Sequence[str]) -> list[bytes]:
    return re.findall(rb"\w+|\W", "".join(lines).encode(errors="replace"))


def _span(earlier_lines: Sequence[str], tokens: list[bytes], others: list[bytes]) -> tuple[int, int]:
    same_at_start = _count_same(tokens, others)
    same_at_end = _count_same(tokens[same_at_start:][::-1], others[same_at_start:][::-1])
    changed = b"".join(tokens[same_at_start : len(tokens) - same_at_end]).rstrip()
    start = len("".join(earlier_lines).encode(errors="replace")) + sum(map(len, tokens[:same_at_start]))
    return start + len(changed) - len(changed.lstrip()), start + len(changed)


def _count_same(tokens: Sequence[bytes], others: Sequence[bytes]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(tokens, others, strict=False)))


def _only_in(lines: Lines, other: Lines) -> list[Phrase]:
    shared = {phrase.text for phrase in other.phrases}
    return [phrase for phrase in lines.phrases if phrase.text not in shared]


def _as_written(literal: Literal) -> str:
    return literal.node.text if HOLE in literal.text or literal.form is Form.NUMBER else literal.text


def _samples_of_line(text: str) -> list[str]:
    return (looks_like_regex(text) and regex_samples(text)) or glob_samples(text)
