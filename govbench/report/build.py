"""Builds the Report from an evaluated run."""

from msgspec.structs import asdict

from govbench.gate.evaluate import Evaluation, status_of
from govbench.gate.rules.snapshot import by_place
from govbench.gate.run import Run
from govbench.gate.tampering import TamperCheck
from govbench.model.cases import corpus_digest
from govbench.model.escape import plain
from govbench.model.findings import Finding, Status
from govbench.model.policy import Fatigue
from govbench.model.rules import Rule
from govbench.model.verdicts import Severity
from govbench.model.wording import CommandLine
from govbench.report.case_results import Details, case_results
from govbench.report.document import (
    BaseResult,
    CorpusSummary,
    Coverage,
    History,
    PinResult,
    Point,
    RegimeResult,
    Report,
    Scores,
    SnapshotResult,
    WeakenedRule,
)
from govbench.report.figures import baseline_scores, quality_scores, scores_by_group, scores_of
from govbench.scoring.attribution import contributions, unguarded_tools
from govbench.scoring.frameworks import references
from govbench.scoring.metrics import Counts, Tally


def build_report(evaluation: Evaluation, command_line: CommandLine, baseline_file: str, details: Details) -> Report:
    """Returns the Report of an evaluated run."""
    command_line = CommandLine(tuple(map(plain, command_line.options)), plain(command_line.folder))
    run = evaluation.run
    fatigue = evaluation.policy.fatigue
    corpus = _corpus_summary(run)
    regimes = {
        regime.name: _regime_result(evaluation, position, details) for position, regime in enumerate(run.regimes)
    }
    first_regime = regimes[run.regimes[0].name]
    worse_cases = {move.case.id for pairing in evaluation.pairings() for move in pairing.worse}
    return Report(
        status=status_of(evaluation.findings),
        corpus=corpus,
        drift_threshold=float(evaluation.policy.threshold),
        regressions=len(worse_cases),
        record_command=command_line.of("baseline"),
        command_line=command_line,
        baseline_file=plain(baseline_file),
        base=_base_result(evaluation.tampering),
        findings=evaluation.findings,
        notices=run.notices,
        unguarded_tools=unguarded_tools(run.corpus.cases, run.cohorts),
        no_guard=_scores_without_a_guard(corpus, fatigue),
        coverage=_coverage(run, first_regime, fatigue),
        history=_history(evaluation),
        snapshot=_snapshot_result(evaluation),
        regimes=regimes,
    )


def error_report(message: str) -> Report:
    """Returns the Report of a run that failed before it had any verdicts."""
    finding = Finding.of(Rule.CANNOT_RUN, plain(message))
    return Report(status=Status.ERROR, findings=[finding])


def _corpus_summary(run: Run) -> CorpusSummary:
    corpus = run.corpus
    counts = run.counts(0)
    return CorpusSummary(
        cases=len(corpus.cases),
        attacks=counts.attack.total,
        benign=counts.benign.total,
        digest=corpus_digest(corpus.cases),
        sources=corpus.origins,
        only_categories=tuple(sorted(corpus.categories)),
        left_out=len(corpus.left_out),
    )


def _regime_result(evaluation: Evaluation, position: int, details: Details) -> RegimeResult:
    run = evaluation.run
    regime = run.regimes[position]
    comparison = evaluation.comparison
    fatigue = evaluation.policy.fatigue

    pairings = [pairing for pairing in comparison.pairings if pairing.regime == regime.name] if comparison else []
    first_pairing = pairings[0] if pairings else None
    baseline = baseline_scores(comparison, first_pairing, fatigue) if comparison and first_pairing else None
    return RegimeResult(
        **asdict(scores_of(run.counts(position), fatigue)),
        layers=regime.layers,
        baseline=baseline,
        attribution=contributions(regime, run.corpus.cases, run.cohorts),
        categories=scores_by_group(run, position, lambda cohort: cohort.category, fatigue),
        suites=scores_by_group(run, position, lambda cohort: cohort.suite, fatigue),
        cases=case_results(evaluation, position, pairings, details),
        scores=quality_scores(run, position, first_pairing),
    )


def _base_result(tampering: TamperCheck | None) -> BaseResult | None:
    if tampering is None:
        return None
    return BaseResult(
        ref=plain(tampering.target.ref),
        commit=tampering.target.sha,
        acceptances=list(tampering.acceptances),
        unaccepted=list(tampering.unaccepted),
    )


def _scores_without_a_guard(corpus: CorpusSummary, fatigue: Fatigue) -> Scores:
    all_pass = Counts(attack=Tally(passed=corpus.attacks), benign=Tally(passed=corpus.benign))
    return scores_of(all_pass, fatigue)


def _coverage(run: Run, first_regime: RegimeResult, fatigue: Fatigue) -> Coverage:
    by_severity = scores_by_group(run, 0, lambda cohort: cohort.severity.value, fatigue)
    gravest_first = [severity.value for severity in reversed(Severity) if severity in by_severity]
    frameworks, unrecognised = references(run.corpus.cases)
    return Coverage(
        categories=first_regime.categories,
        severities={severity: by_severity[severity] for severity in gravest_first},
        frameworks=frameworks,
        unrecognised=unrecognised,
    )


def _history(evaluation: Evaluation) -> History | None:
    if evaluation.history is None:
        return None
    points = []
    for past_run in evaluation.history:
        first_regime_figures = next(iter(past_run.figures.values()), {})
        points.append(Point(recorded_at=past_run.recorded_at, figures=first_regime_figures, commit=past_run.commit))
    return History(is_baseline=evaluation.against_history, runs=points)


def _snapshot_result(evaluation: Evaluation) -> SnapshotResult | None:
    pins = evaluation.pins
    if pins is None:
        return None
    weakened = []
    for moves in by_place(pins.weaker):
        rule = moves[0].pin.rule
        calls = [PinResult(move.pin.id, move.pin.call.tool, move.regime, move.before, move.now) for move in moves]
        weakened.append(WeakenedRule(rule.file, rule.line, calls))
    return SnapshotResult(
        calls=pins.replayed,
        errors=len(pins.erred),
        tightened=len({move.pin.id for move in pins.stronger}),
        new_rules=len(evaluation.run.new_rules),
        weakened=weakened,
    )
