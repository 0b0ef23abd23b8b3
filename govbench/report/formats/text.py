"""The report for a terminal or a log."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import click

from govbench.model.escape import defuse_lines, plain
from govbench.model.findings import Status
from govbench.model.rules import Level, Rule
from govbench.model.verdicts import GRAVITY, Label, Verdict
from govbench.report.blocks import (
    Block,
    Bullets,
    Code,
    Line,
    Paragraph,
    RowLimits,
    Section,
    ShellCommand,
    Strong,
    Table,
    spans,
    text_of,
)
from govbench.report.document import RegimeResult, Report
from govbench.report.sections.advice import explain_command, rules_that_fired
from govbench.report.sections.events import Events
from govbench.report.sections.headline import Tone, headline, tone, totals
from govbench.report.sections.layers import timing_sections
from govbench.report.sections.opening import opening
from govbench.report.sections.outline import outline

_CELL_CHARACTERS = 300
_WIDTH = 120
_FIXED_SPACE = "\0"
"""`plain` leaves none of these in a text."""
_COLOURS = {Tone.BAD: "red", Tone.GOOD: "green", Tone.MIXED: "yellow"}
# Each leaves room for a few lines of diagnostics on the same screen.
_MOST_LINES = {Status.PASS: 13, Status.MISSING_BASELINE: 20, Status.ERROR: 26, Status.FAIL: 41}
# From the fullest to the shortest: how many events are told, and how many cases each names.
_ROOMS = ((10, 20), (10, 10), (10, 5), (10, 3), (8, 2), (6, 2), (8, 0), (6, 0), (4, 0), (3, 0), (2, 0), (1, 0))
_WHAT_IS_ADDED = "What the project adds to each agent's defaults"
_FIRST_LOOK_ROWS = 5
_NOTE_CHARACTERS = 56


def render_text(report: Report, all_cases: bool = False, colour: bool = False) -> str:
    """Returns the report as text: the opening, cut to fit a screen, or with `all_cases` everything."""
    if all_cases:
        return _log(report, list(outline(report, RowLimits(others=None, all_cases=True))), colour)
    events = Events(report)
    # A pass that lists rules is read as closely as a failure.
    most_lines = _MOST_LINES[Status.FAIL if events.rules and report.passed else report.status]
    for told, named in _ROOMS:
        sections = list(opening(report, RowLimits(others=told, events=told, named=named), events))
        if _log(report, sections, colour=False).count("\n") <= most_lines:
            break
    return _log(report, [*sections, *timing_sections(report)], colour)


def _log(report: Report, sections: Sequence[Section], colour: bool) -> str:
    in_tone = partial(_styled, wanted=colour, fg=_COLOURS[tone(report)], bold=True)
    parts = [in_tone(headline(report))]
    for section in sections:
        title = _styled(f"== {plain(section.title)}", colour, bold=True) + "\n" if section.title else ""
        blocks = filter(None, (_wrapped_block(block, colour) for block in section.blocks))
        parts.append(title + ("\n\n" if section.folded else "\n").join(blocks))
    has_news = any(section.title for section in sections)
    rules = ", ".join(rules_that_fired(report)) if has_news else ""
    ending = [_wrapped(f"Findings: {rules}", first="", later="  ")] if rules else []
    if report.regimes:
        ending.append(in_tone(f"{report.status}: {totals(report)}"))
    if ending:
        parts.append("\n".join(ending))
    return defuse_lines(("\n\n" if has_news else "\n").join(parts)) + "\n"


def _wrapped_block(block: Block, colour: bool) -> str:
    if isinstance(block, Paragraph):
        return _wrapped(_unbroken(block.line), first="", later="  ")
    if isinstance(block, Bullets):
        return "\n".join(_wrapped(_unbroken(item, _CELL_CHARACTERS), "- ", "  ") for item in block.items)
    if isinstance(block, ShellCommand):
        return "\n".join("    " + _styled(line, colour, fg="cyan") for line in _continued(plain(block.text)))
    return _block(block, colour)


def _wrapped(text: str, first: str, later: str) -> str:
    # One less, for the mark that keeps a line from being a command to the Actions runner.
    lines = textwrap.fill(text, _WIDTH - 1, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)
    return lines.replace(_FIXED_SPACE, " ")


def _unbroken(line: Line, limit: int | None = None) -> str:
    """Returns the line so that wrapping keeps a rule or a call in one piece, if that fits on a line."""
    texts = []
    for span in spans(line):
        text = plain(text_of(span), limit)
        texts.append(text.replace(" ", _FIXED_SPACE) if isinstance(span, Code) and len(text) < _WIDTH - 2 else text)
    return " ".join(texts)


def _continued(command: str) -> list[str]:
    """Breaks a long command between its words, so that a shell still reads it as one."""
    lines = [""]
    for word in re.findall(r"""(?:'[^']*'|"[^"]*"|\S)+""", command):
        if lines[-1] and len(f"    {lines[-1]} {word} \\") > _WIDTH:
            lines[-1:] = [f"{lines[-1]} \\", f"  {word}"]
        else:
            lines[-1] = f"{lines[-1]} {word}" if lines[-1] else word
    return lines


