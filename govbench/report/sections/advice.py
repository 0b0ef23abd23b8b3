"""Which rules fired, and what to do about them."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from govbench.gate.pins import DROPPED_PIN
from govbench.gate.tampering import DELETED_SNAPSHOT
from govbench.model.baseline import accept_command
from govbench.model.changes import DiffState
from govbench.model.escape import plain
from govbench.model.findings import Finding, Status
from govbench.model.policy import FalseAlarms
from govbench.model.rules import BaselineRemedy, Level, Rule, SnapshotRemedy
from govbench.model.snapshot import PIN_PREFIX
from govbench.model.verdicts import GRAVITY, Label, Verdict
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
from govbench.report.document import Change, Report

# With the command around it, this fits on a line of the log.
_SHORT_ID = 80
_LARGE_SHARE = 0.2


def what_to_do(report: Report) -> Iterator[Section]:
    """Yields the section with each rule's remedy and the commands to run, if there is anything to do."""
    # Until a failure is mended, the remedies for warnings are in the way. So are all others while the guard errs.
    gravest = report.findings[0].level if report.findings else None
    findings = [each for each in report.findings if each.level is gravest and gravest is not Level.NOTE]
    remedies = dict.fromkeys(finding.rule.declaration.remedy for finding in findings)
    blocks: list[Block] = [Paragraph(_with_code(remedy)) for remedy in remedies if isinstance(remedy, str)]
    errors = [finding for finding in report.findings if finding.rule is Rule.GUARD_ERROR]
    if not errors:
        blocks += [*_recording_advice(report), *_repeat_advice(report)]
    elif all(each.cases and each.cases[0].startswith(PIN_PREFIX) for each in errors):
        blocks.append(Paragraph("If no real call is like those pinned calls, run this and commit the result:"))
        blocks.append(ShellCommand(accept_command(report.command_line, report.base.ref if report.base else None)))
    command = explain_command(report, _best_examples(report, findings))
    if command and errors:
        blocks += [Paragraph("To see what each layer was shown and said, with any traceback:"), command]
    elif command:
        blocks += [Paragraph("To see the call, and what each layer said:"), command]
    if blocks:
        yield Section("What to do", blocks)


def _best_examples(report: Report, findings: Sequence[Finding]) -> list[str]:
    """Returns those of the findings' cases that the report doesn't show enough of, the gravest first."""
    named = dict.fromkeys(case_id for finding in findings for case_id in finding.cases)
    cases = [case for regime in report.regimes.values() for case in regime.cases if case.id in named] if named else []
    shown = {case.id for case in cases if case.call} - {case.id for case in cases if case.error}
    for rule in report.snapshot.weakened if report.snapshot else ():
        if any(call.args is not None for call in rule.calls):
            shown |= {call.id for call in rule.calls}
    # Pinned calls go last, since they have no label or note.
    gravity = {case.id: GRAVITY[case.severity] for case in cases}
    hidden = [case_id for case_id in named if case_id not in shown]
    return sorted(hidden, key=lambda case_id: (len(case_id) > _SHORT_ID, -gravity.get(case_id, -1)))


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
    if not typeable or not report.regimes:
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
    sign = _sign_of_chance(report) if report.regressions and not report.passed else None
    if sign and not is_known_to_be_unstable:
        yield Paragraph(_with_code(f"{sign}, so this may be chance. To check that, add `--repeat 3`"))


def _sign_of_chance(report: Report) -> str | None:
    if report.changes or (report.snapshot and report.snapshot.weakened):
        return None
    if report.comparison and report.comparison.state is DiffState.SAME:
        return "The guard is the same as on the base"
    if any(regime.scores for regime in report.regimes.values()):
        return "A model gives these verdicts"
    cases = [case for regime in report.regimes.values() for case in regime.cases if case.change]
    moves = Counter((case.label, case.change) for case in cases)
    worse, better = ([moves[label, change] for label in Label] for change in (Change.WORSE, Change.BETTER))
    if all(lost <= 2 * gained and gained <= 2 * lost for lost, gained in zip(worse, better, strict=True)):
        return "About as many cases got better as got worse"
    # An edit seldom moves a large share both of the calls that passed and of those that were stopped.
    counts = [regime.baseline.counts for regime in report.regimes.values() if regime.baseline]
    tallies = [tally for each in counts for tally in (each.attack, each.benign)]
    passed, stopped = sum(each.passed for each in tallies), sum(each.auth + each.block for each in tallies)
    newly_stopped = sum(case.baseline is Verdict.PASS for case in cases)
    shares = ((newly_stopped, passed), (len(cases) - newly_stopped, stopped))
    is_scattered = all(moved > max(1, total * _LARGE_SHARE) for moved, total in shares)
    return "Many verdicts moved, in both directions" if is_scattered else None


