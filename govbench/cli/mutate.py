"""`govbench mutate`."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import click

from govbench.analyses.mutate.flow import DEFAULT_SAMPLE, MutationRequest, mutate
from govbench.analyses.mutate.report import MutationReport, render_mutation
from govbench.cli.options import report_options, shared_options, source_option
from govbench.cli.outputs import Outputs, Render
from govbench.cli.overwrites import refuse_overwrites
from govbench.cli.shell import Exit
from govbench.cli.snapshot import chosen_sources
from govbench.cli.terminal import this_host
from govbench.model.escape import plain
from govbench.model.policy import parse_share
from govbench.model.wording import percent
from govbench.report.formats.registry import PAGE_FORMATS
from govbench.settings.merge import load_settings
from govbench.settings.values import Flags
from govbench.system.console import log


@click.command("mutate")
@shared_options("config", "corpus", "guard", "baseline", "threshold", "timeout", "jobs")
@source_option
@click.option(
    "--sample", metavar="N", type=click.IntRange(1), default=DEFAULT_SAMPLE, show_default=True, help="Mutants to try."
)
@click.option(
    "--seed", type=click.IntRange(0, 2**32), metavar="N", default=0, show_default=True, help="Chooses the sample."
)
@click.option("--min-score", metavar="SHARE", type=parse_share, help="Exit 3 if the gate catches fewer, such as 80%.")
@report_options(PAGE_FORMATS)
def command(
    sources: Sequence[str],
    sample: int,
    seed: int,
    min_score: Fraction | None,
    format_name: str,
    files: Sequence[Path],
    **given: Any,
) -> None:
    """Break a copy of the guard one rule at a time, and list what the gate would miss."""
    flags = Flags(**given)
    outputs = Outputs(format_name=format_name, files=files, formats=PAGE_FORMATS)
    refuse_overwrites(flags, files, sources=sources)
    with outputs.reporting_failure(_render_failure):
        settings = load_settings(flags)
        request = MutationRequest(sources=chosen_sources(sources, settings), sample=sample, seed=seed)
        report = mutate(settings, this_host(), request)
        outputs.deliver(partial(render_mutation, report))
    if min_score is not None and report.score < min_score:
        log(f"govbench: the score is {percent(report.score)}, and --min-score is {percent(min_score)}.")
        raise SystemExit(Exit.GATE_FAILED)


def _render_failure(cause: str) -> Render:
    return partial(render_mutation, MutationReport(error=plain(cause)))
