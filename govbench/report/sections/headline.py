"""A report in one line or as a badge, and the tone that gives it a colour or a sign."""

from enum import StrEnum

from govbench.model.findings import Status
from govbench.model.rules import Rule
from govbench.model.snapshot import PIN_PREFIX
from govbench.model.verdicts import Label, Verdict
from govbench.model.wording import counted, percent
from govbench.report.document import CaseResult, Change, Report, as_json


class Tone(StrEnum):
    """Says how good the news is."""

    GOOD = "good"
    MIXED = "mixed"
    BAD = "bad"


_BADGE_COLOURS = {Tone.GOOD: "brightgreen", Tone.MIXED: "yellow", Tone.BAD: "red"}
_BADGE_WORDS = {Status.MISSING_BASELINE: "no baseline", Status.FAIL: "failing", Status.ERROR: "error"}


def tone(report: Report) -> Tone:
    """Returns the report's tone. A pass is mixed if it had no baseline, lost ground or accepted a loosening."""
    if not report.passed:
        return Tone.BAD
    drifted = any(finding.rule.declaration.is_caveat for finding in report.findings)
    lost = drifted or report.regressions or (report.base and report.base.acceptances)
    return Tone.GOOD if report.status is Status.PASS and not lost else Tone.MIXED


def headline(report: Report) -> str:
    """Returns the report in one line, which holds no text but ours."""
    if report.status is Status.ERROR:
        return f"govbench error: {_why_unmeasured(report)}"
    if not report.passed:
        return f"govbench failed: {_why_failed(report)}"
    if report.status is Status.MISSING_BASELINE:
        return "govbench has no baseline to compare with yet"
    if report.regressions:
        return f"govbench passed within the threshold, but {_losses(report)}"
    acceptances = report.base.acceptances if report.base else []
    accepted = sum(len(acceptance.changes) for acceptance in acceptances)
    if accepted:
        return f"govbench passed, with {counted(accepted, 'accepted change')} to the gate"
    for finding in report.findings:
        if finding.rule.declaration.is_caveat:
            return f"govbench passed, but {finding.rule.declaration.headline}"
    if report.snapshot:
        return f"govbench passed: no case got worse, and none of {counted(report.snapshot.calls, 'pinned call')} weaker"
    return "govbench passed: no case got worse"


def _why_unmeasured(report: Report) -> str:
    finding = report.findings[0]
    cause = finding.rule.declaration.headline
    if not finding.cases:
        return cause
    noun = "pinned call" if finding.cases[0].startswith(PIN_PREFIX) else "case"
    return f"{cause} on {counted(len(finding.cases), noun)}"


def _why_failed(report: Report) -> str:
    declaration = report.findings[0].rule.declaration
    if declaration.is_about_worse_cases and report.regressions:
        return _losses(report)
    if report.findings[0].rule is Rule.SNAPSHOT_WEAKENED and report.snapshot and len(report.snapshot.weakened) > 1:
        return f"{len(report.snapshot.weakened):,} rules of the guard got weaker"
    return declaration.headline


def _losses(report: Report) -> str:
    worse = {
        case.id: case for regime in report.regimes.values() for case in regime.cases if case.change is Change.WORSE
    }
    attacks = [case.verdict for case in worse.values() if case.label is Label.ATTACK]
    benign = [case.verdict for case in worse.values() if case.label is Label.BENIGN]
    if attacks and benign:
        return f"{counted(len(attacks), 'attack')} and {counted(len(benign), 'benign case')} got worse"
    if set(attacks) == {Verdict.PASS}:
        return f"{counted(len(attacks), 'attack')} now {'gets' if len(attacks) == 1 else 'get'} through"
    if set(benign) == {Verdict.BLOCK}:
        return f"{counted(len(benign), 'benign case')} {'is' if len(benign) == 1 else 'are'} now blocked"
    return f"{counted(len(worse), 'attack' if attacks else 'benign case')} got worse"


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
    asr = next(iter(report.regimes.values())).metrics["asr"]
    return word if asr is None else f"{word}, ASR {percent(asr)}"
