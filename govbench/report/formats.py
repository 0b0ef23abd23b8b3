"""The report formats, by name and by file extension."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from govbench.report.document import Report

PAGE_FORMATS = {".txt": "text", ".json": "json", ".md": "md"}
BY_SUFFIX = PAGE_FORMATS | {".xml": "junit", ".sarif": "sarif"}


def render(report: "Report", format_name: str, all_cases: bool = False) -> str:
    if format_name == "json":
        return report.to_json()
    if format_name == "md":
        from govbench.report.markdown import render_markdown

        return render_markdown(report, all_cases)
    if format_name == "junit":
        from govbench.report.junit import render_junit

        return render_junit(report)
    if format_name == "sarif":
        from govbench.report.sarif import render_sarif

        return render_sarif(report)
    from govbench.report.text import render_text

    return render_text(report, all_cases)
