"""Reading one corpus file. Its extension says how it is parsed, and its content whose layout it has."""

from collections.abc import Iterator
from functools import partial
from io import StringIO
from itertools import chain, count, repeat, tee
from pathlib import Path, PurePath
from typing import Annotated, Any

import msgspec
from msgspec import Struct

from govbench.corpus.importers.projects import airlock_rows, eval_harness_rows, from_doberman, is_doberman
from govbench.corpus.importers.prompts import COLUMNS, from_row, is_prompt, is_row
from govbench.corpus.records import KEYS, CaseRecord
from govbench.corpus.rows import RawRows, Row, build_corpus, json_lines, rows_of
from govbench.corpus.sources import SUFFIXES
from govbench.corpus.unknown_layout import UnknownLayoutError, is_foreign_file
from govbench.documents.document import Document, Key
from govbench.documents.hints import reference, schema
from govbench.documents.json import parse_json, typed_lines
from govbench.documents.shapes import convert_any_case, fold_key
from govbench.documents.text import Blocks, blocks_of, read_blocks, read_text
from govbench.errors import GovbenchError
from govbench.model.cases import Corpus, Origin

NATIVE = "govbench"
PROMPTS = "prompts"
_LINES = (".jsonl", ".ndjson")
_TABLES = (".csv", ".tsv")
_RECORD = msgspec.json.Decoder(CaseRecord)


class CorpusRecord(Struct, forbid_unknown_fields=True):
    """Holds a corpus file as it is written. Its cases are converted one by one, so that an error can name a line."""

    cases: Annotated[list[Any], schema(items=reference("CaseRecord"), minItems=1)] | None
    name: str | int | None = None
    version: str | int | float | None = None
    description: str | None = None


def read_corpus(path: Path, name: str, label: str | None = None) -> tuple[str, Corpus]:
    """Returns a file's layout and cases. `label` is for rows of other layouts that have none."""
    if PurePath(name).suffix.lower() in _LINES:
        return _built(_rows_of_lines(read_blocks(path, name), name, label), name)
    # In a table's quoted cell, a carriage return is data.
    is_table = PurePath(name).suffix.lower() in _TABLES
    return parse_corpus(read_text(path, name, keep_returns=is_table), name, label)


def parse_corpus(text: str, name: str, label: str | None = None) -> tuple[str, Corpus]:
    """Returns the layout and the cases of a file's text."""
    suffix, document = PurePath(name).suffix.lower(), None
    if suffix == ".toml":
        raise _unknown_layout(text, name)
    if suffix not in SUFFIXES:
        raise GovbenchError(f"{name}: a corpus file's name must end in one of {', '.join(SUFFIXES)}.")
    if not text.strip():
        raw = RawRows(NATIVE, ())
    elif suffix in _TABLES:
        raw = RawRows(PROMPTS, _rows_of_table(text, name), partial(from_row, label))
    elif suffix in _LINES:
        raw = _rows_of_lines(blocks_of(StringIO(text)), name, label)
    else:
        if suffix == ".json":
            document = parse_json(text, name)
        else:
            from govbench.documents.yaml import parse_yaml

            document = parse_yaml(text, name)
        keys = document.value if isinstance(document.value, dict) else {}
        if not keys.keys() & {"entries", "samples"} and is_foreign_file(keys):
            raise _unknown_layout(text, name)
        with document.placing_errors():
            raw = _rows_of_document(document, label, may_be_prompts=suffix == ".json")
    return _built(raw, name, document)


def _unknown_layout(text: str, name: str) -> UnknownLayoutError:
    # Imported here, like the parsers, because a run should load only the one that its files need.
    from govbench.corpus.foreign_records import find_records

    return UnknownLayoutError(name, find_records(text, name, (), lambda value: False).columns)


def _rows_of_table(text: str, name: str) -> Iterator[Row]:
    from govbench.documents.csv import NoHeaderError, parse_table

    try:
        yield from (Row(*row) for row in parse_table(text, name, COLUMNS, is_row))
    except NoHeaderError as error:
        problem = "there is no header with 'label', and 'text', 'prompt' or 'tool', so the layout is unknown"
        raise UnknownLayoutError(f"{name}:1", error.first_cells, problem) from None


def _built(raw: RawRows, name: str, document: Document | None = None) -> tuple[str, Corpus]:
    corpus = build_corpus(raw, name, document)
    if not corpus.cases:
        raise GovbenchError(f"{name}: the corpus is empty: it has no cases. Add some, or leave it out.")
    return raw.layout, corpus


def _rows_of_lines(blocks: Blocks, name: str, label: str | None) -> RawRows:
    ahead, blocks = tee(blocks)
    first = next((row.value for number, block in ahead for row in json_lines(block, name, number)), None)
    if is_doberman(first) or is_prompt(first):
        return _rows_of_list((row for number, block in blocks for row in json_lines(block, name, number)), label)
    return RawRows(NATIVE, chain.from_iterable(_native_lines(*block, name) for block in blocks))


def _native_lines(number: int, block: str, name: str) -> Iterator[tuple[int, Any, tuple[Key, ...]]]:
    records = typed_lines(block, _RECORD)
    return json_lines(block, name, number) if records is None else zip(count(number), records, repeat(()))


def _rows_of_document(document: Document, label: str | None, may_be_prompts: bool) -> RawRows:
    value = document.value
    if value is None or isinstance(value, list):
        rows = rows_of(document, value or ())
        return _rows_of_list(rows, label) if may_be_prompts else RawRows(NATIVE, rows)
    if isinstance(value, dict) and "cases" not in value:
        if "entries" in value:
            return airlock_rows(document)
        if "samples" in value:
            return eval_harness_rows(document, label)
    return _native_rows(document)


def _rows_of_list(rows: Iterator[Row], label: str | None) -> RawRows:
    seen = []
    for row in rows:
        seen.append(row)
        if is_doberman(row.value):
            return RawRows("doberman", chain(seen, rows), from_doberman)
        if not is_prompt(row.value):
            return RawRows(NATIVE, chain(seen, rows))
    if all({"id", "label"} <= set(map(fold_key, row.value)) <= KEYS for row in seen):
        return RawRows(NATIVE, seen)
    return RawRows(PROMPTS, seen, partial(from_row, label))


def _native_rows(document: Document) -> RawRows:
    """Returns the rows of a document in our own layout."""
    record = convert_any_case(document.value, CorpusRecord)
    (key,) = (key for key in document.value if fold_key(key) == "cases")
    origin = None
    if record.name is not None or record.version is not None:
        name = PurePath(document.name).stem if record.name is None else str(record.name)
        origin = Origin(name, None if record.version is None else str(record.version))
    return RawRows(NATIVE, rows_of(document, record.cases or (), key), origin=origin)
