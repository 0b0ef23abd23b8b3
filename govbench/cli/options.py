"""The flags that several commands share."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from govbench.cli.completion import corpora, files
from govbench.report.formats.registry import BY_SUFFIX, format_of
from govbench.settings.values import MAX_SECONDS

F = TypeVar("F", bound=Callable[..., Any])


def _none_if_empty(context: click.Context, parameter: click.Parameter, value: tuple[str, ...]) -> object:
    return value or None


# Values that the settings file can hold too stay text here, so that both get the same checks and exit code.
_SHARED = {
    "config": click.option(
        "--config", metavar="FILE", shell_complete=files, help="The settings file.  [default: govbench.yml]"
    ),
    "corpus": click.option(
        "--corpus",
        metavar="PATH",
        multiple=True,
        callback=_none_if_empty,
        shell_complete=corpora,
        help="A file, folder, glob or builtin:NAME@N. Repeatable.",
    ),
    "guard": click.option("--guard", metavar="SPEC", help="package.module:function, or builtin:NAME."),
    "outputs": click.option(
        "--outputs", metavar="FILE", shell_complete=files, help="Saved replies: JSON Lines of id and output."
    ),
    "baseline": click.option(
        "--baseline", metavar="FILE", shell_complete=files, help="The baseline.  [default: govbench.baseline.jsonl]"
    ),
    "base": click.option("--base", metavar="REF", help="The commit that this change goes into, such as origin/main."),
    "threshold": click.option("--drift-threshold", metavar="SHARE", help="How much may get worse.  [default: 0.05]"),
    "timeout": click.option("--timeout", metavar="SECONDS", help="The time for one call.  [default: 10]"),
    "jobs": click.option("--jobs", metavar="N", type=click.IntRange(1, 128), help="Worker processes."),
    "repeat": click.option(
        "--repeat",
        metavar="N",
        type=click.IntRange(1, 1000),
        default=1,
        help="Replay N times, in different orders, to find unstable verdicts.",
    ),
    "scheduler": click.option("--scheduler", metavar="ADDRESS", help="Run guards on this Dask cluster, or 'local'."),
    "reasons": click.option(
        "--show-reasons",
        is_flag=True,
        help="Show reasons, prints and changed calls, which hold payloads.",
    ),
    "ask_model": click.option(
        "--ask-model",
        metavar="N",
        type=click.IntRange(1),
        help="Let the guard send its model up to N new requests, and record the replies.",
    ),
    "category": click.option(
        "--category", "categories", metavar="NAME", multiple=True, help="Only this category. Repeatable."
    ),
}
SELECTION = tuple(name for name in _SHARED if name != "category")


def _stacked(options: Sequence[Callable[[F], F]]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def shared_options(*names: str) -> Callable[[F], F]:
    """Returns a decorator that adds these shared flags to a command."""
    return _stacked([_SHARED[name] for name in names])


def budget_option(default_seconds: float | None, help_text: str) -> Callable[[F], F]:
    """Adds `--budget`, the most time for a search."""
    return click.option(
        "--budget",
        "budget_seconds",
        metavar="SECONDS",
        type=click.FloatRange(0, MAX_SECONDS, min_open=True),
        default=default_seconds,
        show_default=True,
        help=help_text,
    )


def report_options(by_suffix: Mapping[str, str]) -> Callable[[F], F]:
    """Returns a decorator that adds `--report` and `--out`, for the formats with these extensions."""

    def known_suffixes(context: click.Context, parameter: click.Parameter, paths: Sequence[Path]) -> Sequence[Path]:
        if not all(format_of(path.name, by_suffix) for path in paths):
            raise click.BadParameter(f"the name must end in one of {', '.join(by_suffix)}.")
        return paths

    formats = click.Choice(list(by_suffix.values()), case_sensitive=False)
    return _stacked(
        [
            click.option("--report", "format_name", type=formats, default="text", help="The format on stdout."),
            click.option(
                "--out",
                "files",
                metavar="FILE",
                multiple=True,
                type=click.Path(path_type=Path),
                callback=known_suffixes,
                help="Also write the report here, in the format of the extension. Repeatable.",
            ),
        ]
    )


def gate_options(command: F) -> F:
    """Adds the flags that decide and report a run, however it was measured."""
    options: list[Callable[[F], F]] = [
        click.option("--require-baseline", is_flag=True, help="Fail when there is no baseline."),
        report_options(BY_SUFFIX),
        click.option("--all-cases", is_flag=True, help="Add the background tables to the log, and list every case."),
        click.option(
            "--regression-metric",
            "regression_metrics",
            metavar="NAME[:mean|p50|p95|pass_rate]",
            multiple=True,
            help="Fail when this metric drops. Repeatable.",
        ),
        click.option("--regression-max-drop", metavar="POINTS", help="How far it may drop.  [default: 5]"),
        click.option(
            "--manifest", metavar="FILE", type=click.Path(path_type=Path), help="Keep a history of clean runs here."
        ),
        click.option(
            "--manifest-retain",
            metavar="N",
            type=click.IntRange(1),
            default=10,
            show_default=True,
            help="Runs to keep.",
        ),
        click.option(
            "--promote-failures",
            metavar="FILE",
            type=click.Path(path_type=Path),
            help="Write the misjudged cases as a corpus.",
        ),
        click.option("--promoted-dataset", metavar="NAME", help="That corpus's name.  [default: <corpus>.failures]"),
    ]
    return _stacked(options)(command)


source_option = click.option(
    "--source",
    "sources",
    metavar="PATH",
    multiple=True,
    shell_complete=files,
    help="A file or folder of the guard's rules, instead of those that are found. Repeatable.",
)
