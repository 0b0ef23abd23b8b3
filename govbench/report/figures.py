"""Works out the Report's figures: counts and exact fractions go in, rounded decimals come out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction

from msgspec.structs import asdict

from govbench.gate.comparison import Comparison, Pairing
from govbench.gate.run import Run
from govbench.model.outcomes import Cohort
from govbench.model.policy import Fatigue
from govbench.model.verdicts import Label, Verdict
from govbench.report.document import BaselineScores, Quality, Scores
from govbench.scoring.metrics import Counts, count, metrics, rates
from govbench.scoring.quality import HEURISTIC, REFUSAL_QUALITY, aggregates

UNGROUPED = "(none)"
_DECIMALS = 6


def scores_of(counts: Counts, fatigue: Fatigue) -> Scores:
    """Returns the counts with every metric and interval that follows from them."""
    intervals = {name: _rounded_interval(rate.interval) for name, rate in rates(counts).items()}
    return Scores(counts=counts, metrics=_rounded(metrics(counts, fatigue)), intervals=intervals)


def scores_by_group(
    run: Run, position: int, group_of: Callable[[Cohort], str | None], fatigue: Fatigue
) -> dict[str, Scores]:
    """Returns the scores of the regime at `position` for each group of cases, or nothing if no case has a group."""
    if not any(group_of(cohort) for cohort in run.cohorts):
        return {}
    groups: defaultdict[str, list[Cohort]] = defaultdict(list)
    for cohort in run.cohorts:
        groups[group_of(cohort) or UNGROUPED].append(cohort)
    return {name: scores_of(run.counts(position, groups[name]), fatigue) for name in sorted(groups)}


def baseline_scores(comparison: Comparison, pairing: Pairing, fatigue: Fatigue) -> BaselineScores:
    """Returns the scores that the baseline recorded, and how each has changed over the cases that both share."""
    scores = scores_of(_recorded_counts(comparison, pairing), fatigue)
    before = metrics(pairing.before, fatigue)
    change: dict[str, Fraction | None] = {}
    for name, now in metrics(pairing.now, fatigue).items():
        change[name] = None if now is None else now - (before[name] or 0)
    return BaselineScores(**asdict(scores), shared_cases=comparison.shared_cases, change=_rounded(change))


def quality_scores(run: Run, position: int, pairing: Pairing | None) -> dict[str, Quality]:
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
