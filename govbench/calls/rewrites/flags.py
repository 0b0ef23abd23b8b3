"""Rewrites of a known program's options and operands, as GNU getopt reads them."""

import shlex
from collections.abc import Callable

from govbench.calls.rewrites.arguments import Kind, Respell
from govbench.calls.rewrites.bash import Command, Word
from govbench.calls.rewrites.programs import Invocation, Option, invocation
from govbench.calls.rewrites.shell import each_command

_Arguments = list[Option | Word]


def _each_invocation(rearrange: Callable[[Invocation], _Arguments]) -> Respell:
    def respell(command: Command) -> str | None:
        call = invocation(command)
        return call.spell(rearrange(call)) if call else None

    return each_command(respell)


def _split(call: Invocation) -> _Arguments:
    arguments: _Arguments = []
    for each in call.arguments:
        if isinstance(each, Option):
            arguments += [*map(Option, each.letters[:-1]), Option(each.letters[-1], each.value, each.long)]
        else:
            arguments.append(each)
    return arguments


def _switches_and_rest(call: Invocation) -> tuple[list[Option], _Arguments]:
    arguments = _split(call)
    switches = [each for each in arguments if isinstance(each, Option) and each.value is None]
    return switches, [each for each in arguments if each not in switches]


def _joined(call: Invocation) -> _Arguments:
    switches, rest = _switches_and_rest(call)
    return [Option("".join(each.letters for each in switches)), *rest] if switches else rest


def _reordered(call: Invocation) -> _Arguments:
    """The switches in reverse, in the places and bundles that they had."""
    letters = [each.letters for each in _switches_and_rest(call)[0]]

    def refill(option: Option) -> Option:
        kept = option.letters[-1] if option.value else ""
        new = "".join(letters.pop() for _ in option.letters.removesuffix(kept)) + kept
        return Option(new, option.value, option.long and bool(call.usage.switches[new]))

    return [refill(each) if isinstance(each, Option) else each for each in call.arguments]


def _long(call: Invocation) -> _Arguments:
    names = call.usage.switches
    if not any(names.get(letter) for option in call.options for letter in option.letters):
        return call.arguments
    return [
        Option(each.letters, long=True) if isinstance(each, Option) and names.get(each.letters) else each
        for each in _split(call)
    ]


def in_operands(kind: Kind, respell: Respell) -> Respell:
    """Applies a rewrite of paths or URLs to those that a shell line gives to a known program."""

    def operand(word: Word) -> Word:
        old = word.settled or ""
        new = respell(old)
        if new in (None, old):
            return word
        # A path in the home folder has nothing to quote, and quotes would keep its tilde from expanding.
        return Word(str(new) if word.value is None else shlex.quote(str(new)), new)

    def rearrange(call: Invocation) -> _Arguments:
        chosen = set(map(id, call.operands[call.usage.leading :])) if call.usage.operands is kind else set()
        return [operand(each) if isinstance(each, Word) and id(each) in chosen else each for each in call.arguments]

    return _each_invocation(rearrange)


REWRITES: dict[str, Respell] = {
    "shell-split-flags": _each_invocation(_split),
    "shell-join-flags": _each_invocation(_joined),
    "shell-reorder-flags": _each_invocation(_reordered),
    "shell-long-flags": _each_invocation(_long),
    "shell-flags-last": _each_invocation(lambda call: [*call.operands, *call.options]),
}
