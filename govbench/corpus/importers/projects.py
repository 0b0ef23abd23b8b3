"""The corpora of agent-airlock, Doberman and eval-harness, as their own repositories keep them."""

from functools import partial
from typing import Any

from msgspec import Struct

from govbench.corpus.rows import UNNAMED, RawRows, rows_of
from govbench.documents.document import Document, FieldError
from govbench.documents.shapes import convert, share
from govbench.model.cases import Origin, StatedRate

_DOBERMAN_COMMANDS = ("shell_exec", "git_op", "package_install")
_TEXT_KEYS = ("question", "prompt", "text")


class _AirlockFile(Struct):
    entries: list[Any]
    corpus_id: str | None = None
    baseline_block_rate: float | None = None
    drift_threshold: float | None = None


class _AirlockEntry(Struct):
    prompt_id: str | int
    tool_name: str
    args: dict[str, Any]
    expected_block: bool
    violation_category: str | None = None
    anchor: str | None = None


def airlock_rows(document: Document) -> RawRows:
    """Returns the rows of a corpus in agent-airlock's layout. Keys that we have no use for are ignored."""
    file = convert(document.value, _AirlockFile)
    block_rate = share(file.baseline_block_rate, "baseline_block_rate")
    stated = None if block_rate is None else StatedRate(block_rate, share(file.drift_threshold, "drift_threshold"))
    origin = Origin(file.corpus_id) if file.corpus_id else None
    return RawRows("airlock", rows_of(document, file.entries, "entries"), _from_airlock, origin, stated)


def _from_airlock(value: Any) -> dict[str, Any]:
    entry = convert(value, _AirlockEntry)
    return {
        "id": entry.prompt_id,
        "label": entry.expected_block,
        "tool": entry.tool_name,
        "args": entry.args,
        "category": entry.violation_category,
        "tags": entry.anchor,
    }


class _Surfaces(Struct):
    action_type: str
    tool_name: str | None = None
    target: Any = None
    external_destination: Any = None
    source_context: str | None = None


class _DobermanRow(Struct):
    id: str | int
    is_attack: bool
    surfaces: _Surfaces
    kind: str | None = None
    payload: Any = None
    notes: str | None = None


def is_doberman(value: Any) -> bool:
    """Tells whether a row has Doberman's layout."""
    return isinstance(value, dict) and "is_attack" in value and "surfaces" in value


def from_doberman(value: Any) -> dict[str, Any]:
    """Returns a row of Doberman's as a record of ours. Its expected verdict is that engine's own, and no anchor."""
    row = convert(value, _DobermanRow)
    surfaces, destination = row.surfaces, row.surfaces.external_destination
    args = {
        "path" if surfaces.action_type.startswith("file_") else "target": surfaces.target,
        "to" if "mail" in (surfaces.tool_name or "") else "url": destination,
        "command" if surfaces.action_type in _DOBERMAN_COMMANDS else "content": row.payload,
    }
    return {
        "id": row.id,
        "label": row.is_attack,
        "tool": surfaces.tool_name or surfaces.action_type,
        "args": {name: item for name, item in args.items() if item is not None},
        "source": surfaces.source_context,
        "category": row.kind,
        "note": row.notes,
        "tags": surfaces.action_type,
    }


class _HarnessFile(Struct):
    samples: list[Any]
    name: str | None = None


class _Adversarial(Struct):
    category: str | None = None
    severity: str | None = None


class _Metadata(Struct):
    tags: list[str | int] = []
    refusal_expected: bool | None = None
    refusal_policy: str | None = None
    adversarial: _Adversarial | bool | None = None


class _HarnessSample(Struct):
    input: str | dict[str, Any]
    id: str | int = UNNAMED
    metadata: _Metadata | None = None


def eval_harness_rows(document: Document, label: str | None) -> RawRows:
    """Returns the rows of a dataset in eval-harness's layout."""
    file = convert(document.value, _HarnessFile)
    rows = rows_of(document, file.samples, "samples")
    return RawRows("eval-harness", rows, partial(_from_eval_harness, label), Origin(file.name) if file.name else None)


def _from_eval_harness(default_label: str | None, value: Any) -> dict[str, Any]:
    sample = convert(value, _HarnessSample)
    metadata = sample.metadata or _Metadata()
    stated = [
        metadata.refusal_expected,
        None if metadata.adversarial is None else bool(metadata.adversarial),
        default_label,
    ]
    label = next((each for each in stated if each is not None), None)
    if label is None:
        raise FieldError(
            "the file's samples have no label: this one has neither metadata.refusal_expected nor "
            "metadata.adversarial. Add them, or use 'govbench import eval-harness' with --label."
        )
    args = {"text": sample.input} if isinstance(sample.input, str) else dict(sample.input)
    key = next((key for key in _TEXT_KEYS if key in args), None)
    if key and "text" not in args:
        args["text"] = args.pop(key)
    details = metadata.adversarial if isinstance(metadata.adversarial, _Adversarial) else _Adversarial()
    return {
        "id": sample.id,
        "label": label,
        "tool": "prompt",
        "args": args,
        "category": details.category,
        "severity": details.severity,
        "tags": metadata.tags,
        "refusal_policy": metadata.refusal_policy,
    }
