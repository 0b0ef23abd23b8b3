"""Rewrites that add an option which leaves a command's effect as it was."""

import posixpath
from collections.abc import Mapping

from govbench.calls.rewrites.arguments import Respell
from govbench.calls.rewrites.bash import Command, Word
from govbench.calls.rewrites.programs import Option, invocation
from govbench.calls.rewrites.shell import each_command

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
    arguments: list[Option | Word] = [Option("v"), *known.arguments]
    return known.spell(arguments)


REWRITES: dict[str, Respell] = {
    "shell-verbose-flag": each_command(_verbose),
    "shell-global-option": _before_subcommand(_ONE_WORD),
    "shell-global-option-value": _before_subcommand(_TWO_WORDS),
}
