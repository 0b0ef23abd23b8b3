"""The first regime's figures over a manifest's runs and this one."""

from math import floor
from typing import NamedTuple

from govbench.model.wording import percent, points_between
from govbench.report.blocks import Line, Section, Table, rest_left_out
from govbench.report.document import Point, Report
from govbench.report.formats.html.charts import MEASURES
from govbench.report.sections.rates import errors_in

_THIS_RUN = "This run"
_AXIS_STEPS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5)


class Mark(NamedTuple):
    """Places one run's figure. `x` and `y` are shares of the plot, from its top left."""

    x: float
    y: float
    run: str
    value: str


class Series(NamedTuple):
    """Holds one figure's marks, run by run."""

    title: str
    ticks: list[str]
    """From the top of the axis down. The axis spans only the runs' figures, so that a small move shows."""
    marks: list[Mark]
    news: str


class _NamedRun(NamedTuple):
    name: str
    figures: dict[str, float]


class Trend(NamedTuple):
    """Holds the chart of a manifest's runs."""

    series: list[Series]
    table: Section


def trend(report: Report, limit: int) -> Trend | None:
    """Returns the chart of the newest `limit` earlier runs and this one, or None without a manifest."""
    if report.history is None:
        return None
    regime = next(iter(report.regimes.values()))
    means = {f"{name}:mean": quality.mean for name, quality in regime.scores.items()}
    measured = {each.metric: regime.metrics[each.metric] for each in MEASURES if not errors_in(regime, each.metric)}
    now = {name: value for name, value in measured.items() if value is not None} | means
    titles = {each.metric: each.title for each in MEASURES} | {name: f"{name} (higher is better)" for name in means}
    earlier = report.history.runs
    runs = [_NamedRun(_THIS_RUN, now), *_named(earlier[:limit])]
    rows: list[list[Line]] = [[run.name, *(_spelt(name, run.figures.get(name)) for name in now)] for run in runs]
    blocks = [Table(["Run", *(titles[name] for name in now)], rows), *rest_left_out(earlier, limit)]
    series = [_series(titles[name], name, runs[::-1]) for name in now] if earlier else []
    return Trend(series, Section(f"The last {len(runs):,} runs as a table", blocks, folded=True))


def _named(points: list[Point]) -> list[_NamedRun]:
    """Names each run by its commit and time, and numbers those that would still share a name, oldest first."""
    names = [f"{point.commit[:7]}, {_when(point)}" if point.commit else _when(point) for point in points]
    runs = []
    for position, (name, point) in enumerate(zip(names, points, strict=True)):
        number = f" (run {names[position:].count(name)})" if names.count(name) > 1 else ""
        runs.append(_NamedRun(name + number, point.figures))
    return runs


def _series(title: str, name: str, runs: list[_NamedRun]) -> Series:
    values = {position: run.figures[name] for position, run in enumerate(runs) if name in run.figures}
    bottom, step = _axis(min(values.values()), max(values.values()))
    marks = [
        Mark(position / (len(runs) - 1), 1 - (value - bottom) / (2 * step), runs[position].name, _spelt(name, value))
        for position, value in values.items()
    ]
    ticks = [_spelt(name, round(bottom + step * count, 3)) for count in (2, 1, 0)]
    return Series(title, ticks, marks, _news(name, [runs[position] for position in values]))


def _axis(low: float, high: float) -> tuple[float, float]:
    """Returns the bottom and the step of the shortest axis, of two round steps, that holds these figures."""
    for step in _AXIS_STEPS:
        bottom = min(floor(low / step) * step, 1 - 2 * step)
        if high <= bottom + 2 * step:
            return bottom, step
    return 0, 0.5


def _news(name: str, runs: list[_NamedRun]) -> str:
    if len(runs) < 2:
        return "No earlier run has this figure."
    before, now = runs[-2].figures[name], runs[-1].figures[name]
    change = now - before
    if not change:
        return f"The same as in the run before: {runs[-2].name}."
    word = "Better" if (change > 0) is _is_score(name) else "Worse"
    return f"{word} by {points_between(before, now)} than in the run before: {runs[-2].name}."


def _is_score(name: str) -> bool:
    return ":" in name


def _spelt(name: str, value: float | None) -> str:
    return f"{value:.3f}" if _is_score(name) and value is not None else percent(value)


def _when(run: Point) -> str:
    day, _, time = run.recorded_at.partition("T")
    return f"{day} {time[:5]} UTC" if time.endswith("+00:00") else run.recorded_at
