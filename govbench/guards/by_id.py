"""A JSON Lines file with a line for each case."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from govbench.documents.document import FieldError
from govbench.documents.json import numbered_lines, parse_value
from govbench.documents.shapes import convert_any_case
from govbench.documents.text import read_text, refuse_conflict_markers
from govbench.errors import GovbenchError


class CaseLine(Struct):
    """Holds the part of a line that names its case."""

    id: str | int


L = TypeVar("L", bound=CaseLine)


def lines_by_id(path: Path, shape: type[L], noun: str) -> Iterator[tuple[str, int, L]]:
    """Yields each line's case id, number and content."""
    text = read_text(path, str(path))
    refuse_conflict_markers(text, str(path))
    seen = set()
    for number, source in numbered_lines(text):
        try:
            line = convert_any_case(parse_value(source, str(path), number), shape)
        except FieldError as error:
            raise error.at(f"{path}:{number}") from None
        case_id = str(line.id).strip()
        if case_id in seen:
            raise GovbenchError(f"{path}:{number}: a second {noun} for '{case_id}'. Keep one line a case.")
        seen.add(case_id)
        yield case_id, number, line
