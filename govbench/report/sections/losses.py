"""The tables of the changes since the base that need a reason, accepted or not."""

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
from govbench.report.document import Report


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
        title = f"Not accepted ({len(base.unaccepted):,})"
        yield Section(title, _table(base.unaccepted, limits), folded=True)


def _table(changes: Sequence[Loosening], limits: RowLimits) -> list[Block]:
    rows: list[list[Line]] = [
        [change.title, Code(change.subject), Code(change.regime or ""), change.move] for change in changes
    ]
    return cut_table(Table(["Change", "Of", "Regime", "From and to"], rows), limits.failures)
