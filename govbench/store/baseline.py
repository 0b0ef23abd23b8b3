"""The baseline file: JSON Lines holding a header, the acceptances, then the cases by id."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from sys import intern
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import force_setattr

from govbench.documents.text import Blocks, read_blocks
from govbench.errors import GovbenchError
from govbench.model.baseline import Acceptance, Baseline, CaseEntry, RecordedVerdict
from govbench.model.cases import Origin
from govbench.model.layers import Regime
from govbench.store.ownership import is_report
from govbench.store.records import FORMAT, encode_records, parse_records


class _BaselineHeader(Struct, forbid_unknown_fields=True, omit_defaults=True):
    format: int
    corpora: tuple[Origin, ...]
    regimes: Annotated[tuple[Regime, ...], Meta(min_length=1)]
    hooks: tuple[str, ...] = ()
    graders: Mapping[str, str] = field(name="judges", default={})


class _EntryLine(CaseEntry, frozen=True, kw_only=True):
    """An entry whose verdicts are still JSON text."""

    regimes: msgspec.Raw  # type: ignore[assignment]


_decode_case_line = msgspec.json.Decoder(_EntryLine).decode


def encode_baseline(baseline: Baseline) -> bytes:
    """Returns the bytes of the baseline's file. Equal baselines give equal bytes."""
    header = _BaselineHeader(FORMAT, baseline.origins, baseline.regimes, baseline.hooks, baseline.graders)
    return encode_records(header, baseline.acceptances, [baseline.entries[id_] for id_ in sorted(baseline.entries)])


def read_baseline(path: Path, restart_command: str) -> Baseline:
    """Reads the baseline at `path`. If it is damaged, the error suggests `restart_command`."""
    return parse_baseline(iter(read_baseline_text(path)), str(path), restart_command)


def read_baseline_text(path: Path) -> list[tuple[int, str]]:
    """Reads the file at `path` as the blocks that `parse_baseline` takes."""
    blocks = list(read_blocks(path, str(path)))
    if blocks and is_report(blocks[0][1]):
        raise GovbenchError(
            f"{path}: this is a report of a run, not a baseline. To compare two versions of a guard, record the "
            "first with 'govbench baseline --baseline FILE', and run the second with that file."
        )
    return blocks


def parse_baseline(blocks: Blocks, name: str, restart_command: str = "") -> Baseline:
    """Parses a baseline's text. Errors call the file `name`, and give the line."""
    return parse_records(blocks, _baseline_of, name, "baseline", restart_command)


def _baseline_of(header_line: str, lines: Iterator[str], acceptances: Sequence[Acceptance]) -> Baseline:
    header = msgspec.json.decode(header_line, type=_BaselineHeader)
    # Most cases have one of a few sets of verdicts, so each set is parsed once and then shared.
    parse_verdicts = cache(partial(_parse_verdicts, header))
    entries: dict[str, CaseEntry] = {}
    for entry in map(_decode_case_line, lines):
        force_setattr(entry, "regimes", parse_verdicts(bytes(entry.regimes)))
        if entry.category:
            force_setattr(entry, "category", intern(entry.category))
        if entries.setdefault(entry.id, entry) is not entry:
            raise ValueError(f"the case '{entry.id}' stands twice")
    if not entries:
        raise ValueError("it has no cases")
    return Baseline(header.corpora, header.regimes, entries, tuple(acceptances), header.hooks, header.graders)


def _parse_verdicts(header: _BaselineHeader, data: bytes) -> dict[str, RecordedVerdict]:
    verdicts = msgspec.json.decode(data, type=dict[str, RecordedVerdict])
    if verdicts.keys() != {regime.name for regime in header.regimes}:
        raise ValueError("the case's regimes are not the header's")
    return verdicts
