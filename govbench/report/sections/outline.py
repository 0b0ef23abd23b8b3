"""What a written report says and in which order, whatever its format."""

from collections.abc import Iterator

from govbench.report.blocks import RowLimits, Section
from govbench.report.document import Report
from govbench.report.sections.advice import findings_section
from govbench.report.sections.cases import background_sections, failure_sections
from govbench.report.sections.layers import layer_sections, timing_sections
from govbench.report.sections.losses import base_sections
from govbench.report.sections.opening import opening
from govbench.report.sections.rates import coverage_sections, rate_sections, side_by_side
from govbench.report.sections.rules import rules_table


def outline(report: Report, limits: RowLimits) -> Iterator[Section]:
    """Yields everything below the headline: the opening, any timings, and then the folded background."""
    yield from opening(report, limits)
    yield from timing_sections(report)
    yield from rules_table(report, limits)
    if report.corpus is None:
        yield from () if report.is_unmeasured else findings_section(report, limits)
        return
    yield from rate_sections(report)
    yield from base_sections(report, limits)
    yield from failure_sections(report, limits)
    yield from findings_section(report, limits)
    yield from side_by_side(report)
    yield from background_sections(report, limits)
    yield from layer_sections(report, limits)
    yield from coverage_sections(report, limits)
