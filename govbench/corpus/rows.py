"""A corpus file's rows, on their way to being cases."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from govbench.corpus.digests import call_digest
from govbench.corpus.padding import MAX_PADDING_IN_A_FILE, size_of
from govbench.corpus.records import build_case
from govbench.corpus.unknown_layout import UnknownLayoutError, is_foreign_record
from govbench.documents.document import Document, FieldError, Key
from govbench.documents.json import numbered_lines, parse_value
from govbench.documents.text import refuse_conflict_markers
from govbench.errors import GovbenchError
from govbench.model.cases import Case, Corpus, Origin, StatedRate
from govbench.model.wording import counted

UNNAMED = "?"
"""The id that a reader gives a row without one."""
_MOST_LINES_NAMED = 10


class Row(NamedTuple):
    """Holds one parsed case and its place in the file."""

    line: int
    value: Any
    keys: tuple[Key, ...] = ()


class RawRows(Struct, frozen=True):
    """Holds a file's rows before they are checked, and how to read them."""

    layout: str
    rows: Iterable[tuple[int, Any, tuple[Key, ...]]]
    """Each is a Row, or a plain tuple of its fields."""
    translate: Callable[[Any], Any] | None = None
    """Turns a row of another project's layout into a record of ours."""
    origin: Origin | None = None
    stated_rate: StatedRate | None = None


def rows_of(document: Document, values: Iterable[Any], *keys: Key) -> Iterator[Row]:
    """Yields the items of the document's list at these keys, each with its line."""
    for index, value in enumerate(values):
        if value is not None:
            yield Row(document.line(*keys, index), value, (*keys, index))


def build_corpus(raw: RawRows, name: str, document: Document | None = None) -> Corpus:
    """Checks each row, and returns them as cases."""
    versioned = raw.origin.name if raw.origin and raw.origin.version else None
    cases: list[Case] = []
    repeats, translate = Counter[str](), raw.translate
    padding = 0
    for line, value, keys in raw.rows:
        try:
            case = build_case(translate(value) if translate else value, versioned, name, line)
            if case.padding and (padding := padding + size_of(case.padding)) > MAX_PADDING_IN_A_FILE:
                raise FieldError("the file's padding comes to more than 64 MiB, which is the limit.", "padding")
        except FieldError as error:
            is_first_of_ours = not cases and not translate and isinstance(value, dict)
            if is_first_of_ours and is_foreign_record(value):
                raise UnknownLayoutError(f"{name}:{line}", value) from None
            exact = document.line(*keys, *error.keys) if document else line
            raise error.under(*keys).at(f"{name}:{exact}") from None
        cases.append(_named(case, repeats) if translate and case.id == UNNAMED else case)
    return Corpus(cases, (raw.origin,) if raw.origin else (), raw.stated_rate)


def _named(case: Case, repeats: Counter[str]) -> Case:
    """From the call alone, so that the id survives sorting, renaming the file and relabelling."""
    case_id = f"{case.steps[0].tool}-{call_digest(case.steps)}"
    repeats[case_id] += 1
    return replace(case, id=case_id if repeats[case_id] == 1 else f"{case_id}-{repeats[case_id]}")


def lines_of(rows: Sequence[Row]) -> str:
    """Says where the first few rows stand, for a message."""
    lines = list(dict.fromkeys(str(row.line) for row in rows))
    return "at line " + ", ".join(lines[:_MOST_LINES_NAMED]) + (", ..." if len(lines) > _MOST_LINES_NAMED else "")


def left_out(name: str, rows: Sequence[Row], why: str) -> str:
    """Returns a warning of records that did not become cases."""
    return f"{name}: left out {counted(len(rows), 'record')} {why}, {lines_of(rows)}."


def json_lines(text: str, name: str, first_line: int = 1) -> Iterator[Row]:
    """Yields the value on each line."""
    refuse_conflict_markers(text, name, first_line=first_line)
    for number, line in numbered_lines(text, first_line):
        if line.strip() == "[" or (number == 1 and line.startswith("[") and line == text.strip()):
            raise GovbenchError(f"{name}:{number}: JSON Lines has a case a line. For one JSON list, name it .json.")
        yield Row(number, parse_value(line, name, number))
