"""`govbench snapshot`."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import click
from msgspec.structs import replace

from govbench.cli import completion
from govbench.cli.accept import checked_reason, confirm, explain_refusal, record_one, with_accept_flag
from govbench.cli.options import budget_option, shared_options, source_option
from govbench.cli.overwrites import refuse_input
from govbench.cli.terminal import this_host
from govbench.errors import GovbenchError
from govbench.flows.inputs import SNAPSHOT, list_inputs
from govbench.flows.snapshot import DEFAULT_BUDGET_SECONDS, SnapshotRequest, draft_snapshot
from govbench.gate.pins import binding_pins
from govbench.gate.recording import Consent
from govbench.model.snapshot import Pin
from govbench.settings.merge import load_settings
from govbench.settings.values import Flags, Settings
from govbench.store.commit import default_base
from govbench.store.target import named_target


@click.command("snapshot")
@shared_options("config", "corpus", "guard", "outputs", "baseline", "base", "timeout", "jobs", "ask_model")
@source_option
@click.option("--tools", metavar="FILE", shell_complete=completion.files, help="Tool schemas, for more calls.")
@click.option("--tests", metavar="COMMAND", help="Run the guard's own tests, and pin the calls that they make.")
@budget_option(DEFAULT_BUDGET_SECONDS, "The most time for the search.")
@click.option("--accept", "reason", metavar="REASON", help="Record that pinned calls got weaker or now err, and why.")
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
    consent = Consent(checked_reason(reason))
    flags = Flags(**given)
    settings = load_settings(flags)
    refuse_input(settings.snapshot, "The snapshot", list_inputs(flags), besides=[SNAPSHOT])
    request = SnapshotRequest(
        sources=chosen_sources(sources, settings),
        tools=tools and _from_settings(tools, settings),
        tests=tests,
        budget_seconds=budget_seconds,
        inherited=() if flags.base else _pins_of_default_branch(flags, settings),
        has_reason=consent.reason is not None,
    )
    draft = draft_snapshot(settings, this_host(), request, named_target(flags, settings, os.environ))
    recording = record_one(draft, consent, flags, settings)
    if recording.is_refused:
        raise SystemExit(
            explain_refusal(recording, "snapshot", with_accept_flag(settings.snapshot_command, flags.base))
        )
    confirm(recording, consent)


def _pins_of_default_branch(flags: Flags, settings: Settings) -> list[Pin]:
    """The gate will ask for them, and a file that was deleted, or was one side of a conflict, lacks some."""
    with suppress(GovbenchError):
        flags = replace(flags, base=default_base(os.environ, holding=settings.snapshot))
        target = named_target(flags, settings, os.environ)
        return binding_pins(None, target.snapshot if target else None)
    return []


def chosen_sources(sources: Sequence[str], settings: Settings) -> tuple[str, ...] | None:
    """Returns the paths of `--source` from the settings' folder: none for `auto`, and None if it is not given."""
    if not sources:
        return None
    return tuple(sorted({_from_settings(name, settings) for name in sources if name != "auto" or os.path.exists(name)}))


def _from_settings(name: str, settings: Settings) -> str:
    return os.path.relpath(name or os.curdir, settings.folder)
