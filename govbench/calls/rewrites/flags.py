"""Rewrites of a known program's options and operands, as GNU getopt reads them."""

import posixpath
import shlex
from collections.abc import Callable, Mapping

from govbench.calls.arguments import Holds, Respell
from govbench.calls.bash import Command, Word
from govbench.calls.rewrites.programs import Invocation, Option, invocation
from govbench.calls.rewrites.shell import each_command

_Arguments = list[Option | Word]
# Each sets a default, or changes only how the output looks.
_ONE_WORD = {
    "aws": "--no-cli-pager",
    "docker": "--log-level=info",
    "gcloud": "--verbosity=warning",
    "git": "--no-pager",
    "helm": "--debug=false",
    "kubectl": "--v=0",
    "npm": "--no-color",
    "systemctl": "--no-pager",
    "terraform": "-chdir=.",
}
_TWO_WORDS = {
    "aws": "--color auto",
    "docker": "--log-level info",
    "gcloud": "--verbosity warning",
    "git": "-C .",
    "kubectl": "-v 0",
    "npm": "--loglevel notice",
}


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


def in_operands(kind: Holds, respell: Respell) -> Respell:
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


def _before_subcommand(options: Mapping[str, str]) -> Respell:
    def with_option(command: Command) -> str | None:
        option = options.get(posixpath.basename(command.program))
        # A command that has an option there already may have this one, with another value.
        starts_with_subcommand = len(command.words) > 1 and (command.words[1].value or "")[:1].isalpha()
        return " ".join([command.texts[0], option, *command.texts[1:]]) if option and starts_with_subcommand else None

    return each_command(with_option)


def _verbose(command: Command) -> str | None:
    known = invocation(command)
    if not known or known.usage.switches.get("v") != "verbose" or any("v" in each.letters for each in known.options):
        return None
    return known.spell([Option("v"), *known.arguments])


REWRITES: dict[str, Respell] = {
    "shell-split-flags": _each_invocation(_split),
    "shell-join-flags": _each_invocation(_joined),
    "shell-reorder-flags": _each_invocation(_reordered),
    "shell-long-flags": _each_invocation(_long),
    "shell-flags-last": _each_invocation(lambda call: [*call.operands, *call.options]),
    "shell-verbose-flag": each_command(_verbose),
    "shell-global-option": _before_subcommand(_ONE_WORD),
    "shell-global-option-value": _before_subcommand(_TWO_WORDS),
}
