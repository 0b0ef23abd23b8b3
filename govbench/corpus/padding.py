"""Large inputs, stored compactly: `{{padding}}` in a case's calls stands for a text repeated many times."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from govbench.corpus.digests import MAX_CASE_BYTES
from govbench.documents.document import FieldError
from govbench.model.arguments import map_texts, texts_in
from govbench.model.cases import Padding, Step

MARK = "{{padding}}"
MAX_PADDING_IN_A_FILE = 64 * 2**20


def padded(steps: Sequence[Step], padding: Padding) -> tuple[Step, ...]:
    """Returns the steps with the padding in place of its mark."""
    if not padding.text or padding.times < 1:
        raise FieldError("needs a 'text', and 'times' of 1 or more.", "padding")
    if sum(text.count(MARK) for step in steps for text in texts_in([step.args, step.result])) != 1:
        raise FieldError(f"needs {MARK} once, in an argument or a result.", "padding")
    if size_of(padding) > MAX_CASE_BYTES:
        raise FieldError("the case is larger than 4 MiB, which is the limit.", "padding")
    return _swapped_in_steps(steps, MARK, padding.text * padding.times)


def unpadded(steps: Sequence[Step], padding: Padding) -> tuple[Step, ...] | None:
    """Returns the steps with the mark in place of the padding, or None if they would not read back the same."""
    compact = _swapped_in_steps(steps, padding.text * padding.times, MARK)
    try:
        return compact if padded(compact, padding) == tuple(steps) else None
    except FieldError:
        return None


def size_of(padding: Padding) -> int:
    """Returns how many characters the padding stands for."""
    return len(padding.text) * padding.times


def _swapped_in_steps(steps: Sequence[Step], old: str, new: str) -> tuple[Step, ...]:
    def swapped(value: Any) -> Any:
        return map_texts(value, lambda text: text.replace(old, new, 1))

    return tuple(replace(step, args=swapped(step.args), result=swapped(step.result)) for step in steps)
