"""`govbench access`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from govbench.cli.completion import corpora
from govbench.cli.options import report_options, shared_options
from govbench.cli.outputs import Outputs, Render
from govbench.cli.shell import Exit
from govbench.cli.terminal import this_host
from govbench.flows.access import list_access
from govbench.flows.found import AGENT_FILES, nearest_settings
from govbench.report.access import AccessReport, AccessStatus, render_access
from govbench.report.formats.registry import PAGE_FORMATS
from govbench.settings.values import Flags


@click.command("access")
@click.option(
    "--require-stopped",
    "policy_files",
    metavar="FILE",
    multiple=True,
    shell_complete=corpora,
    help="Exit 3 if a call in this corpus runs unasked. Repeatable.",
)
@shared_options("config", "guard", "timeout")
@report_options(PAGE_FORMATS)
def command(policy_files: Sequence[str], format_name: str, files: Sequence[Path], **given: Any) -> None:
    """List what the agent can do here without asking, the riskiest first. It needs no settings."""
    flags = Flags(**given)
    outputs = Outputs(format_name=format_name, files=files, formats=PAGE_FORMATS)
    if files:
        _refuse_overwrites(replace(flags, corpus=policy_files), files)
    with outputs.reporting_failure(_render_failure):
        report = list_access(nearest_settings(flags), policy_files, this_host())
        outputs.deliver(partial(render_access, report))
    raise SystemExit(Exit.GATE_FAILED if report.status is AccessStatus.FAIL else Exit.PASS)


def _refuse_overwrites(flags: Flags, files: Sequence[Path]) -> None:
    # Imported here, because it is slow to load.
    from govbench.cli.overwrites import refuse_overwrites

    refuse_overwrites(flags, files, sources=AGENT_FILES)


def _render_failure(cause: str) -> Render:
    return partial(
        render_access, AccessReport(status=AccessStatus.ERROR, error=cause.encode(errors="replace").decode())
    )
