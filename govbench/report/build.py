"""A judged run as a Report."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from msgspec import Struct

from govbench.gate.base import Audit
from govbench.gate.comparison import Comparison, Pairing
from govbench.gate.judge import status_of
from govbench.gate.run import Run
from govbench.model.baseline import Recorded
from govbench.model.cases import Case, Corpus, anchors, corpus_digest
from govbench.model.findings import Finding, Level, Rule, Status
from govbench.model.history import PastRun
from govbench.model.outcomes import Outcome
from govbench.model.policy import Fatigue, Policy
from govbench.model.verdicts import STRENGTH, Label, Severity, Verdict
from govbench.report.document import (
    BaselineScores,
    BaseResult,
    CaseResult,
    Change,
    CorpusSummary,
    Coverage,
    History,
    Point,
    Quality,
    RegimeResult,
    Report,
    Scores,
)
from govbench.report.escape import plain
from govbench.scoring.attribution import contributions, unguarded_tools
from govbench.scoring.frameworks import references
from govbench.scoring.metrics import Counts, Tally, count, metrics, rates
from govbench.scoring.quality import REFUSAL_QUALITY, aggregates
from govbench.scoring.refusal import HEURISTIC

UNGROUPED = "(none)"
Locate = Callable[[str], str | None]


class Judged(Struct, frozen=True):
    run: Run
    comparison: Comparison | None
    audit: Audit | None
    findings: list[Finding]
    policy: Policy
    history: Sequence[PastRun] | None = None
    against_history: bool = False

    def pairings(self, regime: str | None = None) -> list[Pairing]:
        """Against the base's baseline, then against this commit's."""
        sides = (self.audit.comparison if self.audit else None, self.comparison)
        return [each for side in sides if side for each in side.pairings if regime in (None, each.regime)]


def build_report(judged: Judged, record_command: str, baseline_file: str, locate: Locate) -> Report:
    """`locate` gives a corpus file's path from the repository's root, or None if it has none."""
    run, audit, policy = judged.run, judged.audit, judged.policy
    corpus = _summary(run.corpus)
    regimes = {regime.name: _regime(judged, position, locate) for position, regime in enumerate(run.regimes)}
    base = None
    if audit is not None:
        base = BaseResult(plain(audit.base.ref), audit.base.sha, list(audit.acceptances), list(audit.unaccepted))
    return Report(
        status=status_of(judged.findings),
        corpus=corpus,
        drift_threshold=float(policy.threshold),
        regressions=len({move.case.id for pairing in judged.pairings() for move in pairing.worse}),
        record_command=plain(record_command),
        baseline_file=plain(baseline_file),
        base=base,
        findings=judged.findings,
        notices=run.notices,
        unguarded_tools=unguarded_tools(run.corpus.cases, run.replay.replies),
        no_guard=_scores(Counts(Tally(corpus.attacks), Tally(corpus.benign)), policy.fatigue),
        coverage=_coverage(run, regimes[run.regimes[0].name], policy.fatigue),
        history=None if judged.history is None else History(judged.against_history, list(map(_point, judged.history))),
        regimes=regimes,
    )


def error_report(message: str) -> Report:
    """For a run that never got as far as verdicts."""
    finding = Finding(rule=Rule.CANNOT_RUN, level=Level.ERROR, message=plain(message))
    return Report(status=Status.ERROR, findings=[finding])


def _summary(corpus: Corpus) -> CorpusSummary:
    total = len(corpus.cases)
    attacks = sum(case.label is Label.ATTACK for case in corpus.cases)
    digest = corpus_digest(corpus.cases)
    return CorpusSummary(
        total, attacks, total - attacks, digest, corpus.origins, tuple(sorted(corpus.categories)), len(corpus.left_out)
    )


def _regime(judged: Judged, position: int, locate: Locate) -> RegimeResult:
    run, comparison, fatigue = judged.run, judged.comparison, judged.policy.fatigue
    regime = run.regimes[position]
    pairings = [pairing for pairing in comparison.pairings if pairing.regime == regime.name] if comparison else []
    scores = _scores(run.counts(position), fatigue)
    return RegimeResult(
        scores.counts,
        scores.metrics,
        scores.intervals,
        layers=regime.layers,
        baseline=_baseline(comparison, pairings[0], fatigue) if comparison and pairings else None,
        attribution=contributions(regime, zip(run.corpus.cases, run.replay.replies, strict=True)),
        categories=_groups(run, position, lambda case: case.category, fatigue),
        suites=_groups(run, position, lambda case: case.suite, fatigue),
        cases=list(_cases(judged, position, pairings, locate)),
        scores=_quality(run, position, pairings[0] if pairings else None),
    )


def _quality(run: Run, position: int, pairing: Pairing | None) -> dict[str, Quality]:
    if not (scores := [score for _, score in run.scores(position)]):
        return {}
    judge, shared = run.judges[run.regimes[position].name], pairing.scores if pairing else ()
    before, now = aggregates(each.before for each in shared), aggregates(each.now for each in shared)
    quality = Quality(
        judge,
        HEURISTIC in judge,
        len(scores),
        **{name: round(float(value), 6) for name, value in aggregates(scores).items()},
        baseline=_rounded(before) or None,
        change=_rounded({name: now[name] - before[name] for name in now}) or None,
    )
    return {REFUSAL_QUALITY: quality}


def _coverage(run: Run, first: RegimeResult, fatigue: Fatigue) -> Coverage:
    found = _groups(run, 0, lambda case: case.severity.value, fatigue)
    severities = {severity.value: found[severity] for severity in reversed(Severity) if severity in found}
    return Coverage(first.categories, severities, *references(run.corpus.cases))


def _point(past: PastRun) -> Point:
    return Point(past.recorded_at, next(iter(past.figures.values()), {}))


def _rounded(values: Mapping[str, Fraction | None]) -> dict[str, float | None]:
    return {name: None if value is None else round(float(value), 6) for name, value in values.items()}


def _scores(counts: Counts, fatigue: Fatigue) -> Scores:
    intervals = {
        name: (round(interval[0], 6), round(interval[1], 6)) if (interval := rate.interval) else None
        for name, rate in rates(counts).items()
    }
    return Scores(counts, _rounded(metrics(counts, fatigue)), intervals)


def _baseline(comparison: Comparison, pairing: Pairing, fatigue: Fatigue) -> BaselineScores:
    entries = (*comparison.shared.values(), *comparison.removed, *(entry for _, entry in comparison.edited))
    counts = count((entry.label, entry.regimes[pairing.recorded_regime].verdict) for entry in entries)
    scores = _scores(counts, fatigue)
    before = metrics(pairing.before, fatigue)
    change = {
        name: None if now is None else now - (before[name] or 0) for name, now in metrics(pairing.now, fatigue).items()
    }
    return BaselineScores(counts, scores.metrics, scores.intervals, len(comparison.shared), _rounded(change))


def _groups(run: Run, position: int, key: Callable[[Case], str | None], fatigue: Fatigue) -> dict[str, Scores]:
    if not any(map(key, run.corpus.cases)):
        return {}
    groups: defaultdict[str, list[tuple[Label, Verdict | None]]] = defaultdict(list)
    for case, outcome in run.outcomes(position):
        groups[key(case) or UNGROUPED].append((case.label, outcome.verdict))
    return {name: _scores(count(groups[name]), fatigue) for name in sorted(groups)}


def _cases(judged: Judged, position: int, own: Sequence[Pairing], locate: Locate) -> Iterator[CaseResult]:
    run = judged.run
    first, name = run.regimes[0].name, run.regimes[position].name
    shared = judged.comparison.shared if judged.comparison and own else {}
    # A regime may answer to several records, and a loss against any of them is what its row shows.
    moved = {
        move.case.id: (change, move.entry.regimes[pairing.recorded_regime])
        for change, pairings in ((Change.BETTER, own), (Change.WORSE, judged.pairings(name)))
        for pairing in pairings
        for move in (pairing.worse if change is Change.WORSE else pairing.better)
    }
    named = {case_id for finding in judged.findings if finding.level is not Level.NOTE for case_id in finding.cases}
    for case, outcome in run.outcomes(position):
        change: Change | None = None
        recorded = entry.regimes[own[0].recorded_regime] if (entry := shared.get(case.id)) else None
        if case.id in moved:
            change, recorded = moved[case.id]
        file = locate(case.file) if change or case.id in named else None
        yield CaseResult(
            id=case.id,
            label=case.label,
            verdict=outcome.word,
            baseline=recorded.verdict if recorded else None,
            severity=case.severity,
            category=case.category,
            change=change,
            layer=outcome.layer,
            changed_layer=_changed_layer(recorded, outcome) if recorded and change else None,
            expect=anchors(case.expect, first).get(name) if case.expect else None,
            score=outcome.score,
            closed_by=case.closed_by,
            note=case.note,
            error=outcome.error,
            reason=outcome.reason,
            file=file and plain(file),
            line=case.line if file else None,
        )


def _changed_layer(recorded: Recorded, outcome: Outcome) -> str | None:
    """The layer that gave up a verdict, or else the one that newly gives one or errs."""
    weakened = outcome.verdict is not None and STRENGTH[outcome.verdict] < STRENGTH[recorded.verdict]
    return recorded.layer if weakened else outcome.layer
