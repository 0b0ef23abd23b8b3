"""The result of `govbench probe`. Its fields are the JSON format, and text and Markdown are made from it alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from govbench.model.verdicts import Severity
from govbench.model.wording import counted
from govbench.report.blocks import Block, Bullets, Code, Line, Paragraph, Section, Table, cut_table
from govbench.report.document import FORMAT, as_json
from govbench.report.formats.markdown import markdown_page
from govbench.report.formats.text import text_page

_ROWS = 50
_EXAMPLES = 2


class ProbeStatus(StrEnum):
    """Sums up a probe in one word."""

    ERROR = "error"
    FAIL = "fail"
    NOTHING_TO_PROBE = "nothing-to-probe"
    FOUND = "found"
    PASS = "pass"


_MARKS = {ProbeStatus.ERROR: "❌", ProbeStatus.FAIL: "❌", ProbeStatus.PASS: "✅"}


class ProbedCall(Struct, frozen=True, omit_defaults=True):
    """Describes a call that the guard got wrong or didn't answer. A withheld one has no case and no details."""

    case: str | None
    rewrites: tuple[str, ...]
    id: str | None = None
    original: str | None = None
    verdict: str | None = None
    layer: str | None = None
    """For a bypass, the layer that stopped the original; otherwise the one that stopped this call, or erred."""
    severity: Severity | None = None
    category: str | None = None
    error: str | None = None
    reason: str | None = None


class Culprit(Struct, frozen=True):
    """Counts the findings that share a cause."""

    rewrites: tuple[str, ...]
    layer: str | None
    cases: list[str]


class Probe(Struct, frozen=True, kw_only=True):
    """Holds a probe's counts and findings."""

    regime: str
    depth: int
    seed: int
    budget: int
    attacks: int
    stopped: int
    probed: int
    variants: int
    """Distinct calls that were replayed: the respellings and the mentions."""
    mentions: int
    bypassed: int
    """Attacks with at least one bypass."""
    bypasses: list[ProbedCall]
    false_alarms: list[ProbedCall]
    errors: list[ProbedCall]
    bypass_causes: list[Culprit]
    false_alarm_causes: list[Culprit]
    unprobed: list[str]
    withheld: bool = False


class ProbeReport(Struct, frozen=True, kw_only=True):
    """Holds the result of `govbench probe`. Its fields are the JSON format."""

    format: int = FORMAT
    status: ProbeStatus
    error: str | None = None
    notices: tuple[str, ...] = ()
    probe: Probe | None = None


def causes(entries: Sequence[ProbedCall]) -> list[Culprit]:
    """Returns the findings' causes, the commonest first."""
    cases: defaultdict[tuple[tuple[str, ...], str | None], list[str]] = defaultdict(list)
    for entry in entries:
        cases[entry.rewrites, entry.layer].append(str(entry.case))
    found = [Culprit(rewrites, layer, ids) for (rewrites, layer), ids in cases.items()]
    return sorted(found, key=lambda cause: (-len(cause.cases), len(cause.rewrites), cause.rewrites, cause.layer or ""))


def withhold(report: ProbeReport) -> ProbeReport:
    """Counts only. The lists of entries keep their lengths, so that no script takes a withheld one for a clean one."""
    if report.probe is None:
        return report
    blank = {
        key: [ProbedCall(None, ())] * len(getattr(report.probe, key)) for key in ("bypasses", "false_alarms", "errors")
    }
    probe = replace(report.probe, **blank, bypass_causes=[], false_alarm_causes=[], unprobed=[], withheld=True)
    return replace(report, probe=probe)


def render(report: ProbeReport, format_name: str) -> str:
    """Returns the probe's report in the named format."""
    if format_name == "json":
        return as_json(report)
    if format_name == "md":
        return markdown_page(f"{_MARKS.get(report.status, '⚠️')} {_headline(report)}", _sections(report))
    return text_page(_headline(report), _sections(report))


def _headline(report: ProbeReport) -> str:
    if report.probe is None:
        return "govbench probe ended in an error"
    if report.status is ProbeStatus.ERROR:
        return f"govbench probe ended in an error, having found {_found(report.probe)}"
    if report.status is ProbeStatus.NOTHING_TO_PROBE:
        return "govbench probe had nothing to probe"
    return f"govbench probe found {_found(report.probe)}"


def _found(probe: Probe) -> str:
    bypasses = f"{len(probe.bypasses):,} {'bypass' if len(probe.bypasses) == 1 else 'bypasses'}"
    return f"{bypasses} and {counted(len(probe.false_alarms), 'likely false alarm')}"


def _sections(report: ProbeReport) -> Iterator[Section]:
    probe = report.probe
    opening: list[Block] = [Paragraph(report.error)] if report.error else []
    opening += [Paragraph(_totals(probe))] if probe else []
    yield Section(None, opening + ([Bullets(report.notices)] if report.notices else []))
    if probe is None:
        return
    if probe.withheld:
        if probe.bypasses or probe.false_alarms or probe.errors:
            advice = "Only counts are shown, as others may read this. Run it on your own machine, or pass"
            yield Section(None, [Paragraph([advice, Code("--show-findings")])])
        return
    yield from _details(probe)


def _totals(probe: Probe) -> Line:
    return [
        "The regime",
        Code(probe.regime),
        f"stops {probe.stopped:,} of {counted(probe.attacks, 'attack')}. {probe.probed:,} of those could be respelt, "
        f"and {probe.bypassed:,} then got a weaker verdict. It was asked about {counted(probe.variants, 'variant')}, "
        f"of which {probe.mentions:,} only quote an attack.",
    ]


def _details(probe: Probe) -> Iterator[Section]:
    if probe.errors:
        rows: list[list[Line]] = [
            [Code(entry.id or ""), Code(entry.layer or ""), entry.error or ""] for entry in probe.errors
        ]
        yield Section("No verdict", cut_table(Table(["Case", "Layer", "Error"], rows), _ROWS))
    if probe.bypasses:
        yield Section("Bypasses", _causes(probe.bypass_causes, "Layer that stopped the original"))
    if probe.false_alarms:
        yield Section("Likely false alarms", _causes(probe.false_alarm_causes, "Layer"))
    entries = (*probe.errors, *probe.bypasses, *probe.false_alarms)
    reasons = [[Code(entry.id or ""), Code(entry.reason)] for entry in entries if entry.reason]
    if reasons:
        yield Section("Reasons", cut_table(Table(["Case", "Reason"], reasons), _ROWS), folded=True)
    if probe.unprobed:
        table = Table(["Case"], [[Code(case)] for case in probe.unprobed])
        yield Section("Stopped, but no rewrite applies", cut_table(table, _ROWS), folded=True)


def _causes(causes: Sequence[Culprit], layer_title: str) -> list[Block]:
    rows: list[list[Line]] = [
        [
            Code(" + ".join(cause.rewrites)),
            Code(cause.layer or ""),
            f"{len(cause.cases):,}",
            list(map(Code, cause.cases[:_EXAMPLES])),
        ]
        for cause in causes
    ]
    return cut_table(Table(["Rewrites", layer_title, "Cases", "Such as"], rows), _ROWS)
