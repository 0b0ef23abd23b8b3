"""The page: the outline's sections, with the charts and the case list between them."""

import re
from base64 import b64encode
from hashlib import sha256
from itertools import chain

from jinja2 import Environment, PackageLoader, StrictUndefined

from govbench.model.escape import defuse_lines, plain
from govbench.model.wording import counted, percent
from govbench.report.blocks import RowLimits, Section, left_out, spans, words_of
from govbench.report.document import Report
from govbench.report.formats.html.case_list import case_list
from govbench.report.formats.html.charts import heat_maps, interval_charts, layer_charts
from govbench.report.formats.html.trend import trend
from govbench.report.sections.advice import findings_section
from govbench.report.sections.headline import headline, tone
from govbench.report.sections.layers import layer_sections, timing_sections
from govbench.report.sections.losses import base_sections
from govbench.report.sections.opening import opening
from govbench.report.sections.rates import coverage_sections, rate_sections, side_by_side
from govbench.report.sections.rules import rules_table

# So that the gravest attacks, and mostly the remedy too, are on a phone's first screen. Every rule and case follows.
_OPENING = RowLimits(others=100, events=2, named=2)
_ROOM = RowLimits(failures=500, others=100)
_CHART_ROWS = 100
_LISTED_CASES = 100_000
_TEXT_CHARACTERS = 3000
_LINE_NUMBER = re.compile(r"([\w.-]{1,16}:\d{1,7})\b")


def render_html(report: Report, all_cases: bool = False) -> str:
    """Returns the report as one page, whose policy lets nothing load and only our own style and script apply."""
    templates = _templates()
    # As templates, so that their line ends are the ones that a browser hashes.
    style, script = (templates.get_template(name).render() for name in ("style.css", "cases.js"))
    page = templates.get_template("page.html").render(
        report=report,
        headline=headline(report),
        tone=tone(report).name.lower(),
        sections=_sections(report),
        intervals=interval_charts(report),
        heat_maps=heat_maps(report, _CHART_ROWS),
        layers=layer_charts(report),
        trend=trend(report, _CHART_ROWS),
        cases=case_list(report, None if all_cases else _LISTED_CASES),
        style=style,
        script=script,
    )
    # This may go to a job's log.
    return defuse_lines(page) + "\n"


def _sections(report: Report) -> dict[str, list[Section]]:
    """The outline, by its place on the page. The lists of cases are the page's own."""
    rules = [Section(None, each.blocks) for each in rules_table(report, _ROOM)]
    findings = [] if report.is_unmeasured else list(findings_section(report, _ROOM))
    rates = chain((Section(None, each.blocks) for each in rate_sections(report)), side_by_side(report))
    return {
        "opening": list(opening(report, _OPENING)),
        "rules": rules,
        "losses": list(base_sections(report, _ROOM)),
        "rates": list(rates),
        "layers": list(layer_sections(report, _ROOM)),
        "details": [*timing_sections(report), *findings, *coverage_sections(report, _ROOM)],
    }


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("govbench.report.formats.html"),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters.update(
        {each.__name__: each for each in (counted, left_out, percent, spans, words_of)},
        split_at_line_numbers=lambda text: _LINE_NUMBER.split(plain(text, _TEXT_CHARACTERS)),
        kind=lambda value: type(value).__name__,
        number="{:,}".format,
        position="{:.2%}".format,
        source_hash=lambda text: f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}",
    )
    return templates


def _shown(value: object) -> object:
    """Every value that a template prints passes here before it is escaped. Only our own markup has `__html__`."""
    return plain(value, _TEXT_CHARACTERS) if isinstance(value, str) and not hasattr(value, "__html__") else value
