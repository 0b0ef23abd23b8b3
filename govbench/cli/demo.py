"""`govbench demo`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from govbench.cli.exits import orderly_end
from govbench.console import log, say, show
from govbench.errors import GovbenchError
from govbench.report.formats import render

if TYPE_CHECKING:
    from govbench.settings.values import Settings

_CORPUS = "builtin:smoke@1"
_LAYERS = ("eval-injection", "destructive-commands", "secret-paths", "egress")
_TAKEN_OUT = "secret-paths"


@click.command()
def demo() -> None:
    """Show a pass and a caught regression, with no set-up."""
    from tempfile import TemporaryDirectory

    from govbench.pipeline import check, record
    from govbench.replay.host import Host

    host = Host(os.environ, log, python=sys.executable)
    with orderly_end(), TemporaryDirectory() as folder:
        whole = _settings(Path(folder), _LAYERS)
        record(whole, host, reason=None)
        say(f"### 1 of 2: record a baseline of {_CORPUS} on the layers {', '.join(_LAYERS)}; then run.")
        before = check(whole, host)
        show(f"\n{render(before, 'text')}\n")
        say(f"### 2 of 2: take out the layer {_TAKEN_OUT}, as a careless pull request might; then run again.")
        after = check(_settings(Path(folder), tuple(name for name in _LAYERS if name != _TAKEN_OUT)), host)
        show(f"\n{render(after, 'text')}\n")
        if before.status != "pass" or after.status != "fail":
            raise GovbenchError("The demo should pass and then fail, and it did not. The reports above say why.")
        say("The second run would exit 3 and stop the merge. Now try your own guard:")
        say(f"    govbench run --corpus {_CORPUS} --guard package.module:function")


def _settings(folder: Path, layers: tuple[str, ...]) -> "Settings":
    from govbench.documents.document import Document
    from govbench.settings.file import parse_settings

    value = {"corpus": _CORPUS, "layers": {name: {"builtin": f"reference/{name}"} for name in layers}}
    return parse_settings(Document("demo", value, {}), folder)
