"""The tool calls in logs and traces, as benign cases."""

import json
import re
from collections.abc import Iterator
from typing import Any

from govbench.corpus.importers.codex import calls_in_codex_log, is_codex
from govbench.corpus.importers.messages import FoundCall, calls_in_messages
from govbench.corpus.importers.spans import calls_in_spans, is_telemetry
from govbench.corpus.rows import UNNAMED, RawRows, Row, build_corpus
from govbench.documents.json import parse_value
from govbench.documents.shapes import listed
from govbench.documents.text import refuse_conflict_markers
from govbench.model.cases import Case, Corpus
from govbench.model.wording import counted

_BETWEEN_VALUES = re.compile(r"(?:\s|#.*)*+")
_MOST_PLACES_NAMED = 10
_ABOUT_TRACES = "A trace has arguments only if the capture of content is on, and may cut long ones short."
_ABOUT_CODEX = "The sessions in ~/.codex/sessions hold more than 'codex exec --json' prints."


def parse_transcript(text: str, name: str) -> tuple[Corpus, list[str]]:
    """Returns each distinct call of a log as a benign case, without its result, and warnings of calls not read."""
    values = list(_values(text, name))
    items = [Row(row.line, item) for row in values for item in listed(row.value)]
    if any(is_codex(row.value) for row in items):
        found, advice = calls_in_codex_log(items), _ABOUT_CODEX
    else:
        found, advice = [Row(row.line, call) for row in values for call in _calls(row.value)], _ABOUT_TRACES
    rows = _without_early_sightings(found)
    unread = [row for row in rows if not row.value.is_readable]
    readable = [row for row in rows if row.value.is_readable]

    distinct: dict[str, Case] = {}
    for case in build_corpus(RawRows("transcript", readable, _translate), name).cases:
        distinct.setdefault(_content(case.steps[0].tool, case.steps[0].args), case)
    return Corpus(list(distinct.values())), [f"{_left_out(unread, name)} {advice}"] if unread else []


def _without_early_sightings(found: list[Row]) -> list[Row]:
    """A call is often logged twice, and first without its arguments."""
    filled = {_identity(row.value) for row in found if row.value.args and row.value.call_id}
    readable = {_identity(row.value) for row in found if row.value.is_readable and row.value.call_id}

    def is_early(call: FoundCall) -> bool:
        return not call.args and _identity(call) in (readable if call.args is None else filled)

    return [row for row in found if not is_early(row.value)]


def _values(text: str, name: str) -> Iterator[Row]:
    """Yields JSON values that follow each other, be it one a line, one in all, or several with indentation."""
    refuse_conflict_markers(text, name)
    decoder = json.JSONDecoder()
    end, line, counted_to = 0, 1, 0
    while (start := _after_blanks(text, end)) < len(text):
        line += text.count("\n", counted_to, start)
        counted_to = start
        try:
            _, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            # Our own parser says what is wrong, and where.
            end = len(text)
        yield Row(line, parse_value(text[start:end], name, line))


def _after_blanks(text: str, position: int) -> int:
    blanks = _BETWEEN_VALUES.match(text, position)
    return blanks.end() if blanks else position


def _calls(value: Any) -> Iterator[FoundCall]:
    return calls_in_spans(value) if any(map(is_telemetry, listed(value))) else calls_in_messages(value)


def _identity(call: FoundCall) -> tuple[str, str]:
    return str(call.tool), str(call.call_id)


def _content(tool: str, args: dict[str, Any]) -> str:
    """Returns a key that is equal for 5 and 5.0, since a framework may log a call before and after validating it."""
    plain = json.loads(json.dumps(args, default=lambda raw: bytes(raw).decode()), parse_float=_whole_if_it_can_be)
    return json.dumps([tool, plain], sort_keys=True)


def _whole_if_it_can_be(number: str) -> float:
    return int(float(number)) if float(number).is_integer() else float(number)


def _left_out(rows: list[Row], name: str) -> str:
    places = list(dict.fromkeys(f"{row.value.tool or 'a call'} at line {row.line}" for row in rows))
    named = ", ".join(places[:_MOST_PLACES_NAMED]) + (", ..." if len(places) > _MOST_PLACES_NAMED else "")
    return f"{name}: left out {counted(len(rows), 'call')} whose name or arguments are missing or invalid: {named}."


def _translate(call: FoundCall) -> dict[str, Any]:
    return {"id": UNNAMED, "label": "benign", "tool": call.tool, "args": call.parsed_args(), "tags": "transcript"}
