"""`govbench run`, and `govbench merge`, which gates a run that was measured in shards."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import click

from govbench.cli.options import SELECTION, gate_options, shared_options
from govbench.cli.outputs import Outputs, Render
from govbench.cli.overwrites import refuse_overwrites
from govbench.cli.shell import skip_freeing
from govbench.cli.terminal import exit_for, show_text_report, this_host
from govbench.flows.check import Caller, check
from govbench.flows.shards import measure_shard
from govbench.model.shards import MAX_SHARDS, ShardSpec
from govbench.report.build import error_report
from govbench.report.document import Report
from govbench.report.formats.intoto import Evidence
from govbench.report.formats.registry import BY_SUFFIX, format_of, render
from govbench.settings.merge import load_settings
from govbench.settings.values import Flags, Settings
from govbench.system.console import log, say


def _parse_shard(context: click.Context, parameter: click.Parameter, text: str | None) -> ShardSpec | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]) <= MAX_SHARDS:
        raise click.BadParameter(f"write it like 1/4: I is from 1 to N, and N at most {MAX_SHARDS}.")
    return ShardSpec(index=int(match[1]), count=int(match[2]))


@click.command("run")
@shared_options(*SELECTION, "category")
@gate_options
@click.option("--timings", is_flag=True, help="Add each layer's p50, p95 and slowest cases.")
@click.option("--shard", metavar="I/N", callback=_parse_shard, help="Measure one part, for 'govbench merge'.")
def command(format_name: str, files: Sequence[Path], all_cases: bool, shard: ShardSpec | None, **given: Any) -> None:
    """Measure the guard, and fail if it got worse."""
    flags = Flags(**given)
    outputs = Outputs(format_name=format_name, files=files, formats=BY_SUFFIX)
    if shard:
        _run_shard(shard, flags, outputs)
    else:
        _run_gate(flags, outputs, all_cases)


@click.command("merge")
@click.argument("shard_files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@shared_options("config", "corpus", "guard", "baseline", "base", "threshold")
@gate_options
def merge_command(
    shard_files: Sequence[Path], format_name: str, files: Sequence[Path], all_cases: bool, **given: Any
) -> None:
    """Gate a run from its shards' files. Flags that the shards had apply here too."""
    outputs = Outputs(format_name=format_name, files=files, formats=BY_SUFFIX)
    _run_gate(Flags(**given), outputs, all_cases, shard_files)


class _Terminal(Caller):
    """Delivers a run's report to the `--out` files and to stdout."""

    def __init__(self, outputs: Outputs, all_cases: bool) -> None:
        super().__init__(this_host())
        self._outputs = outputs
        self._all_cases = all_cases
        self._evidence: Evidence | None = None
        self.wants_only_news = outputs.format_name == "text" and not outputs.files and not all_cases

    def note_inputs(self, flags: Flags, settings: Settings) -> None:
        self._evidence = self._outputs.evidence(flags, settings, self.host)

    def deliver(self, report: Report) -> None:
        render_report = partial(render, report, all_cases=self._all_cases, evidence=self._evidence)
        if self._outputs.format_name == "text":
            self._outputs.write_files(render_report)
            show_text_report(report, self._all_cases)
        else:
            self._outputs.deliver(render_report)


def _run_gate(flags: Flags, outputs: Outputs, all_cases: bool, shard_files: Sequence[Path] = ()) -> NoReturn:
    """Runs the gate, delivers its report, and exits with its code."""
    refuse_overwrites(flags, outputs.files, shard_files)
    with outputs.reporting_failure(render_failure):
        finished = check(flags, _Terminal(outputs, all_cases), shard_files)
    skip_freeing(finished)
    raise SystemExit(exit_for(finished.report))


def render_failure(cause: str) -> Render:
    """Returns the way to render a run that measured nothing."""
    return partial(render, error_report(cause))


def refuse_misused_shard(flags: Flags, files: Sequence[Path], shard_files: Sequence[Path] = ()) -> None:
    """Refuses the flags that make no sense with `--shard`."""
    if [format_of(file.name) for file in files] != ["json"]:
        raise click.UsageError("--shard needs one --out, a plain .json file for 'govbench merge'.")
    if shard_files or flags.manifest or flags.promote_failures:
        raise click.UsageError("A shard is not judged. Give --manifest and --promote-failures to the merge.")


def _run_shard(shard: ShardSpec, flags: Flags, outputs: Outputs) -> None:
    refuse_misused_shard(flags, outputs.files)
    refuse_overwrites(flags, outputs.files)
    with outputs.reporting_failure(render_failure):
        caller = Caller(this_host())
        line = measure_shard(shard, outputs.files[0], flags, load_settings(flags), caller.host, caller.find_base)
    if outputs.format_name == "text":
        say(line)
    else:
        log(line)
