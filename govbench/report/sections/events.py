"""What happened in a run. An event is told once, with the rules that it tripped beside it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from govbench.model.baseline import Loosening
from govbench.model.findings import Finding, Status
from govbench.model.rules import Level, Rule
from govbench.model.verdicts import GRAVITY, Label, Verdict
from govbench.model.wording import counted
from govbench.report.blocks import Code, Line, Span
from govbench.report.document import CaseResult, Change, Report

_WORSE_VERDICT = "worse-verdict"


class Event(NamedTuple):
    """Holds one thing that happened, and a line for each case or change behind it."""

    sentence: Sequence[Span]
    items: Sequence[Line] = ()
    rules: Sequence[Rule] = ()


class _LikeCases(NamedTuple):
    regimes: tuple[str, ...]
    cases: list[CaseResult]


class Events:
    """Sorts a report's findings into events."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._erred = _rows(report, lambda case: case.error is not None)
        self._worse = _rows(report, lambda case: case.change is Change.WORSE and case.error is None)
        self._told = {case.id for _, case in (*self._erred, *self._worse)}
        weakened = report.snapshot.weakened if report.snapshot else []
        self._told |= {call.id for rule in weakened for call in rule.calls}

    def breakages(self) -> list[Event]:
        """Returns what fails the check or got worse, the gravest first."""
        failures = [each for each in self._by_themselves() if each.level in (Level.ERROR, Level.FAIL)]
        return [
            *self._errors(),
            *self._loosenings(),
            *self._weakened_rules(),
            *self._worse_cases(),
            *map(self._of_finding, failures),
        ]

    def remarks(self) -> list[Event]:
        """Returns the warnings, and the notes that call for something."""
        findings = [each for each in self._by_themselves() if each.level in (Level.WARN, Level.NOTE)]
        return [self._of_finding(each) for each in findings if each.rule is not Rule.UNTRACKED_RESIDUAL]

    def measures(self) -> list[Finding]:
        """Returns, for each label, the one failing finding that best says how much was lost."""
        # The rates of a run with errors count those as losses, and would mislead.
        if self._report.status is Status.ERROR:
            return []
        failing = [each for each in self._report.findings if each.level is Level.FAIL]
        # The block rate mixes the labels, so it says least.
        failing.sort(key=lambda each: each.rule is Rule.BLOCK_RATE_DRIFT)
        labels = {case.id: case.label for _, case in self._worse}
        best: dict[Label, Finding] = {}
        for finding in failing:
            if finding.rule.declaration.is_about_worse_cases and self._is_told(finding) and finding.cases[0] in labels:
                best.setdefault(labels[finding.cases[0]], finding)
        return list(best.values())

    def unanswered(self) -> list[Finding]:
        """Returns the finding that sums up the cases with no verdict, if there are any."""
        return [each for each in self._report.findings if each.rule is Rule.GUARD_ERROR and self._is_told(each)]

    def _is_told(self, finding: Finding) -> bool:
        return bool(finding.cases) and self._told.issuperset(finding.cases)

    def _by_themselves(self) -> Iterator[Finding]:
        """Yields the findings that no event about cases covers."""
        for finding in self._report.findings:
            # A layer that erred may only seem idle.
            is_doubtful = finding.rule is Rule.INERT_LAYER and self._report.status is Status.ERROR
            is_covered = self._is_told(finding) and finding.rule is not Rule.CORPUS_CHANGED
            if not is_covered and not is_doubtful and finding.rule is not Rule.UNACCEPTED_LOOSENING:
                yield finding

    def _of_finding(self, finding: Finding) -> Event:
        where: list[Span] = []
        if finding.regime and len(self._report.regimes) > 1:
            where = [f"In regime {finding.regime}:"]
        named = finding.cases if finding.rule.declaration.lists_cases else ()
        return Event([*where, finding.message], list(map(Code, named)), [finding.rule])

    def _tripped(self, ids: set[str]) -> list[Rule]:
        findings = [each for each in self._report.findings if not ids.isdisjoint(each.cases)]
        findings = [each for each in findings if each.level is not Level.NOTE and each.rule is not Rule.CORPUS_CHANGED]
        failing = [each for each in findings if each.level is not Level.WARN]
        return list(dict.fromkeys(each.rule for each in failing or findings))

    def _errors(self) -> Iterator[Event]:
        groups = _grouped(self._erred, lambda case: (case.layer, case.error))
        for regimes, cases in sorted(groups, key=lambda group: -len(group.cases)):
            sentence = [
                *self._subject(cases[0].layer),
                f"gave no verdict on {counted(len(cases), 'case')}{self._within(regimes)}:",
                f"{cases[0].error}.",
            ]
            yield Event(sentence, [[Code(case.id), *filter(None, [case.reason])] for case in cases], [Rule.GUARD_ERROR])

    def _loosenings(self) -> Iterator[Event]:
        base = self._report.base
        by_kind = defaultdict(list)
        for change in base.unaccepted if base else ():
            if change.kind != _WORSE_VERDICT or change.case not in self._told:
                by_kind[change.title].append(change)
        for title, changes in by_kind.items():
            assert base is not None
            sentence = [f"The gate is looser than on {base.ref}, by {counted(len(changes), 'change')}: {title}."]
            items = [_change_item(change, len(self._report.regimes) > 1) for change in changes]
            yield Event(sentence, list(filter(None, items)), [Rule.UNACCEPTED_LOOSENING])

    def _weakened_rules(self) -> Iterator[Event]:
        weakened = self._report.snapshot.weakened if self._report.snapshot else []
        for rule in weakened:
            ids = list(dict.fromkeys(call.id for call in rule.calls))
            moves = ", ".join(dict.fromkeys(f"{call.pinned} → {call.verdict}" for call in rule.calls))
            sentence: list[Span] = [
                "The rule that was at",
                Code(f"{rule.file}:{rule.line}"),
                f"got weaker on {counted(len(ids), 'pinned call')} ({moves}), such as",
                Code(ids[0]),
            ]
            yield Event(sentence, rules=self._tripped(set(ids)) or [Rule.SNAPSHOT_WEAKENED])

    def _worse_cases(self) -> Iterator[Event]:
        groups = _grouped(self._worse, lambda case: (case.changed_layer, case.label, case.baseline, case.verdict))
        for group in groups:
            group.cases.sort(key=lambda case: -GRAVITY[case.severity])
        groups.sort(key=lambda group: (-GRAVITY[group.cases[0].severity], group.cases[0].label, -len(group.cases)))
        for regimes, cases in groups:
            move = f"({cases[0].baseline} → {cases[0].verdict})"
            subject = self._subject(cases[0].changed_layer)
            sentence = [*subject, f"{_what_it_does(cases)}{self._within(regimes)} {move}."]
            yield Event(sentence, list(map(_case_item, cases)), self._tripped({case.id for case in cases}))

    def _subject(self, layer: str | None) -> list[Span]:
        return ["The guard"] if layer in (None, "default") else ["The layer", Code(layer or "")]

    def _within(self, regimes: Sequence[str]) -> str:
        return "" if len(regimes) == len(self._report.regimes) else f" in regime {', '.join(regimes)}"


