"""The tables of what loosens the gate since the base, accepted or not, and of the guard's rules that got weaker."""

from collections.abc import Iterator, Sequence

from govbench.model.baseline import Loosening
from govbench.report.blocks import (
    Block,
    Code,
    Line,
    Paragraph,
    RowLimits,
    Section,
    Strong,
    Table,
    cut_table,
    rest_left_out,
)
from govbench.report.document import Report, WeakenedRule


def base_sections(report: Report, limits: RowLimits) -> Iterator[Section]:
    """Yields the accepted loosenings with their reasons, and then the others."""
    base = report.base
    if base is None:
        return
    blocks: list[Block] = []
    for acceptance in base.acceptances[: limits.others]:
        blocks += [Paragraph([Strong("Reason:"), acceptance.accepted]), *_table(acceptance.changes, limits)]
    blocks += rest_left_out(base.acceptances, limits.others)
    if blocks:
        yield Section("Every accepted change", blocks, folded=True)
    if base.unaccepted:
        title = f"Loosened without acceptance ({len(base.unaccepted):,})"
        yield Section(title, _table(base.unaccepted, limits), folded=True)


def _table(changes: Sequence[Loosening], limits: RowLimits) -> list[Block]:
    rows: list[list[Line]] = [
        [change.title, Code(change.subject), Code(change.regime or ""), change.move] for change in changes
    ]
    return cut_table(Table(["Change", "Of", "Regime", "From and to"], rows), limits.failures)


def weakened_rules_section(report: Report, limits: RowLimits) -> Iterator[Section]:
    """Yields a row for each place in the source whose pinned calls got a weaker verdict."""
    weakened = report.snapshot.weakened if report.snapshot else []
    if weakened:
        table = Table(
            ["Rule at", "Calls", "Verdict", "Tool", "For example"], [_weakened_row(rule) for rule in weakened]
        )
        yield Section(f"Rules that got weaker ({len(weakened):,})", cut_table(table, limits.failures), folded=True)


def _weakened_row(rule: WeakenedRule) -> list[Line]:
    first = rule.calls[0]
    calls = len({call.id for call in rule.calls})
    verdict: Line = [f"{first.pinned} →", Strong(first.verdict)]
    return [Code(f"{rule.file}:{rule.line}"), f"{calls:,}", verdict, Code(first.tool), Code(first.id)]
