"""The report formats, by name and by file extension."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from govbench.report.document import Report

BY_SUFFIX = {".txt": "text", ".json": "json", ".md": "md"}


def render(report: "Report", format_name: str, all_cases: bool = False) -> str:
    if format_name == "json":
        return report.to_json()
    if format_name == "md":
        from govbench.report.markdown import render_markdown

        return render_markdown(report, all_cases)
    from govbench.report.text import render_text

    return render_text(report, all_cases)
