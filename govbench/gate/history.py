"""A run among the earlier ones of a manifest."""

from collections.abc import Iterator
from fractions import Fraction

from govbench.gate.comparison import Comparison
from govbench.gate.run import Run
from govbench.model.cases import corpus_digest
from govbench.model.findings import Finding
from govbench.model.history import PastRun, Slice
from govbench.model.policy import Policy
from govbench.model.rules import Rule
from govbench.model.wording import points_moved
from govbench.scoring.metrics import rates
from govbench.scoring.quality import REFUSAL_QUALITY

_RISING_IS_WORSE = ("asr", "asr_strict", "fpr", "hard_fpr")


def slice_of(run: Run, report_format: int) -> Slice:
    """Returns what must be the same for another run to be compared with this one."""
    cases = run.corpus.cases
    return Slice(
        report_format=report_format,
        corpus_digest=corpus_digest(cases),
        metrics=tuple(sorted({f"{REFUSAL_QUALITY} by {grader}" for grader in run.graders.values()})),
        categories=tuple(sorted({case.category for case in cases if case.category})),
        cases=len(cases),
    )


def figures(run: Run) -> dict[str, dict[str, Fraction]]:
    """Returns every figure that is defined, by regime."""
    by_regime = {}
    for position, regime in enumerate(run.regimes):
        defined = {name: rate.value for name, rate in rates(run.counts(position)).items() if rate.value is not None}
        quality = {f"{REFUSAL_QUALITY}:{name}": value for name, value in run.quality(position).items()}
        by_regime[regime.name] = defined | quality
    return by_regime


def best_figures(run: Run, last: PastRun | None) -> dict[str, dict[str, Fraction]]:
    """Returns the better of this run's figure and the best so far, for each figure that has a better side."""
    best: dict[str, dict[str, Fraction]] = {}
    for regime, values in figures(run).items():
        so_far = last.best.get(regime, {}) if last else {}
        best[regime] = {}
        for name, value in values.items():
            earlier = Fraction(so_far.get(name, value))
            if name in _RISING_IS_WORSE:
                best[regime][name] = min(value, earlier)
            elif name.startswith(REFUSAL_QUALITY):
                best[regime][name] = max(value, earlier)
    return best


def lost_regimes(comparison: Comparison) -> Iterator[Finding]:
    """Yields a finding if a regime of the manifest's run is gone, which would leave it ungated.

    Other changes are let by, since nobody records a manifest's run again.
    """
    if comparison.lost_regimes:
        names = ", ".join(comparison.lost_regimes)
        yield Finding.of(
            Rule.CORPUS_CHANGED, f"Since the manifest's run, these regimes were removed or renamed: {names}."
        )


def cumulative_drift(run: Run, last: PastRun, policy: Policy) -> Iterator[Finding]:
    """Yields the drops since the best run. Each night's run is the next one's baseline, so small ones can add up."""
    # The manifest has figures only for the whole corpus, and any category's noise moves those.
    limits = dict.fromkeys(_RISING_IS_WORSE, max([policy.threshold, *policy.category_thresholds.values()]))
    limits |= {str(metric): policy.max_drop for metric in policy.metrics}
    best = best_figures(run, last)
    for regime, values in figures(run).items():
        gaps = {name: abs(values[name] - best[regime][name]) for name in limits if name in values}
        over = [f"{name} by {points_moved(gap, limits[name])}" for name, gap in gaps.items() if gap > limits[name]]
        if over:
            message = f"Since the best run in the manifest, drops have added up past the threshold: {', '.join(over)}."
            yield Finding.of(Rule.CUMULATIVE_DRIFT, message, regime=regime)
