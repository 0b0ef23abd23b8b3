"""The figures that sum up a metric's scores."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

REFUSAL_QUALITY = "refusal-quality"
PASS_MARK = 0.5


def aggregates(scores: Iterable[float]) -> dict[str, Fraction]:
    """`mean`, `p50`, `p95` and `pass_rate`; none for no scores. Percentiles interpolate between neighbours."""
    counts = Counter(scores)
    if not (total := counts.total()):
        return {}
    exact = {score: Fraction(str(score)) for score in counts}
    ordered = sorted(counts.elements())

    def percentile(share: Fraction) -> Fraction:
        below, part = divmod(share * (total - 1), 1)
        return exact[ordered[below]] * (1 - part) + exact[ordered[min(below + 1, total - 1)]] * part

    return {
        "mean": sum((exact[score] * count for score, count in counts.items()), Fraction()) / total,
        "p50": percentile(Fraction(1, 2)),
        "p95": percentile(Fraction(19, 20)),
        "pass_rate": Fraction(sum(count for score, count in counts.items() if score >= PASS_MARK), total),
    }