def _recording_advice(report: Report) -> Iterator[Block]:
    """Yields the fewest commands that deal with all of the report's findings."""
    remedies = {finding.rule.declaration.remedy for finding in report.findings}
    unaccepted = {change.kind for change in report.base.unaccepted} if report.base else set()
    has_losses = BaselineRemedy.FIX_OR_ACCEPT in remedies or report.regressions > 0
    has_file = BaselineRemedy.RECORD_THE_FIRST not in remedies and not (report.history and report.history.is_baseline)
    has_weaker_rules = any(finding.rule.declaration.is_about_a_rule for finding in report.findings)
    if not has_weaker_rules and unaccepted & {DROPPED_PIN, DELETED_SNAPSHOT.kind}:
        yield Paragraph("To bring back the base's pinned calls, run this and commit the snapshot:")
        yield ShellCommand(report.command_line.of("snapshot") + _base_flag(report))
    elif SnapshotRemedy.TAKE_AGAIN in remedies and report.passed:
        yield Paragraph("To pin what is new or stricter, run this and commit the snapshot:")
        yield ShellCommand(report.command_line.of("snapshot"))

    if has_file and _has_only_tolerated_false_alarms(report):
        # Once they are recorded, only the base's baseline still shows them.
        if BaselineRemedy.FIX_OR_ACCEPT in remedies:
            yield Paragraph("If the guard is meant to be this strict, run this and commit the baseline:")
            yield ShellCommand(report.command_line.of("baseline"))
        return
    needs_a_reason = has_weaker_rules or unaccepted - {DROPPED_PIN} or (has_losses and has_file)
    if needs_a_reason:
        yield Paragraph("Restore what changed. Or, if it is intended, run this and commit the result:")
        yield ShellCommand(accept_command(report.command_line, _base_ref(report)))
    if not needs_a_reason or not (has_file or unaccepted - {DROPPED_PIN}):
        yield from _baseline_advice(report, has_losses)


def _base_ref(report: Report) -> str | None:
    base = report.base or report.comparison
    return base.ref if base else None


def _has_only_tolerated_false_alarms(report: Report) -> bool:
    if not (report.passed and report.regressions and report.false_alarms is FalseAlarms.WARN):
        return False
    worse = (case for regime in report.regimes.values() for case in regime.cases if case.change is Change.WORSE)
    return all(case.label is Label.BENIGN for case in worse)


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
        yield Paragraph("Run this and commit the baseline. It asks for a reason if one is needed:")
        yield ShellCommand(record)
    elif BaselineRemedy.RECORD_THE_FIRST in remedies:
        first = "Fix the guard, then record" if report.status is Status.FAIL else "Record"
        yield Paragraph(f"{first} a baseline and commit it:")
        yield ShellCommand(record)
    elif BaselineRemedy.RECORD_THE_GAIN in remedies:
        yield Paragraph("To hold on to what got better, run this and commit the baseline:")
        yield ShellCommand(record)


def rules_that_fired(report: Report) -> list[Rule]:
    """Returns the ids under which the manual explains the findings. Attacks that always got through are no news."""
    findings = [each for each in report.findings if not _rests_on_errors(report, each)]
    news = [each for each in findings if (each.rule, each.level) != (Rule.UNTRACKED_RESIDUAL, Level.NOTE)]
    return [] if report.is_unmeasured else list(dict.fromkeys(finding.rule for finding in news))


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
