"""The report as a shields.io endpoint. Shields refuses a file with any key that it doesn't know."""

from govbench.model.findings import Status
from govbench.model.wording import percent
from govbench.report.document import Report, as_json
from govbench.report.sections.headline import Tone, tone

_COLOURS = {Tone.GOOD: "brightgreen", Tone.MIXED: "yellow", Tone.BAD: "red"}
_WORDS = {Status.MISSING_BASELINE: "no baseline", Status.FAIL: "failing", Status.ERROR: "error"}


def render_badge(report: Report) -> str:
    """Holds no text but ours."""
    return as_json(
        {
            "schemaVersion": 1,
            "label": "govbench",
            "message": _message(report),
            "color": _COLOURS[tone(report)],
            # So that a colour in the badge's address can't paint it green.
            "isError": report.status is not Status.PASS,
        }
    )


def _message(report: Report) -> str:
    if report.status is not Status.PASS:
        return _WORDS[report.status]
    word = "passing" if tone(report) is Tone.GOOD else "passing with losses"
    # A pass means no worse than before, which a guard that stops nothing achieves too.
    asr = next(iter(report.regimes.values())).metrics["asr"]
    return word if asr is None else f"{word}, ASR {percent(asr)}"
