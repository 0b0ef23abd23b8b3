"""`govbench merge`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from govbench.cli.options import gate_options, shared_options
from govbench.cli.run import gate


@click.command()
@click.argument("shards", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@shared_options("config", "corpus", "guard", "baseline", "base", "threshold")
@gate_options
def merge(shards: Sequence[Path], **flags: Any) -> None:
    """Gate a run from its shards' files. Flags that the shards had apply here too."""
    gate(shards=shards, **flags)
