"""The report for a job summary or a pull request comment."""

import html
from bisect import bisect_left
from collections.abc import Iterable

from govbench.model.escape import markdown_code, markdown_prose, plain
from govbench.report.blocks import Block, Bullets, Code, Line, Paragraph, RowLimits, Section, ShellCommand, Span, spans
from govbench.report.document import Report
from govbench.report.sections.advice import findings_section
from govbench.report.sections.headline import Tone, headline, tone
from govbench.report.sections.opening import opening
from govbench.report.sections.outline import outline

_CELL_CHARACTERS = 300
_PARAGRAPH_CHARACTERS = 3000
_OTHER_ROWS = 100
_SMALLEST_ROW_BYTES = 30
_COMMENT_ROWS = (20, 10, 3, 1)
_MARKS = {Tone.GOOD: "✅", Tone.MIXED: "⚠️", Tone.BAD: "❌"}


def render_markdown(report: Report, all_cases: bool = False, limit_bytes: int | None = None) -> str:
    """Returns the report as Markdown. To fit `limit_bytes`, lists are cut, failures last, and say so."""
    whole = _render(report, RowLimits(others=None, all_cases=True) if all_cases else RowLimits(others=_OTHER_ROWS))
    if limit_bytes is None or len(whole.encode()) <= limit_bytes:
        return whole

    def cut_to(rows: int) -> str:
        return _render(report, RowLimits(failures=rows, others=min(rows, 10), named=min(rows, 5)))

    sizes = range(limit_bytes // _SMALLEST_ROW_BYTES)
    too_many = bisect_left(sizes, True, key=lambda rows: len(cut_to(rows).encode()) > limit_bytes)
    if too_many:
        return cut_to(too_many - 1)
    return _title_alone(report)


def render_comment(report: Report, limit_bytes: int, all_cases: bool = False) -> str:
    """Returns the report cut to fit, and without the job summary's tables unless `all_cases` asks for them."""
    if all_cases:
        return render_markdown(report, all_cases, limit_bytes)
    for rows in _COMMENT_ROWS:
        limits = RowLimits(others=rows, events=rows, named=min(rows, 10))
        findings = findings_section(report, limits) if tone(report) is not Tone.GOOD else ()
        comment = markdown_page(_title(report), [*opening(report, limits), *findings])
        if len(comment.encode()) <= limit_bytes:
            return comment
    return _title_alone(report)


def _title_alone(report: Report) -> str:
    return f"## {_title(report)}\n\nEverything else is left out for its size; the JSON report has it all.\n"


def _title(report: Report) -> str:
    return f"{_MARKS[tone(report)]} {headline(report)}"


def _render(report: Report, limits: RowLimits) -> str:
    return markdown_page(_title(report), outline(report, limits))


def markdown_page(title: str, sections: Iterable[Section]) -> str:
    """Returns the sections as Markdown, below a title that holds no text but ours."""
    return "\n\n".join([f"## {title}", *map(_section, sections)]) + "\n"


def _section(section: Section) -> str:
    body = "\n\n".join(filter(None, map(_block, section.blocks)))
    if section.title is None:
        return body
    if section.folded:
        return f"<details><summary>{html.escape(section.title)}</summary>\n\n{body}\n\n</details>"
    return f"### {_line(section.title, _CELL_CHARACTERS)}\n\n{body}"


def _block(block: Block) -> str:
    if isinstance(block, Paragraph):
        return _line(block.line, _PARAGRAPH_CHARACTERS)
    if isinstance(block, Bullets):
        return "\n".join(f"- {_line(item, _PARAGRAPH_CHARACTERS)}" for item in block.items)
    if isinstance(block, ShellCommand):
        return f"```sh\n{plain(block.text)}\n```"
    rows = [map(_cell, block.headers), ["---"] * len(block.headers), *(map(_cell, row) for row in block.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows) if block.rows else ""


def _cell(line: Line) -> str:
    # A table is split into cells before code spans are seen.
    return _line(line, _CELL_CHARACTERS).replace("|", "\\|")


def _line(line: Line, limit: int) -> str:
    return " ".join(_span(span, limit) for span in spans(line))


def _span(span: Span, limit: int) -> str:
    if isinstance(span, str):
        return markdown_prose(plain(span, limit))
    if isinstance(span, Code):
        return markdown_code(plain(span.text, limit)) + span.then
    return f"**{_span(span.text, limit)}**"
