"""Which rules fired, and what to do about them."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from govbench.gate.pins import DROPPED_PIN
from govbench.gate.tampering import DELETED_SNAPSHOT
from govbench.model.baseline import accept_command
from govbench.model.escape import plain
from govbench.model.findings import Finding, Status
from govbench.model.rules import BaselineRemedy, Level, Rule, SnapshotRemedy
from govbench.model.snapshot import PIN_PREFIX
from govbench.model.verdicts import GRAVITY
from govbench.report.blocks import (
    Block,
    Bullets,
    Code,
    Line,
    Paragraph,
    RowLimits,
    Section,
    ShellCommand,
    Span,
    left_out,
)
from govbench.report.document import Report

# With the command around it, this fits on a line of the log.
_SHORT_ID = 80


def what_to_do(report: Report) -> Iterator[Section]:
    """Yields the section with each rule's remedy and the commands to run, if there is anything to do."""
    # Until a failure is mended, the remedies for warnings are in the way. So are all others while the guard errs.
    gravest = report.findings[0].level if report.findings else None
    findings = [each for each in report.findings if each.level is gravest and gravest is not Level.NOTE]
    remedies = dict.fromkeys(finding.rule.declaration.remedy for finding in findings)
    blocks: list[Block] = [Paragraph(_with_code(remedy)) for remedy in remedies if isinstance(remedy, str)]
    command = explain_command(report, _best_examples(report, findings))
    if command:
        blocks += [Paragraph("To see what each layer was shown and said, with any traceback:"), command]
    if all(finding.rule is not Rule.GUARD_ERROR for finding in report.findings):
        blocks += [*_recording_advice(report), *_repeat_advice(report)]
    if blocks:
        yield Section("What to do", blocks)


def _best_examples(report: Report, findings: Sequence[Finding]) -> list[str]:
    """Returns the findings' cases, the gravest first. Pinned calls go last, since they have no label or note."""
    named = dict.fromkeys(case_id for finding in findings for case_id in finding.cases)
    cases = next(iter(report.regimes.values())).cases if named else []
    gravity = {case.id: GRAVITY[case.severity] for case in cases if case.id in named}
    return sorted(named, key=lambda case_id: (len(case_id) > _SHORT_ID, -gravity.get(case_id, -1)))


def _with_code(text: str) -> Line:
    """Returns the text with the words between backticks marked as code."""
    spans: list[Span] = []
    for position, part in enumerate(text.split("`")):
        is_code = position % 2 == 1
        if part:
            spans.append(Code(part) if is_code else part.strip())
    return spans


def explain_command(report: Report, ids: Iterable[str]) -> ShellCommand | None:
    """Returns the command that explains the first of these ids that the run has and a person could paste."""
    typeable = [case_id for case_id in ids if len(case_id) <= 200 and plain(case_id) == case_id]
    if not typeable:
        return None
    present = {case.id for case in next(iter(report.regimes.values())).cases}
    for case_id in typeable:
        if case_id in present:
            return ShellCommand(explain_line(report, case_id))
        if case_id.startswith(PIN_PREFIX):
            return ShellCommand(explain_line(report, case_id) + _base_flag(report))
    return None


def explain_line(report: Report, case_id: str) -> str:
    """Returns the command line that explains a case."""
    return f"{report.command_line.of('explain')} {'-- ' if case_id.startswith('-') else ''}{shlex.quote(case_id)}"


def _base_flag(report: Report) -> str:
    return f" --base {shlex.quote(report.base.ref)}" if report.base else ""


def _repeat_advice(report: Report) -> Iterator[Block]:
    is_known_to_be_unstable = any(finding.rule is Rule.UNSTABLE_CASE for finding in report.findings)
    if report.regressions and not report.passed and not is_known_to_be_unstable:
        yield Paragraph(_with_code("If the guard may answer at random, check that first by adding `--repeat 3`"))


