"""`govbench snapshot`."""

import os
import shlex
from collections.abc import Sequence
from typing import Any

import click

from govbench.cli import completion
from govbench.cli.baseline import checked_reason, list_changes
from govbench.cli.options import shared_options, source_option
from govbench.cli.overwrites import refuse_input
from govbench.cli.shell import Exit
from govbench.cli.terminal import this_host
from govbench.flows.inputs import SNAPSHOT, list_inputs
from govbench.flows.snapshot import DEFAULT_BUDGET_SECONDS, Request, Taken, take_snapshot
from govbench.model.baseline import REASON_PLACEHOLDER
from govbench.model.wording import counted
from govbench.settings.merge import load_settings
from govbench.settings.values import MAX_SECONDS, Flags, Settings
from govbench.store.target import named_target
from govbench.system.console import log, say


@click.command("snapshot")
@shared_options("config", "corpus", "guard", "outputs", "baseline", "base", "timeout", "jobs")
@source_option
@click.option("--tools", metavar="FILE", shell_complete=completion.files, help="Tool schemas, for more calls.")
@click.option("--tests", metavar="COMMAND", help="Run the guard's own tests, and pin the calls that they make.")
@click.option(
    "--budget",
    "budget_seconds",
    metavar="SECONDS",
    type=click.FloatRange(0, MAX_SECONDS, min_open=True),
    default=DEFAULT_BUDGET_SECONDS,
    show_default=True,
    help="The most time for the search.",
)
@click.option("--accept", "reason", metavar="REASON", help="Record that pinned calls got weaker verdicts, and why.")
def command(
    sources: Sequence[str],
    tools: str | None,
    tests: str | None,
    budget_seconds: float,
    reason: str | None,
    **given: Any,
) -> None:
    """Derive calls from the guard's own rules, and pin its verdicts on them.

    --source, --tools and --tests are remembered. To forget one, pass --source auto, --tools '' or --tests ''.
    """
    reason = checked_reason(reason)
    flags = Flags(**given)
    settings = load_settings(flags)
    refuse_input(settings.snapshot, "The snapshot", list_inputs(flags), besides=[SNAPSHOT])
    request = Request(
        sources=chosen_sources(sources, settings),
        tools=tools and _from_settings(tools, settings),
        tests=tests,
        budget_seconds=budget_seconds,
        reason=reason,
    )
    taken = take_snapshot(settings, this_host(), request, named_target(flags, settings, os.environ))
    if taken.snapshot is None:
        base = f" --base {shlex.quote(flags.base)}" if flags.base else ""
        log("govbench: no snapshot was written.")
        list_changes(taken.losses, "This needs a reason, for", log)
        log(f'If this is intended: {settings.snapshot_command}{base} --accept "{REASON_PLACEHOLDER}"')
        raise SystemExit(Exit.GATE_FAILED)
    say(f"Recorded {settings.snapshot}: {summary_of(taken)}. Commit it.")
    if taken.losses:
        list_changes(taken.losses, "Accepted", say)
    elif reason is not None:
        log("govbench: nothing needed accepting, so the reason was not recorded.")


def summary_of(taken: Taken) -> str:
    """Logs the notices of a snapshot that was written, and returns what it pins in a few words."""
    assert taken.snapshot
    for notice in taken.notices:
        log(f"govbench: {notice}")
    pins = taken.snapshot.pins
    stopped = sum(pin.stops for pin in pins)
    rules = counted(len({pin.rule.key for pin in pins}), "rule")
    files = counted(len({pin.rule.file for pin in pins}), "file")
    return f"{counted(len(pins), 'pinned call')}, {stopped:,} of them stopped, from {rules} in {files}"


def chosen_sources(sources: Sequence[str], settings: Settings) -> tuple[str, ...] | None:
    """Returns the paths of `--source` from the settings' folder: none for `auto`, and None if it is not given."""
    if not sources:
        return None
    return tuple(sorted({_from_settings(name, settings) for name in sources if name != "auto" or os.path.exists(name)}))


def _from_settings(name: str, settings: Settings) -> str:
    return os.path.relpath(name or os.curdir, settings.folder)
