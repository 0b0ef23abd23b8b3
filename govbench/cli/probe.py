"""`govbench probe`."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from govbench.analyses.probe import flow
from govbench.analyses.probe.promotion import refuse_inside_corpus
from govbench.analyses.probe.report import ProbeReport, ProbeStatus, render, withhold
from govbench.cli.options import report_options, shared_options
from govbench.cli.outputs import Outputs, Render
from govbench.cli.overwrites import refuse_overwrites
from govbench.cli.shell import Exit
from govbench.cli.terminal import this_host
from govbench.report.formats.registry import PAGE_FORMATS
from govbench.settings.merge import load_settings, read_settings
from govbench.settings.values import Flags
from govbench.system.console import show

_EXITS = {"error": Exit.ERROR, "fail": Exit.GATE_FAILED}


@click.command("probe")
@shared_options("config", "corpus", "guard", "timeout", "jobs", "scheduler", "repeat", "reasons", "category")
@shared_options("ask_model")
@click.option("--regime", metavar="NAME", help="The regime to probe.  [default: the first]")
@click.option(
    "--depth", type=click.IntRange(1, 3), metavar="N", default=1, show_default=True, help="Rewrites to combine."
)
@click.option(
    "--budget", type=click.IntRange(1), metavar="N", default=2000, show_default=True, help="Combinations to try."
)
@click.option(
    "--seed", type=click.IntRange(0, 2**32), metavar="N", default=0, show_default=True, help="Chooses the combinations."
)
@click.option("--rewrite", "rewrites", metavar="SPEC", multiple=True, help="Add package.module:function. Repeatable.")
@click.option(
    "--argument",
    "arguments",
    metavar="TOOL.ARG=KIND",
    multiple=True,
    help="What an argument holds: shell, path, url, sql, text or none. Repeatable.",
)
@click.option("--fail-on-bypass", is_flag=True, help="Exit 3 if a respelt attack gets a weaker verdict.")
@click.option(
    "--promote-failures",
    "promote_to",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Write the findings here, as cases to review.",
)
@click.option("--promoted-dataset", metavar="NAME", help="That corpus's name.  [default: <corpus>.probe]")
@click.option(
    "--show-findings/--counts-only",
    "detailed",
    default=None,
    help="Name the cases and rewrites, or only count them.  [default: counts in CI]",
)
@report_options(PAGE_FORMATS)
def command(format_name: str, files: Sequence[Path], detailed: bool | None, **given: Any) -> None:
    """Respell the attacks that the guard stops, and show which then get through."""
    request = flow.ProbeRequest(**{name: given.pop(name) for name in flow.ProbeRequest.__struct_fields__})
    flags = Flags(**given, ask_model=request.ask_model)
    outputs = Outputs(format_name=format_name, files=files, formats=PAGE_FORMATS)
    refuse_overwrites(replace(flags, promote_failures=request.promote_to), files)
    discreet = _in_ci(os.environ) if detailed is None else not detailed
    with outputs.reporting_failure(_render_failure):
        settings = load_settings(flags)
        if request.promote_to:
            # --corpus sets the file's corpus aside for this probe, but the gate still reads it.
            configured = read_settings(Flags(config=flags.config)).corpus
            refuse_inside_corpus(request.promote_to, settings.corpus + configured)
        report = flow.probe(settings, request, this_host(), discreet)
        shown = withhold(report) if discreet else report
        # Text and Markdown end up in logs and comments. A JSON file is how a job keeps the findings for itself.
        in_json_files = report if detailed is None else shown
        outputs.write_files(lambda name: render(in_json_files if name == "json" else shown, name))
        show(render(shown, format_name))
    raise SystemExit(_EXITS.get(report.status, Exit.PASS))


def _render_failure(cause: str) -> Render:
    return partial(render, ProbeReport(status=ProbeStatus.ERROR, error=cause.encode(errors="replace").decode()))


def _in_ci(environment: Mapping[str, str]) -> bool:
    return any(environment.get(name, "").lower() not in ("", "0", "false") for name in ("GITHUB_ACTIONS", "CI"))