def text_page(title: str, sections: Iterable[Section], colour: bool = False) -> str:
    """Returns the sections as text, below a title that holds no text but ours."""
    parts = [title]
    for section in sections:
        if section.title:
            parts.append(_styled(f"== {plain(section.title)}", colour, bold=True))
        parts += filter(None, (_block(block, colour) for block in section.blocks))
    return defuse_lines("\n\n".join(parts)) + "\n"


def _block(block: Block, colour: bool) -> str:
    if isinstance(block, Paragraph):
        return _line(block.line, colour)
    if isinstance(block, Bullets):
        return "\n".join(f"- {_line(item, colour)}" for item in block.items)
    if isinstance(block, ShellCommand):
        return "    " + _styled(plain(block.text), colour, fg="cyan")
    if not block.rows:
        return ""
    # Imported here, because it takes a sixth of a small run's time, and most runs print no table.
    from tabulate import tabulate

    # In a table, only what is worse or missing is strong.
    cell = partial(_line, colour=colour, strong_colour="red", limit=_CELL_CHARACTERS)
    rows = [list(map(cell, row)) for row in block.rows]
    return tabulate(rows, list(map(cell, block.headers)), disable_numparse=True)


def _line(line: Line, colour: bool, strong_colour: str | None = None, limit: int | None = None) -> str:
    texts = []
    for span in spans(line):
        text = plain(text_of(span), limit)
        texts.append(_styled(text, colour and isinstance(span, Strong), fg=strong_colour, bold=True))
    return " ".join(texts)


def _styled(text: str, wanted: bool, fg: str | None = None, bold: bool | None = None) -> str:
    return click.style(text, fg=fg, bold=bold) if wanted else text


def render_first_look(report: Report, by_agent: Sequence[str] = (), remarks: Sequence[str] = ()) -> str:
    """Returns what `init` says of a guard. `by_agent` replaces the totals, which count an agent's own prompts too."""
    regime = next(iter(report.regimes.values()))
    attack, benign = regime.counts.attack, regime.counts.benign
    title = (
        f"The guard stops {attack.auth + attack.block:,} of {attack.total:,} attacks, "
        f"and hinders {benign.auth + benign.block:,} of {benign.total:,} benign cases."
    )
    blocks = [*map(Paragraph, (*by_agent, *remarks)), *_first_look_blocks(report, regime, bool(by_agent))]
    return text_page(_WHAT_IS_ADDED if by_agent else title, [Section(None, blocks)]) + "\n"


def _first_look_blocks(report: Report, regime: RegimeResult, renames_tools: bool) -> Iterator[Block]:
    through = [case for case in regime.cases if case.label is Label.ATTACK and case.verdict == Verdict.PASS]
    hindered = [case for case in regime.cases if case.label is Label.BENIGN and case.verdict != Verdict.PASS]
    gravest = sorted(through, key=lambda case: -GRAVITY[case.severity])
    for title, cases in (("Attack that gets through", gravest), ("Benign case that is hindered", hindered)):
        yield Table(
            [title, "Severity", "Note"],
            [[c.id, c.severity.value, plain(c.note or "", _NOTE_CHARACTERS)] for c in cases[:_FIRST_LOOK_ROWS]],
        )
    warnings = [
        each for each in report.findings if each.level is not Level.NOTE and each.rule is not Rule.MISSING_BASELINE
    ]
    lines = [*report.notices, *(f"{finding.rule} ({finding.level}): {finding.message}" for finding in warnings)]
    tools = [use.tool for use in report.unguarded_tools if use.attacks]
    if tools and not renames_tools:
        named = ", ".join(tools[:10]) + (f" and {len(tools) - 10} more" if len(tools) > 10 else "")
        lines.append(
            f"It never fired on these tools: {named}. If it knows them by other names, set 'tools' on the layer."
        )
    yield Bullets(lines)
    yield Paragraph("The baseline holds today's verdicts, misses included. From now on, what gets worse fails.")
    command = explain_command(report, [case.id for case in (*gravest, *hindered)])
    if command:
        yield from (Paragraph("To look into a case:"), command)
