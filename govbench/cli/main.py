"""The `govbench` command."""

import click

from govbench.cli.baseline import baseline
from govbench.cli.comment import comment
from govbench.cli.corpus import corpus
from govbench.cli.demo import demo
from govbench.cli.explain import explain
from govbench.cli.importing import import_
from govbench.cli.init import init
from govbench.cli.merge import merge
from govbench.cli.probe import probe
from govbench.cli.run import run
from govbench.cli.schema import schema
from govbench.cli.separation import separation
from govbench.version import VERSION


@click.group(
    commands=[init, run, baseline, explain, merge, comment, corpus, demo, import_, probe, schema, separation],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION)
def main() -> None:
    """Replay labelled tool calls through your guard, and fail when it gets worse.

    Exit codes: 0 pass, 1 error, 2 usage, 3 gate failed.
    """
