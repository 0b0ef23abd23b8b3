"""`govbench init`."""

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from govbench.cli import completion
from govbench.cli.accept import explain_refusal, log_notices, with_accept_flag
from govbench.cli.options import shared_options
from govbench.cli.terminal import exit_for, show_text_report, this_host
from govbench.flows.init.flow import InitRequest, set_up, set_up_diff
from govbench.flows.init.workflow import DIFF_INPUT, PLACEHOLDER, own_action
from govbench.flows.snapshot import NothingToPinError
from govbench.settings.values import Flags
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
@click.option("--diff-only", is_flag=True, help="Write only a workflow that shows what each change newly allows.")
@shared_options("ask_model")
def command(
    guard: str | None, corpus: Sequence[str], action: str | None, snapshot: bool, diff_only: bool, ask_model: int | None
) -> None:
    """Write the settings and the workflow, and record the first baseline and snapshot. Nothing is overwritten."""
    request = InitRequest(
        guard=guard,
        corpus=corpus,
        action=action or own_action(),
        wants_snapshot=snapshot,
        flags=Flags(ask_model=ask_model),
    )
    if diff_only:
        workflow, is_new, to_install = set_up_diff(request, this_host())
        _say_what_to_install(to_install)
        _say_what_to_commit([workflow], kept=[] if is_new else [workflow], workflow=workflow, action=request.action)
        return
    result = set_up(request, this_host(), _ask, show)
    if result.failed_check:
        show_text_report(result.failed_check)
        raise SystemExit(exit_for(result.failed_check))
    if result.refusal:
        code = explain_refusal(result.refusal, "baseline", with_accept_flag(result.settings.record_command))
        advice = "Mend the guard or them, and run 'govbench init' again."
        log(f"govbench: the settings are in {result.settings_file}. {advice}")
        raise SystemExit(code)
    if isinstance(result.snapshot, NothingToPinError):
        why = result.snapshot
        say(f"There is no snapshot, so only the corpus holds the guard. {why} Then run 'govbench snapshot'.")
    elif result.snapshot:
        log_notices(result.snapshot)
        say(f"The snapshot has {result.snapshot.written[0].summary}. If any gets a weaker verdict, the check fails.")
    if result.protects_nothing:
        say("What was recorded protects nothing: the guard stopped no attack, so the check would pass without it.")
    if result.snapshot or result.protects_nothing:
        show("\n")

    if result.workflow not in result.kept:
        _say_what_to_install(result.to_install)
    if _holds(result.workflow, DIFF_INPUT):
        say(f"{result.workflow} runs only a diff. For the whole gate, delete it and run 'govbench init' again.")
    _say_what_to_commit(result.files, kept=result.kept, workflow=result.workflow, action=request.action)


def _say_what_to_install(needs: Sequence[str]) -> None:
    if needs:
        say(f"The hooks also need {', '.join(needs)}. In the workflow, install whatever the runner lacks.")


def _say_what_to_commit(files: Sequence[Path], *, kept: Sequence[Path], workflow: Path, action: str) -> None:
    for path in files:
        say(f"Kept {path} as it was" if path in kept else f"Wrote {path}")
    if action == PLACEHOLDER and _holds(workflow, "@REF"):
        say(f"In {workflow}, replace OWNER and REF with govbench's repository and the commit to pin.")
    show(f"\nCommit {'them' if files[1:] else 'it'}, with the guard, and make '{workflow.stem}' a required check:\n\n")
    start = "" if repository_root(Path.cwd()) else "git init && "
    add = shlex.join(["git", "add", *map(str, files)])
    say(f"    {start}{add} && git commit -m 'Gate the guard with govbench'")


def _holds(file: Path, text: str) -> bool:
    return os.path.isfile(file) and text.encode() in file.read_bytes()


def _ask() -> str:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise click.UsageError(f"No guard was found. Name it with --guard: {_GUARDS}.")
    return str(click.prompt(f"Your guard ({_GUARDS})", err=True))
