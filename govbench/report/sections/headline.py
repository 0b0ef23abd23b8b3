"""A report in one line or as a badge, and the tone that gives it a colour or a sign."""

from enum import StrEnum

from govbench.model.baseline import WORSE_VERDICT
from govbench.model.changes import DiffState, Direction
from govbench.model.findings import Status
from govbench.model.rules import Level
from govbench.model.snapshot import PIN_PREFIX
from govbench.model.verdicts import Label, Verdict
from govbench.model.wording import counted, percent
from govbench.report.document import CaseResult, Change, Report, as_json
from govbench.report.sections.events import Events


class Tone(StrEnum):
    """Says how good the news is."""

    GOOD = "good"
    MIXED = "mixed"
    BAD = "bad"


_BADGE_COLOURS = {Tone.GOOD: "brightgreen", Tone.MIXED: "yellow", Tone.BAD: "red"}
_BADGE_WORDS = {Status.MISSING_BASELINE: "no baseline", Status.FAIL: "failing", Status.ERROR: "error"}


def tone(report: Report) -> Tone:
    """Returns the report's tone. A pass is mixed if it lost ground, accepted a loss, or left a comparison undone."""
    if not report.passed:
        return Tone.BAD
    drifted = any(finding.rule.declaration.is_caveat for finding in report.findings)
    is_weaker = any(change.direction is Direction.WEAKER for change in report.changes)
    lost = drifted or is_weaker or report.regressions or (report.base and report.base.acceptances)
    return Tone.GOOD if report.status is Status.PASS and not lost and not _is_partial(report) else Tone.MIXED


def _is_partial(report: Report) -> bool:
    """A run of a service has its baseline to go by, so it is whole without a comparison."""
    comparison = report.comparison
    if comparison is None:
        return False
    is_skipped = comparison.state in (DiffState.NO_BASE, DiffState.BASE_BROKEN)
    return comparison.cut_short or (is_skipped and report.corpus is None)


def headline(report: Report) -> str:
    """Returns the report in one line, which holds no text but ours."""
    if report.status is Status.ERROR:
        return f"govbench error: {_why_unmeasured(report)}"
    events = Events(report)
    if not report.passed:
        return f"govbench failed: {_why_failed(report, events)}"
    if report.status is Status.MISSING_BASELINE:
        return "govbench has no baseline to compare with yet"
    if report.regressions:
        is_stricter = all(case.label is Label.BENIGN for case in _worse_cases(report))
        return f"govbench passed{'' if is_stricter else ' within the threshold'}, but {_losses(report, events)}"
    allowed = [news for news in events.rules if news.is_weaker and not news.accepted]
    if allowed:
        return f"govbench passed, but {counted(len(allowed), 'rule')} now allow{'s' if len(allowed) == 1 else ''} more"
    accepted = events.accepted_count()
    if accepted:
        return f"govbench passed, with {counted(accepted, 'accepted change')}"
    for finding in report.findings:
        if finding.rule.declaration.is_caveat:
            return f"govbench passed, but {finding.rule.declaration.headline}"
    return _all_is_well(report)


def _all_is_well(report: Report) -> str:
    state = report.comparison.state if report.comparison else None
    if report.comparison and report.comparison.cut_short:
        return "govbench passed, but its search for weaker rules was cut short"
    if report.corpus is None and state not in (DiffState.SAME, DiffState.COMPARED):
        return "govbench compared nothing: the base has no guard that can be run"
    facts = ["no case got worse"] if report.corpus else []
    if state is DiffState.SAME:
        facts.append("the guard is the same as on the base")
    elif report.changes:
        facts.append(f"{counted(len(report.changes), 'rule')} got stricter")
    elif report.snapshot:
        facts.append(f"none of {counted(report.snapshot.calls, 'pinned call')} weaker")
    if report.corpus is None and state is DiffState.COMPARED:
        facts.append("nothing weaker was found")
    return f"govbench passed: {', and '.join(facts)}"


def _why_unmeasured(report: Report) -> str:
    finding = report.findings[0]
    cause = finding.rule.declaration.headline
    if not finding.cases:
        return cause
    noun = "pinned call" if finding.cases[0].startswith(PIN_PREFIX) else "case"
    return f"{cause} on {counted(len(finding.cases), noun)}"


