"""`govbench init`."""

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from govbench.cli import completion
from govbench.cli.baseline import explain_refusal
from govbench.cli.snapshot import summary_of
from govbench.cli.terminal import exit_for, show_text_report, this_host
from govbench.documents.text import read_text
from govbench.errors import GovbenchError
from govbench.flows.check import Caller, check
from govbench.flows.init.files import PLACEHOLDER, own_action, workflow_file, workflow_text
from govbench.flows.init.guard import found_layers, layer_for
from govbench.flows.init.needs import job_setup_for
from govbench.flows.init.settings import as_settings, first_settings_text, without_large_inputs
from govbench.flows.init.steadiness import measure_twice
from govbench.flows.record import Recording, record
from govbench.flows.snapshot import NothingToPinError, Request, take_snapshot
from govbench.report.formats.first_look import render_first_look
from govbench.settings.merge import USUAL_NAMES, load_settings
from govbench.settings.values import DEFAULT_CONFIG, Flags, Settings
from govbench.system.atomic import write_atomically
from govbench.system.console import log, say, show
from govbench.system.git import repository_root

_GUARDS = "package.module:name of a function or agent, a script, a quoted command, a URL, or a file of hooks"


@click.command("init")
@click.option(
    "--guard",
    metavar="SPEC",
    shell_complete=completion.files,
    help=f"{_GUARDS}.  [default: the hooks and rules found here]",
)
@click.option(
    "--corpus",
    metavar="PATH",
    multiple=True,
    shell_complete=completion.corpora,
    help="The cases. Repeatable.  [default: builtin:core@2]",
)
@click.option("--action", metavar="OWNER/REPO@REF", help="Where the action lives.  [default: where this came from]")
@click.option("--snapshot/--no-snapshot", default=True, help="Pin calls derived from the guard's rules.  [default: do]")
def command(guard: str | None, corpus: Sequence[str], action: str | None, snapshot: bool) -> None:
    """Write the settings and the workflow, and record the first baseline and snapshot. Nothing is overwritten."""
    settings, settings_file, new_settings_text = _settings(guard, corpus)
    root = repository_root(Path.cwd())
    folder = os.path.relpath(os.curdir, root or os.curdir)
    action = action or own_action()
    workflow = Path(os.path.relpath(workflow_file(root or Path(), folder)))
    new_workflow_text = workflow_text(workflow.stem, action, job_setup_for(settings), folder)
    files = [settings_file, workflow, settings.baseline, settings.snapshot]
    kept = [path for path in files if os.path.lexists(path)]

    # A guard that can't start leaves no file in the way of a second try.
    recording = _measure(settings)
    narrower = new_settings_text and recording and without_large_inputs(new_settings_text, recording.report)
    if narrower:
        say("The guard fails on very large inputs, which an attacker could use. The settings leave those out for now.")
        new_settings_text, settings = narrower, as_settings(narrower)
        recording = _measure(settings)
    if new_settings_text:
        write_atomically(settings_file, new_settings_text.encode())
    if workflow not in kept:
        write_atomically(workflow, new_workflow_text.encode())
    if recording and not recording.written:
        code = explain_refusal(recording, settings.record_command)
        log(f"govbench: the settings are in {settings_file}. Mend the guard or them, and run 'govbench init' again.")
        raise SystemExit(code)
    if snapshot and recording and settings.snapshot not in kept:
        _take_first_snapshot(settings)

    files = [path for path in files if os.path.lexists(path)]
    for path in files:
        say(f"Kept {path} as it was" if path in kept else f"Wrote {path}")
    if action == PLACEHOLDER and os.path.isfile(workflow) and b"@REF" in workflow.read_bytes():
        say(f"In {workflow}, replace OWNER and REF with govbench's repository and the commit to pin.")
    show(f"\nCommit them, with the guard, and make '{workflow.stem}' a required check:\n\n")
    add = shlex.join(["git", "add", *map(str, files)])
    say(f"    {'' if root else 'git init && '}{add} && git commit -m 'Gate the guard with govbench'")


def _take_first_snapshot(settings: Settings) -> None:
    try:
        taken = take_snapshot(settings, this_host(), Request())
    except NothingToPinError as error:
        say(f"There is no snapshot, so only the corpus holds the guard. {error} Then run 'govbench snapshot'.")
    else:
        say(f"The snapshot has {summary_of(taken)}. If any gets a weaker verdict, the check fails.")
    show("\n")


def _settings(guard: str | None, corpus: Sequence[str]) -> tuple[Settings, Path, str | None]:
    """Returns the settings, their file, and its text if it is yet to be written."""
    existing = next(map(Path, filter(os.path.lexists, USUAL_NAMES)), None)
    if existing and guard is None and not corpus:
        return load_settings(Flags()), existing, None
    host = this_host()
    layers = [layer_for(guard, host)] if guard is not None else found_layers(host) or [layer_for(_ask(), host)]
    text = first_settings_text(corpus or ["builtin:core@2"], layers, host)
    if existing:
        # The same command again, once the guard is mended, is no attempt to overwrite.
        if read_text(existing, str(existing)) != text:
            raise GovbenchError(f"{existing} is already there. Edit it, and run 'govbench init' without flags.")
        return load_settings(Flags()), existing, None
    return as_settings(text), Path(DEFAULT_CONFIG), text


def _ask() -> str:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise click.UsageError(f"No guard was found. Name it with --guard: {_GUARDS}.")
    return str(click.prompt(f"Your guard ({_GUARDS})", err=True))


def _measure(settings: Settings) -> Recording | None:
    """Shows what the guard does, and tries to record that. With a baseline already there, exits unless it passes."""
    recording = None
    if not os.path.lexists(settings.baseline):
        recording = record(settings, this_host(), reason=None, measure=measure_twice)
    report = recording.report if recording else check(Flags(), Caller(this_host())).report
    if not recording and not report.passed:
        show_text_report(report)
        raise SystemExit(exit_for(report))
    if not recording or recording.written:
        show(render_first_look(report))
    return recording
