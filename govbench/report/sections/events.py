"""What happened in a run. An event is told once, however many of the gate's rules it tripped."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from govbench.gate.pins import with_pins_counted
from govbench.model.baseline import WORSE_VERDICT, Loosening
from govbench.model.excerpts import call_text
from govbench.model.findings import Finding, Status
from govbench.model.rules import Level, Rule
from govbench.model.snapshot import PIN_PREFIX
from govbench.model.verdicts import GRAVITY, Label, Severity, Verdict
from govbench.model.wording import counted
from govbench.report.blocks import Code, Line, Span, Strong, listed
from govbench.report.document import CaseResult, Change, Report
from govbench.report.sections.rules import RuleNews, rule_details, rule_line, rule_news

_NAMED_LAYERS = 4


class Event(NamedTuple):
    """Holds one thing that happened, and a line for each case or change behind it."""

    sentence: Sequence[Span]
    items: Sequence[Line] = ()
    kept: int = 0
    """How many of the items are shown however little room there is."""


class LostAttack(NamedTuple):
    """Describes an attack that was stopped and now passes."""

    id: str
    severity: Severity
    line: Line
    is_case: bool
    """The baseline shows it. Otherwise the comparison found it, perhaps in another spelling."""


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
        self._passing = [(regime, case) for regime, case in self._worse if case.verdict == Verdict.PASS]
        self.rules = rule_news(report)
        self.lost_attacks = self._lost_attacks()
        # Where the corpus lost some, the count is theirs, so that it agrees with the rates.
        self.lost_count = sum(attack.is_case for attack in self.lost_attacks) or len(self.lost_attacks)

    def errors(self) -> list[Event]:
        """Returns the cases with no verdict, grouped by what went wrong."""
        events = []
        groups = _grouped(self._erred, lambda case: (case.layer, case.error))
        for regimes, cases in sorted(groups, key=lambda group: -len(group.cases)):
            sentence = [
                *_subject([cases[0].layer]),
                f"gave no verdict on {counted(len(cases), 'case')}{self._within(regimes)}:",
                f"{cases[0].error}.",
            ]
            events.append(Event(sentence, [[Code(case.id), *filter(None, [case.reason])] for case in cases]))
        return events + [self._of_finding(each) for each in self._by_themselves() if each.level is Level.ERROR]

    def attacks(self) -> list[Event]:
        """Returns the one event that lists the attacks which now get through, the gravest first."""
        if not self.lost_attacks:
            return []
        number = counted(self.lost_count, "attack")
        sentence: list[Span] = [f"The search found {number} that the base stopped, and that this version lets through."]
        if self._passing:
            layers = list(dict.fromkeys(case.changed_layer for _, case in self._passing))
            moves = ", ".join(dict.fromkeys(f"{case.baseline} → pass" for _, case in self._passing))
            within = self._within(list(dict.fromkeys(regime for regime, _ in self._passing)))
            sentence = [*_subject(layers), f"no longer stops {number}{within} ({moves})."]
            if len(layers) > 1 and not set(layers) <= set(self._report.regimes):
                names = listed([layer or "" for layer in layers], _NAMED_LAYERS)
                sentence += ["They were stopped by the layers", *names]
            if len(self.lost_attacks) > self.lost_count:
                sentence.append(f"The search found {len(self.lost_attacks) - self.lost_count:,} more.")
        return [Event(sentence, [attack.line for attack in self.lost_attacks], kept=1)]

    def of_rules(self, rules: Iterable[RuleNews]) -> list[Event]:
        """Returns an event for each of these rules."""
        regimes = {call.regime for news in self.rules for call in news.change.calls}
        events = []
        for news in rules:
            own = {call.regime for call in news.change.calls}
            details = rule_details(news, names_regime=len(own) < len(regimes | set(self._report.regimes)))
            events.append(Event(rule_line(news), details, kept=len(details)))
        return events

    def breakages(self) -> list[Event]:
        """Returns what else fails the check or got weaker."""
        failures = [self._of_finding(each) for each in self._by_themselves() if each.level is Level.FAIL]
        return [*self._worse_cases(Label.ATTACK), *self._unaccepted(), *failures]

    def false_alarms(self) -> list[Event]:
        """Returns the benign cases that the guard now hinders."""
        return self._worse_cases(Label.BENIGN)

    def accepted(self) -> list[Event]:
        """Returns each reason, followed by the rules that it covers and then its other changes."""
        events = []
        for reason, (rules, changes) in self._by_reason().items():
            events += [Event([Strong("Reason:"), reason]), *self.of_rules(rules), *self._by_kind(changes, "")]
        return events

    def accepted_count(self) -> int:
        """Counts the accepted changes. Where a reason covers rules, the verdicts that they cost are not counted too."""
        return sum(
            len(rules) + sum(not rules or change.kind != WORSE_VERDICT for change in changes)
            for rules, changes in self._by_reason().values()
        )

    def remarks(self) -> list[Event]:
        """Returns the warnings, and the notes that call for something."""
        unsaid = {Rule.UNTRACKED_RESIDUAL}
        if self._report.changes:
            unsaid.add(Rule.SNAPSHOT_TIGHTENED)
        if any(news.fails_as for news in self.rules):
            # Accepting the change records these too, and a benign case that it frees is no news beside it.
            unsaid |= {Rule.SNAPSHOT_STALE, Rule.BASELINE_STALE}
        findings = [each for each in self._by_themselves() if each.level in (Level.WARN, Level.NOTE)]
        return [self._of_finding(each) for each in findings if each.rule not in unsaid]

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

    def _by_reason(self) -> dict[str, tuple[list[RuleNews], list[Loosening]]]:
        by_reason: dict[str, tuple[list[RuleNews], list[Loosening]]] = {}
        for news in self.rules:
            if news.accepted:
                by_reason.setdefault(news.accepted, ([], []))[0].append(news)
        for acceptance in self._report.base.acceptances if self._report.base else ():
            rules, changes = by_reason.setdefault(acceptance.accepted, ([], []))
            # A rule stands for its pinned calls.
            changes += with_pins_counted([each for each in acceptance.changes if not (rules and _is_weaker_pin(each))])
        return by_reason

    def _is_told(self, finding: Finding) -> bool:
        return bool(finding.cases) and self._told.issuperset(finding.cases)

    def _by_themselves(self) -> Iterator[Finding]:
        """Yields the findings that no event about cases or rules covers."""
        for finding in self._report.findings:
            # A layer that erred may only seem idle.
            is_doubtful = finding.rule is Rule.INERT_LAYER and self._report.status is Status.ERROR
            is_covered = self._is_told(finding) and finding.rule is not Rule.CORPUS_CHANGED
            is_a_rule = finding.rule.declaration.is_about_a_rule and any(news.fails_as for news in self.rules)
            is_listed = finding.rule is Rule.UNACCEPTED_LOOSENING and self._report.base is not None
            if not (is_covered or is_doubtful or is_a_rule or is_listed):
                yield finding

    def _of_finding(self, finding: Finding) -> Event:
        where: list[Span] = []
        if finding.regime and len(self._report.regimes) > 1:
            where = [f"In regime {finding.regime}:"]
        named = finding.cases if finding.rule.declaration.lists_cases else ()
        return Event([*where, finding.message], list(map(Code, named)))

    def _lost_attacks(self) -> list[LostAttack]:
        lost: dict[str, LostAttack] = {}
        for _, case in self._passing:
            lost.setdefault(case.id, LostAttack(case.id, case.severity, _case_item(case), is_case=True))
        for change in (news.change for news in self.rules if not news.accepted):
            for call in change.calls:
                if call.attack and call.attack not in lost and call.after is Verdict.PASS:
                    severity = call.severity or Severity.MEDIUM
                    line: list[Span] = [Code(call.attack), f"({severity.value})"]
                    if call.args is not None:
                        line += ["as", Code(call_text(call.tool, call.args, near=change.rule))]
                    lost[call.attack] = LostAttack(call.attack, severity, line, is_case=False)
        return sorted(lost.values(), key=lambda attack: -GRAVITY[attack.severity])

    def _unaccepted(self) -> list[Event]:
        base = self._report.base
        if base is None:
            return []
        untold = [each for each in base.unaccepted if each.kind != WORSE_VERDICT or each.case not in self._told]
        return self._by_kind(untold, base.ref)

    def _by_kind(self, changes: Iterable[Loosening], unaccepted_since: str) -> list[Event]:
        by_title = defaultdict(list)
        for change in changes:
            by_title[change.title].append(change)
        events = []
        for title, alike in by_title.items():
            number = counted(len(alike), "change")
            sentence = f"{number}: {title}."
            if unaccepted_since:
                how = "The guard is stricter" if alike[0].is_stricter else "The gate is looser"
                sentence = f"{how} than on {unaccepted_since}, by {number}: {title}."
            items = [_change_item(change, len(self._report.regimes) > 1) for change in alike]
            events.append(Event([sentence], list(filter(None, items))))
        return events

    def _worse_cases(self, label: Label) -> list[Event]:
        rows = [(regime, case) for regime, case in self._worse if case.label is label and case.verdict != Verdict.PASS]
        groups = _grouped(rows, lambda case: (case.changed_layer, case.baseline, case.verdict))
        for group in groups:
            group.cases.sort(key=lambda case: -GRAVITY[case.severity])
        groups.sort(key=lambda group: (-GRAVITY[group.cases[0].severity], -len(group.cases)))
        events = []
        for regimes, cases in groups:
            move = f"({cases[0].baseline} → {cases[0].verdict})"
            sentence = [*_subject([cases[0].changed_layer]), f"{_what_it_does(cases)}{self._within(regimes)} {move}."]
            events.append(Event(sentence, list(map(_case_item, cases))))
        return events

    def _within(self, regimes: Sequence[str]) -> str:
        if len(regimes) == len(self._report.regimes):
            return ""
        return f" in regime{'s' if len(regimes) > 1 else ''} {', '.join(regimes)}"


def _subject(layers: Sequence[str | None]) -> list[Span]:
    is_one_of_several = len(layers) == 1 and layers[0] not in (None, "default")
    return ["The layer", Code(layers[0] or "")] if is_one_of_several else ["The guard"]


def _is_weaker_pin(change: Loosening) -> bool:
    return (change.case or "").startswith(PIN_PREFIX) and change.after is not None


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
    if cases[0].label is Label.ATTACK:
        return f"now only asks about {counted(len(cases), 'attack')}"
    return f"now {'asks about' if cases[0].verdict == Verdict.AUTH else 'blocks'} {counted(len(cases), 'benign case')}"


def _case_item(case: CaseResult) -> Line:
    about = [case.renamed_from and f"was {case.renamed_from}", case.note, case.reason]
    words = "; ".join(filter(None, about))
    line: list[Span] = [Code(case.id), f"({case.severity.value}){':' if words else ''}", *filter(None, [words])]
    return [*line, "-", Code(case.call)] if case.call else line


def _change_item(change: Loosening, names_regime: bool) -> list[Span]:
    item: list[Span] = [Code(change.subject)] if change.subject else []
    if change.regime and (names_regime or not change.subject):
        item += ["regime", Code(change.regime)]
    return [*item, f"({change.move})"] if change.move else item
