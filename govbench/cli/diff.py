"""`govbench diff`."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from govbench.cli.options import budget_option, report_options, shared_options
from govbench.cli.outputs import Outputs
from govbench.cli.overwrites import refuse_overwrites
from govbench.cli.terminal import exit_for, show_text_report, this_host
from govbench.errors import GovbenchError
from govbench.flows.comparing import DEFAULT_BUDGET_SECONDS
from govbench.flows.diff import check_diff
from govbench.report.build import error_report
from govbench.report.formats.registry import PAGE_FORMATS, render
from govbench.settings.values import Flags
from govbench.store.commit import NO_DEFAULT_BASE, default_base, find_commit

_FORMATS = PAGE_FORMATS | {".sarif": "sarif", ".html": "html"}


@click.command("diff")
@click.option("--base", metavar="REF", help="The commit to compare with.  [default: the merge base with main]")
@click.option("--guard", metavar="SPEC", help="The guard, as for init, if it is not found by itself.")
@shared_options("config", "corpus", "timeout", "jobs", "reasons")
@budget_option(DEFAULT_BUDGET_SECONDS, "The most time for the search. More also allows more calls.")
@report_options(_FORMATS)
def command(format_name: str, files: Sequence[Path], budget_seconds: float, **given: Any) -> None:
    """Show what this change newly allows, with nothing to set up.

    It asks the base's guard and the working tree's, and writes nothing in the tree.
    """
    flags = Flags(**given)
    outputs = Outputs(format_name=format_name, files=files, formats=_FORMATS)
    refuse_overwrites(flags, files)
    with outputs.reporting_failure(lambda cause: partial(render, error_report(cause))):
        ref = flags.base or default_base(os.environ)
        if ref is None:
            raise GovbenchError(NO_DEFAULT_BASE)
        report = check_diff(flags, find_commit(ref, os.environ), this_host(), budget_seconds)
        if format_name == "text":
            outputs.write_files(partial(render, report))
            show_text_report(report)
        else:
            outputs.deliver(partial(render, report))
    raise SystemExit(exit_for(report))
