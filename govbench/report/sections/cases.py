"""The tables that name cases."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from govbench.model.verdicts import GRAVITY, Label, Severity, Verdict
from govbench.report.blocks import Code, Line, RowLimits, Section, Strong, Table, rest_left_out
from govbench.report.document import CaseResult, Change, Report


class _CaseRow(NamedTuple):
    regimes: tuple[str, ...]
    case: CaseResult


def _verdict(case: CaseResult) -> Line:
    now = Strong(case.verdict) if case.change is Change.WORSE else case.verdict
    return [f"{case.baseline} →", now] if case.change else now


_COLUMNS: dict[str, Callable[[CaseResult], Line]] = {
    "Was": lambda case: Code(case.renamed_from or ""),
    "Label": lambda case: case.label.value,
    "Verdict": _verdict,
    "Error": lambda case: case.error or "",
    "Layer": lambda case: Code(case.changed_layer or case.layer or ""),
    "Score": lambda case: "" if case.score is None else f"{case.score:g}",
    "Severity": lambda case: Strong("critical") if case.severity is Severity.CRITICAL else case.severity.value,
    "Category": lambda case: Code(case.category or ""),
    "Closed by": lambda case: case.closed_by or "",
    "Note": lambda case: case.note or "",
    "Reason": lambda case: case.reason or "",
}
_MOVE_COLUMNS = ("Was", "Label", "Verdict", "Layer", "Score", "Severity", "Category", "Note", "Reason")


def failure_sections(report: Report, limits: RowLimits) -> Iterator[Section]:
    """Yields the tables of the cases that erred or got worse."""
    errors = _select(report, attrgetter("error"))
    columns = ("Verdict", "Layer", "Error", "Reason")
    # A broken guard gives thousands of these, all alike. Only within the budget is each one news.
    limit = limits.failures if report.passed else limits.others
    yield from _section(report, "Cases with no verdict", errors, columns, limit)
    worse = [row for row in _changed(report, Change.WORSE) if row.case.error is None]
    yield from _section(report, "Cases that got worse", _gravest_first(worse), _MOVE_COLUMNS, limits.failures)


def background_sections(report: Report, limits: RowLimits) -> Iterator[Section]:
    """Yields the tables of what got better, what gets through, and on request every case."""
    better = _changed(report, Change.BETTER)
    yield from _section(report, "Cases that got better", better, _MOVE_COLUMNS, limits.others)
    passed, attack = Verdict.PASS.value, Label.ATTACK
    residual = [
        _CaseRow((name,), case)
        for name, regime in report.regimes.items()
        for case in regime.cases
        if case.label is attack and case.verdict == passed and not case.change
    ]
    title = "Other attacks that get through" if report.regressions else "Attacks that get through"
    columns = ("Severity", "Category", "Closed by", "Note", "Reason")
    yield from _section(report, title, _gravest_first(_one_row_a_case(residual)), columns, limits.others)
    if limits.all_cases:
        everything = _select(report, lambda case: True)
        yield from _section(report, "All cases", everything, _MOVE_COLUMNS, limits.others)


def _select(report: Report, wanted: Callable[[CaseResult], object]) -> list[_CaseRow]:
    return [_CaseRow((name,), case) for name, regime in report.regimes.items() for case in filter(wanted, regime.cases)]


def _changed(report: Report, change: Change) -> list[_CaseRow]:
    return [row for row in _select(report, attrgetter("change")) if row.case.change is change]


def _one_row_a_case(rows: list[_CaseRow]) -> list[_CaseRow]:
    merged: dict[str, _CaseRow] = {}
    for row in rows:
        first = merged.get(row.case.id)
        merged[row.case.id] = _CaseRow(first.regimes + row.regimes, first.case) if first else row
    return list(merged.values())


def _gravest_first(rows: list[_CaseRow]) -> list[_CaseRow]:
    return sorted(rows, key=lambda row: (-GRAVITY[row.case.severity], row.case.label))


def _section(
    report: Report, title: str, rows: Sequence[_CaseRow], names: Sequence[str], limit: int | None
) -> Iterator[Section]:
    if not rows:
        return
    shown = rows[:limit]
    columns: dict[str, list[Line]] = {"Case": [Code(row.case.id) for row in shown]}
    if len(report.regimes) > 1:
        columns["Regime"] = [
            "all" if len(row.regimes) == len(report.regimes) else list(map(Code, row.regimes)) for row in shown
        ]
    one_layer = all(regime.layers == ("default",) for regime in report.regimes.values())
    for name in names:
        cells = [_COLUMNS[name](row.case) for row in shown]
        if any(cell not in ("", Code("")) for cell in cells) and not (name == "Layer" and one_layer):
            columns[name] = cells
    table = Table(list(columns), list(zip(*columns.values(), strict=True)))
    yield Section(f"{title} ({len(rows):,})", [table, *rest_left_out(rows, limit)], folded=True)
