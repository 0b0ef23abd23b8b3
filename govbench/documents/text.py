"""Reading a file as text, and the limits that every file is held to."""

import io
import re
from pathlib import Path
from typing import BinaryIO

from govbench.errors import GovbenchError

MAX_FILE_BYTES = 2**30
MAX_DEPTH = 100
TOO_DEEP = f"values are nested more than {MAX_DEPTH} levels deep, which is the limit."

_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)


def read_text(path: Path, name: str) -> str:
    """The UTF-8 text at `path`, with plain newlines. Errors call the file `name`."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise GovbenchError(f"{name}: the file is larger than 1 GiB, which is the limit.")
        with open(path, "rb") as file:
            return _read(file, name)
    except OSError as error:
        raise GovbenchError(f"{name}: can't be read: {error.strerror}.") from None


def decode_text(data: bytes, name: str) -> str:
    return _read(io.BytesIO(data), name)


def _read(file: BinaryIO, name: str) -> str:
    try:
        with io.TextIOWrapper(file, encoding="utf-8-sig") as text:
            return text.read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise GovbenchError(f"{name}:{line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def refuse_conflict_markers(text: str, name: str, advice: str = "Finish the merge.") -> None:
    if ("<<<<<<<" in text or ">>>>>>>" in text) and (marker := _CONFLICT_MARKER.search(text)):
        place = f"{name}:{line_at(text, marker.start())}"
        raise GovbenchError(f"{place}: the file has merge-conflict markers. {advice}")
