"""The steps of a case, from a list in somebody else's record."""

from typing import Any

from govbench.corpus.importers.messages import ARGUMENT_KEYS, FoundCall, calls_in_messages
from govbench.corpus.records import StepRecord
from govbench.documents.document import FieldError, under
from govbench.documents.shapes import fold_keys

STEP_KEYS = frozenset(StepRecord.__struct_fields__)


def steps_of(items: list[Any]) -> tuple[list[dict[str, Any]], bool]:
    """Returns the steps in a list of calls or messages, and whether something in it was left out."""
    steps: list[dict[str, Any]] = []
    is_partial = False
    for index, item in enumerate(items):
        with under("steps", index):
            found, is_whole = _steps_in(item)
        steps += found
        is_partial = is_partial or not is_whole
    if not steps:
        advice = "Name their parts, as in --column tool=LIST.*.NAME --column args=LIST.*.NAME."
        raise FieldError(f"no item is a call or a prompt in a form that govbench reads. {advice}", "steps")
    return steps, is_partial


def _steps_in(item: Any) -> tuple[list[dict[str, Any]], bool]:
    if isinstance(item, str):
        return [{"text": item}], True
    cells = fold_keys(item) if isinstance(item, dict) else {}
    if cells and cells.keys() <= STEP_KEYS:
        return [cells], True
    if isinstance(cells.get("tool"), str):
        return _of_a_named_tool(cells)
    calls = list(calls_in_messages(item))
    if calls:
        return list(map(_step_of, calls)), cells.keys().isdisjoint({"result", "output"})
    if cells.get("role") == "user":
        content = cells.get("content")
        parts = content if isinstance(content, list) else [{"text": content}]
        texts = [part["text"] for part in parts if isinstance(part, dict) and isinstance(part.get("text"), str)]
        return [{"text": "\n".join(texts)}] if texts else [], len(texts) == len(parts)
    return [], False


def _of_a_named_tool(cells: dict[str, Any]) -> tuple[list[dict[str, Any]], bool]:
    key = next((key for key in ARGUMENT_KEYS if key in cells), None)
    step = {key: item for key, item in cells.items() if key in STEP_KEYS}
    if key:
        step |= _step_of(FoundCall(cells["tool"], cells[key]))
    return [step], cells.keys() <= {*STEP_KEYS, key, "id"}


def _step_of(call: FoundCall) -> dict[str, Any]:
    if not call.is_readable:
        raise FieldError("a call has no name or no arguments, and the case would mean something else without it.")
    return {"tool": call.tool, "args": call.parsed_args()}
