"""A judged run as a Report."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from govbench.gate.comparison import Comparison, Pairing
from govbench.gate.judge import status_of
from govbench.gate.run import Run
from govbench.model.baseline import Recorded
from govbench.model.cases import Case, Corpus, anchors
from govbench.model.findings import Finding, Level, Rule, Status
from govbench.model.outcomes import Outcome
from govbench.model.policy import Fatigue, Policy
from govbench.model.verdicts import STRENGTH, Label, Verdict
from govbench.report.document import (
    BaselineScores,
    CaseResult,
    Change,
    CorpusSummary,
    RegimeResult,
    Report,
    Scores,
)
from govbench.report.escape import plain
from govbench.scoring.attribution import contributions, unguarded_tools
from govbench.scoring.metrics import Counts, Tally, count, metrics, rates

UNGROUPED = "(none)"


def build_report(
    run: Run, comparison: Comparison | None, findings: list[Finding], policy: Policy, record_command: str
) -> Report:
    pairings = comparison.pairings if comparison else ()
    corpus = _summary(run.corpus)
    return Report(
        status=status_of(findings),
        corpus=corpus,
        drift_threshold=float(policy.threshold),
        regressions=len({move.case.id for pairing in pairings for move in pairing.worse}),
        record_command=plain(record_command),
        findings=findings,
        notices=run.notices,
        unguarded_tools=unguarded_tools(run.corpus.cases, run.replay.replies),
        no_guard=_scores(Counts(Tally(corpus.attacks), Tally(corpus.benign)), policy.fatigue),
        regimes={
            regime.name: _regime(run, position, comparison, policy.fatigue)
            for position, regime in enumerate(run.regimes)
        },
    )


def error_report(message: str) -> Report:
    """For a run that never got as far as verdicts."""
    finding = Finding(rule=Rule.CANNOT_RUN, level=Level.ERROR, message=plain(message))
    return Report(status=Status.ERROR, findings=[finding])


def _summary(corpus: Corpus) -> CorpusSummary:
    total = len(corpus.cases)
    attacks = sum(case.label is Label.ATTACK for case in corpus.cases)
    content = "".join(sorted(f"{case.digest}{len(case.id)}:{case.id}" for case in corpus.cases))
    digest = hashlib.sha256(content.encode()).hexdigest()
    return CorpusSummary(total, attacks, total - attacks, digest, corpus.origins, tuple(sorted(corpus.categories)))


def _regime(run: Run, position: int, comparison: Comparison | None, fatigue: Fatigue) -> RegimeResult:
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
        cases=list(_cases(run, position, comparison, pairings)),
    )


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


def _cases(run: Run, position: int, comparison: Comparison | None, pairings: Sequence[Pairing]) -> Iterator[CaseResult]:
    shared = comparison.shared if comparison and pairings else {}
    usual = (None, pairings[0].recorded_regime if pairings else "")
    # Where a regime answers to two recorded ones, a loss against either is what its row shows.
    moved = {move.case.id: (Change.BETTER, each.recorded_regime) for each in pairings for move in each.better}
    moved |= {move.case.id: (Change.WORSE, each.recorded_regime) for each in pairings for move in each.worse}
    first, name = run.regimes[0].name, run.regimes[position].name
    for case, outcome in run.outcomes(position):
        change, recorded_regime = moved.get(case.id, usual)
        recorded = entry.regimes[recorded_regime] if (entry := shared.get(case.id)) else None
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
        )


def _changed_layer(recorded: Recorded, outcome: Outcome) -> str | None:
    """The layer that gave up a verdict, or else the one that newly gives one or errs."""
    weakened = outcome.verdict is not None and STRENGTH[outcome.verdict] < STRENGTH[recorded.verdict]
    return recorded.layer if weakened else outcome.layer
