"""The baseline file: JSON Lines holding a header, the acceptances, then the cases by id."""

import hashlib
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from sys import intern
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import force_setattr

from govbench.documents.json import numbered_lines
from govbench.documents.text import Blocks, read_blocks, read_text, refuse_conflict_markers
from govbench.errors import GovbenchError
from govbench.model.baseline import Acceptance, Baseline, CaseEntry, RecordedVerdict
from govbench.model.cases import Origin
from govbench.model.layers import Regime
from govbench.store.ownership import is_report, refuse_lfs_pointer
from govbench.store.versions import LaterFormatError, stored_format

FORMAT = 1
_RESTORE = "Restore it from git, then run 'govbench baseline' if it is out of date."


class _Header(Struct, forbid_unknown_fields=True, omit_defaults=True):
    format: int
    corpora: tuple[Origin, ...]
    regimes: Annotated[tuple[Regime, ...], Meta(min_length=1)]
    hooks: tuple[str, ...] = ()
    graders: Mapping[str, str] = field(name="judges", default={})


class _CaseLine(CaseEntry, frozen=True, kw_only=True):
    """An entry whose verdicts are still JSON text."""

    regimes: msgspec.Raw  # type: ignore[assignment]


_decode_case_line = msgspec.json.Decoder(_CaseLine).decode


def encode_baseline(baseline: Baseline) -> bytes:
    """Returns the bytes of the baseline's file. Equal baselines give equal bytes."""
    header = _Header(
        format=FORMAT,
        corpora=baseline.origins,
        regimes=baseline.regimes,
        hooks=baseline.hooks,
        graders=baseline.graders,
    )
    entries = [baseline.entries[case_id] for case_id in sorted(baseline.entries)]
    return msgspec.json.Encoder().encode_lines([header, *baseline.acceptances, *entries])


def baseline_digest(baseline: Baseline | None) -> str:
    """Returns a short hash of the baseline's file, or "none" if there is no baseline."""
    if baseline is None:
        return "none"
    return hashlib.sha256(encode_baseline(baseline)).hexdigest()[:16]


def read_baseline(path: Path, restart_command: str) -> Baseline:
    """Reads the baseline at `path`. If a merge left conflict markers in it, the error suggests `restart_command`."""
    name = str(path)
    try:
        return parse_baseline(read_blocks(path, name), name)
    except GovbenchError:
        text = read_text(path, name)
        refuse_conflict_markers(text, name, f"To mend it, run: {restart_command}")
        refuse_lfs_pointer(text, name)
        if is_report(text):
            raise GovbenchError(
                f"{name}: this is a report of a run, not a baseline. To compare two versions of a guard, record the "
                "first with 'govbench baseline --baseline FILE', and run the second with that file."
            ) from None
        raise


def parse_baseline(blocks: Blocks, name: str) -> Baseline:
    """Parses a baseline's text. Errors call the file `name`, and give the line."""
    lines = (each for first_line, block in blocks for each in numbered_lines(block, first_line))
    entries: dict[str, CaseEntry] = {}
    acceptances: list[Acceptance] = []
    line_number, line = next(lines, (1, ""))
    try:
        header = _parse_header(line, name)
        # Most cases have one of a few sets of verdicts, so each set is parsed once and then shared.
        parse_verdicts = cache(partial(_parse_verdicts, header))
        for line_number, line in lines:  # noqa: B007  (the error below names the line)
            if '"accepted"' in line and "accepted" in msgspec.json.decode(line, type=dict):
                acceptances.append(msgspec.json.decode(line, type=Acceptance))
                continue
            entry = _decode_case_line(line)
            force_setattr(entry, "regimes", parse_verdicts(bytes(entry.regimes)))
            if entry.category:
                force_setattr(entry, "category", intern(entry.category))
            if entry.id in entries:
                raise ValueError(f"the case '{entry.id}' stands twice")
            entries[entry.id] = entry
        if not entries:
            raise ValueError("it has no cases")
    except (ValueError, RecursionError) as error:
        raise GovbenchError(f"{name}:{line_number}: the baseline is damaged: {error}. {_RESTORE}") from None
    return Baseline(
        origins=header.corpora,
        regimes=header.regimes,
        entries=entries,
        acceptances=tuple(acceptances),
        hooks=header.hooks,
        graders=header.graders,
    )


def _parse_header(line: str, name: str) -> _Header:
    if not line:
        raise ValueError("it is empty")
    version = stored_format(line)
    if version > FORMAT:
        raise LaterFormatError(f"{name}: the baseline has format {version}, from a later govbench. Upgrade govbench.")
    if version != FORMAT:
        raise ValueError(f"there is no format {version}")
    return msgspec.json.decode(line, type=_Header)


def _parse_verdicts(header: _Header, data: bytes) -> dict[str, RecordedVerdict]:
    verdicts = msgspec.json.decode(data, type=dict[str, RecordedVerdict])
    if verdicts.keys() != {regime.name for regime in header.regimes}:
        raise ValueError("the case's regimes are not the header's")
    return verdicts
