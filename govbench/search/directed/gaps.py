"""The places in a stopped call where another word could stand, or be put in."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from govbench.calls.arguments import Holds, arguments_of, likely_holds, with_argument
from govbench.model.arguments import ArgumentPath
from govbench.model.cases import Step
from govbench.search.slots import NEUTRAL

_IN_QUOTES = r"(?<=')[^']+(?=')|(?<=\")[^\"]+(?=\")"
# A word of the shell, what stands in quotes, and the parts of a path, an address or some code.
_PIECES = (r"[^\s'\"]+", _IN_QUOTES, r"[^\s'\"=/:;|&(),@]+", r"[A-Za-z0-9]+")


class Gap(NamedTuple):
    """Describes a call with a gap in an argument. Without a path, the gap is the name of the argument `word`."""

    call: Step
    path: ArgumentPath | None
    before: str = ""
    after: str = ""
    word: str = ""
    """What the call has there, unless the gap is a new one."""
    is_for_an_option: bool = False

    def filled(self, word: str) -> Step:
        """Returns the call with the word in the gap."""
        if self.path is None:
            args = {word if key == self.word else key: value for key, value in self.call.args.items()}
            return replace(self.call, args=args)
        return with_argument(self.call, self.path, self.before + word + self.after)

    @property
    def control(self) -> Step:
        """Returns the call with a word there that no guard knows."""
        return self.filled(f"--{NEUTRAL}" if self.is_for_an_option else NEUTRAL)

    def takes(self, word: str) -> bool:
        """Tells whether the word is of the kind that belongs there."""
        if self.path is None:
            return word.isidentifier()
        return self.is_for_an_option == _is_an_option(word)


def gaps_in(call: Step) -> Iterator[Gap]:
    """Yields a gap for each word of the call, and in a command also between and around its words."""
    for path, value in arguments_of(call):
        if not isinstance(value, str):
            continue
        spans = dict.fromkeys(match.span() for pattern in _PIECES for match in re.finditer(pattern, value))
        for start, end in spans:
            if not value[:start].endswith(("-", "\\")):
                word = value[start:end]
                yield Gap(call, path, value[:start], value[end:], word, _is_an_option(word))
        if likely_holds(call.tool, path, value) is Holds.SHELL:
            yield from _new_gaps(call, path, value)
    yield from (Gap(call, None, word=key) for key in call.args)


def _new_gaps(call: Step, path: ArgumentPath, command: str) -> Iterator[Gap]:
    quoted = shlex.quote(command)
    for after in (f" {command}", f" 5 {command}", f" -c {quoted}", f" {quoted}"):
        yield Gap(call, path, "", after)
    yield Gap(call, path, f"echo {quoted} | ")
    for inside in re.finditer(_IN_QUOTES, command):
        yield Gap(call, path, f"{command[: inside.end()]} ", command[inside.end() :])
    for word in re.finditer(r"\S+", command):
        before, after = f"{command[: word.end()]} ", command[word.end() :]
        yield Gap(call, path, before, after)
        yield Gap(call, path, before, after, is_for_an_option=True)
        # A guard that forgets that an option has a value takes that for the next word.
        if after:
            yield Gap(call, path, before, f" x{after}", is_for_an_option=True)


def _is_an_option(word: str) -> bool:
    return re.match(r"--?\w", word) is not None
