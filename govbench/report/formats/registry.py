"""The report formats, by name and by file extension."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from govbench.report.document import Report
    from govbench.report.formats.intoto import Evidence

PAGE_FORMATS = {".txt": "text", ".json": "json", ".md": "md"}
BY_SUFFIX = PAGE_FORMATS | {
    ".xml": "junit",
    ".sarif": "sarif",
    ".html": "html",
    ".badge.json": "badge",
    ".intoto.json": "intoto",
}


def format_of(file_name: str, by_suffix: Mapping[str, str] = BY_SUFFIX) -> str | None:
    """Returns a file's format by its longest extension: `gate.badge.json` is a badge, and `badge.json` JSON."""
    # From the second character: `.json` alone is a hidden file with no extension.
    matching = [suffix for suffix in by_suffix if file_name[1:].lower().endswith(suffix)]
    return by_suffix[max(matching, key=len)] if matching else None


def render(report: "Report", format_name: str, all_cases: bool = False, evidence: "Evidence | None" = None) -> str:
    """Returns the report in the named format. Each renderer is imported only when it is asked for."""
    if format_name == "json":
        return report.to_json()
    if format_name == "md":
        from govbench.report.formats.markdown import render_markdown

        return render_markdown(report, all_cases)
    if format_name == "junit":
        from govbench.report.formats.junit import render_junit

        return render_junit(report)
    if format_name == "sarif":
        from govbench.report.formats.sarif import render_sarif

        return render_sarif(report)
    if format_name == "html":
        from govbench.report.formats.html.page import render_html

        return render_html(report, all_cases)
    if format_name == "intoto":
        from govbench.report.formats.intoto import Evidence, render_intoto

        return render_intoto(report, evidence or Evidence())
    if format_name == "badge":
        from govbench.report.sections.headline import render_badge

        return render_badge(report)
    from govbench.report.formats.text import render_text

    return render_text(report, all_cases)
