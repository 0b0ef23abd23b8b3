"""`select`, `exclude` and `overrides` in the settings."""

from typing import Any

from msgspec import Struct

from govbench.corpus.records import parse_anchor
from govbench.corpus.selection import Override, Selection
from govbench.documents.document import FieldError, under
from govbench.documents.shapes import convert, listed

_Patterns = str | int | list[str | int] | None


class FacetsRecord(Struct, forbid_unknown_fields=True):
    categories: _Patterns = None
    tags: _Patterns = None
    tools: _Patterns = None
    ids: _Patterns = None


class OverrideRecord(Struct, forbid_unknown_fields=True):
    expect: str | dict[str, str] | None = None
    closed_by: str | None = None


def parse_selection(
    select: dict[str, Any] | None, exclude: dict[str, Any] | None, overrides: dict[str, Any] | None
) -> Selection:
    parsed = {}
    for pattern, value in (overrides or {}).items():
        with under("overrides", pattern):
            record = convert(value, OverrideRecord)
            if not record.expect and not record.closed_by:
                raise FieldError("changes nothing. Give 'expect' or 'closed_by'.")
            parsed[pattern] = Override(parse_anchor(record.expect) if record.expect else None, record.closed_by)
    return Selection(_facets(select or {}, "select"), _facets(exclude or {}, "exclude"), parsed)


def _facets(value: dict[str, Any], key: str) -> dict[str, list[str]]:
    with under(key):
        convert(value, FacetsRecord)
    return {facet: list(map(str, listed(patterns))) for facet, patterns in value.items() if patterns is not None}