def _recording_advice(report: Report) -> Iterator[Block]:
    """Yields the fewest commands that deal with all of the report's findings."""
    remedies = {finding.rule.declaration.remedy for finding in report.findings}
    unaccepted = {change.kind for change in report.base.unaccepted} if report.base else set()
    has_losses = BaselineRemedy.FIX_OR_ACCEPT in remedies or report.regressions > 0
    has_file = BaselineRemedy.RECORD_THE_FIRST not in remedies and not (report.history and report.history.is_baseline)
    has_weaker_pins = SnapshotRemedy.FIX_OR_ACCEPT in remedies
    if not has_weaker_pins and unaccepted & {DROPPED_PIN, DELETED_SNAPSHOT.kind}:
        yield Paragraph("To bring back the base's pinned calls, run this and commit the snapshot:")
        yield ShellCommand(report.command_line.of("snapshot") + _base_flag(report))
    elif not has_weaker_pins and SnapshotRemedy.TAKE_AGAIN in remedies:
        yield Paragraph("To pin what is new or stricter, run this and commit the snapshot:")
        yield ShellCommand(report.command_line.of("snapshot"))

    opening = None
    if unaccepted - {DROPPED_PIN}:
        opening = "Undo the loosening. Or, if it is intended, merge the base, run this"
    elif has_losses and has_file:
        some = " (add `--case ID` for only some)" if report.regressions > 1 else ""
        opening = f"Fix the guard. Or, if this is intended, run this{some}"
    elif has_weaker_pins:
        opening = "Restore the rule. Or, if this is intended, run this"
    if opening:
        yield Paragraph(_with_code(f"{opening} and commit the result:"))
        yield ShellCommand(accept_command(report.command_line, report.base.ref if report.base else None))
    if not opening or not (has_file or unaccepted - {DROPPED_PIN}):
        yield from _baseline_advice(report, has_losses)


def _baseline_advice(report: Report, has_losses: bool) -> Iterator[Block]:
    """Yields the way of recording the baseline, where no acceptance does that."""
    rules = {finding.rule for finding in report.findings}
    remedies = {rule.declaration.remedy for rule in rules}
    is_out_of_date = BaselineRemedy.RECORD_AGAIN in remedies
    record = report.command_line.of("baseline")
    if report.history and report.history.is_baseline:
        if (has_losses or is_out_of_date) and not report.passed:
            yield Paragraph("Fix the guard. Or, if this is intended, remove the manifest or commit a baseline:")
            yield ShellCommand(record)
    elif is_out_of_date or Rule.METRIC_MISSING in rules:
        yield Paragraph("Run this and commit the baseline. It asks for a reason if the change loosens the gate:")
        yield ShellCommand(record)
    elif BaselineRemedy.RECORD_THE_FIRST in remedies:
        first = "Fix the guard, then record" if report.status is Status.FAIL else "Record"
        yield Paragraph(f"{first} a baseline and commit it:")
        yield ShellCommand(record)
    elif BaselineRemedy.RECORD_THE_GAIN in remedies:
        yield Paragraph("To hold on to what got better, run this and commit the baseline:")
        yield ShellCommand(record)


def findings_section(report: Report, limits: RowLimits) -> Iterator[Section]:
    """Yields the list of every finding."""
    if report.findings:
        items = [_item(report, finding, limits) for finding in report.findings if not _rests_on_errors(report, finding)]
        yield Section("Findings", [Bullets(items)], folded=True)


def _rests_on_errors(report: Report, finding: Finding) -> bool:
    """Tells whether its figure counts errors as losses, in a run whose tables say that the rates are not measured."""
    return report.status is Status.ERROR and finding.rule.declaration.is_about_worse_cases


def _item(report: Report, finding: Finding, limits: RowLimits) -> Sequence[Span]:
    item: list[Span] = [Code(finding.rule.value)]
    if finding.regime and len(report.regimes) > 1:
        item += ["in", Code(finding.regime)]
    item += [f"({finding.level}):", finding.message]
    if finding.rule.declaration.lists_cases:
        shown = finding.cases[: limits.others]
        item += map(Code, shown)
        if len(finding.cases) > len(shown):
            item.append(left_out(len(finding.cases) - len(shown)))
    return item
