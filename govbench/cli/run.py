"""`govbench run`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from govbench.cli.exits import Exit, exit_for, leave_to_the_system, orderly_end
from govbench.cli.options import SELECTION, gate_options, shared_options
from govbench.cli.terminal import show_report, this_host
from govbench.console import log, say
from govbench.errors import GovbenchError
from govbench.report.formats import format_of, render

if TYPE_CHECKING:
    from govbench.model.shards import Part
    from govbench.report.document import Report


def _part(context: click.Context, parameter: click.Parameter, text: str | None) -> "Part | None":
    if text is None:
        return None
    from govbench.model.shards import MAX_SHARDS, Part

    match = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]) <= MAX_SHARDS:
        raise click.BadParameter(f"write it like 1/4: I is from 1 to N, and N at most {MAX_SHARDS}.")
    return Part(int(match[1]), int(match[2]))


@click.command()
@shared_options(*SELECTION, "category")
@gate_options
@click.option("--timings", is_flag=True, help="Add each layer's p50, p95 and slowest cases.")
@click.option("--shard", "part", metavar="I/N", callback=_part, help="Measure one part, for 'govbench merge'.")
def run(**flags: Any) -> None:
    """Measure the guard, and fail if it got worse."""
    gate(**flags)


def gate(
    format_name: str,
    files: Sequence[Path],
    all_cases: bool,
    part: "Part | None" = None,
    shards: Sequence[Path] = (),
    **flags: Any,
) -> NoReturn:
    from govbench.pipeline import assess, conclude
    from govbench.report.build import error_report
    from govbench.settings.merge import load_settings
    from govbench.settings.values import Flags
    from govbench.shards import measure_shard, resume
    from govbench.store.base import named_base

    host = this_host()
    check_files(part, shards, files, flags)
    with orderly_end():
        try:
            given, measure = resume(Flags(**flags), shards)
            settings = load_settings(given)
            if part:
                (say if format_name == "text" else log)(measure_shard(part, files[0], given, settings, host))
                raise SystemExit(Exit.PASS)
            judged = assess(settings, host, named_base(given, settings, host.environment), measure)
            report = conclude(judged, settings, host)
            leave_to_the_system(judged, report)
        except GovbenchError as error:
            # Still a report, so that no earlier green one is left in the files.
            log(f"govbench: error: {error}")
            report = error_report(str(error))
        write_files(report, files, all_cases)
        if report.regimes or format_name != "text":
            show_report(report, format_name, all_cases)
        raise SystemExit(exit_for(report))


def check_files(part: "Part | None", shards: Sequence[Path], files: Sequence[Path], flags: dict[str, Any]) -> None:
    if part and [format_of(file.name) for file in files] != ["json"]:
        raise click.UsageError("--shard needs one --out, a plain .json file for 'govbench merge'.")
    if part and (shards or flags["manifest"] or flags["promote_failures"]):
        raise click.UsageError("A shard is not judged. Give --manifest and --promote-failures to the merge.")
    kept = [path.resolve() for path in (flags["manifest"], flags["promote_failures"]) if path]
    others = [{path.resolve() for path in paths} for paths in (files, shards)]
    if len({*kept, *others[0], *others[1]}) < len(kept) + sum(map(len, others)):
        raise click.UsageError("Two of --out, --manifest, --promote-failures and the shards name one file.")


def write_files(report: "Report", files: Sequence[Path], all_cases: bool) -> None:
    """A file that can't be written makes the run an error, which the others then say: none stays green."""
    from govbench.report.build import error_report
    from govbench.store.atomic import write_atomically

    def write(path: Path, content: "Report") -> None:
        write_atomically(path, render(content, format_of(path.name) or "text", all_cases).encode())

    try:
        for path in files:
            write(path, report)
    except GovbenchError as error:
        for path in files:
            with suppress(GovbenchError):
                write(path, error_report(str(error)))
        raise
