"""What the baseline and the snapshot share: JSON Lines that hold a header, the acceptances, and then the records."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from govbench.documents.json import numbered_lines
from govbench.documents.text import Blocks, refuse_conflict_markers
from govbench.errors import GovbenchError
from govbench.model.baseline import Acceptance
from govbench.store.ownership import could_be_damaged_copy, refuse_lfs_pointer

T = TypeVar("T")

FORMAT = 1


class LaterFormatError(GovbenchError):
    """Says that a later govbench wrote a file. It is sound, so it must not be replaced as a damaged one may."""


class _Versioned(Struct):
    format: int


def check_format(text: str, name: str, noun: str, known: int = FORMAT) -> None:
    """Refuses a JSON object from a later govbench, and raises ValueError for any other that has no known `format`."""
    version = msgspec.json.decode(text, type=_Versioned).format
    if version > known:
        raise LaterFormatError(f"{name}: the {noun} has format {version}, from a later govbench. Upgrade govbench.")
    if version < 1:
        raise ValueError(f"there is no format {version}")


def encode_records(header: Struct, acceptances: Iterable[Acceptance], records: Iterable[Struct]) -> bytes:
    """Returns the bytes of a file."""
    return msgspec.json.Encoder().encode_lines([header, *acceptances, *records])


def short_digest(content: bytes | None, digits: int) -> str:
    """Returns what an acceptance calls the file that it loosens, which is "none" if there is no such file."""
    return "none" if content is None else hashlib.sha256(content).hexdigest()[:digits]


def parse_records(
    blocks: Blocks,
    build: Callable[[str, Iterator[str], Sequence[Acceptance]], T],
    name: str,
    noun: str,
    mend: str,
    newest: int = FORMAT,
) -> T:
    """Returns what `build` makes of the header's line, the records' lines and, once it has read those, the acceptances.

    A ValueError of its own is reported as damage at the line that it last took. `mend` is the command for that.
    """
    advice = f"To mend it, run: {mend}" if mend else ""
    acceptances: list[Acceptance] = []
    line_number = 1

    def lines() -> Iterator[str]:
        nonlocal line_number
        for first_line, block in blocks:
            refuse_conflict_markers(block, name, advice, first_line)
            refuse_lfs_pointer(block, name)
            for line_number, line in numbered_lines(block, first_line):  # noqa: B007  (the error below names it)
                if '"accepted"' in line and "accepted" in msgspec.json.decode(line, type=dict):
                    acceptances.append(msgspec.json.decode(line, type=Acceptance))
                else:
                    yield line

    try:
        records = lines()
        header = next(records, None)
        if header is None:
            raise ValueError("it is empty")
        check_format(header, name, noun, newest)
        return build(header, records, acceptances)
    except (ValueError, RecursionError) as error:
        restore = f" Restore it from git, or run: {mend}" if mend else ""
        raise GovbenchError(f"{name}:{line_number}: the {noun} is damaged: {error}.{restore}") from None


def read_unless_damaged(read: Callable[[], T | None], path: Path, noun: str) -> T | None:
    """Returns what `read` does, or None for a damaged file, which can be rebuilt from the target branch's."""
    try:
        return read()
    except LaterFormatError:
        raise
    except GovbenchError:
        if could_be_damaged_copy(path):
            return None
        raise GovbenchError(
            f"{path}: does not look like a {noun}, so it is left alone. Check the path, or remove it."
        ) from None
