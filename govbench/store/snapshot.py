"""The snapshot file: JSON Lines with a header, the acceptances, an agent's guards, and each source with its pins.

Only a file's own line has line numbers, so an edit that moves every rule down changes that one line.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from govbench.corpus.digests import call_digest
from govbench.documents.text import read_text
from govbench.model.arguments import map_texts
from govbench.model.baseline import Acceptance
from govbench.model.cases import Stage, Step
from govbench.model.snapshot import (
    LONG_PADDING,
    PADDING_NAME,
    PIN_PREFIX,
    Pin,
    SeenFile,
    Snapshot,
    SourceChoice,
    SourceRule,
    with_padding_named,
)
from govbench.model.verdicts import Verdict
from govbench.store.records import FORMAT, encode_records, parse_records
from govbench.store.tokens import break_tokens, rejoin_tokens, whole_credentials

_WITH_CONTEXTS_AND_RESULTS = 2
_WITH_GUARDS = 3
"""A file has the earliest format that holds it, so that an earlier govbench still reads it."""


class _SnapshotHeader(Struct, forbid_unknown_fields=True, omit_defaults=True):
    format: int
    holds: str
    sources: tuple[str, ...] = ()
    tools: str | None = None
    tests: str | None = None
    effort: str | None = None


class _GuardsLine(Struct, forbid_unknown_fields=True):
    on: str
    guards: Sequence[str]


class _FileLine(Struct, forbid_unknown_fields=True):
    file: str
    digest: str
    rules: dict[str, Annotated[int, Meta(ge=1)]]


class _PinLine(Struct, forbid_unknown_fields=True, omit_defaults=True):
    tool: str
    args: dict[str, Any]
    verdicts: Annotated[dict[str, Verdict], Meta(min_length=1)]
    file: str
    rule: str
    context: dict[str, Any] | None = None
    result: Any = None
    """With this, the pin is about what the tool returned."""


def pin_id(call: Step) -> str:
    """Returns the id under which this call is pinned."""
    return PIN_PREFIX + call_digest([call])


def stored_parts(call: Step) -> list[Any]:
    """Returns all that the file holds of a pinned call."""
    return [call.tool, map_texts(call.args, with_padding_named), call.context, call.result]


def encode_snapshot(snapshot: Snapshot) -> bytes:
    """Returns the bytes of the snapshot's file. Equal snapshots give equal bytes."""
    choice = snapshot.choice
    needs_more = any(pin.call.extras() for pin in snapshot.pins)
    version = _WITH_CONTEXTS_AND_RESULTS if needs_more else FORMAT
    lines: list[Struct] = [_GuardsLine(place, names) for place, names in sorted(snapshot.guards.items()) if names]
    version = _WITH_GUARDS if lines else version
    header = _SnapshotHeader(version, "snapshot", choice.sources, choice.tools, choice.tests, snapshot.effort)
    pins_by_file = defaultdict(list)
    for pin in sorted(snapshot.pins, key=lambda pin: (pin.rule.key, pin.id)):
        pins_by_file[pin.rule.file].append(pin)
    for name, seen in sorted(snapshot.files.items()):
        lines.append(_FileLine(name, seen.digest, dict(sorted(seen.rules.items()))))
        for pin in pins_by_file[name]:
            tool, args, *more = break_tokens(stored_parts(pin.call), snapshot.copied_credentials)
            lines.append(_PinLine(tool, args, dict(pin.verdicts), name, pin.rule.key, *more))
    return encode_records(header, snapshot.acceptances, lines)


def read_snapshot(path: Path, restart_command: str) -> Snapshot | None:
    """Reads the snapshot, or returns None if there is no such file. An error suggests `restart_command`."""
    return parse_snapshot(read_text(path, str(path)), str(path), restart_command) if os.path.lexists(path) else None


def parse_snapshot(text: str, name: str, restart_command: str = "") -> Snapshot:
    """Parses a snapshot's text. Errors call the file `name`, and give the line."""
    return parse_records(iter([(1, text)]), _snapshot_of, name, "snapshot", restart_command, _WITH_GUARDS)


def _snapshot_of(header_line: str, lines: Iterator[str], acceptances: Sequence[Acceptance]) -> Snapshot:
    header = msgspec.json.decode(header_line, type=_SnapshotHeader)
    files: dict[str, SeenFile] = {}
    pins: dict[str, Pin] = {}
    guards: dict[str, Sequence[str]] = {}
    copied: set[str] = set()
    for line in lines:
        value = msgspec.json.decode(line, type=dict[str, Any])
        if "rules" in value:
            file = msgspec.convert(value, _FileLine)
            files[file.file] = SeenFile(file.digest, file.rules)
        elif "guards" in value:
            listed = msgspec.convert(value, _GuardsLine)
            if guards.setdefault(listed.on, listed.guards) is not listed.guards:
                raise ValueError("these guards are listed twice")
        else:
            pin = _as_pin(msgspec.convert(value, _PinLine), files)
            copied |= whole_credentials([value.get(key) for key in ("tool", "args", "context", "result")])
            if pins.setdefault(pin.id, pin) is not pin:
                raise ValueError("this call is pinned twice")
    if not pins:
        raise ValueError("it pins no call")
    choice = SourceChoice(header.sources, header.tools, header.tests)
    return Snapshot(
        pins=list(pins.values()),
        choice=choice,
        files=files,
        acceptances=acceptances,
        copied_credentials=frozenset(copied),
        effort=header.effort,
        guards=guards,
    )


def _as_pin(line: _PinLine, files: dict[str, SeenFile]) -> Pin:
    if line.file not in files or line.rule not in files[line.file].rules:
        raise ValueError(f"no line above has the rule {line.rule} of {json.dumps(line.file)}")
    tool, args, context, result = rejoin_tokens([line.tool, line.args, line.context, line.result])
    args = map_texts(args, lambda text: text.replace(PADDING_NAME, LONG_PADDING, 1))
    call = Step(tool, args, result=result, stage=Stage.CALL if result is None else Stage.RESULT, context=context)
    rule = SourceRule(line.rule, line.file, files[line.file].rules[line.rule])
    return Pin(pin_id(call), call, line.verdicts, rule)
