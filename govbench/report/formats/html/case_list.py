"""Every case in every regime, packed small for the page's script to filter."""

from collections.abc import Sequence
from typing import NamedTuple

from govbench.model.escape import plain
from govbench.model.verdicts import GRAVITY, Severity, Verdict
from govbench.report.document import CaseResult, Change, Report

_CELL_CHARACTERS = 300
_ROWS_WITHOUT_SCRIPT = 500
_CHANGED_ROWS = 100


class CaseFacts(NamedTuple):
    """Describes a case. cases.js reads this and `CaseFate` by position."""

    id: str
    label: str
    severity: str
    category: str
    note: str
    tools: Sequence[str]
    place: str
    calls: Sequence[str]


class CaseFate(NamedTuple):
    """Says what became of a case in one regime."""

    verdict: str
    change: str
    was: str
    layer: str
    detail: str
    by_layer: str
    involved: tuple[str, ...]
    """The layers that stopped it, erred on it or gave it up."""


class CaseList(NamedTuple):
    """Holds the data of the page's searchable list of cases."""

    regimes: list[str]
    subjects: list[CaseFacts]
    results: list[CaseFate]
    """The distinct ones, which are few however many cases there are."""
    by_regime: list[list[int]]
    """For each regime and subject, a position in `results`."""
    left_out: int

    @property
    def blank(self) -> tuple[CaseFacts, str, CaseFate]:
        """Returns the row that the script fills in."""
        return CaseFacts("", "", "", "", "", (), "", ()), "", CaseFate("", "", "", "", "", "", ())

    @property
    def choices(self) -> dict[str, list[str]]:
        """Returns the values of the filters that depend on the run."""
        severities = {subject.severity for subject in self.subjects}
        return {
            "severity": [each.value for each in reversed(Severity) if each.value in severities],
            "category": sorted({subject.category for subject in self.subjects} - {""}),
            "layer": sorted({layer for result in self.results for layer in result.involved}),
            "tool": sorted({tool for subject in self.subjects for tool in subject.tools}),
        }

    @property
    def changed(self) -> tuple[list[tuple[CaseFacts, str, CaseFate]], int]:
        """Returns the first rows whose verdict changed, less those with none, and how many there are."""
        wanted = {number for number, result in enumerate(self.results) if result.change and result.verdict != "error"}
        rows = [
            (subject, regime, self.results[positions[number]])
            for number, subject in enumerate(self.subjects if wanted else ())
            for regime, positions in zip(self.regimes, self.by_regime, strict=True)
            if positions[number] in wanted
        ]
        return rows[:_CHANGED_ROWS], len(rows)

    @property
    def first_rows(self) -> list[tuple[CaseFacts, str, CaseFate]]:
        """Returns the rows for a browser that runs no script."""
        return [
            (subject, regime, self.results[positions[number]])
            for number, subject in enumerate(self.subjects[: max(1, _ROWS_WITHOUT_SCRIPT // len(self.regimes))])
            for regime, positions in zip(self.regimes, self.by_regime, strict=True)
        ]


def case_list(report: Report, limit: int | None) -> CaseList | None:
    """Lists the cases: attacks that now pass and other losses, gravest first; then errors, gains and the rest."""
    if not report.regimes:
        return None
    cases = sorted(zip(*(regime.cases for regime in report.regimes.values()), strict=True), key=_rank)
    shown = cases[:limit]
    positions: dict[CaseFate, int] = {}
    by_regime = [
        [positions.setdefault(_result(case[regime]), len(positions)) for case in shown]
        for regime in range(len(report.regimes))
    ]
    return CaseList(
        list(map(_cell, report.regimes)),
        [_subject(max(case, key=lambda row: bool(row.place))) for case in shown],
        [_escaped(result) for result in positions],
        by_regime,
        len(cases) - len(shown),
    )


def _rank(rows: Sequence[CaseResult]) -> tuple[int, ...]:
    changes = [row.change for row in rows]
    if Change.WORSE in changes:
        gets_through = any(row.change is Change.WORSE and row.verdict == Verdict.PASS for row in rows)
        return 0, not gets_through, -GRAVITY[rows[0].severity]
    return 1 if any(row.error for row in rows) else 2 if Change.BETTER in changes else 3, 0


def _subject(case: CaseResult) -> CaseFacts:
    category, note, place = (_cell(text or "") for text in (case.category, case.note, case.place))
    tools = list(map(_cell, case.tools))
    return CaseFacts(_cell(case.id), case.label, case.severity, category, note, tools, place, case.calls)


def _result(case: CaseResult) -> CaseFate:
    missed = case.expect and case.verdict not in case.expect.verdicts and f"must get {case.expect}"
    score = case.score is not None and f"score {case.score:g}"
    remedy = case.closed_by and case.verdict != Verdict.BLOCK and f"to be closed by: {case.closed_by}"
    detail = "; ".join(each for each in (missed, remedy, score, case.error, case.reason) if each)
    was = f"{case.baseline} → " if case.change else ""
    layer = case.changed_layer or case.layer or ""
    verdicts = case.layers or {layer or "the guard": case.verdict}
    by_layer = ", ".join(f"{name}: {word}" for name, word in verdicts.items())
    involved = {layer, *(name for name, word in (case.layers or {}).items() if word != Verdict.PASS)} - {""}
    return CaseFate(case.verdict, case.change or "", was, layer, detail, by_layer, tuple(sorted(involved)))


def _escaped(result: CaseFate) -> CaseFate:
    return result._replace(
        layer=_cell(result.layer),
        detail=_cell(result.detail),
        by_layer=plain(result.by_layer),
        involved=tuple(map(_cell, result.involved)),
    )


def _cell(text: str) -> str:
    return plain(text, _CELL_CHARACTERS)
