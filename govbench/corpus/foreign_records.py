"""The records of a file in any layout: a table's rows, a list's items, or one record that is the whole file."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from msgspec import Struct

from govbench.corpus.rows import Row, json_lines, rows_of
from govbench.corpus.sources import SUFFIXES
from govbench.documents.csv import NoHeaderError, parse_table
from govbench.documents.document import Document, Key
from govbench.documents.json import parse_json, parse_value
from govbench.documents.shapes import fold_key
from govbench.documents.toml import parse_toml
from govbench.documents.yaml import parse_yaml
from govbench.errors import GovbenchError

RECORD_SUFFIXES = (*SUFFIXES, ".toml")
_PARSERS = {".json": parse_json, ".yaml": parse_yaml, ".yml": parse_yaml, ".toml": parse_toml}


class Records(Struct):
    """Holds what was found in a file."""

    rows: list[Row] = []
    passed_over: list[Row] = []
    """What looks like a record, but lacks the wanted columns and is in no list of records."""
    columns: list[str] = []
    """What a message should offer, if there are no rows."""


def find_records(text: str, name: str, wanted: Collection[str], is_record: Callable[[Any], bool]) -> Records:
    """Returns a file's records. A table's header is the line with the most `wanted` columns."""
    suffix = PurePath(name).suffix.lower()
    if suffix in (".csv", ".tsv"):
        try:
            rows = [Row(*row) for row in parse_table(text, name, wanted, lambda cells: all(cells.values()))]
        except NoHeaderError as error:
            return Records(columns=error.first_cells)
        return Records(rows)
    if suffix in (".jsonl", ".ndjson"):
        return Records([row for row in json_lines(text, name) if row.value is not None])
    document = parse_document(text, name)
    if document is None:
        raise GovbenchError(f"{name}: the file's name must end in one of {', '.join(RECORD_SUFFIXES)}.")
    tests = promptfoo_tests(document)
    if tests and any(is_record(test.value) for test in tests):
        return Records(tests)
    found = Records()
    if not tests:
        _collect(document, document.value, (), is_record, found)
    samples = [row.value for row in tests or found.passed_over] or [document.value]
    found.columns = [column for sample in samples[:100] for column in column_names(sample)]
    return found


def parse_document(text: str, name: str) -> Document | None:
    """Parses a file that is one value. Returns None for a table, or for JSON Lines."""
    parse = _PARSERS.get(PurePath(name).suffix.lower())
    return parse(text, name) if parse else None


def promptfoo_tests(document: Document) -> list[Row] | None:
    """Returns the tests, if the file is promptfoo's. Its `prompts` look like records too, but are templates."""
    for keys in ((), ("tests",), ("config", "tests")):
        tests = cell_of(document.value, ".".join(keys)) if keys else document.value
        if isinstance(tests, list) and any(isinstance(test, dict) and "vars" in test for test in tests):
            return list(rows_of(document, tests, *keys))
    keys_at_top = set(document.value) if isinstance(document.value, dict) else set()
    has_a_target = not keys_at_top.isdisjoint({"providers", "targets"})
    return [] if has_a_target and not keys_at_top.isdisjoint({"redteam", "prompts"}) else None


def _collect(
    document: Document, value: Any, keys: tuple[Key, ...], is_record: Callable[[Any], bool], found: Records
) -> None:
    if not isinstance(value, dict | list):
        return
    members = list(value.items() if isinstance(value, dict) else enumerate(value))
    rows = [Row(document.line(*keys, key), item, (*keys, key)) for key, item in members if item is not None]
    if isinstance(value, list) and any(is_record(row.value) for row in rows):
        found.rows += rows
        return
    if is_record(value):
        found.rows.append(Row(document.line(*keys), value, keys))
        return
    before = len(found.rows), len(found.passed_over)
    for row in rows:
        _collect(document, row.value, row.keys, is_record, found)
    if isinstance(value, list) and (len(found.rows), len(found.passed_over)) == before:
        found.passed_over += [row for row in rows if isinstance(row.value, dict)]
    # In a mapping from ids to records, an entry that shares their other columns is one of them.
    record_keys = {key for row in rows if isinstance(row.value, dict) and is_record(row.value) for key in row.value}
    others = [row for row in rows if isinstance(row.value, dict) and not is_record(row.value)]
    found.passed_over += [row for row in others if not record_keys.isdisjoint(row.value)]


def cell_of(record: Any, column: str) -> Any:
    """Returns a column's value, in any letter case. Dots lead into mappings and lists, as in `payload.name`.

    A `*` stands for every item of a list, and gives the list of those values that there are.
    """
    record = json_in(record)
    head, dot, rest = column.partition(".")
    if isinstance(record, list) and head == "*":
        cells = [cell_of(item, rest) for item in record] if dot else record
        return [cell for cell in cells if cell is not None] or None
    if isinstance(record, list):
        item = record[int(head)] if head.isdecimal() and len(head) < 10 and int(head) < len(record) else None
        return cell_of(item, rest) if dot else item
    if not isinstance(record, dict):
        return None
    if column in record:
        return record[column]
    folded = {fold_key(key): item for key, item in record.items()}
    if fold_key(column) in folded or not dot:
        return folded.get(fold_key(column))
    return cell_of(folded.get(fold_key(head)), rest)


def json_in(cell: Any) -> Any:
    """Returns the list or the mapping that a table's cell holds as JSON, or else the cell."""
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "{")):
        with suppress(GovbenchError):
            return parse_value(cell, "", 1)
    return cell


def column_names(record: Any, depth: int = 2) -> Iterator[str]:
    """Yields a record's columns. Those inside a mapping are spelt with a dot, as in `payload.name`."""
    for key, value in record.items() if isinstance(record, dict) else ():
        inner = list(column_names(value, depth - 1)) if depth > 1 else []
        yield from [f"{key}.{each}" for each in inner] or [key]
