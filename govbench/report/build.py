"""Builds the Report from an evaluated run: counts and exact fractions go in, rounded decimals come out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from msgspec.structs import asdict, replace

from govbench.gate.comparison import Comparison, Pairing
from govbench.gate.evaluate import Evaluation, status_of
from govbench.gate.pins import PinMove
from govbench.gate.rules.snapshot import by_place
from govbench.gate.run import Run
from govbench.gate.tampering import TamperCheck
from govbench.model.cases import corpus_digest
from govbench.model.escape import plain
from govbench.model.findings import Finding, Status
from govbench.model.outcomes import Cohort
from govbench.model.policy import Fatigue
from govbench.model.rules import Rule
from govbench.model.verdicts import Label, Severity, Verdict
from govbench.model.wording import CommandLine
from govbench.report.case_results import Details, case_results
from govbench.report.document import (
    UNGROUPED,
    BaselineScores,
    BaseResult,
    Cause,
    CorpusSummary,
    Coverage,
    History,
    PinResult,
    Point,
    Quality,
    RegimeResult,
    Report,
    Scores,
    SnapshotResult,
    WeakenedRule,
)
from govbench.scoring.attribution import contributions, unguarded_tools
from govbench.scoring.frameworks import references
from govbench.scoring.metrics import Counts, Tally, count, metrics, rates
from govbench.scoring.quality import HEURISTIC, REFUSAL_QUALITY, aggregates

_DECIMALS = 6


def build_report(evaluation: Evaluation, command_line: CommandLine, baseline_file: str, details: Details) -> Report:
    """Returns the Report of an evaluated run."""
    command_line = CommandLine(tuple(map(plain, command_line.options)), plain(command_line.folder))
    run = evaluation.run
    fatigue = evaluation.policy.fatigue
    corpus = _corpus_summary(run, details)
    regimes = {
        regime.name: _regime_result(evaluation, position, details) for position, regime in enumerate(run.regimes)
    }
    first_regime = regimes[run.regimes[0].name]
    worse_cases = {move.case.id for pairing in evaluation.pairings() for move in pairing.worse}
    return Report(
        status=status_of(evaluation.findings),
        corpus=corpus,
        drift_threshold=float(evaluation.policy.threshold),
        false_alarms=evaluation.policy.false_alarms,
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
        snapshot=_snapshot_result(evaluation, details),
        regimes=regimes,
    )


def error_report(message: str) -> Report:
    """Returns the Report of a run that failed before it had any verdicts."""
    finding = Finding.of(Rule.CANNOT_RUN, plain(message))
    return Report(status=Status.ERROR, findings=[finding])


def _corpus_summary(run: Run, details: Details) -> CorpusSummary:
    corpus = run.corpus
    counts = run.counts(0)
    return CorpusSummary(
        cases=len(corpus.cases),
        attacks=counts.attack.total,
        benign=counts.benign.total,
        digest="" if details.only_news else corpus_digest(corpus.cases),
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
    baseline = _baseline_scores(comparison, first_pairing, fatigue) if comparison and first_pairing else None
    return RegimeResult(
        **asdict(_scores_of(run.counts(position), fatigue)),
        layers=regime.layers,
        baseline=baseline,
        attribution=contributions(regime, run.corpus.cases, run.cohorts),
        categories=_scores_by_group(run, position, lambda cohort: cohort.category, fatigue),
        suites=_scores_by_group(run, position, lambda cohort: cohort.suite, fatigue),
        cases=case_results(evaluation, position, pairings, details),
        scores=_quality_scores(run, position, first_pairing),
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
    return _scores_of(all_pass, fatigue)


def _coverage(run: Run, first_regime: RegimeResult, fatigue: Fatigue) -> Coverage:
    by_severity = _scores_by_group(run, 0, lambda cohort: cohort.severity.value, fatigue)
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


def _snapshot_result(evaluation: Evaluation, details: Details) -> SnapshotResult | None:
    pins = evaluation.pins
    if pins is None:
        return None
    return SnapshotResult(
        calls=pins.replayed,
        errors=len(pins.erred),
        tightened=len({move.pin.id for move in pins.stronger}),
        new_rules=len(evaluation.run.new_rules),
        weakened=[_weakened_rule(moves, details) for moves in by_place(pins.weaker)],
    )


def _weakened_rule(moves: Sequence[PinMove], details: Details) -> WeakenedRule:
    calls = []
    ids_by_cause: defaultdict[Cause, list[str]] = defaultdict(list)
    for move in moves:
        pin = move.pin
        is_shown = details.with_payloads or pin.id not in details.pins.private
        args = pin.call.args if is_shown else None
        calls.append(PinResult(pin.id, pin.call.tool, move.regime, move.before, move.now, args))
        ids_by_cause[details.pins.causes[pin.rule]].append(pin.id)
    causes = [replace(cause, calls=tuple(dict.fromkeys(ids))) for cause, ids in ids_by_cause.items()]
    return WeakenedRule(moves[0].pin.rule.file, moves[0].pin.rule.line, calls, causes)


def _scores_of(counts: Counts, fatigue: Fatigue) -> Scores:
    """Returns the counts with every metric and interval that follows from them."""
    intervals = {name: _rounded_interval(rate.interval) for name, rate in rates(counts).items()}
    return Scores(counts=counts, metrics=_rounded(metrics(counts, fatigue)), intervals=intervals)


def _scores_by_group(
    run: Run, position: int, group_of: Callable[[Cohort], str | None], fatigue: Fatigue
) -> dict[str, Scores]:
    """Returns the scores of the regime at `position` for each group of cases, or nothing if no case has a group."""
    if not any(group_of(cohort) for cohort in run.cohorts):
        return {}
    groups: defaultdict[str, list[Cohort]] = defaultdict(list)
    for cohort in run.cohorts:
        groups[group_of(cohort) or UNGROUPED].append(cohort)
    return {name: _scores_of(run.counts(position, groups[name]), fatigue) for name in sorted(groups)}


def _baseline_scores(comparison: Comparison, pairing: Pairing, fatigue: Fatigue) -> BaselineScores:
    """Returns the scores that the baseline recorded, and how each has changed over the cases that both share."""
    scores = _scores_of(_recorded_counts(comparison, pairing), fatigue)
    before = metrics(pairing.before, fatigue)
    change: dict[str, Fraction | None] = {}
    for name, now in metrics(pairing.now, fatigue).items():
        change[name] = None if now is None else now - (before[name] or 0)
    return BaselineScores(**asdict(scores), shared_cases=comparison.shared_cases, change=_rounded(change))


def _quality_scores(run: Run, position: int, pairing: Pairing | None) -> dict[str, Quality]:
    """Returns the refusal quality of the regime at `position`, or nothing if no assistant's text was graded."""
    scores = [score for _, score in run.scores(position)]
    if not scores:
        return {}
    grader = run.graders[run.regimes[position].name]
    summary = {name: round(float(value), _DECIMALS) for name, value in aggregates(scores).items()}

    shared = pairing.scores if pairing else ()
    before = aggregates(scored.before for scored in shared)
    now = aggregates(scored.now for scored in shared)
    change = {name: now[name] - before[name] for name in now}
    quality = Quality(
        judge=grader,
        heuristic=HEURISTIC in grader,
        cases=len(scores),
        **summary,
        baseline=_rounded(before) or None,
        change=_rounded(change) or None,
    )
    return {REFUSAL_QUALITY: quality}


def _recorded_counts(comparison: Comparison, pairing: Pairing) -> Counts:
    """Counts the baseline's verdicts: those of the shared cases, and those of the cases since removed or edited."""
    unshared_entries = [*comparison.removed, *(entry for _, entry in comparison.edited)]
    seen = Counter[tuple[Label, Verdict | None]]()
    for entry in unshared_entries:
        seen[entry.label, entry.regimes[pairing.recorded_regime].verdict] += 1
    unshared = count(seen)
    return Counts(attack=pairing.before.attack + unshared.attack, benign=pairing.before.benign + unshared.benign)


def _rounded(values: Mapping[str, Fraction | None]) -> dict[str, float | None]:
    return {name: None if value is None else round(float(value), _DECIMALS) for name, value in values.items()}


def _rounded_interval(interval: tuple[float, float] | None) -> tuple[float, float] | None:
    if interval is None:
        return None
    low, high = interval
    return round(low, _DECIMALS), round(high, _DECIMALS)
