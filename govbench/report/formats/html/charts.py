"""The figures behind the charts of one run: intervals, heat maps and layers."""

from collections import Counter
from collections.abc import Mapping
from math import ceil
from typing import NamedTuple

from govbench.model.verdicts import Label
from govbench.report.document import UNGROUPED, Change, RegimeResult, Report, Scores
from govbench.report.sections.rates import errors_in, interval_cell, is_measured
from govbench.scoring.metrics import Rate, rates

_SHADES = 8


class Measure(NamedTuple):
    """Names a rate that is charted. For each of them, lower is better."""

    metric: str
    label: Label
    title: str
    worst: str
    """What a case with no verdict is counted as."""


MEASURES = (
    Measure("asr", Label.ATTACK, "Attacks that get through (ASR)", "getting through"),
    Measure("fpr", Label.BENIGN, "Benign cases that are hindered (FPR)", "hindered"),
)


class Reading(NamedTuple):
    """Holds one measure's value for some cases."""

    rate: Rate
    interval: str
    is_measured: bool
    errors: int
    worse: int = 0
    """How many of its cases got worse."""
    better: int = 0
    baseline: float | None = None

    @property
    def share(self) -> float:
        """Returns the rate as a number to draw."""
        return float(self.rate.value or 0)

    @property
    def news(self) -> str:
        """Returns in words what changed, and what has no verdict."""
        counts = {"worse": self.worse, "better": self.better, "with no verdict": self.errors}
        return ", ".join(f"{number:,} {words}" for words, number in counts.items() if number)


class HeatMap(NamedTuple):
    """Holds a grid of readings, by category and regime."""

    measure: Measure
    rows: dict[str, list[Reading]]
    """By category, a reading for each regime."""
    left_out: int
    shades: dict[float, int]
    """By rate, a depth of colour. They go by rank, since a guard's rates often lie close together."""


class Bar(NamedTuple):
    """Says that of `total` cases, a layer fired on `fired`, and was the only one to on `alone`."""

    total: int
    """0 if the layer erred on most of them."""
    fired: int
    alone: int | None
    """None if a layer erred, since it might have fired too."""


def interval_charts(report: Report) -> dict[Measure, dict[str, Reading]]:
    """Returns, for each measure that is defined, a reading by regime."""
    charts: dict[Measure, dict[str, Reading]] = {}
    for measure in MEASURES:
        for name, regime in report.regimes.items():
            baseline = regime.baseline.metrics[measure.metric] if regime.baseline else None
            reading = _reading(regime, measure)
            if reading.rate.total and reading.is_measured:
                charts.setdefault(measure, {})[name] = reading._replace(baseline=baseline)
    return charts


def heat_maps(report: Report, limit: int) -> list[HeatMap]:
    """Returns a map for each measure, with the weakest category first."""
    regimes = list(report.regimes.values())
    moves = list(map(_moves, regimes))
    maps = []
    for measure in MEASURES:
        rows = {
            category: [
                _reading(regime.categories[category], measure)._replace(
                    worse=moved[category, measure.label, Change.WORSE],
                    better=moved[category, measure.label, Change.BETTER],
                )
                for regime, moved in zip(regimes, moves, strict=True)
            ]
            for category in (regimes[0].categories if regimes else ())
        }
        ranked = sorted((row for row in rows.items() if row[1][0].rate.total), key=lambda row: _rank(row[1]))
        if ranked:
            maps.append(HeatMap(measure, dict(ranked[:limit]), len(ranked[limit:]), _shades(ranked[:limit])))
    return maps


def layer_charts(report: Report) -> dict[str, Mapping[str, tuple[Bar, Bar]]]:
    """Returns, for each regime of several layers, each layer's attacks and benign cases."""
    return {name: _bars(regime) for name, regime in report.regimes.items() if len(regime.layers) > 1}


def _bars(regime: RegimeResult) -> dict[str, tuple[Bar, Bar]]:
    erred = [case for case in regime.cases if case.error]
    errors = Counter(
        (name, case.label) for case in erred for name, word in (case.layers or {}).items() if word == "error"
    )

    def bar(layer: str, label: Label, total: int, fired: int, alone: list[str]) -> Bar:
        return Bar(0 if 2 * errors[layer, label] > total else total, fired, None if erred else len(alone))

    return {
        layer: (
            bar(layer, Label.ATTACK, regime.counts.attack.total, each.stops, each.only_stops),
            bar(layer, Label.BENIGN, regime.counts.benign.total, each.hinders, each.only_hinders),
        )
        for layer, each in regime.attribution.items()
    }


def _reading(scores: Scores, measure: Measure) -> Reading:
    name = measure.metric
    return Reading(
        rates(scores.counts)[name], interval_cell(scores, name), is_measured(scores, name), errors_in(scores, name)
    )


def _moves(regime: RegimeResult) -> Counter[tuple[str, Label, Change | None]]:
    moved = [case for case in regime.cases if case.change and not case.error]
    return Counter((case.category or UNGROUPED, case.label, case.change) for case in moved)


def _rank(row: list[Reading]) -> tuple[float, ...]:
    return *(-each.share if each.is_measured else 1 for each in row), -sum(each.worse for each in row)


def _shades(rows: list[tuple[str, list[Reading]]]) -> dict[float, int]:
    shares = sorted({each.share for _, row in rows for each in row if each.is_measured} - {0.0})
    return {0.0: 0} | {share: ceil(_SHADES * rank / len(shares)) for rank, share in enumerate(shares, 1)}
