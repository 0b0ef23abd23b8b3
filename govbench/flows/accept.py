"""The flow of `govbench accept`: record whatever this change needs, in every record that it touches."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.flows.comparing import DEFAULT_BUDGET_SECONDS, compare_with_base
from govbench.flows.record import Draft, NewRecord, Recording, draft_baseline, loosenings_of_settings, record_drafts
from govbench.flows.references import read_access_terms
from govbench.flows.snapshot import NothingToPinError, SnapshotRequest, draft_snapshot
from govbench.gate.recording import Consent, Settlement
from govbench.gate.widening import BROKEN_BASE, AccessTerms, Widening, widenings
from govbench.model.baseline import Acceptance
from govbench.model.changes import DiffState, GuardDiff
from govbench.model.target import TargetBranch
from govbench.settings.values import Flags, Settings
from govbench.store.accepted import FOLDER, encode_reason, file_name_of, new_reason
from govbench.store.commit import Commit
from govbench.store.target import read_fail_on
from govbench.system.host import Host

_CUT_SHORT = "govbench: the search was cut short. If the check finds more, accept again with a larger --budget."


class ComparisonRequest(Struct, frozen=True, kw_only=True):
    """Says which two guards to compare, for a reason to cover what the newer one allows."""

    settings: Settings
    flags: Flags
    base: Commit
    budget_seconds: float | None = None
    is_optional: bool = False
    """The command is about another record, which is written even if no comparison can be made."""


def accept(
    settings: Settings, host: Host, consent: Consent, target: TargetBranch | None, request: ComparisonRequest | None
) -> Recording:
    """Records the change with one reason. Either every record is written, or none."""
    try:
        return record_with_comparison(_drafts(settings, host, target), consent, request, host)
    except NothingToPinError as error:
        raise GovbenchError(f"{error} If no rule is left, delete {settings.snapshot} and accept again.") from None


def record_with_comparison(
    drafts: Sequence[Draft], consent: Consent, request: ComparisonRequest | None, host: Host
) -> Recording:
    """Records the drafts, and with them a file for each thing in the comparison that the reason covers."""
    if request is None or any(draft.obstacles for draft in drafts):
        return record_drafts(drafts, consent)
    try:
        diff, terms = _compare(request, host)
    except GovbenchError as error:
        if not request.is_optional:
            raise
        host.log(f"govbench: the reason does not cover what this change newly allows, which is unknown. {error}")
        return record_drafts(drafts, consent)

    needed = widenings(diff, terms)
    # The base may load here and not in CI, as when the change drops a package that is still installed here.
    if BROKEN_BASE in consent.case_patterns and terms.broken_base() not in needed:
        needed.append(terms.broken_base())
    if consent.case_patterns:
        implied = _changes_behind_cases(diff, consent.case_patterns, drafts)
        ids = [each.id for each in needed if each.id in implied]
        consent = replace(consent, case_patterns=[*consent.case_patterns, *ids])
    return record_drafts([*drafts, *(_draft_reason(each, terms, request) for each in needed)], consent)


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


def _compare(request: ComparisonRequest, host: Host) -> tuple[GuardDiff, AccessTerms]:
    settings, base = request.settings, request.base
    terms = read_access_terms(base, settings, read_fail_on(base, request.flags, settings))
    diff = compare_with_base(settings, request.flags, base, host, request.budget_seconds or DEFAULT_BUDGET_SECONDS)
    if diff.errors:
        raise GovbenchError(f"The guard can't be compared with the base's. {diff.errors[0]}")
    if diff.state is DiffState.BASE_BROKEN:
        host.log(f"govbench: the guard on {diff.ref} can't load. {diff.cause}")
    if diff.is_cut_short:
        host.log(_CUT_SHORT)
    return diff, terms


def _changes_behind_cases(diff: GuardDiff, patterns: Sequence[str], drafts: Sequence[Draft]) -> list[str]:
    """Returns the ids of the changes whose attacks are all named now, or were accepted earlier on this branch."""
    earlier = {change.case for draft in drafts for acceptance in draft.earlier for change in acceptance.changes}
    ids = []
    for change in diff.changes:
        attacks = {witness.attack for witness in change.calls if witness.attack}
        named = {name for name in attacks if any(name == each or fnmatchcase(name, each) for each in patterns)}
        if named and attacks <= named | earlier:
            ids.append(change.id)
    return ids


def _draft_reason(widening: Widening, terms: AccessTerms, request: ComparisonRequest) -> Draft:
    """This branch's earlier file for the same change is rewritten, so that a reviewer finds one reason for it."""
    change = replace(widening.loosening, case=BROKEN_BASE) if widening == terms.broken_base() else widening.loosening
    covering = terms.reason_for(widening)
    earlier_files = {name: each for name, each in terms.reasons.items() if each.change == widening.id}

    def finish(settled: Settlement) -> NewRecord | None:
        if not settled.accepted:
            return None
        reason = new_reason(widening, settled.acceptances[-1].accepted, request.base.sha)
        name = next(iter(earlier_files), None)
        if name:
            earlier = earlier_files[name]
            reason = replace(reason, against=earlier.against, harmful=reason.harmful or earlier.harmful)
        path = request.settings.folder / FOLDER / (name or file_name_of(reason))
        return NewRecord(path, encode_reason(reason), "the reason for one change")

    earlier = [Acceptance(covering.accepted, covering.against, (change,))] if covering else []
    return Draft(changes=[change], against=request.base.sha, earlier=earlier, finish=finish)
