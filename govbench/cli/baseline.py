"""`govbench baseline`."""

import os
from collections.abc import Sequence
from typing import Any

import click

from govbench.cli.accept import case_option, checked_reason, confirm, explain_refusal, record_one, with_accept_flag
from govbench.cli.options import SELECTION, shared_options
from govbench.cli.overwrites import refuse_input
from govbench.cli.terminal import this_host
from govbench.flows.inputs import BASELINE, list_inputs
from govbench.flows.record import draft_baseline
from govbench.gate.recording import Consent
from govbench.settings.merge import load_settings
from govbench.settings.values import Flags
from govbench.store.target import named_target


@click.command("baseline")
@shared_options(*SELECTION)
@click.option("--accept", "reason", metavar="REASON", help="Record changes that loosen the gate, and why.")
@case_option
@click.option("--category", "categories", multiple=True, hidden=True)
@click.option("--shard", hidden=True)
def command(
    reason: str | None, cases: Sequence[str], categories: Sequence[str], shard: str | None, **given: Any
) -> None:
    """Record the guard's verdicts as the baseline."""
    if categories or shard:
        raise click.UsageError("A baseline holds the whole corpus. Leave out --category and --shard.")
    flags = Flags(**given)
    consent = Consent(checked_reason(reason), cases, rewords=flags.base is not None)
    if cases and reason is None:
        raise click.UsageError("--case says which changes --accept is for. Add --accept, with a reason.")
    settings = load_settings(flags)
    refuse_input(settings.baseline, "The baseline", list_inputs(flags), besides=[BASELINE])
    target = named_target(flags, settings, os.environ)
    draft = draft_baseline(settings, this_host(), target, has_reason=bool(reason))
    recording = record_one(draft, consent, flags, settings)
    if recording.is_refused:
        raise SystemExit(explain_refusal(recording, "baseline", with_accept_flag(settings.record_command, flags.base)))
    confirm(recording, consent)
