"""Reading what a run is held to, and evaluating a run against it."""

import os
import shlex
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.gate.evaluate import Evaluation, References, evaluate
from govbench.gate.history import slice_of
from govbench.gate.pins import pins_to_replay
from govbench.gate.run import Run
from govbench.gate.tampering import accepted_changes
from govbench.gate.widening import AccessTerms
from govbench.model.baseline import Baseline, accept_command
from govbench.model.changes import GuardDiff
from govbench.model.policy import FailOn, Policy
from govbench.model.snapshot import Pin, Snapshot
from govbench.model.target import TargetBranch
from govbench.report.document import FORMAT
from govbench.settings.values import DEFAULT_CONFIG, Flags, Settings
from govbench.store.accepted import read_reasons
from govbench.store.baseline import read_baseline
from govbench.store.commit import Commit
from govbench.store.held_baseline import HeldBaseline
from govbench.store.manifest import read_manifest
from govbench.store.snapshot import read_snapshot
from govbench.store.target import read_target

_ANY_TARGET = "REF (REF is the branch that yours goes into, such as origin/main)"


class Expected(Struct, frozen=True, kw_only=True):
    """Holds what a replay must know of the records: the calls to ask again, and the cases' earlier verdicts."""

    pins: Sequence[Pin] = ()
    baselines: Sequence[Baseline | None] = ()


class HeldReferences:
    """Holds all that a run is judged by. Every file is read at once, but a large baseline is parsed later."""

    def __init__(self, settings: Settings, target: TargetBranch | None = None, access: AccessTerms | None = None):
        self._baseline = _hold_own_baseline(settings, target)
        if target and target.broken_files:
            _refuse_broken_target(target, self._baseline.result() if self._baseline else None, settings)
        self._others = References(
            baseline=None,
            snapshot=read_own_snapshot(settings, target),
            history=read_manifest(settings.manifest) if settings.manifest else None,
            target=target,
            access=access,
        )

    def start_parsing(self) -> None:
        """Begins on a large baseline. That pays only while this process has little else to do."""
        if self._baseline:
            self._baseline.start()

    def parsed(self) -> References:
        """Returns the references, waiting for the baseline if need be."""
        return replace(self._others, baseline=self._baseline.result() if self._baseline else None)

    def expected(self) -> Expected:
        """Returns the verdicts that are on record, here and on the target branch."""
        references = self.parsed()
        return Expected(
            pins=pins_to_replay(references.snapshot, references.targets_snapshot),
            baselines=[references.baseline, references.target.baseline if references.target else None],
        )


def hold_references(base: Commit | None, flags: Flags, settings: Settings) -> HeldReferences:
    """Reads the baseline, the snapshot and the manifest, and all that any base holds this commit to."""
    if base is None:
        return HeldReferences(settings)
    target = read_target(base, flags, settings)
    # A gate that is newer than the base loosens nothing, whatever it fails on.
    bases_policy = target.policy or (Policy() if target.broken_files else settings.policy)
    return HeldReferences(settings, target, read_access_terms(base, settings, bases_policy.fail_on))


def read_access_terms(base: Commit, settings: Settings, bases_fail_on: FailOn) -> AccessTerms:
    """Reads what a comparison with the base's guard is judged by."""
    return AccessTerms(
        gate=os.path.relpath(settings.file or settings.folder / DEFAULT_CONFIG, base.root),
        fail_on=settings.policy.fail_on,
        bases_fail_on=bases_fail_on,
        reasons=read_reasons(settings.folder, base),
    )


def _hold_own_baseline(settings: Settings, target: TargetBranch | None) -> HeldBaseline | None:
    if os.path.lexists(settings.baseline):
        return HeldBaseline(settings.baseline, _restart_command(settings, target))
    # A baseline that the target branch has and this commit lacks is a finding, not a mistyped path.
    if not settings.baseline_is_default and not has_baseline_in_same_place(target):
        raise GovbenchError(
            f"{settings.baseline}: there is no baseline here. Check the path, or record one: {settings.record_command}"
        )
    return None


def read_own_baseline(settings: Settings, target: TargetBranch | None = None) -> Baseline | None:
    """Reads the working tree's baseline, or returns None if there is no such file."""
    if not os.path.lexists(settings.baseline):
        return None
    return read_baseline(settings.baseline, _restart_command(settings, target))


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


def _restart_command(settings: Settings, target: TargetBranch | None) -> str:
    return f"{settings.record_command} --base {_ref_to_type(target)}"


def _ref_to_type(target: TargetBranch | None) -> str:
    return shlex.quote(target.ref) if target else _ANY_TARGET


def _refuse_broken_target(target: TargetBranch, baseline: Baseline | None, settings: Settings) -> None:
    accepted = accepted_changes(baseline, target)
    for file in target.broken_files:
        if file.loosening not in accepted:
            command = accept_command(settings.command_line, target.ref)
            raise GovbenchError(f"{file.error} If this change mends that, run: {command}")
