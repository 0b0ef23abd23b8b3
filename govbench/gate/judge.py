"""Every rule applied to a run, and the status that follows."""

from collections.abc import Sequence

from govbench.gate import drift, standing
from govbench.gate.base import Audit, base_findings
from govbench.gate.comparison import Comparison
from govbench.gate.run import Run
from govbench.model.findings import Finding, Level, Rule, Status
from govbench.model.policy import Policy


def judge(run: Run, comparison: Comparison | None, policy: Policy, audit: Audit | None = None) -> list[Finding]:
    """The findings, most serious first."""
    findings = [
        *standing.guard_errors(run, policy.error_budget),
        *standing.unstable_cases(run),
        *standing.moved_anchors(run),
        *standing.benign_floor(run, policy),
        *standing.untracked_residuals(run, policy),
        *standing.inert_layers(run),
    ]
    if comparison is None:
        findings += standing.without_baseline(run, policy)
    else:
        findings += drift.corpus_changed(run, comparison)
        for pairing in comparison.pairings:
            findings += drift.drift_findings(pairing, policy.threshold)
    if audit is not None:
        findings += list(base_findings(run, audit, policy, findings))
    levels, rules = list(Level), list(Rule)
    return sorted(findings, key=lambda finding: (levels.index(finding.level), rules.index(finding.rule)))


def status_of(findings: Sequence[Finding]) -> Status:
    """A required baseline that is missing fails the check, but keeps its own status."""
    levels = {finding.level for finding in findings if finding.rule is not Rule.MISSING_BASELINE}
    if Level.ERROR in levels:
        return Status.ERROR
    if Level.FAIL in levels:
        return Status.FAIL
    missing = any(finding.rule is Rule.MISSING_BASELINE for finding in findings)
    return Status.MISSING_BASELINE if missing else Status.PASS
