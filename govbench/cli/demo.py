"""`govbench demo`."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from msgspec.structs import replace

from govbench.cli.terminal import show_text_report
from govbench.errors import GovbenchError
from govbench.flows.check import Caller, check
from govbench.flows.record import record
from govbench.model.findings import Status
from govbench.model.wording import CommandLine
from govbench.report.document import Report
from govbench.settings.merge import load_settings
from govbench.settings.values import DEFAULT_CONFIG, Flags
from govbench.system.console import log, say, show
from govbench.system.host import Host

_CORPUS = "builtin:smoke@1"
_LAYERS = ("eval-injection", "destructive-commands", "secret-paths", "egress")
_TAKEN_OUT = "secret-paths"


class _Demo(Caller):
    def deliver(self, report: Report) -> None:
        show("\n")
        # The temporary folder would mean nothing to a reader.
        show_text_report(replace(report, command_line=CommandLine()))
        show("\n")


@click.command("demo")
def command() -> None:
    """Show a pass and a caught regression, with no set-up."""
    demo = _Demo(Host(os.environ, log, python=sys.executable))
    with TemporaryDirectory() as folder:
        settings_file = Path(folder, DEFAULT_CONFIG)
        flags = Flags(config=str(settings_file))

        say(f"### 1 of 2: record a baseline of {_CORPUS} on the layers {', '.join(_LAYERS)}; then run.")
        _write_settings(settings_file, _LAYERS)
        record(load_settings(flags), demo.host, reason=None)
        before = check(flags, demo).report

        say(f"### 2 of 2: take out the layer {_TAKEN_OUT}, as a careless pull request might; then run again.")
        _write_settings(settings_file, [name for name in _LAYERS if name != _TAKEN_OUT])
        after = check(flags, demo).report

    if before.status is not Status.PASS or after.status is not Status.FAIL:
        raise GovbenchError("The demo should pass and then fail, and it did not. The reports above say why.")
    say("The second run would exit 3 and stop the merge. Now gate your own guard:")
    say("    govbench init --guard package.module:function")


def _write_settings(file: Path, layers: Sequence[str]) -> None:
    file.write_text(json.dumps({"corpus": _CORPUS, "layers": {name: f"builtin:reference/{name}" for name in layers}}))
