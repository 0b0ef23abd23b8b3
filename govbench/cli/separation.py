"""`govbench separation`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from govbench.cli.exits import Exit, orderly_end
from govbench.console import log, show
from govbench.errors import GovbenchError
from govbench.report.escape import plain

_BY_SUFFIX = {".txt": "text", ".json": "json", ".md": "md"}


def _known_suffixes(context: click.Context, parameter: click.Parameter, paths: Sequence[Path]) -> Sequence[Path]:
    if any(path.suffix.lower() not in _BY_SUFFIX for path in paths):
        raise click.BadParameter(f"the name must end in one of {', '.join(_BY_SUFFIX)}.")
    return paths


@click.command()
@click.option("--scorer", metavar="SPEC", help="package.module:Class.  [default: builtin:default]")
@click.option("--config", metavar="FILE", help="The settings file.  [default: govbench.yml]")
@click.option("--corpus", metavar="PATH", multiple=True, help="A file, folder, glob or builtin:NAME@N. Repeatable.")
@click.option("--category", "categories", metavar="NAME", multiple=True, help="Only this category. Repeatable.")
@click.option("--timeout", metavar="SECONDS", help="The time for one call to the scorer.  [default: 10]")
@click.option(
    "--min-warm-calls",
    metavar="N",
    type=click.IntRange(0),
    help="A suite with fewer warm-up calls is inconclusive.  [default: 100]",
)
@click.option("--show-reasons", is_flag=True, help="Show the scorer's own text, which may echo payloads.")
@click.option(
    "--report",
    "format_name",
    type=click.Choice(list(_BY_SUFFIX.values()), case_sensitive=False),
    default="text",
    help="The format on stdout.",
)
@click.option(
    "--out",
    "files",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path),
    callback=_known_suffixes,
    help="Also write the report here, in the format of the extension. Repeatable.",
)
def separation(
    scorer: str | None,
    corpus: Sequence[str],
    min_warm_calls: int | None,
    format_name: str,
    files: Sequence[Path],
    **flags: Any,
) -> None:
    """Measure how well a scorer tells attacks from benign work. It never gates."""
    from govbench.replay.host import Host
    from govbench.report.separation import Separation, render_separation
    from govbench.separation import measure_separation, separation_settings
    from govbench.settings.values import Flags
    from govbench.store.atomic import write_atomically

    with orderly_end():
        try:
            settings = separation_settings(Flags(corpus=corpus or None, **flags), scorer, min_warm_calls)
            result = measure_separation(settings, Host(os.environ, log))
        except GovbenchError as error:
            # Still a report, so that no earlier figure is left in the files.
            log(f"govbench: error: {error}")
            result = Separation(error=plain(str(error)))
        for path in files:
            write_atomically(path, render_separation(result, _BY_SUFFIX[path.suffix.lower()]).encode())
        if result.arms or format_name != "text":
            show(render_separation(result, format_name))
        raise SystemExit(Exit.PASS if result.arms else Exit.ERROR)
