"""`govbench accept`, and what `baseline` and `snapshot` share with it."""

import os
import re
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import click
from msgspec.structs import replace

from govbench.cli.options import SELECTION, budget_option, shared_options
from govbench.cli.overwrites import refuse_input
from govbench.cli.shell import Exit
from govbench.cli.terminal import show_text_report, this_host
from govbench.errors import GovbenchError
from govbench.flows.inputs import BASELINE, SNAPSHOT, list_inputs
from govbench.flows.record import Draft, Recording, record_drafts
from govbench.gate.pins import with_pins_counted
from govbench.gate.recording import Consent
from govbench.model.baseline import REASON_PLACEHOLDER, Loosening, accept_command
from govbench.model.wording import counted
from govbench.settings.merge import load_settings, read_settings
from govbench.settings.values import Flags, Settings
from govbench.store.commit import NO_DEFAULT_BASE, default_base, find_commit
from govbench.store.target import read_target
from govbench.system.console import log, say

_LISTED_CHANGES = 200

case_option = click.option(
    "--case",
    "cases",
    metavar="ID",
    multiple=True,
    help="Accept only this case or change, or those of a glob. Repeatable.",
)


@click.command("accept")
@click.argument("reason")
@shared_options(*SELECTION)
@case_option
@budget_option(None, "The most time for comparing with the base's guard, as for diff.")
def command(reason: str, cases: Sequence[str], budget_seconds: float | None, **given: Any) -> None:
    """Record that this change is intended, and why: what it newly allows, and what it loosens.

    Without --base, the change is all since the merge base with the default branch, where there is one. Where there
    are no settings, the guard is found as 'govbench diff' finds it.
    """
    # Imported here, so that `govbench baseline` loads no search.
    from govbench.flows.accept import ComparisonRequest, accept, record_with_comparison
    from govbench.flows.diff import settings_for_diff

    consent = Consent(checked_reason(reason, "accept"), cases)
    flags, host = Flags(**given), this_host()
    gate = _settings_of_gate(flags)
    settings = gate or settings_for_diff(flags, host)
    if flags.base is None:
        flags = replace(flags, base=default_base(os.environ, holding=settings.baseline))
    request = None
    if flags.base is not None:
        base = find_commit(flags.base, os.environ)
        request = ComparisonRequest(settings=settings, flags=flags, base=base, budget_seconds=budget_seconds)
    if gate:
        recording = accept(gate, host, consent, read_target(request.base, flags, gate) if request else None, request)
    elif request:
        recording = record_with_comparison([], consent, request, host)
    else:
        raise GovbenchError(NO_DEFAULT_BASE)
    if recording.is_refused:
        raise SystemExit(explain_refusal(recording, "record", accept_command(settings.command_line, flags.base)))
    confirm(recording, consent)


def _settings_of_gate(flags: Flags) -> Settings | None:
    """Returns what `govbench run` would measure with these flags, or None if they serve only for `govbench diff`."""
    try:
        settings = load_settings(flags)
    except GovbenchError as error:
        written = read_settings(Flags(config=flags.config, baseline=flags.baseline))
        if os.path.lexists(written.baseline):
            log(f"govbench: {written.baseline} is left as it is. {error}")
        return None
    inputs = list_inputs(flags)
    refuse_input(settings.baseline, "The baseline", inputs, besides=[BASELINE])
    refuse_input(settings.snapshot, "The snapshot", inputs, besides=[SNAPSHOT])
    return settings


def record_one(draft: Draft, consent: Consent, flags: Flags, settings: Settings) -> Recording:
    """Records a baseline or a snapshot. A reason covers what the change newly allows too, as that of `accept` does."""
    if consent.reason is None:
        return record_drafts([draft], consent)
    from govbench.flows.accept import ComparisonRequest, record_with_comparison

    ref = flags.base
    # Without --base these commands need no git, so a clone that git can't read must not stop them.
    with suppress(GovbenchError):
        ref = ref or default_base(os.environ, holding=settings.baseline)
    if ref is None:
        return record_drafts([draft], consent)
    request = ComparisonRequest(settings=settings, flags=flags, base=find_commit(ref, os.environ), is_optional=True)
    return record_with_comparison([draft], consent, request, this_host())


def checked_reason(reason: str | None, given_to: str = "--accept") -> str | None:
    """Returns the reason as it is stored, and refuses a text that gives none."""
    if reason is None:
        return None
    words = " ".join(re.findall(r"\w+", reason.casefold()))
    if not words:
        raise click.UsageError(f"{given_to} needs a reason, for whoever reviews the change.")
    if words == REASON_PLACEHOLDER:
        raise click.UsageError(f'{given_to} needs your own reason, in place of the placeholder "{REASON_PLACEHOLDER}".')
    return reason.strip().encode(errors="replace").decode()


def with_accept_flag(command: str, base: str | None = None) -> str:
    """Returns a `baseline` or `snapshot` command as it must be repeated to give a reason."""
    return f'{command}{f" --base {shlex.quote(base)}" if base else ""} --accept "{REASON_PLACEHOLDER}"'


def explain_refusal(recording: Recording, noun: str, remedy: str) -> Exit:
    """Says why nothing was written, and returns the exit code for that. `remedy` is the command that gives a reason."""
    if recording.guard_erred:
        show_text_report(recording.report)
        log(f"govbench: no {noun} was written, because the guard did not answer every case.")
        return Exit.ERROR
    log_notices(recording)
    log(f"govbench: no {noun} was written.")
    for obstacle in recording.obstacles:
        log(obstacle)
    if recording.unaccepted:
        _list_changes(recording.unaccepted, "This needs a reason, for", log)
        log(f"If this is intended: {remedy}")
    return Exit.GATE_FAILED


def confirm(recording: Recording, consent: Consent) -> None:
    """Says what was written and accepted, and what the gate will still find."""
    log_notices(recording)
    for each in recording.written:
        say(f"Recorded {each.path}: {each.summary}. Commit it.")
    if recording.accepted:
        _list_changes(with_pins_counted(recording.accepted), "Accepted", say)
    elif consent.reason is not None:
        log("govbench: nothing needed accepting, so the reason was not recorded.")
    if recording.withheld:
        _list_changes(recording.withheld, "Left as they were recorded, so that the gate still sees", say)
    for finding in (finding for report in recording.reports for finding in report.findings):
        if finding.rule.declaration.outlasts_recording and finding.level != "note":
            log(f"govbench: 'govbench run' will still {finding.level} on {finding.rule}: {finding.message}")


def log_notices(recording: Recording) -> None:
    """Logs what a reader must know about the run and the search."""
    of_the_run = [notice for report in recording.reports for notice in report.notices]
    for notice in (*of_the_run, *(notice for each in recording.written for notice in each.notices)):
        log(f"govbench: {notice}")


def _list_changes(changes: Sequence[Loosening], opening: str, write: Callable[[str], None]) -> None:
    write(f"{opening} {counted(len(changes), 'change')}:")
    for change in changes[:_LISTED_CHANGES]:
        write(f"- {change}")
    if len(changes) > _LISTED_CHANGES:
        write(f"- and {len(changes) - _LISTED_CHANGES:,} more")
