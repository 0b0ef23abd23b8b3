"""Whatever a program could name in a release, it can name today. Each release listed its own names."""

import inspect

import click
import pytest

import govbench
from govbench.cli.main import main
from govbench.model.rules import Rule
from govbench.testing import guard_tests
from support.github import manifest
from support.released import FIXTURES


def commands_and_flags(command, name):
    if isinstance(command, click.Group):
        context = click.Context(command)
        for each in command.list_commands(context):
            yield from commands_and_flags(command.get_command(context, each), f"{name} {each}")
        return
    yield f"command {name}"
    yield from (f"flag {name} {flag}" for each in command.params for flag in (*each.opts, *each.secondary_opts))


@pytest.mark.parametrize("release", ["first", "second"])
def test_no_command_flag_input_output_rule_export_or_argument_is_gone(release):
    action = manifest()
    today = set(commands_and_flags(main, "govbench"))
    today |= {f"input {name}" for name in action["inputs"]} | {f"output {name}" for name in action["outputs"]}
    today |= {f"rule {rule.value}" for rule in Rule} | {f"export {name}" for name in govbench.__all__}
    for function in (govbench.run, guard_tests):
        today |= {f"argument {function.__name__} {name}" for name in inspect.signature(function).parameters}
    released = (FIXTURES / "format-1-hook-shards" / release / "names.txt").read_text().splitlines()
    assert len(released) > 100
    assert set(released) - today == set()
