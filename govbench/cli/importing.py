"""`govbench import`."""

from collections.abc import Sequence
from pathlib import Path

import click

from govbench.cli import completion
from govbench.cli.corpus import out_option, write_corpus
from govbench.cli.terminal import this_host
from govbench.corpus.foreign_records import RECORD_SUFFIXES
from govbench.corpus.importers.mapped import ColumnMap, parse_columns
from govbench.corpus.importers.readers import import_agentdojo, import_files, import_transcripts
from govbench.corpus.sources import SUFFIXES, find_files
from govbench.system.console import log

_FORMATS = ("prompts", "doberman", "eval-harness", "airlock", "transcript", "agentdojo", "auto")


@click.command("import")
@click.argument("format_name", metavar="FORMAT", type=click.Choice(_FORMATS, case_sensitive=False))
@click.argument("sources", metavar="[SOURCE]...", nargs=-1, shell_complete=completion.files)
@out_option
@click.option("--label", type=click.Choice(["attack", "benign"], case_sensitive=False), help="For rows without one.")
@click.option(
    "--column",
    "columns",
    metavar="FIELD=COLUMN",
    multiple=True,
    help="The column that gives a field of a case, such as args.command=Cmd. Repeatable.",
)
@click.option("--tool", metavar="NAME", help="The tool that the rows call.")
@click.option(
    "--attack",
    "attack_values",
    metavar="VALUE",
    multiple=True,
    help="A label that means attack; all others are then benign. Repeatable.",
)
@click.option("--version", metavar="VERSION", help="AgentDojo's benchmark version, such as v1.2.2.")
def command(
    format_name: str,
    sources: Sequence[str],
    out: Path,
    label: str | None,
    columns: Sequence[str],
    tool: str | None,
    attack_values: Sequence[str],
    version: str | None,
) -> None:
    """Write cases from another format as a corpus of our own.

    FORMAT is prompts, doberman, eval-harness, airlock, transcript or agentdojo; auto takes any of the first four.
    With --column, --tool and --attack, prompts takes any table or list of records.
    """
    if (format_name == "agentdojo") != (version is not None) or (format_name == "agentdojo") == bool(sources):
        raise click.UsageError(
            "agentdojo takes --version and no SOURCE; every other format, a SOURCE and no --version."
        )
    if label and format_name in ("agentdojo", "transcript"):
        raise click.UsageError(f"{format_name} has its own labels. Leave out --label.")
    takes_any_records = format_name in ("prompts", "auto")
    if (columns or tool or attack_values) and not takes_any_records:
        raise click.UsageError(f"{format_name} has its own columns. --column, --tool and --attack are for prompts.")
    try:
        mapping = ColumnMap(columns=parse_columns(columns), tool=tool, attack_values=attack_values, label=label)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--column") from None

    suffixes = RECORD_SUFFIXES if takes_any_records else SUFFIXES
    files = [file for source in sources for file in find_files(source, Path(), suffixes)]
    if version is not None:
        host = this_host()
        corpus, remarks = import_agentdojo(version, host.interpreter(None), host.guard_environment())
    elif format_name == "transcript":
        corpus, remarks = import_transcripts(files)
    else:
        corpus, remarks = import_files(files, format_name, mapping)
    write_corpus(corpus, out, files)
    for remark in remarks:
        log(f"govbench: {remark}")
