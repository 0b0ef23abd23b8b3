"""`govbench run`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from govbench.cli.exits import exit_for, orderly_end
from govbench.cli.options import SELECTION, report_options, shared_options
from govbench.console import log, show
from govbench.errors import GovbenchError
from govbench.report.formats import BY_SUFFIX, render

if TYPE_CHECKING:
    from govbench.report.document import Report


@click.command()
@shared_options(*SELECTION, "category")
@click.option("--require-baseline", is_flag=True, help="Fail when there is no baseline.")
@report_options(BY_SUFFIX)
@click.option("--all-cases", is_flag=True, help="List every case in text and Markdown.")
@click.option(
    "--regression-metric",
    "regression_metrics",
    metavar="NAME[:mean|p50|p95|pass_rate]",
    multiple=True,
    help="Fail when this metric drops. Repeatable.",
)
@click.option("--regression-max-drop", metavar="POINTS", help="How far it may drop.  [default: 5]")
@click.option("--manifest", metavar="FILE", type=click.Path(path_type=Path), help="Keep a history of clean runs here.")
@click.option(
    "--manifest-retain", metavar="N", type=click.IntRange(1), default=10, show_default=True, help="Runs to keep."
)
@click.option(
    "--promote-failures", metavar="FILE", type=click.Path(path_type=Path), help="Write the misjudged cases as a corpus."
)
@click.option("--promoted-dataset", metavar="NAME", help="That corpus's name.  [default: <corpus>.failures]")
def run(format_name: str, files: Sequence[Path], all_cases: bool, **flags: Any) -> None:
    """Measure the guard, and fail if it got worse."""
    from govbench.pipeline import check
    from govbench.replay.host import Host
    from govbench.report.build import error_report
    from govbench.settings.merge import load_settings
    from govbench.settings.values import Flags
    from govbench.store.base import named_base

    with orderly_end():
        try:
            settings = load_settings(given := Flags(**flags))
            report = check(settings, Host(os.environ, log), named_base(given, settings, os.environ))
        except GovbenchError as error:
            # Still a report, so that no earlier green one is left in the files.
            log(f"govbench: error: {error}")
            report = error_report(str(error))
        write_files(report, files, all_cases)
        if report.regimes or format_name != "text":
            show(render(report, format_name, all_cases))
        raise SystemExit(exit_for(report))


def write_files(report: "Report", files: Sequence[Path], all_cases: bool) -> None:
    from govbench.store.atomic import write_atomically

    for path in files:
        write_atomically(path, render(report, BY_SUFFIX[path.suffix.lower()], all_cases).encode())
