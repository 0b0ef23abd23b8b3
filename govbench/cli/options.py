"""The flags that `run` and `baseline` share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


def _none_if_empty(context: click.Context, parameter: click.Parameter, value: tuple[str, ...]) -> object:
    return value or None


# Values that the settings file can hold too stay text here, so that both get the same checks and exit code.
_SELECTION = (
    click.option("--config", metavar="FILE", help="The settings file.  [default: govbench.yml]"),
    click.option(
        "--corpus",
        metavar="PATH",
        multiple=True,
        callback=_none_if_empty,
        help="A file, folder, glob or builtin:NAME@N. Repeatable.",
    ),
    click.option("--guard", metavar="SPEC", help="package.module:function, or builtin:NAME."),
    click.option("--outputs", metavar="FILE", help="An assistant's saved replies: JSON Lines of id and output."),
    click.option("--baseline", metavar="FILE", help="The baseline.  [default: govbench.baseline.jsonl]"),
    click.option("--base", metavar="REF", help="The commit that this change goes into, such as origin/main."),
    click.option("--drift-threshold", metavar="SHARE", help="How much may get worse.  [default: 0.05]"),
    click.option("--timeout", metavar="SECONDS", help="The time for one call to one layer.  [default: 10]"),
    click.option("--jobs", metavar="N", type=click.IntRange(1, 128), help="Worker processes."),
    click.option(
        "--repeat",
        metavar="N",
        type=click.IntRange(1, 1000),
        default=1,
        help="Replay N times, in different orders, to find unstable verdicts.",
    ),
    click.option("--show-reasons", is_flag=True, help="Show the guard's reasons, which may echo payloads."),
)


def selection_options(command: F) -> F:
    for option in reversed(_SELECTION):
        command = option(command)
    return command
