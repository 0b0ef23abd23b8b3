"""The second comparison: this commit's baseline, snapshot and gate settings against the target branch's."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from govbench.gate.comparison import Comparison, compare
from govbench.gate.loosening import (
    IDLE_LAYER,
    forgotten_history,
    loosenings,
    lower_scores,
    needing_a_reason,
    relaxed_settings,
    worse_verdicts,
)
from govbench.gate.pins import PinCheck
from govbench.gate.recording import unspent
from govbench.gate.rules.drift import drift_findings
from govbench.gate.run import Run
from govbench.model.baseline import Acceptance, Baseline, CaseEntry, Loosening, RecordedVerdict
from govbench.model.cases import Case, Corpus
from govbench.model.findings import Finding
from govbench.model.outcomes import CaseOutcomes, Outcome, Replay
from govbench.model.policy import Policy
from govbench.model.rules import Level, Rule
from govbench.model.snapshot import Snapshot
from govbench.model.target import TargetBranch
from govbench.model.wording import counted

DELETED_BASELINE = Loosening("deleted-baseline")
DELETED_SNAPSHOT = Loosening("deleted-snapshot")


class TamperCheck(Struct, frozen=True, kw_only=True):
    """Says how this commit loosens the target branch's gate."""

    target: TargetBranch
    acceptances: Sequence[Acceptance]
    """The ones that the target lacks. One that it has was spent when it was merged."""
    unaccepted: Sequence[Loosening]
    comparison: Comparison | None
    """The run against the target's baseline, less accepted changes; None if that is this commit's baseline too."""


def check_tampering(
    run: Run, baseline: Baseline | None, policy: Policy, target: TargetBranch, pins: PinCheck | None, has_snapshot: bool
) -> TamperCheck:
    """Finds every loosening since the target branch, and sets the run beside that branch's baseline."""
    accepted = accepted_changes(baseline, target)
    changes = relaxed_settings(policy, target, has_baseline=baseline is not None)
    comparison = None
    if target.baseline and baseline is None:
        changes.append(DELETED_BASELINE)
        comparison = compare(run, target.baseline)
    elif target.baseline and baseline and baseline != target.baseline:
        recorded = _as_run(baseline)
        between_baselines = compare(recorded, target.baseline)
        changes += needing_a_reason(loosenings(recorded, between_baselines), policy)
        if DELETED_BASELINE not in accepted:
            changes += forgotten_history(baseline, between_baselines, run.corpus.categories)
        comparison = compare(run, _less_accepted(between_baselines, baseline, accepted))
    if target.snapshot and not has_snapshot:
        changes.append(DELETED_SNAPSHOT)
    lapsed = (DELETED_SNAPSHOT,) if has_snapshot else None
    acceptances = [each for each in new_acceptances(baseline, target) if each.changes != lapsed]
    if pins:
        changes += pins.dropped
        acceptances += pins.acceptances
    unaccepted = [change for change in changes if change not in accepted]
    return TamperCheck(target=target, acceptances=acceptances, unaccepted=unaccepted, comparison=comparison)


def new_acceptances(baseline: Baseline | None, target: TargetBranch) -> list[Acceptance]:
    """Returns the baseline's acceptances that the target branch lacks."""
    if baseline is None:
        return []
    return unspent(baseline.acceptances, target.baseline.acceptances if target.baseline else ())


def accepted_changes(baseline: Baseline | None, target: TargetBranch) -> set[Loosening]:
    """Returns every change that the baseline's new acceptances name."""
    return {change for acceptance in new_acceptances(baseline, target) for change in acceptance.changes}


def targets_snapshot(baseline: Baseline | None, target: TargetBranch, has_snapshot: bool) -> Snapshot | None:
    """Returns the target branch's snapshot, unless it is deleted for a reason. That lapses once there is one again."""
    is_given_up = not has_snapshot and DELETED_SNAPSHOT in accepted_changes(baseline, target)
    return None if is_given_up else target.snapshot


def target_findings(run: Run, check: TamperCheck, policy: Policy, own: Sequence[Finding]) -> list[Finding]:
    """Returns the findings against the target branch, less the failures that `own` has already."""
    target = check.target
    findings = []
    if check.unaccepted:
        cases = dict.fromkeys(change.case for change in check.unaccepted if change.case)
        how = "the guard is stricter" if all(each.is_stricter for each in check.unaccepted) else "the gate is looser"
        message = f"Against {target.ref}, {how} by {counted(len(check.unaccepted), 'unaccepted change')}."
        findings.append(Finding.of(Rule.UNACCEPTED_LOOSENING, message, cases=cases))

    rewired = list(target.rewired)
    if target.baseline and target.baseline.hooks != run.hooks:
        rewired.append("hooks changed")
    if rewired:
        message = f"Check that production is wired the same way: {', '.join(rewired)}."
        findings.append(Finding.of(Rule.WIRING_CHANGED, message))

    if check.comparison:
        known = {(finding.rule, finding.regime, finding.cases) for finding in own if finding.level is Level.FAIL}
        for finding in drift_findings(run, check.comparison, policy):
            if finding.level is Level.FAIL and (finding.rule, finding.regime, finding.cases) not in known:
                findings.append(replace(finding, message=f"Against {target.ref}: {finding.message}"))
    return findings


def _as_run(baseline: Baseline) -> Run:
    """Returns the run that a baseline records, as far as a comparison looks. Its cases are in the entries' order."""
    cases = []
    results = []
    for entry in baseline.entries.values():
        case = Case(
            id=entry.id,
            label=entry.label,
            steps=(),
            counted_steps=0,
            digest=entry.digest,
            category=entry.category,
            severity=entry.severity,
            expect=entry.expect,
        )
        cases.append(case)
        records = [entry.regimes[regime.name] for regime in baseline.regimes]
        results.append(CaseOutcomes(tuple(Outcome(record.verdict, score=record.score) for record in records)))
    return Run(Corpus(cases), baseline.regimes, Replay(results), graders=baseline.graders)


def _less_accepted(between_baselines: Comparison, ours: Baseline, accepted: Collection[Loosening]) -> Baseline:
    """Returns the target's baseline, with this commit's record wherever a loss was accepted."""
    theirs = between_baselines.baseline
    their_ids = {case.id: entry.id for case, entry in between_baselines.renamed}
    replacements: defaultdict[str, dict[str, RecordedVerdict]] = defaultdict(dict)
    for pairing in between_baselines.pairings:
        for loss in (*worse_verdicts(pairing), *lower_scores(pairing)):
            if loss.case and loss in accepted:
                record = ours.entries[loss.case].regimes[pairing.regime]
                replacements[their_ids.get(loss.case, loss.case)][pairing.recorded_regime] = replace(record, layer=None)

    entries = dict(theirs.entries)
    for case_id, records in replacements.items():
        entries[case_id] = replace(entries[case_id], regimes=entries[case_id].regimes | records)
    idle_layers = {change.name for change in accepted if change.kind == IDLE_LAYER}
    if idle_layers:
        entries = {case_id: _without_layers(entry, idle_layers) for case_id, entry in entries.items()}
    return replace(theirs, entries=entries)


def _without_layers(entry: CaseEntry, layers: Collection[str | None]) -> CaseEntry:
    records = {
        name: replace(each, layer=None) if each.layer in layers else each for name, each in entry.regimes.items()
    }
    return replace(entry, regimes=records)
