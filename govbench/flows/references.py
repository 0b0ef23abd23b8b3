"""Reading what a run is held to, and evaluating a run against it."""

import os
import shlex

from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.gate.evaluate import Evaluation, References, evaluate
from govbench.gate.history import slice_of
from govbench.gate.run import Run
from govbench.gate.tampering import accepted_changes
from govbench.gate.widening import AccessTerms
from govbench.model.baseline import Baseline, accept_command
from govbench.model.changes import GuardDiff
from govbench.model.policy import FailOn, Policy
from govbench.model.snapshot import Snapshot
from govbench.model.target import TargetBranch
from govbench.report.document import FORMAT
from govbench.settings.values import DEFAULT_CONFIG, Flags, Settings
from govbench.store.accepted import read_reasons
from govbench.store.baseline import read_baseline
from govbench.store.commit import Commit
from govbench.store.manifest import read_manifest
from govbench.store.snapshot import read_snapshot
from govbench.store.target import read_target

_ANY_TARGET = "REF (REF is the branch that yours goes into, such as origin/main)"


def read_references_against(base: Commit, flags: Flags, settings: Settings) -> References:
    """Reads the same as `read_references`, and all that the base holds this commit to."""
    target = read_target(base, flags, settings)
    references = read_references(settings, target)
    # A gate that is newer than the base loosens nothing, whatever it fails on.
    bases_policy = target.policy or (Policy() if target.broken_files else settings.policy)
    return replace(references, access=read_access_terms(base, settings, bases_policy.fail_on))


def read_access_terms(base: Commit, settings: Settings, bases_fail_on: FailOn) -> AccessTerms:
    """Reads what a comparison with the base's guard is judged by."""
    return AccessTerms(
        gate=os.path.relpath(settings.file or settings.folder / DEFAULT_CONFIG, base.root),
        fail_on=settings.policy.fail_on,
        bases_fail_on=bases_fail_on,
        reasons=read_reasons(settings.folder, base),
    )


def read_references(settings: Settings, target: TargetBranch | None = None) -> References:
    """Reads the baseline, the snapshot and the manifest."""
    baseline = read_own_baseline(settings, target)
    # A baseline that the target branch has and this commit lacks is a finding, not a mistyped path.
    if baseline is None and not settings.baseline_is_default and not has_baseline_in_same_place(target):
        raise GovbenchError(
            f"{settings.baseline}: there is no baseline here. Check the path, or record one: {settings.record_command}"
        )
    if target:
        _refuse_broken_target(target, baseline, settings)
    return References(
        baseline=baseline,
        snapshot=read_own_snapshot(settings, target),
        history=read_manifest(settings.manifest) if settings.manifest else None,
        target=target,
    )


def read_own_baseline(settings: Settings, target: TargetBranch | None = None) -> Baseline | None:
    """Reads the working tree's baseline, or returns None if there is no such file."""
    if not os.path.lexists(settings.baseline):
        return None
    return read_baseline(settings.baseline, f"{settings.record_command} --base {_ref_to_type(target)}")


def read_own_snapshot(settings: Settings, target: TargetBranch | None = None) -> Snapshot | None:
    """Reads the working tree's snapshot, or returns None if there is no such file."""
    return read_snapshot(settings.snapshot, f"{settings.snapshot_command} --base {_ref_to_type(target)}")


def has_baseline_in_same_place(target: TargetBranch | None) -> bool:
    """Tells whether the target branch has a baseline where this commit's belongs, or had before the gate moved."""
    return target is not None and target.baseline is not None and target.repointed_baseline is None


def evaluate_run(run: Run, references: References, policy: Policy, diff: GuardDiff | None = None) -> Evaluation:
    """Applies every rule of the gate to the run, and to the comparison with the base's guard if there is one."""
    if references.history:
        own_slice = slice_of(run, FORMAT)
        references = replace(references, history=[past for past in references.history if past.slice == own_slice])
    return evaluate(with_target_notices(run, references.target), references, policy, diff)


def with_target_notices(run: Run, target: TargetBranch | None) -> Run:
    """Returns the run with what a reader must know about the target branch."""
    if target is None:
        return run
    notices = list(run.notices)
    if target.behind:
        notices.append(f"This branch is behind {target.ref}, whose newer cases count as removed. Merge it first.")
    if target.moved_from:
        notices.append(f"This gate has moved, and is compared with the one at {target.moved_from} in {target.ref}.")
    if target.baseline is None and not target.broken_files:
        notices.append(
            f"{target.ref} has no baseline at {target.baseline_path}, so this counts as first adopting govbench."
        )
    return replace(run, notices=tuple(notices))


def _ref_to_type(target: TargetBranch | None) -> str:
    return shlex.quote(target.ref) if target else _ANY_TARGET


def _refuse_broken_target(target: TargetBranch, baseline: Baseline | None, settings: Settings) -> None:
    accepted = accepted_changes(baseline, target)
    for file in target.broken_files:
        if file.loosening not in accepted:
            command = accept_command(settings.command_line, target.ref)
            raise GovbenchError(f"{file.error} If this change mends that, run: {command}")