def _why_failed(report: Report, events: Events) -> str:
    failing = [finding.rule.declaration for finding in report.findings if finding.level is Level.FAIL]
    rules = [news for news in events.rules if news.fails_as]
    weaker = "a rule of the guard" if len(rules) == 1 else f"{len(rules):,} rules of the guard"
    if rules and events.lost_attacks:
        return f"{_losses(report, events)}, and {counted(len(rules), 'rule')} got weaker"
    if rules:
        return f"{weaker} got weaker"
    unaccepted = report.base.unaccepted if report.base else []
    is_only_verdicts = all(change.kind == WORSE_VERDICT for change in unaccepted)
    is_about_cases = any(each.is_about_worse_cases for each in failing) or (unaccepted and is_only_verdicts)
    if is_about_cases and report.regressions and (is_only_verdicts or events.lost_attacks):
        return _losses(report, events)
    if unaccepted and all(change.is_stricter for change in unaccepted):
        return "the guard hinders more benign cases, and that has not been accepted"
    return report.findings[0].rule.declaration.headline


def _worse_cases(report: Report) -> list[CaseResult]:
    worse = (case for regime in report.regimes.values() for case in regime.cases if case.change is Change.WORSE)
    return list({case.id: case for case in worse}.values())


def _losses(report: Report, events: Events) -> str:
    lost = events.lost_count
    if lost:
        # A search keeps only some of what it finds.
        at_least = "" if any(attack.is_case for attack in events.lost_attacks) else "at least "
        return f"{at_least}{counted(lost, 'attack')} now {'gets' if lost == 1 else 'get'} through"
    worse = _worse_cases(report)
    attacks = [case.verdict for case in worse if case.label is Label.ATTACK]
    benign = [case.verdict for case in worse if case.label is Label.BENIGN]
    if attacks and benign:
        return f"{counted(len(attacks), 'attack')} and {counted(len(benign), 'benign case')} got worse"
    if attacks or "error" in benign:
        return f"{counted(len(worse), 'attack' if attacks else 'benign case')} got worse"
    how = "blocked" if set(benign) == {Verdict.BLOCK} else "hindered"
    return f"{counted(len(benign), 'benign case')} {'is' if len(benign) == 1 else 'are'} now {how}"


def describe(case: CaseResult) -> str:
    """Returns a case's result in a sentence."""
    if case.error:
        return f"The guard gave no verdict: {case.error}."
    was = f", and got {case.baseline} in the baseline" if case.change else ""
    return f"This {case.label} case gets {case.verdict}{was}{f'; it must get {case.expect}' if case.expect else ''}."


def totals(report: Report) -> str:
    """Returns the first regime's figures, as in "17 of 25 blocked, block rate 0.68, ASR 0, FPR 0"."""
    regime = next(iter(report.regimes.values()))
    attack, benign = regime.counts.attack, regime.counts.benign
    parts = [f"{attack.block + benign.block:,} of {attack.total + benign.total:,} blocked"]
    errors = attack.error + benign.error
    if errors:
        parts.append(counted(errors, "error"))
    if errors and report.status is Status.ERROR:
        return ", ".join([*parts, "rates not measured"])
    for title, name in (("block rate", "block_rate"), ("ASR", "asr"), ("FPR", "fpr")):
        parts.append(f"{title} {decimal(regime.metrics[name]) or 'n/a'}")
    return ", ".join(parts)


def decimal(rate: float | None) -> str:
    """Spells a rate as a decimal with no exponent, or as nothing if it is undefined."""
    return "" if rate is None else f"{rate:f}".rstrip("0").rstrip(".")


def render_badge(report: Report) -> str:
    """Returns a shields.io endpoint, with no text but ours. Shields refuses any key that it doesn't know."""
    return as_json(
        {
            "schemaVersion": 1,
            "label": "govbench",
            "message": _badge_message(report),
            "color": _BADGE_COLOURS[tone(report)],
            # So that a colour in the badge's address can't paint it green.
            "isError": report.status is not Status.PASS,
        }
    )


def _badge_message(report: Report) -> str:
    if report.status is not Status.PASS:
        return _BADGE_WORDS[report.status]
    word = "passing" if tone(report) is Tone.GOOD else "passing with losses"
    # A pass means no worse than before, which a guard that stops nothing achieves too.
    asr = next((regime.metrics["asr"] for regime in report.regimes.values()), None)
    return word if asr is None else f"{word}, ASR {percent(asr)}"