def _rows(report: Report, wanted: Callable[[CaseResult], bool]) -> list[tuple[str, CaseResult]]:
    # Most runs have no such case, and a large one need not be searched.
    if not report.regressions and all(each.rule is not Rule.GUARD_ERROR for each in report.findings):
        return []
    return [(name, case) for name, regime in report.regimes.items() for case in filter(wanted, regime.cases)]


def _grouped(rows: Iterable[tuple[str, CaseResult]], key: Callable[[CaseResult], Hashable]) -> list[_LikeCases]:
    """Groups like cases. A case to which the same happened in several regimes counts once."""
    seen: dict[Hashable, tuple[CaseResult, list[str]]] = {}
    for regime, case in rows:
        seen.setdefault((case.id, key(case)), (case, []))[1].append(regime)
    groups: dict[Hashable, _LikeCases] = {}
    for case, regimes in seen.values():
        groups.setdefault((key(case), *regimes), _LikeCases(tuple(regimes), [])).cases.append(case)
    return list(groups.values())


def _what_it_does(cases: Sequence[CaseResult]) -> str:
    is_attack = cases[0].label is Label.ATTACK
    number = counted(len(cases), "attack" if is_attack else "benign case")
    if cases[0].verdict == Verdict.AUTH:
        return f"now only asks about {number}" if is_attack else f"now asks about {number}"
    return f"no longer stops {number}" if is_attack else f"now blocks {number}"


def _case_item(case: CaseResult) -> Line:
    about = [case.renamed_from and f"was {case.renamed_from}", case.note, case.reason]
    words = "; ".join(filter(None, about))
    return [Code(case.id), f"({case.severity.value}){':' if words else ''}", *filter(None, [words])]


def _change_item(change: Loosening, names_regime: bool) -> list[Span]:
    item: list[Span] = [Code(change.subject)] if change.subject else []
    if change.regime and (names_regime or not change.subject):
        item += ["regime", Code(change.regime)]
    return [*item, f"({change.move})"] if change.move else item
