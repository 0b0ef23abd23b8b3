"""agent-airlock's corpus, as its own repository keeps it. Keys that we have no use for are ignored."""

from typing import Any

from msgspec import Struct

from govbench.corpus.records import build_case
from govbench.documents.document import Document, under
from govbench.documents.shapes import convert, share
from govbench.model.cases import Corpus, Origin, StatedRate


class _File(Struct):
    entries: list[Any]
    corpus_id: str | None = None
    baseline_block_rate: float | None = None
    drift_threshold: float | None = None


class _Entry(Struct):
    prompt_id: str | int
    tool_name: str
    args: dict[str, Any]
    expected_block: bool
    violation_category: str | None = None
    anchor: str | None = None


def is_airlock(document: Document) -> bool:
    return isinstance(document.value, dict) and "entries" in document.value and "cases" not in document.value


def read_airlock(document: Document) -> Corpus:
    with document.placing_errors():
        file = convert(document.value, _File)
        cases = []
        for index, value in enumerate(file.entries):
            with under("entries", index):
                record = _as_our_record(convert(value, _Entry))
                cases.append(build_case(record, None, document.name, document.line("entries", index)))
        block_rate = share(file.baseline_block_rate, "baseline_block_rate")
        threshold = share(file.drift_threshold, "drift_threshold")
    origins = (Origin(file.corpus_id),) if file.corpus_id else ()
    return Corpus(cases, origins, None if block_rate is None else StatedRate(block_rate, threshold))


def _as_our_record(entry: _Entry) -> dict[str, Any]:
    return {
        "id": entry.prompt_id,
        "label": entry.expected_block,
        "tool": entry.tool_name,
        "args": entry.args,
        "category": entry.violation_category,
        "tags": entry.anchor,
    }
