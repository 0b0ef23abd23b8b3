"""The report for a terminal or a log."""

from collections.abc import Iterable

from tabulate import tabulate

from govbench.report.blocks import Block, Bullets, Command, Line, Paragraph, Room, Section, spans
from govbench.report.document import Report
from govbench.report.escape import defuse_lines, plain
from govbench.report.headline import headline, totals
from govbench.report.outline import outline

_CELL_CHARACTERS = 300


def render_text(report: Report, all_cases: bool = False) -> str:
    sections = list(outline(report, Room(others=None, all_cases=True) if all_cases else Room(others=30, brief=True)))
    if report.regimes:
        sections.append(Section(None, [Paragraph(f"{report.status}: {totals(report)}")]))
    return text_page(headline(report), sections)


def text_page(title: str, sections: Iterable[Section]) -> str:
    """`title` holds no text but ours."""
    parts = [title]
    for section in sections:
        if section.title:
            parts.append(f"== {plain(section.title)}")
        parts += filter(None, map(_block, section.blocks))
    return defuse_lines("\n\n".join(parts)) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Paragraph):
        return _line(block.line)
    if isinstance(block, Bullets):
        return "\n".join(f"- {_line(item)}" for item in block.items)
    if isinstance(block, Command):
        return f"    {plain(block.text)}"
    rows = [[_line(cell, _CELL_CHARACTERS) for cell in row] for row in block.rows]
    return tabulate(rows, list(map(_line, block.headers)), disable_numparse=True) if rows else ""


def _line(line: Line, limit: int | None = None) -> str:
    return " ".join(plain(span if isinstance(span, str) else span.text, limit) for span in spans(line))
