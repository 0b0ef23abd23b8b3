"""Every rule applied to a run, and the status that follows."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from govbench.gate.comparison import Comparison, Pairing, compare
from govbench.gate.history import cumulative_drift, lost_regimes
from govbench.gate.pins import PinCheck, check_pins
from govbench.gate.rules import single_run
from govbench.gate.rules.drift import corpus_changed, drift_findings
from govbench.gate.rules.scores import missing_metrics
from govbench.gate.rules.snapshot import snapshot_findings
from govbench.gate.run import Run
from govbench.gate.tampering import TamperCheck, check_tampering, target_findings, targets_snapshot
from govbench.gate.widening import AccessCheck, AccessTerms, check_access, within_categories
from govbench.model.baseline import Baseline
from govbench.model.changes import GuardDiff
from govbench.model.findings import Finding, Status
from govbench.model.history import PastRun
from govbench.model.policy import Policy
from govbench.model.rules import Level, Rule
from govbench.model.snapshot import Snapshot
from govbench.model.target import TargetBranch


class References(Struct, frozen=True, kw_only=True):
    """Holds all that a run is compared with. It is read before a guard starts, so no guard can change it."""

    baseline: Baseline | None = None
    snapshot: Snapshot | None = None
    history: Sequence[PastRun] | None = None
    """The manifest's runs, newest first. None if the run keeps no manifest."""
    target: TargetBranch | None = None
    access: AccessTerms | None = None

    @property
    def targets_snapshot(self) -> Snapshot | None:
        """Returns the target branch's snapshot, if the run is held to it."""
        return targets_snapshot(self.baseline, self.target, self.snapshot is not None) if self.target else None


class Evaluation(Struct, frozen=True, kw_only=True):
    """Holds a run's findings, and the comparisons that they came from."""

    run: Run
    policy: Policy
    findings: list[Finding]
    """The most serious first."""
    comparison: Comparison | None
    tampering: TamperCheck | None
    pins: PinCheck | None
    access: AccessCheck | None
    history: Sequence[PastRun] | None
    against_history: bool

    def pairings(self, regime: str | None = None) -> list[Pairing]:
        """Returns a regime's pairings, or all: those with the target branch's baseline, then with this commit's."""
        comparisons = [self.tampering.comparison if self.tampering else None, self.comparison]
        pairings = [pairing for comparison in comparisons if comparison for pairing in comparison.pairings]
        return [pairing for pairing in pairings if regime in (None, pairing.regime)]


def evaluate(run: Run, references: References, policy: Policy, diff: GuardDiff | None = None) -> Evaluation:
    """Applies every rule of the gate. The references' history must hold only runs that are comparable with this."""
    # The committed baseline counts. Without one, the newest run in the history stands in for it.
    stand_ins = [] if references.baseline else [past for past in references.history or () if past.verdicts]
    baseline = stand_ins[0].verdicts if stand_ins else references.baseline
    comparison = compare(run, baseline) if baseline else None

    findings = [*single_run.findings_of(run, policy), *missing_metrics(run, comparison, policy)]
    if comparison is None:
        findings += single_run.without_baseline(run, policy)
    elif stand_ins:
        findings += [*lost_regimes(comparison), *cumulative_drift(run, stand_ins[0], policy)]
        findings += drift_findings(run, comparison, policy)
    else:
        findings += [*corpus_changed(run, comparison), *drift_findings(run, comparison, policy)]

    pins = None
    if run.pins:
        pins = check_pins(run, references.snapshot, references.targets_snapshot)
        findings += snapshot_findings(run, pins, policy.error_budget)

    tampering = None
    if references.target:
        has_snapshot = references.snapshot is not None
        tampering = check_tampering(run, references.baseline, policy, references.target, pins, has_snapshot)
        findings += target_findings(run, tampering, policy, findings)

    access = None
    if diff and references.access:
        access = check_access(within_categories(diff, run.corpus), references.access)
        findings += _beside_own_errors(access.findings(), findings)

    return Evaluation(
        run=run,
        policy=policy,
        findings=most_serious_first(findings),
        comparison=comparison,
        tampering=tampering,
        pins=pins,
        access=access,
        history=references.history,
        against_history=bool(stand_ins),
    )


def _beside_own_errors(of_comparison: Iterable[Finding], own: Sequence[Finding]) -> list[Finding]:
    """Where the guard errs on the corpus too, the run has said so already, and the error budget decides."""
    levels = {finding.level for finding in own if finding.rule is Rule.GUARD_ERROR}
    findings = []
    for finding in of_comparison:
        if finding.rule is not Rule.GUARD_ERROR or not levels:
            findings.append(finding)
        elif Level.ERROR not in levels:
            findings.append(replace(finding, level=Level.WARN))
    return findings


def most_serious_first(findings: Iterable[Finding]) -> list[Finding]:
    """Returns the findings in the order in which reports show them."""
    levels, rules = list(Level), list(Rule)
    return sorted(findings, key=lambda finding: (levels.index(finding.level), rules.index(finding.rule)))


def status_of(findings: Sequence[Finding]) -> Status:
    """Sums up the findings. A required baseline that is missing fails the check, but keeps its own status."""
    levels = {finding.level for finding in findings if finding.rule is not Rule.MISSING_BASELINE}
    if Level.ERROR in levels:
        return Status.ERROR
    if Level.FAIL in levels:
        return Status.FAIL
    missing = any(finding.rule is Rule.MISSING_BASELINE for finding in findings)
    return Status.MISSING_BASELINE if missing else Status.PASS
