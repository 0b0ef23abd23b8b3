"""The reasons for what a comparison found. Each is a small file of its own, so that no two branches conflict."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from govbench.documents.json import parse_json
from govbench.documents.text import read_text
from govbench.errors import GovbenchError
from govbench.gate.widening import StoredReason, Widening
from govbench.model.baseline import REASON_PLACEHOLDER
from govbench.store.commit import Commit
from govbench.store.records import check_format, short_digest
from govbench.store.tokens import whole_credentials

FORMAT = 1
FOLDER = ".govbench/accepted"
"""From the folder of the settings."""

_COMMIT_DIGITS = 8
_MEND = "Delete it, and run 'govbench accept' again."


def reason_files(gate_folder: Path) -> list[Path]:
    """Returns the files of a gate's reasons, spent or not."""
    return sorted(path for path in (gate_folder / FOLDER).glob("*.json") if not path.name.startswith("."))


def read_reasons(gate_folder: Path, base: Commit) -> dict[str, StoredReason]:
    """Reads the reasons that the base lacks, by file name. Moving, renaming or rewording a merged one doesn't renew it.

    A merged file is not even opened, so that damage to one stops no later change.
    """
    files = reason_files(gate_folder)
    merged_names = _merged_names(files, base) if files else set()
    reasons = {path.name: read_reason(path) for path in files if path.name not in merged_names}
    spent = {name.rpartition("-")[0] for name in merged_names}
    return {name: reason for name, reason in reasons.items() if _identity(reason) not in spent}


def read_reason(path: Path) -> StoredReason:
    """Reads one file, or says what is wrong with it."""
    name = os.path.normpath(path)
    text = read_text(path, name)
    try:
        parse_json(text, name)
    except GovbenchError as error:
        raise GovbenchError(f"{error} The acceptance is damaged. {_MEND}") from None
    try:
        check_format(text, name, "acceptance", FORMAT)
        reason = msgspec.json.decode(text, type=StoredReason)
    except ValueError as error:
        raise GovbenchError(f"{name}: the acceptance is damaged: {error}. {_MEND}") from None
    if " ".join(re.findall(r"\w+", reason.accepted.casefold())) in ("", REASON_PLACEHOLDER):
        raise GovbenchError(f'{name}: the acceptance gives no reason. Write one after "accepted".')
    return reason


def new_reason(widening: Widening, text: str, base_sha: str) -> StoredReason:
    """Returns what is stored for a widening. A key that a removed rule spelt out is not committed again."""
    loosening = widening.loosening
    is_rule = loosening.case == widening.id
    return StoredReason(
        format=FORMAT,
        accepted=text,
        change=widening.id,
        what=_without_credentials(loosening.name or "") if is_rule else str(replace(loosening, case=None)),
        harmful=widening.is_harmful,
        against=base_sha[:_COMMIT_DIGITS],
    )


def encode_reason(reason: StoredReason) -> bytes:
    """Returns the bytes of the file."""
    return msgspec.json.format(msgspec.json.encode(reason), indent=2) + b"\n"


def file_name_of(reason: StoredReason) -> str:
    """Returns a name that two branches share only if they write the very same file, which git merges."""
    return f"{_identity(reason)}-{short_digest(encode_reason(reason), 6)}.json"


def _identity(reason: StoredReason) -> str:
    return f"{reason.change}-{reason.against}"


def _without_credentials(text: str) -> str:
    return re.sub(r"\S+", lambda word: "…" if whole_credentials(word[0]) else word[0], text)


def _merged_names(ours: Sequence[Path], base: Commit) -> set[str]:
    """Looks in every gate's folder, since this gate may have moved."""
    with suppress(GovbenchError):
        return {os.path.basename(path) for path in base.paths() if f"/{FOLDER}/" in f"/{path}"}
    # GitHub lists no more than so many files, but answers for each.
    with base.naming_errors():
        return {path.name for path in ours if base.is_committed(path)}
