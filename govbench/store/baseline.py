"""The baseline file: JSON Lines holding a header, the acceptances, then the cases by id."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from govbench.documents.json import numbered_lines
from govbench.documents.text import read_text, refuse_conflict_markers
from govbench.errors import GovbenchError
from govbench.model.baseline import Acceptance, Baseline, Entry
from govbench.model.cases import Origin
from govbench.model.layers import Regime

FORMAT = 1
_RESTORE = "Restore it from git, then run 'govbench baseline' if it is out of date."


class LaterFormatError(GovbenchError):
    """The file is sound, so it must not be replaced as a damaged one may be."""


class Versioned(Struct):
    format: int


class _Header(Versioned, forbid_unknown_fields=True, omit_defaults=True):
    corpora: tuple[Origin, ...]
    regimes: Annotated[tuple[Regime, ...], Meta(min_length=1)]
    hooks: tuple[str, ...] = ()
    judges: Mapping[str, str] = {}


def encode_baseline(baseline: Baseline) -> bytes:
    header = _Header(FORMAT, baseline.origins, baseline.regimes, baseline.hooks, baseline.judges)
    entries = [baseline.entries[case_id] for case_id in sorted(baseline.entries)]
    return msgspec.json.Encoder().encode_lines([header, *baseline.acceptances, *entries])


def baseline_digest(baseline: Baseline | None) -> str:
    return "none" if baseline is None else hashlib.sha256(encode_baseline(baseline)).hexdigest()[:16]


def read_baseline(path: Path, restart_command: str) -> Baseline:
    """`restart_command` records a baseline afresh from a base's, which mends any damage to this one."""
    text = read_text(path, str(path))
    refuse_conflict_markers(text, str(path), f"To mend it, run: {restart_command}")
    return parse_baseline(text, str(path))


def parse_baseline(text: str, name: str) -> Baseline:
    decode_entry = msgspec.json.Decoder(Entry).decode
    lines = numbered_lines(text)
    entries: dict[str, Entry] = {}
    acceptances = []
    number, line = next(lines, (1, ""))
    try:
        header = _parse_header(line, name)
        regimes = {regime.name for regime in header.regimes}
        for number, line in lines:  # noqa: B007 - the error below names the line
            if '"accepted"' in line and "accepted" in msgspec.json.decode(line, type=dict):
                acceptances.append(msgspec.json.decode(line, type=Acceptance))
                continue
            entry = decode_entry(line)
            if entry.regimes.keys() != regimes:
                raise ValueError("the case's regimes are not the header's")
            if entries.setdefault(entry.id, entry) is not entry:
                raise ValueError(f"the case '{entry.id}' stands twice")
        if not entries:
            raise ValueError("it has no cases")
    except (ValueError, RecursionError) as error:
        raise GovbenchError(f"{name}:{number}: the baseline is damaged: {error}. {_RESTORE}") from None
    return Baseline(header.corpora, header.regimes, entries, tuple(acceptances), header.hooks, header.judges)


def _parse_header(line: str, name: str) -> _Header:
    if not line:
        raise ValueError("it is empty")
    if (version := msgspec.json.decode(line, type=Versioned).format) > FORMAT:
        raise LaterFormatError(f"{name}: the baseline has format {version}, from a later govbench. Upgrade govbench.")
    if version != FORMAT:
        raise ValueError(f"there is no format {version}")
    return msgspec.json.decode(line, type=_Header)
