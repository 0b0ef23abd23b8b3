"""The result of `govbench mutate`, and its text, Markdown and JSON."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec import Struct, field

from govbench.model.wording import counted, percent
from govbench.report.blocks import Code, Line, Paragraph, Section, Table
from govbench.report.document import as_json
from govbench.report.formats.markdown import markdown_page
from govbench.report.formats.text import text_page

FORMAT = 1
_NAMED_PLACES = 10


class MutantResult(Struct, frozen=True):
    """Says whether the gate catches one breakage."""

    file: str
    line: int
    change: str
    caught: bool
    stricter: bool
    """It was missed, and all that was seen of it is that it stops more."""


class LeftOutOfScore(Struct, frozen=True, kw_only=True):
    """Says what the score knows nothing of."""

    files: list[str] = []
    """Those that could not be read, and those that the guard seems not to use."""
    rules: list[str] = []
    """The places of the rules that no mutant changes."""
    mutants: int = 0
    """How many were not safe to run."""

    def __str__(self) -> str:
        counts = {"file": len(self.files), "rule": len(self.rules), "unsafe mutant": self.mutants}
        return ", ".join(counted(number, noun) for noun, number in counts.items() if number)


class MutationReport(Struct, frozen=True, kw_only=True):
    """Holds the result. Its fields are the JSON format."""

    format: int = FORMAT
    caught: int = 0
    total: int = 0
    """How many mutants were tried and did not crash."""
    possible: int = 0
    """How many there are, of which those may be a sample."""
    error: str | None = None
    mutants: list[MutantResult] = []
    crashed: list[MutantResult] = []
    notices: list[str] = []
    files: list[str] = []
    """Those that were read for rules."""
    left_out: LeftOutOfScore = field(default_factory=LeftOutOfScore)

    @property
    def score(self) -> Fraction:
        """Returns the share of the mutants that the gate catches."""
        return Fraction(self.caught, self.total or 1)


def render_mutation(report: MutationReport, format_name: str) -> str:
    """Returns the report in the named format."""
    if format_name == "json":
        return as_json(report)
    share = f"{report.caught:,} of {counted(report.total, 'mutant')} ({percent(report.score)})"
    title = f"govbench mutate: the gate catches {share}"
    if str(report.left_out):
        title += f", leaving out {report.left_out}"
    sections = list(_sections(report))
    if report.error:
        title, sections = (
            "govbench mutate: nothing was measured",
            [Section(None, [Paragraph(["Cause:", report.error])])],
        )
    return markdown_page(title, sections) if format_name == "md" else text_page(title, sections)


def _sections(report: MutationReport) -> Iterator[Section]:
    missed = [each for each in report.mutants if not each.caught and not each.stricter]
    stricter = [each for each in report.mutants if each.stricter]
    if missed:
        advice = "A change that alters no verdict is listed too. For the others, add a case that the rule stops."
        yield Section(f"These could break unseen ({len(missed):,})", [_table(missed), Paragraph(advice)])
    if stricter:
        yield Section(f"Missed, but only seen to stop more ({len(stricter):,})", [_table(stricter)], folded=True)
    notices = list(report.notices)
    if places := report.left_out.rules:
        rest = f" and {len(places) - _NAMED_PLACES:,} more" if len(places) > _NAMED_PLACES else ""
        notices.append(f"Left out: no mutant changes what may be rules at {', '.join(places[:_NAMED_PLACES])}{rest}.")
    if report.crashed:
        notices.append(
            f"Counted apart: {counted(len(report.crashed), 'mutant')} crashed, which is an error in any run."
        )
    if report.total + len(report.crashed) < report.possible:
        notices.append(f"These are a sample of {counted(report.possible, 'mutant')}. Raise --sample to try more.")
    if notices:
        yield Section(None, [Paragraph(notice) for notice in notices])


def _table(mutants: Sequence[MutantResult]) -> Table:
    rows: list[list[Line]] = [[Code(f"{each.file}:{each.line}"), Code(each.change)] for each in mutants]
    return Table(["Place", "Change"], rows)
