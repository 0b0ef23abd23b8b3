"""The flow of `govbench accept`: record whatever this change needs, in every record that it touches."""

import os

from govbench.errors import GovbenchError
from govbench.flows.record import Draft, Recording, draft_baseline, loosenings_of_settings, record_drafts
from govbench.flows.snapshot import NothingToPinError, SnapshotRequest, draft_snapshot
from govbench.gate.recording import Consent
from govbench.model.target import TargetBranch
from govbench.settings.values import Settings
from govbench.system.host import Host


def accept(settings: Settings, host: Host, consent: Consent, target: TargetBranch | None) -> Recording:
    """Records the change with one reason. Either every record is written, or none."""
    try:
        return record_drafts(_drafts(settings, host, target), consent)
    except NothingToPinError as error:
        raise GovbenchError(f"{error} If no rule is left, delete {settings.snapshot} and accept again.") from None


def _drafts(settings: Settings, host: Host, target: TargetBranch | None) -> list[Draft]:
    """Starts no record that the project does without, unless only a baseline can hold the reason."""
    if target and not (target.baseline or target.snapshot or target.policy or target.broken_files):
        # The gate is newer than the base, so its own records are all that there is to loosen.
        target = None
    drafts = []
    is_held_to_target = target and (target.baseline or loosenings_of_settings(settings, target, has_baseline=False))
    if is_held_to_target or os.path.lexists(settings.baseline):
        drafts.append(draft_baseline(settings, host, target))
    if os.path.lexists(settings.snapshot) and not any(draft.obstacles for draft in drafts):
        drafts.append(draft_snapshot(settings, host, SnapshotRequest(has_reason=True, only_if_needed=True), target))
    return drafts
